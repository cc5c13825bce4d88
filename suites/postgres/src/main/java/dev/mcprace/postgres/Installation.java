package dev.mcprace.postgres;

import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** This machine's own PostgreSQL programs. */
record Installation(Path initdb, Path postgres) {

    static Installation find() {
        return first(
                        Stream.concat(
                                Stream.of(Objects.toString(System.getenv("PATH"), "")
                                                .split(File.pathSeparator))
                                        .filter(folder -> !folder.isEmpty())
                                        .map(File::new),
                                usualFolders()),
                        Platform.WINDOWS)
                .orElseThrow(
                        () -> new SetupException(
                                "no PostgreSQL was found: PATH has no initdb with postgres beside it. Install it with 'apt install postgresql' or 'brew install postgresql', or use --database-image postgres:17 or --database URL."));
    }

    /** A package of client programs may have initdb and no server. */
    static Optional<Installation> first(Stream<File> folders, boolean windows) {
        String suffix = windows ? ".exe" : "";
        return folders.map(folder -> new File(folder, "initdb" + suffix))
                .filter(initdb -> initdb.isFile() && initdb.canExecute())
                .map(initdb -> resolved(initdb.toPath()))
                .map(initdb -> new Installation(initdb, initdb.resolveSibling("postgres" + suffix)))
                .filter(found -> Files.isExecutable(found.postgres))
                .findFirst();
    }

    /** A link on PATH may have no server beside it. */
    private static Path resolved(Path program) {
        try {
            return program.toRealPath();
        } catch (IOException e) {
            throw new SetupException("cannot use " + program + ": " + SetupException.reason(e), e);
        }
    }

    /** Packages keep the server's programs off PATH, in a folder for each version. The newest comes first. */
    private static Stream<File> usualFolders() {
        return Stream.concat(
                        Stream.of("/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt"),
                        Stream.ofNullable(System.getenv("ProgramFiles")).map(folder -> folder + "\\PostgreSQL"))
                .flatMap(parent -> Stream.of(Objects.requireNonNullElse(new File(parent).listFiles(), new File[0])))
                .filter(folder -> folder.getName().matches("(pgsql-|postgresql@)?\\d\\d"))
                .sorted(Comparator.comparing(File::getName).reversed())
                .map(folder -> new File(folder, "bin"));
    }

    /** For a server whose data is thrown away. With mmap, which Windows lacks, a kill leaves nothing outside its folder. */
    static List<String> settings(boolean windows) {
        return Stream.concat(
                        Stream.of(
                                "listen_addresses=127.0.0.1",
                                "unix_socket_directories=",
                                "fsync=off",
                                "synchronous_commit=off",
                                "full_page_writes=off",
                                "autovacuum=off",
                                "max_connections=400"),
                        windows ? Stream.empty() : Stream.of("dynamic_shared_memory_type=mmap"))
                .map(setting -> "--" + setting)
                .toList();
    }
}
