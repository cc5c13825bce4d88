package dev.mcprace.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Makes a PostgreSQL that we started end when mcprace does, even by SIGKILL. A shell beside it, in its container if it
 * has one, waits for the end of the process that serves one connection of ours.
 */
final class Lifeline {
    /** Programs run in the data folder. If the server has ended meanwhile, its file is gone and nothing is signalled. */
    private static final String WATCH = """
            DO $$ BEGIN EXECUTE format('COPY (SELECT WHERE false) TO PROGRAM %L', format(
              '{ while kill -0 %s; do sleep 1; done; read -r pid <postmaster.pid && kill -s QUIT "$pid"; } >/dev/null 2>&1 &',
              pg_backend_pid())); END $$""";

    private Lifeline() {}

    /** The server lives as long as this superuser's connection is open. */
    static void tie(Connection connection) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(WATCH);
        } catch (SQLException noShell) {
            // An image may have none. Every other exit still ends the server.
        }
    }
}
