package dev.mcprace.postgres;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A table of the user's schemas. A partitioned one has no rows of its own.
 *
 * @param name as reports show it; for a partition, that of the whole
 * @param sql as a statement names it
 * @param columns those that can be inserted into, quoted and joined
 * @param layout changes with its columns, constraints and indexes
 * @param triggers its own that are enabled, quoted
 * @param filtered whether row security hides rows from our session, although it owns the table
 */
record Table(String name, String sql, String columns, String layout, List<String> triggers, boolean filtered) {
    /** But for those that belong to an extension. */
    static final String RELATIONS = """
            WITH RECURSIVE relation AS (
              SELECT c.oid, relkind, relnatts, relchecks, relforcerowsecurity, relowner, relispopulated,
                CASE nspname WHEN 'public' THEN relname::text ELSE nspname || '.' || relname END AS name,
                format('%I.%I', nspname, relname) AS sql,
                coalesce(pg_partition_root(c.oid)::oid, c.oid) AS whole
              FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
              WHERE relkind IN ('r', 'p', 'v', 'm') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
                AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND classid = 'pg_class'::regclass AND deptype = 'e'))
            """;

    private static final String ALL = RELATIONS + """
            SELECT w.name, c.sql,
              (SELECT string_agg(quote_ident(attname), ',' ORDER BY attnum) FROM pg_attribute
                WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''),
              concat_ws(' ', c.oid, c.relnatts, c.relchecks, (SELECT count(*) FROM pg_index WHERE indrelid = c.oid)),
              (SELECT string_agg(quote_ident(tgname), E'\\n') FROM pg_trigger
                WHERE tgrelid = c.oid AND NOT tgisinternal AND tgenabled = 'O'),
              c.relforcerowsecurity AND row_security_active(c.oid) AND pg_has_role(c.relowner, 'USAGE')
            FROM relation c JOIN relation w ON w.oid = c.whole WHERE c.relkind IN ('r', 'p') ORDER BY 1, 2""";

    private static final String BEHIND_NAMES = RELATIONS + """
            , behind(name, oid) AS (
              SELECT name, oid FROM relation
              UNION SELECT b.name, refobjid FROM behind b JOIN pg_rewrite r ON ev_class = b.oid
                JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid AND refclassid = 'pg_class'::regclass)
            SELECT b.name, w.name FROM behind b JOIN relation c USING (oid) JOIN relation w ON w.oid = c.whole
            WHERE w.relkind IN ('r', 'p')""";

    static List<Table> all(Session session) throws SQLException {
        return session.query(ALL).stream()
                .map(row -> new Table(
                        row.get(0),
                        row.get(1),
                        row.get(2),
                        row.get(3),
                        row.get(4).lines().toList(),
                        row.get(5).equals("t")))
                .toList();
    }

    /** For each table, partition and view, the tables that a statement on it reaches. */
    static Map<String, Set<String>> behindNames(Session session) throws SQLException {
        Map<String, Set<String>> behind = new HashMap<>();
        session.query(BEHIND_NAMES)
                .forEach(row -> behind.computeIfAbsent(row.get(0), name -> new TreeSet<>())
                        .add(row.get(1)));
        return behind;
    }
}
