package dev.mcprace.mysql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table, and the statements that read its rows as text. */
record Table(String name, List<Column> columns) {
    record Column(String name, String type, boolean generated) {
        boolean binary() {
            return type.matches(".*(binary|blob|geom.*|point|linestring|polygon|vector)");
        }

        String plain() {
            String quoted = Session.quoted(name);
            return binary()
                    ? "HEX(" + quoted + ")"
                    : type.matches("bit|float") ? "(" + quoted + " + 0" + (type.equals("bit") ? ")" : "e0)") : quoted;
        }

        /** As an INSERT takes it. */
        String literal() {
            String text = binary()
                    ? "CONCAT('x', QUOTE(%s))"
                    : type.equals("bit") ? "%s" : "QUOTE(CONVERT(%s USING utf8mb4))";
            return "IF(" + Session.quoted(name) + " IS NULL, 'NULL', " + text.formatted(plain()) + ")";
        }
    }

    static List<Table> all(Session session) throws SQLException {
        Map<String, List<Column>> columns = new TreeMap<>();
        session.query("SHOW FULL TABLES").stream()
                .filter(row -> row.get(1).matches("BASE TABLE|SYSTEM VERSIONED"))
                .forEach(row -> columns.put(row.get(0), new ArrayList<>()));
        session.query(
                        "SELECT table_name, column_name, data_type, extra FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY ordinal_position")
                .forEach(row -> columns.getOrDefault(row.get(0), new ArrayList<>())
                        .add(new Column(row.get(1), row.get(2), row.get(3).matches(".*(VIRTUAL|STORED) GENERATED.*"))));
        return columns.entrySet().stream()
                .map(table -> new Table(table.getKey(), table.getValue()))
                .toList();
    }

    String selectJson() {
        return columns.stream()
                .map(column -> Session.literal(column.name) + ", " + column.plain())
                .collect(Collectors.joining(", ", "SELECT JSON_OBJECT(", ") FROM " + Session.quoted(name)));
    }

    /** Gives one INSERT's values for each row. */
    String selectLiterals() {
        return stored().map(Column::literal)
                .collect(Collectors.joining(
                        ", ", "SELECT CONCAT('(', CONCAT_WS(',', ", "), ')') FROM " + Session.quoted(name)));
    }

    String insertInto() {
        return stored().map(column -> Session.quoted(column.name))
                .collect(Collectors.joining(", ", "INSERT INTO " + Session.quoted(name) + " (", ") VALUES "));
    }

    private Stream<Column> stored() {
        return columns.stream().filter(column -> !column.generated);
    }
}
