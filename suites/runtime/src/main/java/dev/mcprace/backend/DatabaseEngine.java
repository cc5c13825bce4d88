package dev.mcprace.backend;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One kind of database. It is a service, so that its driver stays off the class path of those who need none. */
public interface DatabaseEngine {

    /** Ways to start a database server, all of which end with the run. */
    interface Starter {
        /** A new folder that only the user of {@link #run} and {@link #start} can enter, with one file in it. */
        Path folder(String file, String content);

        /** Waits for its end. As root, another user runs it. */
        void run(List<String> command, Path folder);

        /** Gives the port that stands for {port}. As root, another user runs it. */
        int start(List<String> command, Path folder);

        /** Gives the loopback port that leads to this one inside. */
        int startContainer(String image, Map<String, String> variables, int port);

        /** Throws, with its last output, if what was started has ended. */
        void requireAlive();

        /**
         * Runs the user's command with the template's placeholders filled in, and throws if it fails.
         *
         * @param redirect gets the variables of the project's {@code .env} files, and changes the command's environment
         */
        void migrate(
                String command,
                Copy template,
                BiConsumer<List<Map.Entry<String, String>>, Map<String, String>> redirect);
    }

    /** A database of our own making. */
    interface Copy {
        /** Its host, port, name, user and password. */
        Map<String, String> parts();

        /** With this host and port in place of its own. */
        String url(String host, String port);

        /** False if its traffic is encrypted, so that no relay can read it. */
        boolean relayable();

        /** Another with the same contents. */
        Copy copy();

        /** Each row of each table as JSON, at one moment. Empty if they hold more than this. */
        Optional<Map<String, List<String>>> rows(long mostBytes);

        /** For each name that a statement can use, such as a view's, the tables behind it. */
        Map<String, Set<String>> tables();

        /** Whether it has row-level security, or a server has added that to a copy of it. */
        boolean hasRowPolicies();

        /** The first rows of a query, as JSON. It cannot write. */
        List<String> query(String sql);

        /** As {@code StateStore.checkpoint}. */
        BooleanSupplier checkpoint();

        void drop();
    }

    /** Takes the name of a kind, or the scheme of a URL. */
    boolean handles(String kind);

    /** Makes the database that all others are copied from, and migrates it. */
    Copy template(Database database, Starter starter);

    /**
     * Passes on what a client sends, until it hangs up.
     *
     * @param statements hears of each SQL statement before it goes on, and may take its time
     * @param back leads to the client, for what the relay answers itself
     */
    void relay(InputStream client, OutputStream back, OutputStream server, Consumer<String> statements)
            throws IOException;

    static DatabaseEngine of(Database database) {
        return ServiceLoader.load(DatabaseEngine.class, DatabaseEngine.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(engine -> engine.handles(database.kind()))
                .findFirst()
                .orElseThrow(
                        () -> new SetupException(
                                database.kind().matches("postgres(ql)?")
                                        ? "PostgreSQL needs dev.mcprace:mcprace-postgres on the class path"
                                        : "--database takes 'postgres' or a postgresql:// URL. A SQLite file needs no option: keep it in {dir}."));
    }
}
