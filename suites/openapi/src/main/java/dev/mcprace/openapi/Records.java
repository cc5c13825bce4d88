package dev.mcprace.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The records of one double. They are never changed in place, so a checkpoint copies only the lists. */
final class Records {
    private static final int SAMPLES = 2;
    /** A large API's samples would outweigh all that a scenario writes, so there only what has changed is shown. */
    private static final int MOST_RESOURCES_SHOWN = 32;

    private static final long FIRST_NEW_NUMBER = 101;

    /**
     * @param parents the ids in the path under which it was made, by their nouns
     * @param revision grows with each write
     */
    record Stored(String id, Map<String, String> parents, ObjectNode fields, int revision) {
        /** A path says nothing against it if they agree on the parents that both have. */
        boolean isUnder(Map<String, String> path) {
            return parents.entrySet().stream()
                    .allMatch(
                            parent -> parent.getValue().equals(path.getOrDefault(parent.getKey(), parent.getValue())));
        }

        /** Some APIs give the tag as a field too. */
        ObjectNode shown() {
            ObjectNode shown = fields.deepCopy();
            fields.propertyStream()
                    .map(Map.Entry::getKey)
                    .filter(field -> Resource.letters(field).matches("(odata)?etag"))
                    .forEach(field -> shown.put(field, tag()));
            return shown;
        }

        String tag() {
            return "\"" + Integer.toHexString(fields.toString().hashCode()) + "-" + revision + "\"";
        }
    }

    private final Api api;
    private final Map<String, List<Stored>> changed = new TreeMap<>();
    private final Map<String, Long> numbers = new HashMap<>();

    Records(Api api) {
        this.api = api;
    }

    List<Stored> of(Resource resource) {
        List<Stored> own = changed.get(resource.name());
        return own != null
                ? own
                : IntStream.rangeClosed(1, resource.seeded() ? SAMPLES : 0)
                        .mapToObj(number -> sample(resource, number))
                        .toList();
    }

    private static Stored sample(Resource resource, int number) {
        ObjectNode fields = resource.shape().sample(Integer.toString(number)) instanceof ObjectNode sample
                ? sample
                : Shape.JSON.createObjectNode();
        for (String field : List.of("id", resource.key())) {
            if (field.equals(resource.key()) || fields.has(field)) {
                fields.set(field, resource.id(field, number));
            }
        }
        return new Stored(fields.path(resource.key()).asText(), Map.of(), fields, 0);
    }

    /** A sample stands for a record of its own under each parent. */
    static boolean isSample(Resource resource, Stored record) {
        return IntStream.rangeClosed(1, SAMPLES)
                .anyMatch(number -> sample(resource, number).equals(record));
    }

    long nextNumber(Resource resource) {
        return numbers.merge(resource.name(), FIRST_NEW_NUMBER, (last, first) -> last + 1);
    }

    /** Either may be missing, for a record that is new or gone. */
    void replace(Resource resource, Optional<Stored> old, Optional<Stored> now) {
        List<Stored> all = new ArrayList<>(of(resource));
        int place = old.map(all::indexOf).filter(index -> index >= 0).orElse(all.size());
        old.ifPresent(all::remove);
        now.ifPresent(record -> all.add(place, record));
        changed.put(resource.name(), List.copyOf(all));
    }

    Map<String, List<String>> rows() {
        return api.resources.values().stream()
                .filter(resource ->
                        api.resources.size() <= MOST_RESOURCES_SHOWN || changed.containsKey(resource.name()))
                .collect(Collectors.toMap(
                        Resource::name,
                        resource -> of(resource).stream()
                                .map(record -> row(resource, record))
                                .toList()));
    }

    /** Its key comes first. */
    private static String row(Resource resource, Stored record) {
        ObjectNode row = Shape.JSON.createObjectNode();
        if (record.fields.has(resource.key())) {
            row.set(resource.key(), record.fields.get(resource.key()));
        }
        row.setAll(record.fields);
        record.parents.forEach((noun, id) -> row.put("/" + noun, id));
        return row.toString();
    }

    /** What it gives puts all back as it is now. */
    Runnable checkpoint() {
        Map<String, List<Stored>> kept = Map.copyOf(changed);
        Map<String, Long> counted = Map.copyOf(numbers);
        return () -> {
            changed.clear();
            changed.putAll(kept);
            numbers.clear();
            numbers.putAll(counted);
        };
    }
}
