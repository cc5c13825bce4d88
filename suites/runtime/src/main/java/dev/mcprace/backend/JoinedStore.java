package dev.mcprace.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.compare.Normalizer;
import dev.mcprace.model.Hints;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.StateStore;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder and further stores as one. Each of their resources stands among the files, as an array of its rows. */
record JoinedStore(StateStore folder, List<Store> stores) implements StateStore {
    @Override
    public String location() {
        return folder.location();
    }

    @Override
    public Snapshot snapshot() {
        Snapshot all = folder.snapshot();
        for (Store store : stores) {
            Optional<Map<String, List<String>>> resources = store.rows(Limit.FILE_BYTES.get());
            if (resources.isEmpty()) {
                return all.partial();
            }
            all = all.plus(resources.get().entrySet().stream()
                    .collect(Collectors.toMap(
                            resource -> store.group().file(resource.getKey()),
                            resource -> array(resource.getValue()),
                            (one, other) -> one)));
        }
        return all;
    }

    /** Rows have no order, and random ids and clocks must not give them one. */
    private static byte[] array(List<String> rows) {
        Normalizer normalizer = new Normalizer("{dir}", Hints.NONE);
        return rows.stream()
                .map(row -> Map.entry(new TreeSet<>(Markers.in(row)) + normalizer.text(row), row))
                .sorted(Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                .map(Map.Entry::getValue)
                .collect(Collectors.joining(",\n", "[\n", "\n]\n"))
                .getBytes(UTF_8);
    }

    @Override
    public BooleanSupplier checkpoint() {
        List<BooleanSupplier> all = Stream.concat(
                        stores.stream().map(Store::checkpoint), Stream.of(folder.checkpoint()))
                .toList();
        return () -> all.stream().allMatch(BooleanSupplier::getAsBoolean);
    }

    /** Of the first database with tables, or else of one that says why it cannot. */
    @Override
    public List<JsonNode> query(String sql) {
        return stores.stream()
                .filter(DatabaseEngine.Copy.class::isInstance)
                .min(Comparator.comparing(Store::group))
                .map(database -> ((DatabaseEngine.Copy) database)
                        .query(sql).stream().map(Json::parse).toList())
                .orElseGet(() -> folder.query(sql));
    }

    @Override
    public void put(String name, Map<String, byte[]> files) {
        folder.put(name, files);
    }
}
