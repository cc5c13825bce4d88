package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.mcprace.base.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Validates against schemas that come from the server, and so may be broken, remote or endless. Fetches nothing. */
public final class Schemas {
    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            builder -> builder.schemaRegistryConfig(com.networknt.schema.SchemaRegistryConfig.builder()
                    .regularExpressionFactory(regex -> BoundedPattern.of(regex)::find)
                    .build()));
    private static final int MOST_COMPILED = 2000;

    private static final Map<JsonNode, Optional<Schema>> COMPILED = new ConcurrentHashMap<>();

    /** One way in which a value does not fit. */
    public record Violation(String keyword, String text) {}

    private Schemas() {}

    /** Empty if the schema itself cannot be used, which says nothing about the value. */
    public static Optional<List<Violation>> validate(JsonNode schema, JsonNode value) {
        if (COMPILED.size() > MOST_COMPILED) {
            COMPILED.clear();
        }
        try {
            return COMPILED.computeIfAbsent(schema, Schemas::compile)
                    .map(compiled ->
                            compiled
                                    .validate(new BoundedValidation(compiled, value), value, OutputFormat.DEFAULT)
                                    .stream()
                                    .map(error -> new Violation(
                                            error.getKeyword(),
                                            (error.getInstanceLocation() + " " + error.getMessage()).strip()))
                                    .toList());
        } catch (BoundedValidation.TooCostly e) {
            // The next reply would cost as much.
            COMPILED.put(schema, Optional.empty());
            return Optional.empty();
        } catch (RuntimeException | StackOverflowError unusable) {
            return Optional.empty();
        }
    }

    public static boolean accepts(JsonNode schema, JsonNode value) {
        return validate(schema, value).map(List::isEmpty).orElse(false);
    }

    private static Optional<Schema> compile(JsonNode schema) {
        if (!schema.isObject()
                || SchemaSize.tooLarge(schema)
                || Json.leaves(schema).values().stream().anyMatch(BoundedValidation::beyondArithmetic)) {
            return Optional.empty();
        }
        ObjectNode copy = schema.deepCopy();
        // Servers spell the known dialects in many ways, and an unknown spelling would have to be fetched.
        String dialect = copy.path("$schema").asText("");
        copy.remove("$schema");
        if (dialect.contains("draft-04")) {
            copy.put("$schema", "http://json-schema.org/draft-04/schema#");
        } else if (dialect.contains("draft-0")
                || schema.findValues("items").stream().anyMatch(JsonNode::isArray)) {
            copy.put("$schema", "http://json-schema.org/draft-07/schema#");
        }
        return Optional.of(REGISTRY.getSchema(copy));
    }
}
