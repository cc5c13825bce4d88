package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says how a value differs from what a serial run gave, record by record, with what the overlapping calls wrote first. */
final class Differences {
    private static final int MOST_RECORDS = 300;

    /** Lower ranks matter more. */
    private record Difference(int rank, String text) {}

    private final Set<String> written;
    private final List<Difference> found = new ArrayList<>();

    private Differences(Set<String> written) {
        this.written = written;
    }

    /** Where a record has gone or come, the ids and counts that follow from that are left out. */
    static List<String> between(JsonNode expected, JsonNode seen, Set<String> written) {
        Differences differences = new Differences(written);
        differences.compare(expected, seen, "", "");
        int first = differences.found.stream().mapToInt(Difference::rank).min().orElse(0);
        return differences.found.stream()
                .filter(difference -> difference.rank == first)
                .map(Difference::text)
                .toList();
    }

    private void compare(JsonNode expected, JsonNode seen, String record, String field) {
        if (expected.equals(seen)) {
            return;
        }
        if (expected.isObject() && seen.isObject()) {
            Stream.concat(expected.propertyStream(), seen.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .forEach(name -> compare(
                            expected.path(name), seen.path(name), record, field.isEmpty() ? name : field + "." + name));
        } else if (isList(expected)
                && isList(seen)
                && (expected.isArray() || (expected.asText() + seen.asText()).contains("\n"))) {
            lists(items(expected), items(seen), record, field);
        } else if (expected.isMissingNode() || seen.isMissingNode()) {
            lone(seen.isMissingNode() ? "missing" : "extra", seen.isMissingNode() ? expected : seen, record, field);
        } else {
            boolean marked = !Markers.in(expected).equals(Markers.in(seen));
            found.add(new Difference(
                    marked ? 0 : 2,
                    (field.isEmpty() ? "it" : field) + " is " + Text.clip(ShortJson.of(seen), 60) + ", not "
                            + Text.clip(ShortJson.of(expected), 60) + (record.isEmpty() ? "" : ", in " + record)));
        }
    }

    private static boolean isList(JsonNode value) {
        return value.isArray() || value.isTextual();
    }

    private static List<JsonNode> items(JsonNode list) {
        return (list.isArray() ? list.valueStream() : list.asText().lines().map(Json::tree))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private void lists(List<JsonNode> expected, List<JsonNode> seen, String record, String field) {
        String order = Text.clip(ShortJson.of(Json.tree(seen)), 60) + ", not "
                + Text.clip(ShortJson.of(Json.tree(expected)), 60);
        expected.removeIf(seen::remove);
        if (expected.isEmpty() && seen.isEmpty()) {
            found.add(new Difference(3, "the order is " + order));
        }
        for (JsonNode item : expected.subList(0, Math.min(MOST_RECORDS, expected.size()))) {
            Optional<JsonNode> same = seen.stream()
                    .limit(MOST_RECORDS)
                    .filter(other -> !shared(item, other).isEmpty()
                            && (Markers.in(item, other).isEmpty()
                                    || !Markers.in(shared(item, other)).isEmpty()))
                    .max(Comparator.comparingInt(
                            other -> shared(item, other).toString().length()));
            same.ifPresentOrElse(
                    other -> {
                        seen.remove(other);
                        compare(item, other, Text.clip(ShortJson.of(shared(item, other)), 40), "");
                    },
                    () -> lone("missing", item, record, field));
        }
        seen.stream().limit(MOST_RECORDS).forEach(item -> lone("extra", item, record, field));
    }

    /** The fields on which two records agree, by which they are known to be one. */
    private static ObjectNode shared(JsonNode one, JsonNode other) {
        ObjectNode shared = Json.object();
        one.forEachEntry((name, value) -> {
            if (value.isValueNode() && value.equals(other.path(name))) {
                shared.set(name, value);
            }
        });
        return shared;
    }

    private void lone(String how, JsonNode value, String record, String field) {
        found.add(new Difference(
                Collections.disjoint(Markers.in(value, Json.tree(field)), written)
                        ? Markers.in(value).isEmpty() ? 2 : 1
                        : 0,
                how + (field.isEmpty() ? "" : " in " + field) + ": " + ShortJson.of(value)
                        + (record.isEmpty() ? "" : ", of " + record)));
    }
}
