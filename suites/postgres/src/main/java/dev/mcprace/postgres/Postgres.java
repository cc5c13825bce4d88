package dev.mcprace.postgres;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Database;
import dev.mcprace.world.TargetSpec;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds or starts a PostgreSQL server, and makes the template of a run on it. */
public final class Postgres implements DatabaseEngine {
    private static final String USER = "mcprace";
    private static final int PORT = 5432;
    private static final int STARTING_TRIES = 2400;

    @Override
    public boolean handles(String kind) {
        return kind.matches("postgres(ql)?");
    }

    @Override
    public Copy template(Database database, Starter starter) {
        if (database.copied()) {
            Database.Location url = database.location();
            return PostgresDatabase.copyOf(new Address(
                    url.host(),
                    url.port() == 0 ? PORT : url.port(),
                    url.name(),
                    url.user().isEmpty() ? System.getProperty("user.name") : url.user(),
                    IssuedSecrets.add(
                            url.password().isEmpty()
                                    ? Objects.toString(System.getenv("PGPASSWORD"), "")
                                    : url.password()),
                    url.query()));
        }
        // Any user of this machine can reach loopback.
        String password = IssuedSecrets.add(UUID.randomUUID().toString().replace("-", ""));
        int port = database.image() == null
                ? startLocally(starter, password)
                : starter.startContainer(
                        database.image(),
                        Map.of("POSTGRES_USER", USER, "POSTGRES_PASSWORD", password, "POSTGRES_DB", USER),
                        PORT);
        Address first =
                new Address("127.0.0.1", port, database.image() == null ? "postgres" : USER, USER, password, "");
        awaitStart(first, starter);
        return PostgresDatabase.copyOf(first);
    }

    private static int startLocally(Starter starter, String password) {
        Path initdb = starter.find("initdb", usualFolders())
                .map(Postgres::resolved)
                .orElseThrow(
                        () -> new SetupException(
                                "no PostgreSQL was found: initdb is not on PATH. Install it with 'apt install postgresql' or 'brew install postgresql', or use --database-image postgres:17 or --database URL."));
        Path folder = starter.folder("password", password);
        starter.run(
                List.of(
                        initdb.toString(),
                        "-D",
                        "data",
                        "-U",
                        USER,
                        "--pwfile=password",
                        "--auth=scram-sha-256",
                        "--encoding=UTF8",
                        "--no-locale",
                        "--no-sync"),
                folder);
        return starter.start(
                Stream.concat(
                                Stream.of(
                                        initdb.resolveSibling("postgres").toString(),
                                        "-D",
                                        "data",
                                        "-p",
                                        TargetSpec.PORT),
                                Stream.of(
                                                "listen_addresses=127.0.0.1",
                                                "unix_socket_directories=",
                                                "fsync=off",
                                                "synchronous_commit=off",
                                                "full_page_writes=off",
                                                "autovacuum=off",
                                                "max_connections=400",
                                                "dynamic_shared_memory_type=mmap")
                                        .map(setting -> "--" + setting))
                        .toList(),
                folder);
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
    private static List<Path> usualFolders() {
        return Stream.of("/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt")
                .flatMap(parent -> Stream.of(Objects.requireNonNullElse(new File(parent).listFiles(), new File[0])))
                .filter(folder -> folder.getName().matches("(pgsql-|postgresql@)?\\d\\d"))
                .sorted(Comparator.comparing(File::getName).reversed())
                .map(folder -> folder.toPath().resolve("bin"))
                .toList();
    }

    private static void awaitStart(Address address, Starter starter) {
        for (int tries = 1; ; tries++) {
            try {
                address.connect().close();
                return;
            } catch (SQLException e) {
                starter.requireAlive();
                // Class 08 is no connection, and 57 a server that is still starting.
                if (tries == STARTING_TRIES || !String.valueOf(e.getSQLState()).matches("(08|57).*")) {
                    throw new SetupException("the database did not come up: " + e.getMessage(), e);
                }
                Threads.sleep(25);
            }
        }
    }

    @Override
    public void relay(InputStream client, OutputStream back, OutputStream server, Consumer<String> statements)
            throws IOException {
        new Frontend(client, back, server, statements).relay();
    }
}
