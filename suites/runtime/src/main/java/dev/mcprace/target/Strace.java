package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Hook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A hook for any runtime: strace, attached for one scenario. It knows no source lines, and cannot hold one call alone. It
 * delays each rename, or each read or write of a file that is there already, so a second call still reads before the first has written.
 */
final class Strace implements Hook {
    private static final Optional<Path> PROGRAM = Programs.find("strace");
    private static final String WRITES = "write,pwrite64,writev";
    private static final String READS = "read,pread64";
    private static final String RENAMES = "?rename,?renameat,renameat2";
    private static final Pattern CALL = Pattern.compile("(?:\\d+ +)?(open|p?write|p?read|rename)\\w*\\((.*)");
    private static final Pattern DESCRIPTOR = Pattern.compile("\\d+<([^>]*)>");
    private static final Pattern LAST_PATH = Pattern.compile(".*?(?:<([^>]*)>, )?\"([^\"]*)\"[^\"]*");
    private static final int LONGEST_REASON = 200;
    private static final int MOST_FILES = 50;
    private static final long ATTACHING_MILLIS = 1000;
    private static final long LONGEST_DELAY_MILLIS = 60;

    private final Path dir;
    private final Path output;
    private final Path complaints;
    private final Supplier<List<ProcessHandle>> processes;
    private final Set<String> points = new HashSet<>();
    private final Set<String> read = new HashSet<>();
    private @Nullable Process tracer;
    private Tail tail;
    private String point = "";
    private String refusal = "";

    /** It writes its own files to the folder {@code work}, and traces these processes, all of which we started. */
    Strace(Path dir, Path work, Supplier<List<ProcessHandle>> processes) {
        this.dir = dir;
        this.output = work.resolve("strace");
        this.complaints = work.resolve("strace-stderr");
        this.processes = processes;
        this.tail = new Tail(output);
    }

    @Override
    public boolean begin(String wanted, boolean truncated, long millis) {
        List<ProcessHandle> traced = refusal.isEmpty() ? processes.get() : List.of();
        if (!traced.isEmpty() && PROGRAM.isEmpty()) {
            refusal = "The server has no hook of its own, and strace is not installed.";
        }
        if (traced.isEmpty() || PROGRAM.isEmpty()) {
            return false;
        }
        List<String> command = new ArrayList<>(List.of(
                PROGRAM.get().toString(),
                "-f",
                "-y",
                "-xx",
                "-s0",
                "-o",
                output.toString(),
                "-e",
                "trace=?open,openat,?openat2," + WRITES + "," + RENAMES + (wanted.equals("read") ? "," + READS : "")));
        List<String> files = wanted.matches("write|read")
                ? Snapshot.of(dir).files().keySet().stream().limit(MOST_FILES).toList()
                : List.of();
        files.forEach(name -> command.addAll(List.of("-P", dir.resolve(name).toString())));
        point = wanted.equals("rename") || !files.isEmpty() ? wanted : "";
        if (!point.isEmpty()) {
            command.addAll(List.of(
                    "-e",
                    "inject="
                            + (point.equals("read")
                                    ? READS + ":delay_exit="
                                    : (files.isEmpty() ? RENAMES : WRITES) + ":delay_enter=")
                            + Math.min(millis, LONGEST_DELAY_MILLIS) * 1000));
        }
        traced.forEach(process -> command.addAll(List.of("-p", Long.toString(process.pid()))));
        points.clear();
        read.clear();
        Folders.delete(output);
        tail = new Tail(output);
        if (!attach(command, traced.size())) {
            end();
            refusal = whyRefused(new Tail(complaints).lines(), ptraceScope());
        }
        return refusal.isEmpty();
    }

    private static List<String> ptraceScope() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/yama/ptrace_scope"));
        } catch (IOException noYama) {
            return List.of();
        }
    }

    /** From what strace said, and from the setting of the Yama module if the kernel has one. */
    static String whyRefused(List<String> said, List<String> scope) {
        String reason = said.stream()
                .filter(line -> !line.endsWith(" attached"))
                .reduce((earlier, last) -> last)
                .map(line -> Text.clip(line.replaceFirst("^\\S*strace: ", ""), LONGEST_REASON))
                .orElse("it gave no reason");
        return "strace could not attach to the server: " + reason + "."
                + scope.stream()
                        .filter(value -> !value.equals("0"))
                        .findFirst()
                        .map(value -> " kernel.yama.ptrace_scope is " + value + ", and it needs 0, or else root.")
                        .orElse("");
    }

    @Override
    public List<String> excuses() {
        return refusal.isEmpty() ? List.of() : List.of(refusal);
    }

    /** False where the system does not let one process trace another. */
    private boolean attach(List<String> command, int count) {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(complaints.toFile());
        try {
            Process started = builder.start();
            tracer = started;
            Tail said = new Tail(complaints);
            List<String> lines = new ArrayList<>();
            Function<String, Long> saying =
                    words -> lines.stream().filter(line -> line.contains(words)).count();
            // It goes on with the others where one refuses, as a process does that is traced already.
            for (Deadline enough = SystemClock.INSTANCE.in(ATTACHING_MILLIS);
                    saying.apply(" attached") + saying.apply("attach: ptrace(") < count
                            && started.isAlive()
                            && !enough.passed(); ) {
                Threads.sleep(1);
                lines.addAll(said.lines());
            }
            return saying.apply(" attached") >= count;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public List<Seen> take() {
        List<TraceEntry> entries = new ArrayList<>();
        tail.lines().forEach(line -> parse(line).ifPresent(entries::add));
        // The line of a call that is being delayed has only its first half.
        if (!points.contains(point) && tail.unfinished().matches(".*(\"|, \\w*)")) {
            parse(tail.unfinished()).filter(TraceEntry::held).ifPresent(entries::add);
        }
        return entries.stream().map(entry -> new Seen("", entry)).toList();
    }

    private Optional<TraceEntry> parse(String line) {
        Matcher call = CALL.matcher(line);
        if (!call.matches()) {
            return Optional.empty();
        }
        String name = call.group(1).replaceFirst("^p", "");
        boolean opens = name.equals("open");
        return file(name, call.group(2))
                .filter(file -> file.startsWith(dir + "/"))
                .map(file -> {
                    String path = file.substring(dir.toString().length() + 1).replaceFirst("^\\./", "");
                    boolean reads =
                            name.equals("read") || (opens && call.group(2).contains("O_RDONLY"));
                    // An open cannot be picked out by its flags, so to wait before one that writes is to wait after the
                    // read.
                    String place = !opens ? name : !reads && read.contains(path) ? "read" : "";
                    boolean first = !place.isEmpty() && points.add(place);
                    if (reads) {
                        read.add(path);
                    }
                    return TraceEntry.access(
                            reads ? TraceEntry.Kind.READ : TraceEntry.Kind.WRITE,
                            path,
                            first && !reads ? place : "",
                            first && place.equals(point));
                });
    }

    private Optional<String> file(String call, String arguments) {
        Matcher found = (call.matches("write|read") ? DESCRIPTOR : LAST_PATH).matcher(arguments);
        if (call.matches("write|read") ? !found.lookingAt() : !found.matches()) {
            return Optional.empty();
        }
        String base = found.group(1) == null ? dir.toString() : text(found.group(1));
        String name = call.matches("write|read") ? base : text(found.group(2));
        return Optional.of(name.startsWith("/") || name.equals(base) ? name : base + "/" + name);
    }

    /** With -xx, every byte of a path is written in hexadecimal. */
    private static String text(String escaped) {
        return escaped.matches("(\\\\x\\p{XDigit}{2})*+")
                ? new String(HexFormat.of().withPrefix("\\x").parseHex(escaped), UTF_8)
                : "";
    }

    @Override
    public void release() {
        end();
    }

    @Override
    public synchronized void end() {
        if (tracer != null) {
            tracer.destroy();
            LocalProcess.awaitExit(tracer, ATTACHING_MILLIS);
            tracer.destroyForcibly();
            tracer = null;
        }
    }
}
