package dev.mcprace.postgres;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows and the sequences of a database, to be put back while the server stays connected. */
final class Checkpoint {
    private static final String SEQUENCES = """
            SELECT format('%I.%I', schemaname, sequencename), cache_size > 1 FROM pg_sequences WHERE schemaname !~ '^pg_'""";

    private final Session session;
    private final List<Table> tables;
    private final List<String> rows = new ArrayList<>();
    private final List<String> sequences = new ArrayList<>();
    private final List<MaterializedView> views;

    Checkpoint(Session session) throws SQLException {
        this.session = session;
        this.tables = Table.all(session);
        RowSecurity.beginWithout(session, tables);
        for (Table table : tables) {
            rows.add(session.value("SELECT coalesce(array_agg(ROW(t.*))::text, '{}') FROM ONLY " + table.sql() + " t"));
        }
        for (List<String> sequence : session.query(SEQUENCES)) {
            if (sequence.get(1).equals("t")) {
                // Unlike setval, this makes the server's sessions forget the numbers that they have taken ahead.
                sequences.add("ALTER SEQUENCE " + sequence.get(0) + " RESTART");
            }
            // pg_sequences has no value for one that was set and not yet used.
            sequences.add(
                    session.value("SELECT format('SELECT setval(%s, %s, %L)', tableoid, last_value, is_called) FROM "
                            + sequence.get(0)));
        }
        this.views = MaterializedView.all(session);
        session.query("ROLLBACK");
    }

    /** False if a table has been altered or dropped, or a view cannot be put back. A transaction that the server has left open makes it throw. */
    boolean restore() throws SQLException {
        List<Table> now = Table.all(session);
        if (!now.containsAll(tables)) {
            return false;
        }
        RowSecurity.beginWithout(session, tables);
        List<String> before = new ArrayList<>(List.of("SET LOCAL lock_timeout = 200"));
        now.stream()
                .filter(table -> !tables.contains(table))
                .forEach(table -> before.add("DROP TABLE IF EXISTS " + table.sql() + " CASCADE"));
        before.addAll(triggers("DISABLE"));
        if (!tables.isEmpty()) {
            before.add(tables.stream().map(Table::sql).collect(joining(", ", "TRUNCATE ", "")));
        }
        session.query(String.join(";", before));
        insert();
        session.query(Stream.of(
                        List.of("SET CONSTRAINTS ALL IMMEDIATE"),
                        triggers("ENABLE"),
                        sequences,
                        List.of(RowSecurity.reimposing(tables)))
                .flatMap(List::stream)
                .collect(joining(";")));
        boolean whole = MaterializedView.restore(session, views);
        session.query("COMMIT");
        return whole;
    }

    private List<String> triggers(String verb) {
        return tables.stream()
                .flatMap(table -> table.triggers().stream()
                        .map(trigger -> "ALTER TABLE " + table.sql() + " " + verb + " TRIGGER " + trigger))
                .toList();
    }

    /** In one statement, at whose end the foreign keys are checked, so that no order of tables is needed. */
    private void insert() throws SQLException {
        List<Integer> filled = IntStream.range(0, tables.size())
                .filter(i -> !rows.get(i).equals("{}"))
                .boxed()
                .toList();
        if (!filled.isEmpty()) {
            session.query(
                    filled.stream()
                            .map(i -> String.format(
                                    Locale.ROOT,
                                    "t%d AS (INSERT INTO %2$s (%3$s) OVERRIDING SYSTEM VALUE SELECT %3$s FROM unnest(?::%2$s[]))",
                                    i,
                                    tables.get(i).sql(),
                                    tables.get(i).columns()))
                            .collect(joining(", ", "WITH ", " SELECT 1")),
                    filled.stream().map(rows::get).toArray());
        }
    }
}
