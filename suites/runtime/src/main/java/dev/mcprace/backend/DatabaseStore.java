package dev.mcprace.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.compare.Normalizer;
import dev.mcprace.model.Hints;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.StateStore;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** A folder and a database as one store. Each table stands among the files, as an array of its rows. */
record DatabaseStore(StateStore folder, DatabaseEngine.Copy database) implements StateStore {

    @Override
    public String location() {
        return folder.location();
    }

    @Override
    public Snapshot snapshot() {
        Snapshot files = folder.snapshot();
        return database.rows(Limit.FILE_BYTES.get())
                .map(tables -> files.plus(tables.entrySet().stream()
                        .collect(Collectors.toMap(
                                table -> Snapshot.tableFile(table.getKey()),
                                table -> array(table.getValue()),
                                (one, other) -> one))))
                .orElseGet(files::partial);
    }

    /** A table has no order, and random ids and clocks must not give it one. */
    private static byte[] array(List<String> rows) {
        Normalizer normalizer = new Normalizer("{dir}", Hints.NONE);
        return rows.stream()
                .map(row -> Map.entry(new TreeSet<>(Markers.in(row)) + normalizer.text(row), row))
                .sorted(Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                .map(Map.Entry::getValue)
                .collect(joining(",\n", "[\n", "\n]\n"))
                .getBytes(UTF_8);
    }

    @Override
    public BooleanSupplier checkpoint() {
        BooleanSupplier files = folder.checkpoint();
        BooleanSupplier rows = database.checkpoint();
        return () -> rows.getAsBoolean() && files.getAsBoolean();
    }

    @Override
    public List<JsonNode> query(String sql) {
        return database.query(sql).stream().map(Json::parse).toList();
    }

    @Override
    public void put(String name, Map<String, byte[]> files) {
        folder.put(name, files);
    }
}
