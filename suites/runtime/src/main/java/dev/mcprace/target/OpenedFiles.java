package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that a server's processes have opened: all of them if it was started under strace, or else those still open. */
final class OpenedFiles {
    /**
     * @param inCall whether that was after its handshake, and so for one of our reads
     * @param existed whether it is known to have been there before the first open
     * @param threads the ids of those that opened it, if they are known
     */
    record Opened(Path file, boolean writing, boolean inCall, boolean existed, Set<String> threads) {
        static Opened untraced(Path file, boolean writing) {
            return new Opened(file, writing, false, false, Set.of());
        }

        Opened plus(Opened later) {
            return new Opened(
                    file,
                    writing || later.writing,
                    inCall || later.inCall,
                    existed,
                    Stream.concat(threads.stream(), later.threads.stream()).collect(Collectors.toSet()));
        }

        boolean onlyReadBy(Set<String> others) {
            return !writing && !threads.isEmpty() && others.containsAll(threads);
        }
    }

    private static final Optional<Path> STRACE = Programs.find("strace").filter(found -> Platform.has("strace", true));
    private static final Pattern LINE =
            Pattern.compile("(\\d+) +(?:<\\.\\.\\. \\w+ resumed>)?(.*?)( <unfinished \\.\\.\\.>)?");
    private static final Pattern OPENED = Pattern.compile("open\\w*\\(.*= \\d+<((?:\\\\x\\p{XDigit}{2})++)>.*");
    private static final HexFormat ESCAPED = HexFormat.of().withPrefix("\\x");

    private final Tail trace;
    private final Map<String, String> unfinished = new HashMap<>();
    private final Map<Path, Opened> opened = new TreeMap<>();
    private boolean traced;
    private boolean usedFolder;

    OpenedFiles(Path traceFile) {
        trace = new Tail(traceFile);
    }

    /**
     * The command under strace, if there is one. With -D the server is still our own child.
     *
     * @param lookUps whether to trace also where it asks about a path. Python does so five times for each file that it opens
     */
    List<String> tracing(List<String> command, boolean lookUps) {
        List<String> options = List.of(
                "-D",
                "-f",
                "--seccomp-bpf",
                "-qq",
                "-y",
                "-xx",
                "-e",
                lookUps ? "trace=%file" : "trace=/^open|^mkdir|access",
                "-A",
                "-o",
                trace.file.toString());
        return STRACE.map(program -> Stream.of(List.of(program.toString()), options, List.of("--"), command)
                        .flatMap(List::stream)
                        .toList())
                .orElse(command);
    }

    /** Takes in what has been traced since the last call. */
    void catchUp(Path dir, boolean inCall) {
        for (List<String> lines = trace.lines(); !lines.isEmpty(); lines = trace.lines()) {
            lines.forEach(line -> take(line, dir, inCall));
        }
    }

    private void take(String line, Path dir, boolean inCall) {
        Matcher parts = LINE.matcher(line);
        if (!parts.matches()) {
            return;
        }
        String call = Objects.toString(unfinished.remove(parts.group(1)), "") + parts.group(2);
        if (parts.group(3) != null) {
            unfinished.put(parts.group(1), call);
            return;
        }
        usedFolder |= !call.startsWith("exec") && call.contains(ESCAPED.formatHex((dir + "/").getBytes(UTF_8)));
        Matcher open = OPENED.matcher(call);
        if (open.matches()) {
            traced = true;
            boolean appends = call.contains("O_APPEND");
            // What is only added to is a log.
            if (!appends || call.contains("O_RDWR")) {
                boolean writing = !appends && !call.contains("O_RDONLY");
                add(
                        new String(ESCAPED.parseHex(open.group(1)), UTF_8),
                        file -> new Opened(file, writing, inCall, !call.contains("O_CREAT"), Set.of(parts.group(1))));
            }
        }
    }

    /** Adds those that the processes hold now. */
    void addHeld(List<ProcessHandle> processes) {
        if (Platform.HAS_PROC) {
            processes.forEach(process -> addHeld(new File("/proc/" + process.pid() + "/fd")));
        } else if (!processes.isEmpty() && Programs.find("lsof").isPresent()) {
            String ids = processes.stream().map(process -> "" + process.pid()).collect(Collectors.joining(","));
            boolean writing = false;
            for (String field :
                    Shell.run("lsof -nP -Fan -p " + ids).output().lines().toList()) {
                writing = field.startsWith("a") ? field.equals("au") : writing;
                if (field.startsWith("n/")) {
                    addHeld(field.substring(1), writing);
                }
            }
        }
    }

    private void addHeld(File descriptors) {
        for (File descriptor : Objects.requireNonNullElse(descriptors.listFiles(), new File[0])) {
            try {
                Path info = descriptors.toPath().resolveSibling("fdinfo").resolve(descriptor.getName());
                // The last octal digit of the flags is 2 for O_RDWR.
                boolean writing = Files.readAllLines(info).stream().anyMatch(line -> line.matches("flags:.*2"));
                addHeld(Files.readSymbolicLink(descriptor.toPath()).toString(), writing);
            } catch (IOException closedMeanwhile) {
                // Then it is not held.
            }
        }
    }

    private void addHeld(String name, boolean writing) {
        add(name, file -> Opened.untraced(file, writing));
    }

    private void add(String name, Function<Path, Opened> how) {
        try {
            Path file = Path.of(name);
            if (file.isAbsolute()) {
                opened.merge(file, how.apply(file), Opened::plus);
            }
        } catch (InvalidPathException outsideTheLocale) {
            // Java cannot read such a file either.
        }
    }

    Collection<Opened> all() {
        return new ArrayList<>(opened.values());
    }

    /** Whether the list is whole. */
    boolean traced() {
        return traced;
    }

    /** Whether it has looked for anything in {dir}. */
    boolean usedFolder() {
        return usedFolder;
    }
}
