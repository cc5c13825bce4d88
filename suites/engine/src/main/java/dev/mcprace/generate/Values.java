package dev.mcprace.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.catalog.Policy;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Turns a JSON Schema into an arbitrary. It aims at valid values; {@link Arguments} checks each one. */
final class Values {
    private static final int OPTIONAL_DEPTH = 4;

    private static final int MOST_NODES = 5000;

    private final SchemaView view;
    private final Style style;
    private final boolean scratchFolder;
    private int nodes;

    Values(JsonNode root, Style style, boolean scratchFolder) {
        this.view = new SchemaView(root);
        this.style = style;
        this.scratchFolder = scratchFolder;
    }

    /** Built only when a value is drawn, because a schema may refer to itself. */
    Arbitrary<JsonNode> of(JsonNode schema, Field field, int depth) {
        return Arbitraries.just(schema).flatMap(unfolded -> {
            nodes = depth == 0 ? 0 : nodes + 1;
            return depth > Limit.SCHEMA_DEPTH.get() || nodes > MOST_NODES
                    ? just(NullNode.getInstance())
                    : build(view.flatten(unfolded), field, depth);
        });
    }

    private static Arbitrary<JsonNode> just(JsonNode value) {
        return Arbitraries.just(value);
    }

    private Arbitrary<JsonNode> build(ObjectNode schema, Field named, int depth) {
        Field field = new Field(named.name(), schema.path("description").asText(named.description()));
        if (schema.has("const")) {
            return just(schema.path("const"));
        }
        if (!schema.path("enum").isEmpty()) {
            return Arbitraries.of(Json.elements(schema.path("enum")).toList());
        }
        for (String keyword : List.of("oneOf", "anyOf")) {
            if (!schema.path(keyword).isEmpty()) {
                return alternatives(schema, keyword, field, depth);
            }
        }
        Arbitrary<JsonNode> made = Arbitraries.of(types(schema)).flatMap(type -> ofType(type, schema, field, depth));
        List<JsonNode> offered = Stream.concat(
                        Stream.of(schema.path("default")), Json.elements(schema.path("examples")))
                .filter(value -> !value.isMissingNode()
                        && !value.isNull()
                        && !"".equals(value.textValue())
                        && Json.leaves(value).values().stream().allMatch(leaf -> Policy.mayReuse(leaf.asText())))
                .toList();
        if (offered.isEmpty() || field.isWait() || field.isLifetime() || field.isPath()) {
            return made;
        }
        return switch (style) {
            case SUGGESTED -> Arbitraries.of(offered);
            case VARIED -> Arbitraries.oneOf(List.of(made, Arbitraries.of(offered)));
            default -> made;
        };
    }

    private Arbitrary<JsonNode> alternatives(ObjectNode schema, String keyword, Field field, int depth) {
        ObjectNode rest = Json.object().setAll(schema);
        rest.remove(keyword);
        List<ObjectNode> branches =
                Json.elements(schema.path(keyword)).map(view::flatten).toList();
        // Null says nothing to a tool, but deep down it is how a recursive schema ends.
        List<ObjectNode> preferred = branches.stream()
                .filter(branch -> branch.path("type").asText().equals("null") == (depth > OPTIONAL_DEPTH))
                .toList();
        // Only a text can hold a marker.
        List<ObjectNode> texts = preferred.stream()
                .filter(branch ->
                        style != Style.VARIED && branch.path("type").asText().equals("string"))
                .toList();
        return Arbitraries.of(!texts.isEmpty() ? texts : preferred.isEmpty() ? branches : preferred)
                .flatMap(branch -> of(SchemaView.merge(branch, rest), field, depth + 1));
    }

    private static List<String> types(JsonNode schema) {
        JsonNode type = schema.path("type");
        List<String> listed = Json.elements(type)
                .map(JsonNode::asText)
                .filter(name -> !name.equals("null"))
                .toList();
        if (!listed.isEmpty()) {
            return listed;
        }
        if (type.isTextual() || !type.isEmpty()) {
            return List.of(type.isTextual() ? type.asText() : "null");
        }
        if (schema.has("properties") || schema.has("required")) {
            return List.of("object");
        }
        if (schema.has("items") || schema.has("prefixItems")) {
            return List.of("array");
        }
        return List.of(schema.has("minimum") || schema.has("maximum") ? "number" : "string");
    }

    private Arbitrary<JsonNode> ofType(String type, ObjectNode schema, Field field, int depth) {
        return switch (type) {
            case "object" -> object(schema, depth);
            case "array" -> array(schema, field, depth);
            case "integer", "number" -> Numbers.of(schema, field, style, type.equals("integer"));
            case "boolean" ->
                style == Style.VARIED
                        ? Arbitraries.of(true, false).map(Json::tree)
                        : just(BooleanNode.valueOf(schema.path("default").booleanValue()));
            case "null" -> just(NullNode.getInstance());
            default -> Strings.of(schema, field, style, scratchFolder).map(Json::tree);
        };
    }

    private Arbitrary<JsonNode> object(ObjectNode schema, int depth) {
        return Arbitraries.randomValue(random -> chooseFields(schema, depth, random))
                .flatMap(fields -> {
                    List<String> names = List.copyOf(fields.keySet());
                    return all(fields.entrySet().stream()
                                    .map(entry -> of(entry.getValue(), new Field(entry.getKey(), ""), depth + 1))
                                    .toList())
                            .map(values -> {
                                ObjectNode object = Json.object();
                                for (int i = 0; i < names.size(); i++) {
                                    object.set(names.get(i), values.get(i));
                                }
                                return object;
                            });
                });
    }

    private Map<String, JsonNode> chooseFields(ObjectNode schema, int depth, Random random) {
        JsonNode properties = schema.path("properties");
        Set<String> names = new LinkedHashSet<>();
        schema.path("required").forEach(name -> names.add(name.asText()));
        properties.forEachEntry((name, property) -> {
            boolean needed = names.size() < schema.path("minProperties").asInt(0);
            if (needed
                    || (depth < OPTIONAL_DEPTH
                            && names.size() < schema.path("maxProperties").asInt(Integer.MAX_VALUE)
                            && wanted(name, view.flatten(property), random))) {
                names.add(name);
            }
        });
        List.copyOf(names)
                .forEach(name ->
                        schema.path("dependentRequired").path(name).forEach(other -> names.add(other.asText())));
        Map<String, JsonNode> fields = new LinkedHashMap<>();
        properties.fieldNames().forEachRemaining(name -> {
            if (names.contains(name)) {
                fields.put(name, properties.path(name));
            }
        });
        names.forEach(name -> fields.putIfAbsent(name, schema.path("additionalProperties")));
        boolean freeForm = depth > 0
                && depth <= OPTIONAL_DEPTH
                && properties.isEmpty()
                && schema.path("additionalProperties").asBoolean(true);
        int least = Math.min(
                50, Math.max(freeForm ? 1 : 0, schema.path("minProperties").asInt(0)));
        while (fields.size() < least) {
            fields.put(Arguments.MADE_UP_KEY + fields.size(), schema.path("additionalProperties"));
        }
        return fields;
    }

    private boolean wanted(String name, ObjectNode property, Random random) {
        Field field = new Field(name, property.path("description").asText(""));
        JsonNode first =
                property.has("anyOf") ? view.flatten(property.path("anyOf").path(0)) : property;
        String type = types(first).get(0);
        // Left out, a wait would take its default, and a path could point outside the scratch folder.
        if ((field.isWait() && (type.equals("number") || type.equals("integer")))
                || (field.isPath() && scratchFolder && type.equals("string") && style != Style.BARE)) {
            return true;
        }
        return switch (style) {
            case TEXTS -> (type.equals("string") || type.equals("array")) && !first.has("enum");
            case NESTED_TEXTS -> Set.of("string", "array", "object").contains(type) && !first.has("enum");
            case VARIED, SUGGESTED -> random.nextBoolean();
            default -> false;
        };
    }

    private Arbitrary<JsonNode> array(ObjectNode schema, Field field, int depth) {
        JsonNode tuple = schema.has("prefixItems")
                ? schema.path("prefixItems")
                : schema.path("items").isArray() ? schema.path("items") : Json.array();
        int most = Math.min(MOST_NODES, schema.path("maxItems").asInt(MOST_NODES));
        int least = Math.min(
                most,
                Math.max(schema.path("minItems").asInt(0), Math.max(tuple.size(), depth > OPTIONAL_DEPTH ? 0 : 1)));
        int extra = style == Style.VARIED && tuple.isEmpty() && depth <= OPTIONAL_DEPTH ? 1 : 0;
        return Arbitraries.integers()
                .between(Math.max(0, least), Math.max(0, Math.min(most, least + extra)))
                .flatMap(size -> all(IntStream.range(0, size)
                        .mapToObj(i -> of(
                                i < tuple.size()
                                        ? tuple.path(i)
                                        : i == 0 && schema.has("contains")
                                                ? schema.path("contains")
                                                : schema.path("items"),
                                field,
                                depth + 1))
                        .toList()))
                .map(values -> Json.array(values.toArray()));
    }

    private static Arbitrary<List<JsonNode>> all(List<Arbitrary<JsonNode>> parts) {
        return parts.isEmpty()
                ? Arbitraries.just(List.of())
                : Combinators.combine(parts).as(List::copyOf);
    }
}
