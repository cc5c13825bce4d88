package dev.mcprace.postgres;

import java.sql.SQLException;
import java.util.List;

/**
 * A table of the user's schemas.
 *
 * @param name as reports show it
 * @param sql as a statement names it
 * @param columns those that can be inserted into, quoted and joined
 * @param layout changes with its columns, constraints and indexes
 * @param triggers its own that are enabled, quoted and joined
 */
record Table(String name, String sql, String columns, String layout, List<String> triggers) {
    private static final String ALL = """
            SELECT CASE nspname WHEN 'public' THEN relname::text ELSE nspname || '.' || relname END,
              format('%I.%I', nspname, relname),
              (SELECT string_agg(quote_ident(attname), ',' ORDER BY attnum) FROM pg_attribute
                WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''),
              concat_ws(' ', c.oid, relnatts, relchecks, (SELECT count(*) FROM pg_index WHERE indrelid = c.oid)),
              (SELECT string_agg(quote_ident(tgname), E'\\n') FROM pg_trigger
                WHERE tgrelid = c.oid AND NOT tgisinternal AND tgenabled = 'O')
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind = 'r' AND nspname !~ '^pg_' AND nspname <> 'information_schema'
              AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND classid = 'pg_class'::regclass AND deptype = 'e')
            ORDER BY 1""";

    /** But for those that belong to an extension. */
    static List<Table> all(Session session) throws SQLException {
        return session.query(ALL).stream()
                .map(row -> new Table(
                        row.get(0),
                        row.get(1),
                        row.get(2),
                        row.get(3),
                        row.get(4).lines().toList()))
                .toList();
    }
}
