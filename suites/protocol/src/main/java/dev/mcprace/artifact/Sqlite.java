package dev.mcprace.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.RunStamp;
import dev.mcprace.base.SetupException;
import dev.mcprace.wire.Markers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a copy of a SQLite database as rows, because equal databases differ byte by byte. */
final class Sqlite {
    private static final byte[] MAGIC = "SQLite format 3\0".getBytes(UTF_8);

    private Sqlite() {}

    static boolean isDatabase(byte[] bytes) {
        return bytes.length >= MAGIC.length && Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    static boolean isSideFile(String name, Map<String, byte[]> files) {
        return name.matches(".*-(wal|shm|journal)") && files.containsKey(name.substring(0, name.lastIndexOf('-')));
    }

    static Content dump(byte[] database, byte @Nullable [] writeAheadLog) {
        try {
            Path folder = Files.createTempDirectory("mcprace-db-" + RunStamp.ours() + "-");
            try {
                Files.write(folder.resolve("db"), database);
                if (writeAheadLog != null) {
                    Files.write(folder.resolve("db-wal"), writeAheadLog);
                }
                return read(folder.resolve("db"));
            } finally {
                Folders.delete(folder);
            }
        } catch (IOException e) {
            throw new SetupException("cannot copy a database to check it: " + SetupException.reason(e), e);
        }
    }

    private static Content read(Path file) {
        try (java.sql.Connection connection = new org.sqlite.SQLiteConfig().createConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            String integrity = rows(statement, "PRAGMA integrity_check")
                    .path(0)
                    .path("integrity_check")
                    .asText();
            if (!integrity.equals("ok")) {
                return broken(integrity);
            }
            ObjectNode tables = Json.object();
            // Virtual tables and their shadows hold indexes, whose layout follows the order of writes.
            for (JsonNode table : rows(
                    statement,
                    "SELECT name FROM pragma_table_list t WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
                            + " AND NOT EXISTS (SELECT 1 FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%' AND t.name LIKE name || '_%')")) {
                String name = table.path("name").asText();
                tables.set(name, rows(statement, "SELECT * FROM \"" + name.replace("\"", "\"\"") + "\""));
            }
            return new Content(Content.SQLITE, tables, "");
        } catch (SQLException e) {
            return broken(String.valueOf(e.getMessage()));
        }
    }

    private static Content broken(String why) {
        return new Content(Content.OPAQUE, TextNode.valueOf("unreadable database"), why);
    }

    /** Sorted, since a table has no order. */
    private static ArrayNode rows(Statement statement, String query) throws SQLException {
        List<ObjectNode> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                ObjectNode row = Json.object();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    Object value = result.getObject(column);
                    row.set(
                            result.getMetaData().getColumnLabel(column),
                            value == null
                                    ? NullNode.getInstance()
                                    : Json.tree(value instanceof byte[] ? "blob" : value));
                }
                rows.add(row);
            }
        }
        return Json.array(rows.stream()
                .sorted(Comparator.comparing((ObjectNode row) -> new TreeSet<>(Markers.in(row)).toString())
                        .thenComparing(ObjectNode::toString))
                .toArray());
    }
}
