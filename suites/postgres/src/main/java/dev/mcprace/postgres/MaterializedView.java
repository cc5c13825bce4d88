package dev.mcprace.postgres;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A materialized view at one moment. Its rows cannot be written, only computed again.
 *
 * @param digest of its rows; empty if it has never been filled
 */
record MaterializedView(String sql, String digest) {

    /** The oldest first, as a later one may be built on it. */
    static List<MaterializedView> all(Session session) throws SQLException {
        List<MaterializedView> all = new ArrayList<>();
        for (List<String> row : session.query(
                Table.RELATIONS + "SELECT sql, relispopulated FROM relation WHERE relkind = 'm' ORDER BY oid")) {
            all.add(new MaterializedView(
                    row.get(0),
                    row.get(1).equals("t")
                            ? session.value("SELECT md5(coalesce(string_agg(h, '' ORDER BY h), ''))"
                                    + " FROM (SELECT md5(ROW(v.*)::text) AS h FROM " + row.get(0) + " v) hashes")
                            : ""));
        }
        return all;
    }

    /** False if they cannot be made what they were, as when one was out of date then. */
    static boolean restore(Session session, List<MaterializedView> wanted) throws SQLException {
        List<MaterializedView> now = all(session);
        if (now.equals(wanted)) {
            return true;
        }
        for (MaterializedView view : wanted) {
            if (!now.contains(view)) {
                session.query("REFRESH MATERIALIZED VIEW " + view.sql + (view.digest.isEmpty() ? " WITH NO DATA" : ""));
            }
        }
        return all(session).equals(wanted);
    }
}
