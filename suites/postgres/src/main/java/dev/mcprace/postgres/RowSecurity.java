package dev.mcprace.postgres;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Threads;
import java.sql.SQLException;
import java.util.List;

/** Lets one transaction of ours see every row. The server's sessions never see the policies lifted. */
final class RowSecurity {
    private static final String LOCKED = "55P03";
    private static final int LOCKING_TRIES = 200;

    private RowSecurity() {}

    /** Begins a transaction in which a policy that still applies is an error, and not a filter. */
    static void beginWithout(Session session, List<Table> tables) throws SQLException {
        String begin = "BEGIN; SET LOCAL row_security = off;";
        String forced = tables.stream().filter(Table::filtered).map(Table::sql).collect(joining(","));
        if (forced.isEmpty()) {
            session.query(begin);
            return;
        }
        for (int tries = 1; ; tries++) {
            try {
                // To wait for one lock while we hold another could end the server's transaction as a deadlock.
                session.query(begin + "LOCK " + forced + " NOWAIT;" + alter(tables, "NO FORCE"));
                return;
            } catch (SQLException e) {
                if (!LOCKED.equals(e.getSQLState())) {
                    throw e;
                }
                if (tries == LOCKING_TRIES) {
                    throw new SQLException(
                            "row security hides rows, and cannot be lifted while the server keeps a transaction open. Use --database postgres.",
                            e);
                }
                session.query("ROLLBACK");
                Threads.sleep(10);
            }
        }
    }

    /** What a transaction that commits must run first. */
    static String reimposing(List<Table> tables) {
        return alter(tables, "FORCE");
    }

    private static String alter(List<Table> tables, String verb) {
        return tables.stream()
                .filter(Table::filtered)
                .map(table -> "ALTER TABLE " + table.sql() + " " + verb + " ROW LEVEL SECURITY")
                .collect(joining(";"));
    }
}
