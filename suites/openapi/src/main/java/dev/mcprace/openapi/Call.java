package dev.mcprace.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.backend.ApiDescription.Reply;
import dev.mcprace.backend.ApiDescription.Request;
import dev.mcprace.openapi.Records.Stored;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One request whose meaning is known. Where the description lists a refusal that a client may rely on, such as for a
 * conflict, the double refuses too: one that let all through would blame a correct client.
 */
final class Call {
    static final Map<String, String> JSON = Map.of("Content-Type", "application/json");
    private static final String LIKELY_UNIQUE = "name|title|email|slug|key|username|login|sku|code|externalid";

    private final Records records;
    private final Operation operation;
    private final Resource resource;
    private final Request request;
    private final Map<String, String> parents;
    private final String id;
    private final Shape taken;
    private final ObjectNode body;

    Call(
            Records records,
            Operation operation,
            Resource resource,
            Map<String, String> ids,
            Request request,
            ObjectNode whole) {
        Envelope envelope = Envelope.ofRecord(operation.request(), resource.name());
        this.records = records;
        this.operation = operation;
        this.resource = resource;
        this.request = request;
        this.parents = new TreeMap<>(ids);

        this.taken = envelope.inner();
        this.body = envelope.open(whole) instanceof ObjectNode inner ? inner : whole;
        this.id = operation.path().namesRecord()
                ? Objects.toString(parents.remove(resource.name()), "")
                : body.path(resource.key()).asText("");
    }

    static String complaint(String text) {
        return Shape.JSON.createObjectNode().put("message", text).toString();
    }

    private static Reply refusal(int status, String text) {
        return new Reply(status, JSON, complaint(text), Optional.empty());
    }

    Reply perform(Api.Action action) {
        return switch (action) {
            case LIST -> list();
            case CREATE -> invalid(true).orElseGet(this::create);
            case READ, REPLACE, MERGE, DELETE -> {
                Optional<Stored> found = find();
                yield unmetCondition(found)
                        .orElseGet(() -> found.map(record -> onRecord(action, record))
                                .orElseGet(() -> action == Api.Action.REPLACE
                                                && (operation.statuses().contains("201")
                                                        || !operation.statuses().contains("404"))
                                        ? invalid(true).orElseGet(this::create)
                                        : refusal(404, "Not found")));
            }
        };
    }

    private List<Stored> visible() {
        Map<String, Stored> byId = new LinkedHashMap<>();
        // What was written under a parent comes after the sample that it was made from, and hides it.
        records.of(resource).stream()
                .filter(record -> record.isUnder(parents))
                .forEach(record -> byId.put(record.id(), record));
        return List.copyOf(byId.values());
    }

    /** A document is always there. */
    private Optional<Stored> find() {
        return visible().stream()
                .filter(record -> record.id().equals(id))
                .findFirst()
                .or(() -> Optional.of(new Stored("", parents, resource.shape().blank(), 0))
                        .filter(blank -> resource.key().isEmpty()));
    }

    private Reply list() {
        Map<String, List<String>> query = new HashMap<>(request.query());
        body.propertyStream()
                .filter(field ->
                        field.getValue().isValueNode() && !field.getValue().isNull())
                .forEach(field ->
                        query.put(field.getKey(), List.of(field.getValue().asText())));
        Envelope envelope = Envelope.ofList(
                        operation.response(), operation.path().noun())
                .orElse(new Envelope(operation.response(), ""));
        return new Reply(
                operation.status(),
                JSON,
                new Listing(query).page(visible(), resource, envelope).toString(),
                Optional.empty());
    }

    private Optional<Reply> invalid(boolean whole) {
        return Stream.concat(
                        taken.required().stream()
                                .filter(field -> whole
                                        && !body.has(field)
                                        && !taken.property(field).readOnly()
                                        && !field.equals(resource.key()))
                                .map(field -> field + " is required"),
                        body.propertyStream()
                                .filter(field -> !taken.property(field.getKey()).admits(field.getValue()))
                                .map(field -> field.getKey() + " is out of range"))
                .findFirst()
                .map(text -> refusal(operation.refusal(422, 400), text));
    }

    private Reply create() {
        if (visible().stream()
                .anyMatch(other ->
                        other.id().equals(id) || (operation.statuses().contains("409") && clashes(other.fields())))) {
            return refusal(operation.refusal(409, 422, 409), "It exists already");
        }
        ObjectNode fields = resource.shape().blank();
        long number = records.nextNumber(resource);
        Stream.of("id", resource.key())
                .filter(field -> field.equals(resource.key())
                        || resource.shape().properties().containsKey(field))
                .forEach(field -> fields.set(field, resource.id(field, number)));
        resource.shape()
                .properties()
                .forEach((field, shape) -> parents.forEach((noun, parent) -> {
                    if (Resource.letters(field).equals(Resource.letters(noun).replaceFirst("s$", "") + "id")) {
                        fields.set(field, typed(shape, parent));
                    }
                }));
        merge(fields, body);
        if (!id.isEmpty()) {
            fields.set(resource.key(), typed(resource.shape().property(resource.key()), id));
        }
        Stored made = new Stored(fields.path(resource.key()).asText(), parents, fields, 0);
        records.replace(resource, Optional.empty(), Optional.of(made));
        return success(operation.statuses().contains("201") ? 201 : operation.status(), made);
    }

    private static JsonNode typed(Shape shape, String text) {
        return Shape.JSON.valueToTree(
                shape.isNumber() && text.matches("\\d{1,18}") ? (Object) Long.valueOf(text) : text);
    }

    /** No description says which fields are unique. Those that name a record are taken to be, or else all that are required, together. */
    private boolean clashes(ObjectNode other) {
        Predicate<String> same =
                field -> body.hasNonNull(field) && body.get(field).equals(other.get(field));
        List<String> naming = body.propertyStream()
                .map(Map.Entry::getKey)
                .filter(field -> Resource.letters(field).matches(LIKELY_UNIQUE))
                .toList();
        return naming.isEmpty()
                ? !taken.required().isEmpty() && taken.required().stream().allMatch(same)
                : naming.stream().anyMatch(same);
    }

    private Optional<Reply> unmetCondition(Optional<Stored> found) {
        if (operation.method().matches("GET|HEAD")) {
            return Optional.empty();
        }
        String ifMatch = request.headers().get("if-match");
        if (ifMatch == null && operation.headers().getOrDefault("if-match", false)) {
            return Optional.of(refusal(428, "If-Match is required"));
        }
        boolean stale = ifMatch != null
                && (operation.headers().containsKey("if-match")
                        || operation.statuses().contains("412"))
                && found.filter(record -> !ifMatch.equals("*")
                                && !ifMatch.contains(record.tag().replace("\"", "")))
                        .isPresent();
        return Optional.of(refusal(412, "It has changed meanwhile"))
                .filter(reply -> stale
                        || (found.isPresent() && "*".equals(request.headers().get("if-none-match"))));
    }

    private Reply onRecord(Api.Action action, Stored record) {
        if (action == Api.Action.DELETE) {
            // The sample that it hid must not come back.
            records.of(resource).stream()
                    .filter(same ->
                            same.id().equals(record.id()) && (same.equals(record) || Records.isSample(resource, same)))
                    .forEach(same -> records.replace(resource, Optional.of(same), Optional.empty()));
        }
        return action == Api.Action.READ || action == Api.Action.DELETE
                ? success(operation.status(), record)
                : invalid(action == Api.Action.REPLACE).orElseGet(() -> update(record, action == Api.Action.REPLACE));
    }

    /** A replacement keeps what it has no way to say: the key, and the fields that its schema lacks or only reads. */
    private Reply update(Stored old, boolean replacing) {
        Optional<String> version = resource.version()
                .filter(field -> operation.statuses().contains("409")
                        || operation.statuses().contains("412"));
        if (version.filter(field -> body.has(field)
                        && body.get(field).asLong() != old.fields().path(field).asLong())
                .isPresent()) {
            return refusal(operation.refusal(409, 412), "It has changed meanwhile");
        }
        ObjectNode fields = resource.shape().blank();
        old.fields()
                .propertyStream()
                .filter(field -> !replacing
                        || field.getKey().equals("id")
                        || (!taken.properties().isEmpty()
                                && (!taken.properties().containsKey(field.getKey())
                                        || taken.property(field.getKey()).readOnly())))
                .forEach(field -> fields.set(field.getKey(), field.getValue().deepCopy()));
        merge(fields, body);
        if (old.fields().has(resource.key())) {
            fields.set(resource.key(), old.fields().get(resource.key()));
        }
        version.ifPresent(field -> fields.put(field, old.fields().path(field).asLong() + 1));
        boolean copied = !parents.isEmpty() && Records.isSample(resource, old);
        Stored now = new Stored(old.id(), copied ? parents : old.parents(), fields, old.revision() + 1);
        records.replace(resource, Optional.of(old).filter(record -> !copied), Optional.of(now));
        return success(operation.status() == 201 ? 200 : operation.status(), now);
    }

    /** Objects are joined, and anything else is replaced. */
    private static void merge(ObjectNode into, JsonNode patch) {
        patch.forEachEntry((field, value) -> {
            if (value.isObject() && into.path(field) instanceof ObjectNode inner) {
                merge(inner, value);
            } else {
                into.set(field, value);
            }
        });
    }

    private Reply success(int status, Stored record) {
        Map<String, String> headers = new HashMap<>(JSON);
        headers.put("ETag", record.tag());
        return new Reply(
                status,
                headers,
                status == 204
                        ? ""
                        : Envelope.ofRecord(operation.response(), resource.name())
                                .around(record.shown())
                                .toString(),
                Optional.empty());
    }
}
