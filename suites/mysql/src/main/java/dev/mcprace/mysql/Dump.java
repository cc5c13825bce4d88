package dev.mcprace.mysql;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** All that a database holds: for each table, routine, view and trigger, the statements that make it. */
record Dump(String collation, Map<Part, List<String>> parts) {
    static final Dump EMPTY = new Dump("", Map.of());
    private static final int ROWS_IN_AN_INSERT = 200;
    private static final Pattern DEFINER = Pattern.compile(" DEFINER=`[^`]*`(@`[^`]*`)?");

    /** In the order in which they can be made. */
    enum Kind {
        SEQUENCE,
        TABLE,
        FUNCTION,
        PROCEDURE,
        VIEW,
        TRIGGER
    }

    record Part(Kind kind, String name) {
        String sql() {
            return kind + " " + Session.quoted(name);
        }
    }

    /** It only reads. */
    static Dump of(Session session) throws SQLException {
        return session.reading(() -> {
            Map<Part, List<String>> parts = new LinkedHashMap<>();
            for (Part part : listed(session)) {
                parts.put(part, definition(session, part));
            }
            long left = Limit.FILE_BYTES.get();
            for (Table table : Table.all(session)) {
                List<String> rows = session.column(table.selectLiterals(), left);
                left -= rows.stream().mapToLong(String::length).sum();
                if (left < 0) {
                    throw new SetupException("the database holds " + Limit.FILE_BYTES.passed());
                }
                for (int from = 0; from < rows.size(); from += ROWS_IN_AN_INSERT) {
                    requireNonNull(parts.get(new Part(Kind.TABLE, table.name())))
                            .add(table.insertInto()
                                    + String.join(
                                            ",", rows.subList(from, Math.min(rows.size(), from + ROWS_IN_AN_INSERT))));
                }
            }
            return new Dump(session.query("SELECT @@collation_database").get(0).get(0), parts);
        });
    }

    private static List<Part> listed(Session session) throws SQLException {
        return session.query("""
    SELECT IF(table_type IN ('VIEW', 'SEQUENCE'), table_type, 'TABLE'), table_name FROM information_schema.tables WHERE table_schema = DATABASE()
    UNION ALL SELECT routine_type, routine_name FROM information_schema.routines WHERE routine_schema = DATABASE() AND routine_type IN ('FUNCTION', 'PROCEDURE')
    UNION ALL SELECT 'TRIGGER', trigger_name FROM information_schema.triggers WHERE trigger_schema = DATABASE()""").stream()
                .map(row -> new Part(Kind.valueOf(row.get(0)), row.get(1)))
                .sorted(Comparator.comparing(Part::kind))
                .toList();
    }

    private static List<String> definition(Session session, Part part) throws SQLException {
        List<String> row = session.query("SHOW CREATE " + part.sql()).get(0);
        String quoted = Session.quoted(part.name);
        if ((part.kind == Kind.FUNCTION || part.kind == Kind.PROCEDURE)
                && row.get(2).isEmpty()) {
            throw new SetupException("--database: its user may not read the body of " + part.sql()
                    + ". Give the routine's definer, or load the schema with --migrate.");
        }
        return new ArrayList<>(
                switch (part.kind) {
                    case TABLE, VIEW -> List.of(DEFINER.matcher(row.get(1)).replaceFirst(""));
                    case SEQUENCE ->
                        List.of(
                                row.get(1),
                                "ALTER SEQUENCE " + quoted + " RESTART WITH "
                                        + session.query("SELECT next_not_cached_value FROM " + quoted)
                                                .get(0)
                                                .get(0));
                    // Code keeps the mode in which it was made.
                    case FUNCTION, PROCEDURE, TRIGGER ->
                        List.of(
                                "SET @own_mode = @@sql_mode, sql_mode = " + Session.literal(row.get(1)),
                                DEFINER.matcher(row.get(2)).replaceFirst(""),
                                "SET sql_mode = @own_mode");
                });
    }

    /** Makes a database like this one, and touches only what differs. A trigger goes with its table, and is made after the rows. */
    boolean putInto(Session session) throws SQLException {
        for (Map.Entry<Part, List<String>> part : of(session).parts.entrySet()) {
            if (!part.getValue().equals(parts.get(part.getKey()))) {
                session.execute("DROP " + part.getKey().kind + " IF EXISTS " + Session.quoted(part.getKey().name));
            }
        }
        List<Part> there = listed(session);
        Deque<Part> missing = parts.keySet().stream()
                .filter(part -> !there.contains(part))
                .collect(Collectors.toCollection(ArrayDeque::new));
        for (int putOff = 0; !missing.isEmpty(); ) {
            Part part = missing.remove();
            try {
                for (String statement : requireNonNull(parts.get(part))) {
                    session.execute(statement);
                }
                putOff = 0;
            } catch (SQLException e) {
                // A view may rest on another.
                if (part.kind != Kind.VIEW || ++putOff > missing.size()) {
                    throw e;
                }
                missing.add(part);
            }
        }
        return true;
    }
}
