package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.world.Instance;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Confines a server with bubblewrap. It gets its own network, processes and temporary folders, sees no socket of this
 * machine, and can write to our folders alone. It can still read what the user can.
 */
final class Sandbox {
    /** Where programs write without being told to, and where services put their sockets. */
    private static final List<Path> PRIVATE =
            Stream.of("/tmp", "/var/tmp", "/run").map(Path::of).toList();

    private static final Path SERVICES = Path.of("/run");

    private static final Pattern BOUND_SOCKET = Pattern.compile("(?m)^(?:\\S+ +){7}(/.*)$");
    private static final Pattern INNER_ID = Pattern.compile("(?m)^NSpid:.*\\s(\\d+)$");
    private static final List<String> CONFINEMENT = List.of(
            "--unshare-all",
            "--cap-drop",
            "ALL",
            "--die-with-parent",
            "--ro-bind",
            "/",
            "/",
            "--dev",
            "/dev",
            "--proc",
            "/proc");

    private static boolean proved;

    private Sandbox() {}

    /** The command that runs this one inside. It has its whole path, and may write to these folders. */
    static List<String> around(List<String> command, Map<String, String> env, Path cwd, List<Path> writable) {
        List<String> words = new ArrayList<>(List.of(program().toString()));
        words.addAll(CONFINEMENT);
        PRIVATE.stream()
                .filter(folder -> Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS))
                .forEach(folder -> words.addAll(List.of("--perms", "1777", "--tmpfs", folder.toString())));
        Stream<Path> named = Stream.of(command.stream(), env.values().stream(), Stream.of(cwd.toString()))
                .flatMap(some -> some)
                .flatMap(text -> namedBelowPrivate(text, cwd));
        // Sockets of other network namespaces are not listed, so of the services' folder only programs stay visible.
        Stream<Path> programs = Stream.concat(
                        Stream.of(command.get(0)),
                        Stream.of(env.getOrDefault("PATH", "").split(":", -1)))
                .map(Path::of)
                .filter(path -> path.startsWith(SERVICES) && Files.exists(path));
        List<Path> kept = Stream.concat(
                        named.filter(path -> !path.startsWith(SERVICES)),
                        programs.map(path -> Files.isDirectory(path) ? path : path.resolveSibling("")))
                .distinct()
                .toList();
        kept.forEach(path -> words.addAll(List.of("--ro-bind", path.toString(), path.toString())));
        writable.forEach(folder -> words.addAll(List.of("--bind", folder.toString(), folder.toString())));
        // A read-only mount does not stop a connection.
        sockets()
                .filter(socket -> writable.stream().noneMatch(socket::startsWith)
                        && (PRIVATE.stream().noneMatch(socket::startsWith)
                                || kept.stream().anyMatch(socket::startsWith)))
                .forEach(socket -> words.addAll(List.of("--ro-bind", "/dev/null", socket.toString())));
        words.addAll(List.of("--chdir", cwd.toString(), "--"));
        words.addAll(command);
        return words;
    }

    /** A server may be installed in a temporary folder. What it is told of stays visible, with all that lies beside it. */
    private static Stream<Path> namedBelowPrivate(String text, Path cwd) {
        return Stream.of(text.split("[=:]", -1))
                .filter(word -> !word.isEmpty())
                .flatMap(word -> Stream.concat(Stream.of(cwd.resolve(word).normalize()), real(cwd.resolve(word))))
                .flatMap(path -> PRIVATE.stream()
                        .filter(folder -> path.startsWith(folder) && !path.equals(folder))
                        .map(folder -> folder.resolve(folder.relativize(path).getName(0))))
                .filter(path -> Files.isDirectory(path) || Files.isRegularFile(path));
    }

    private static Stream<Path> sockets() {
        try {
            return BOUND_SOCKET
                    .matcher(Files.readString(Path.of("/proc/net/unix"), ISO_8859_1))
                    .results()
                    .map(line -> new String(line.group(1).getBytes(ISO_8859_1), StandardCharsets.UTF_8))
                    .distinct()
                    .filter(name -> new File(name).exists())
                    .flatMap(name -> real(Path.of(name)))
                    .filter(path -> !Files.isDirectory(path) && !path.startsWith("/dev"));
        } catch (IOException e) {
            throw new SetupException("--sandbox cannot list this machine's sockets: " + SetupException.reason(e), e);
        }
    }

    private static Stream<Path> real(Path path) {
        try {
            return Stream.of(path.toRealPath());
        } catch (IOException absent) {
            return Stream.empty();
        }
    }

    /** Some systems have the program and forbid its namespaces, so it is tried once. */
    private static synchronized Path program() {
        Path program = Programs.find("bwrap")
                .filter(found -> Platform.has("bwrap", Platform.HAS_PROC))
                .orElseThrow(
                        () -> new SetupException(
                                "--sandbox needs Linux with bubblewrap (bwrap), or a container: give --image or --dockerfile."));
        if (!proved) {
            Instance.Finished tried = Shell.run(
                    "\"$BWRAP\" " + String.join(" ", CONFINEMENT) + " true", Map.of("BWRAP", program.toString()));
            if (tried.code() != 0) {
                throw new SetupException(
                        "--sandbox cannot be enforced here. Use a container, or allow user namespaces. "
                                + Text.clip(tried.output(), 300));
            }
            proved = true;
        }
        return program;
    }

    /** The id by which a process knows itself, which is another one in a sandbox. */
    static long ownId(ProcessHandle process) {
        Matcher id = INNER_ID.matcher(OutsideFiles.text(Path.of("/proc", Long.toString(process.pid()), "status")));
        return id.find() ? Long.parseLong(id.group(1)) : process.pid();
    }
}
