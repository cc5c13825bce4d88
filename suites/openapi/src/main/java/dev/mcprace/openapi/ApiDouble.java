package dev.mcprace.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.backend.ApiDescription;
import dev.mcprace.backend.ApiDescription.Reply;
import dev.mcprace.backend.ApiDescription.Request;
import dev.mcprace.model.ToolFacts;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Finds the operation that a request is for, and answers it under one lock. */
final class ApiDouble implements ApiDescription.StatefulDouble {
    private static final String IDEMPOTENCY = "idempotency-key";

    private final Api api;
    private final Records records;
    private final Map<List<Object>, Reply> byIdempotencyKey = new HashMap<>();

    ApiDouble(Api api) {
        this.api = api;
        this.records = new Records(api);
    }

    @Override
    public Reply answer(Request request) {
        // All doubles of a description share its shapes, which are worked out as they are needed.
        synchronized (api) {
            List<String> whole = request.segments();
            Stream<List<String>> shorter = api.bases.stream()
                    .filter(base -> base.segments().size() <= whole.size()
                            && base.match(whole.subList(0, base.segments().size()))
                                    .isPresent())
                    .map(base -> whole.subList(base.segments().size(), whole.size()));
            return Stream.concat(Stream.of(whole), shorter)
                    .flatMap(path -> api.routes.stream()
                            .filter(route -> route.operation().method().equals(request.method()))
                            .flatMap(route ->
                                    route.operation().path().match(path).map(ids -> Map.entry(route, ids)).stream())
                            .limit(1))
                    .findFirst()
                    .map(found -> once(found.getKey(), found.getValue(), request))
                    .orElseGet(() -> new Reply(
                            404,
                            Call.JSON,
                            Call.complaint("not in the description"),
                            Optional.of(request.method() + " " + ToolFacts.pattern("/" + String.join("/", whole))
                                    + ", which is not described")));
        }
    }

    private Reply once(Api.Route route, Map<String, String> ids, Request request) {
        String key = request.headers().get(IDEMPOTENCY);
        return key == null || !route.operation().headers().containsKey(IDEMPOTENCY)
                ? perform(route, ids, request)
                : byIdempotencyKey.computeIfAbsent(
                        List.of(key, request.segments()), same -> perform(route, ids, request));
    }

    private Reply perform(Api.Route route, Map<String, String> ids, Request request) {
        Operation operation = route.operation();
        return route.meaning()
                .flatMap(meaning -> body(request)
                        .map(body -> new Call(records, operation, meaning.resource(), ids, request, body)
                                .perform(meaning.action())))
                .orElseGet(() -> new Reply(
                        operation.status(),
                        Call.JSON,
                        operation.status() == 204
                                ? ""
                                : operation
                                        .example()
                                        .orElseGet(() -> operation.response().sample("1"))
                                        .toString(),
                        Optional.of(operation.name())));
    }

    /** Empty if it is neither a JSON object nor a form. */
    private static Optional<ObjectNode> body(Request request) {
        ObjectNode fields = Shape.JSON.createObjectNode();
        try {
            if (request.headers().getOrDefault("content-type", "").contains("x-www-form-urlencoded")
                    && !request.body().startsWith("{")) {
                Stream.of(request.body().split("&"))
                        .map(pair -> pair.split("=", 2))
                        .filter(pair -> pair.length == 2)
                        .forEach(pair ->
                                fields.put(URLDecoder.decode(pair[0], UTF_8), URLDecoder.decode(pair[1], UTF_8)));
                return Optional.of(fields);
            }
            return Optional.of(request.body().isBlank() ? fields : Shape.JSON.readTree(request.body()))
                    .filter(JsonNode::isObject)
                    .map(ObjectNode.class::cast);
        } catch (JsonProcessingException | IllegalArgumentException other) {
            return Optional.empty();
        }
    }

    @Override
    public Snapshot.Group group() {
        return Snapshot.Group.COLLECTION;
    }

    @Override
    public Optional<Map<String, List<String>>> rows(long mostBytes) {
        synchronized (api) {
            return Optional.of(records.rows())
                    .filter(all -> all.values().stream()
                                    .flatMap(List::stream)
                                    .mapToLong(String::length)
                                    .sum()
                            <= mostBytes);
        }
    }

    @Override
    public BooleanSupplier checkpoint() {
        synchronized (api) {
            Runnable back = records.checkpoint();
            return () -> {
                synchronized (api) {
                    back.run();
                    byIdempotencyKey.clear();
                    return true;
                }
            };
        }
    }
}
