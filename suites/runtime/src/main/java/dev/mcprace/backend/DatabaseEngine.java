package dev.mcprace.backend;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One kind of database. It is a service, so that its driver stays off the class path of those who need none. */
public interface DatabaseEngine {
    /** Ways to start a database server, all of which end with the run. */
    interface Starter {
        /** The first of these that this machine has. */
        Optional<Path> program(String... names);

        /** A new folder that only the user of {@link #run} and {@link #start} can enter, with one file in it. */
        Path folder(String file, String content);

        /** Waits for its end. As root, another user runs it. */
        void run(List<String> command, Path folder);

        /** A free port stands for {port}. As root, another user runs it. */
        Server start(List<String> command, Path folder);

        /** A loopback port leads to this one inside. */
        Server startContainer(String image, Map<String, String> variables, int port);
    }

    /** A database server that we started. */
    interface Server {
        int port();

        /** Tries to connect for as long as the failure says that it is still starting. Throws, with its last output, if it ends. */
        <T> T await(Callable<T> connect, Predicate<Exception> starting);

        void stop();
    }

    /** A database of our own making, as a client finds it. */
    interface Reachable {
        /** Its host, port, name, user and password. */
        Map<String, String> parts();

        /** With this host and port in place of its own. */
        String url(String host, String port);

        default String url() {
            return url(requireNonNull(parts().get("host")), requireNonNull(parts().get("port")));
        }

        void drop();
    }

    /** The database that the user's migration runs on, and that all others are then copied from. */
    interface Template extends Reachable {
        /** Points at it every variable that could lead a migration to a database of this kind. */
        void redirect(MigrationVariables variables);

        /** Whether anybody else has connected to it. */
        boolean visited();

        /** From now on it does not change. */
        void seal();

        Copy copy();

        /** Whether it has row-level security, or a server has added that to a copy of it. */
        default boolean hasRowPolicies() {
            return false;
        }
    }

    /** The database of one instance. */
    interface Copy extends Reachable, Store {
        /** False if its traffic is encrypted, so that no relay can read it. */
        default boolean relayable() {
            return true;
        }

        /**
         * Passes on what a client sends, until it hangs up.
         *
         * @param back leads to the client, for what the relay answers itself
         */
        void relay(InputStream client, OutputStream back, OutputStream server, Accesses accesses) throws IOException;

        /** The first rows of a query, as JSON. It cannot write. */
        default List<String> query(String sql) {
            throw new SetupException("this database takes no SQL. Give the invariant 'rows' and 'holds'.");
        }
    }

    /** What it is called in an option, a URL's scheme or an image's name. The first is its own name. */
    List<String> kinds();

    Template template(Database database, Starter starter);

    /** By name. */
    static List<DatabaseEngine> installed() {
        return ServiceLoader.load(DatabaseEngine.class, DatabaseEngine.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .sorted(Comparator.comparing(engine -> engine.kinds().get(0)))
                .toList();
    }

    static Optional<DatabaseEngine> find(String kind) {
        return installed().stream()
                .filter(engine -> engine.kinds().contains(kind))
                .findFirst();
    }

    static DatabaseEngine of(Database database) {
        return find(database.kind())
                .orElseThrow(
                        () -> new SetupException(
                                "--database takes "
                                        + installed().stream()
                                                .map(engine ->
                                                        "'" + engine.kinds().get(0) + "', ")
                                                .collect(Collectors.joining())
                                        + "or the URL of such a database. In JUnit, each kind needs its own dev.mcprace:mcprace-KIND on the class path. A SQLite file needs no option: keep it in {dir}."));
    }
}
