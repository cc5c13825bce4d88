package dev.mcprace.openapi;

import dev.mcprace.backend.ApiDescription;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Infers from the paths and schemas of a description what each operation does to which resource. */
final class Api implements ApiDescription {
    enum Action {
        LIST,
        CREATE,
        READ,
        REPLACE,
        MERGE,
        DELETE
    }

    record Meaning(Action action, Resource resource) {}

    /** An operation, and what it does. With no meaning, it is answered from the description. */
    record Route(Operation operation, Optional<Meaning> meaning) {}

    /** Those with most fixed text first, so that /issues/search is no issue. */
    final List<Route> routes;

    final Map<String, Resource> resources = new TreeMap<>();
    /** The paths of its servers, which a client may put first. */
    final List<Template> bases;

    private final Map<String, Map<String, Operation>> byPath = new HashMap<>();

    Api(OpenAPI description) {
        Components components = Objects.requireNonNullElseGet(description.getComponents(), Components::new);
        List<Operation> operations = new ArrayList<>();
        description
                .getPaths()
                .forEach((path, item) -> item.readOperationsMap()
                        .forEach((method, described) -> operations.add(
                                Operation.of(method.name(), Template.of(path), item, described, components))));
        operations.forEach(operation -> byPath.computeIfAbsent(operation.path().form(), form -> new HashMap<>())
                .put(operation.method(), operation));
        // The path of one record knows its shape and its key best.
        operations.stream()
                .sorted(Comparator.comparing(
                                (Operation operation) -> !operation.path().namesRecord())
                        .thenComparing(operation -> !operation.method().equals("GET")))
                .forEach(this::infer);
        operations.forEach(this::inferCatalogue);
        this.routes = operations.stream()
                .map(operation -> new Route(operation, meaning(operation)))
                .sorted(Comparator.comparingLong(
                        route -> -route.operation.path().fixedChars()))
                .toList();
        this.bases = Stream.ofNullable(description.getServers())
                .flatMap(List::stream)
                .map(server -> Template.of(Objects.toString(server.getUrl(), "").replaceFirst("^.*?//[^/]*", "")))
                .toList();
    }

    @Override
    public StatefulDouble newDouble() {
        return new ApiDouble(this);
    }

    private Map<String, Operation> at(String form) {
        return byPath.getOrDefault(form, Map.of());
    }

    private void infer(Operation operation) {
        Template path = operation.path();
        String noun = path.noun();
        Map<String, Operation> here = at(path.form());
        Shape record = Envelope.ofRecord(
                        operation.response().properties().isEmpty() ? operation.request() : operation.response(), noun)
                .inner();
        if (resources.containsKey(noun) || noun.isEmpty()) {
            return;
        }
        if (path.namesRecord() && !isList(operation)) {
            resources.put(
                    noun,
                    Resource.of(
                            noun,
                            record,
                            path.lastVariable(),
                            !Collections.disjoint(here.keySet(), Set.of("GET", "PUT", "PATCH"))));
        } else if (isDocument(path)) {
            resources.put(noun, new Resource(noun, record, "", false));
        } else if (isList(operation) && here.containsKey("POST")) {
            resources.put(noun, Resource.of(noun, listed(operation).orElseThrow(), "", false));
        } else if (operation.method().equals("POST")
                && operation.status() == 201
                && record.properties().containsKey("id")) {
            resources.put(noun, Resource.of(noun, record, "", false));
        }
    }

    /** A list at the top that nothing writes to, such as /countries, keeps its samples. */
    private void inferCatalogue(Operation operation) {
        Template path = operation.path();
        listed(operation)
                .filter(item -> isList(operation)
                        && !path.form().contains("{}")
                        && item.properties().containsKey("id")
                        && meaning(operation).isEmpty())
                .ifPresent(item -> resources.putIfAbsent(path.noun(), Resource.of(path.noun(), item, "", true)));
    }

    private static Optional<Shape> listed(Operation operation) {
        return Envelope.ofList(operation.response(), operation.path().noun())
                .map(list -> list.inner().items());
    }

    private static boolean isList(Operation operation) {
        return operation.method().equals("GET")
                && listed(operation).isPresent()
                && (!operation.path().namesRecord()
                        || operation.response().type().equals("array"));
    }

    /** Such as /settings, which is read and written as a whole. */
    private boolean isDocument(Template path) {
        Map<String, Operation> here = at(path.form());
        return !path.namesRecord()
                && at(path.form() + "/{}").isEmpty()
                && here.containsKey("GET")
                && here.get("GET").response().type().equals("object")
                && (here.containsKey("PUT") || here.containsKey("PATCH"));
    }

    private Optional<Meaning> meaning(Operation operation) {
        Template path = operation.path();
        Optional<Resource> named = Optional.ofNullable(resources.get(path.noun()))
                .filter(resource -> resource.key().isEmpty() == isDocument(path));
        boolean one = path.namesRecord() || isDocument(path);
        boolean takesRecord = !operation.request().type().matches("array|string|integer|number|boolean");
        boolean bringsKey = named.filter(
                        resource -> operation.request().properties().containsKey(resource.key()))
                .isPresent();
        Optional<Action> action = Optional.ofNullable(
                switch (operation.method()) {
                    case "GET", "HEAD" ->
                        one
                                ? (operation.response().type().equals("array") ? null : Action.READ)
                                : listed(operation).isPresent()
                                                || operation.response().type().isEmpty()
                                        ? Action.LIST
                                        : null;
                    case "POST" ->
                        !takesRecord
                                        || listed(operation)
                                                .filter(list -> operation
                                                        .response()
                                                        .type()
                                                        .equals("array"))
                                                .isPresent()
                                ? null
                                : one ? Action.MERGE : Action.CREATE;
                    case "PUT" -> takesRecord && (one || bringsKey) ? Action.REPLACE : null;
                    case "PATCH" -> takesRecord && (one || bringsKey) ? Action.MERGE : null;
                    case "DELETE" -> one ? Action.DELETE : null;
                    default -> null;
                });
        return named.flatMap(resource -> action.map(what -> new Meaning(what, resource)))
                .or(() -> search(operation));
    }

    /** A list under another name, such as /issues/search, is of the resource that it stands beside or whose schema it has. */
    private Optional<Meaning> search(Operation operation) {
        Template path = operation.path();
        boolean asks = operation.method().equals("GET")
                || (operation.method().equals("POST") && path.last().matches("(?i)_?(search|query|find|filter|list)"));
        return listed(operation)
                .filter(item -> asks && !path.namesRecord())
                .flatMap(item -> Optional.ofNullable(resources.get(path.parent().last()))
                        .or(() -> resources.values().stream()
                                .filter(resource -> !item.name.isEmpty()
                                        && resource.shape().name.equals(item.name))
                                .findFirst()))
                .filter(resource -> !resource.key().isEmpty())
                .map(resource -> new Meaning(Action.LIST, resource));
    }
}
