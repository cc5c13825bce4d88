package dev.mcprace.postgres;

import java.sql.SQLException;
import java.util.List;

/** A copy lacks what ALTER DATABASE and ALTER ROLE IN DATABASE have set, such as the search path and the isolation level. */
final class DatabaseSettings {
    /** Those for all users first, so that ours replace them. Only a superuser can copy those of other roles. */
    private static final String ALL = """
            SELECT unnest(setconfig), CASE WHEN setrole <> 0 AND rolname <> session_user THEN quote_ident(rolname) END
            FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase LEFT JOIN pg_roles r ON r.oid = setrole
            WHERE datname = current_database()
              AND (setrole = 0 OR rolname = session_user OR current_setting('is_superuser')::bool)
            ORDER BY setrole""";

    private DatabaseSettings() {}

    /** Gives the copy's address, with any setting that we may use but not store. */
    static Address copy(Session original, Address copy) throws SQLException {
        Address address = copy;
        for (List<String> row : original.query(ALL)) {
            String[] setting = row.get(0).split("=", 2);
            boolean usable = false;
            try {
                original.query("BEGIN");
                original.query("SELECT set_config(?, ?, true)", setting[0], setting[1]);
                usable = true;
                original.query("ALTER " + (row.get(1).isEmpty() ? "" : "ROLE " + row.get(1) + " IN ") + "DATABASE "
                        + Session.quoted(copy.name()) + " SET " + Session.quoted(setting[0]) + " FROM CURRENT; COMMIT");
            } catch (SQLException e) {
                if (!Session.DENIED.equals(e.getSQLState())) {
                    throw e;
                }
                original.query("ROLLBACK");
                address = usable ? address.setting(setting[0], setting[1]) : address;
                System.err.println("mcprace: only a superuser may copy the database's setting " + setting[0] + ", so "
                        + (usable ? "it is passed in the URL {database}, and not by its parts" : "the copies lack it"));
            }
        }
        return address;
    }
}
