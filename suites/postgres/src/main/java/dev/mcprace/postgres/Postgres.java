package dev.mcprace.postgres;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import dev.mcprace.world.Database;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds or starts a PostgreSQL server, and makes the template of a run on it. */
public final class Postgres implements DatabaseEngine {
    /** A connection that nothing refers to would be closed, and its server would end. */
    private static final Set<Connection> LIFELINES = ConcurrentHashMap.newKeySet();

    private static final String FIRST_DATABASE = "mcprace";
    private static final int PORT = 5432;

    @Override
    public List<String> kinds() {
        return List.of("postgres", "postgresql");
    }

    @Override
    public DatabaseEngine.Template template(Database database, Starter starter) {
        if (database.copied() && database.image() != null) {
            throw new SetupException(
                    "PostgreSQL copies a database on its own server, so give either its URL or --database-image, not both");
        }
        Address original =
                database.copied() ? users(database.location(), System.getenv()) : start(database.image(), starter);
        return new dev.mcprace.postgres.Template(original, !database.copied());
    }

    /** What the URL leaves out comes from libpq's variables. */
    static Address users(Database.Location url, Map<String, String> environment) {
        Address address = new Address(
                url.host(),
                url.port() == 0 ? PORT : url.port(),
                url.requireName(),
                url.user().isEmpty() ? System.getProperty("user.name") : url.user(),
                IssuedSecrets.add(
                        url.password().isEmpty() ? environment.getOrDefault("PGPASSWORD", "") : url.password()),
                url.query());
        String mode = environment.getOrDefault("PGSSLMODE", "");
        return mode.isEmpty() || Stream.of("ssl", "sslmode").anyMatch(address.parameters()::containsKey)
                ? address
                : address.with("sslmode", mode);
    }

    /** Gives its first database, as the server's role. */
    private static Address start(@Nullable String image, Starter starter) {
        // Any user of this machine can reach loopback.
        String password = IssuedSecrets.add(UUID.randomUUID().toString().replace("-", ""));
        Server server = image == null
                ? startLocally(starter, password)
                : starter.startContainer(
                        image,
                        Map.of(
                                "POSTGRES_USER",
                                Roles.ADMIN,
                                "POSTGRES_PASSWORD",
                                password,
                                "POSTGRES_DB",
                                FIRST_DATABASE),
                        PORT);
        Address admin = new Address("127.0.0.1", server.port(), "postgres", Roles.ADMIN, password, "");
        // This one stays open, so it must not be in the database that is copied. Class 08 is no connection, and 57 a
        // server that is still starting.
        Connection connection = server.await(
                admin::connect,
                e -> e instanceof SQLException failure
                        && String.valueOf(failure.getSQLState()).matches("(08|57).*"));
        LIFELINES.add(connection);
        if (image != null || !Platform.WINDOWS) {
            Lifeline.tie(connection);
        }
        try {
            Roles.createServers(connection, password);
        } catch (SQLException e) {
            throw new SetupException("cannot set up the server's role: " + e.getMessage(), e);
        }
        return admin.named(image == null ? "template1" : FIRST_DATABASE).as(Roles.SERVER, password);
    }

    private static Server startLocally(Starter starter, String password) {
        Installation installation = Installation.find();
        Path folder = starter.folder("password", password);
        starter.run(
                List.of(
                        installation.initdb().toString(),
                        "-D",
                        "data",
                        "-U",
                        Roles.ADMIN,
                        "--pwfile=password",
                        "--auth=scram-sha-256",
                        "--encoding=UTF8",
                        "--no-locale",
                        "--no-sync"),
                folder);
        return starter.start(
                Stream.concat(
                                Stream.of(installation.postgres().toString(), "-D", "data", "-p", TargetSpec.PORT),
                                Installation.settings(Platform.WINDOWS).stream())
                        .toList(),
                folder);
    }
}
