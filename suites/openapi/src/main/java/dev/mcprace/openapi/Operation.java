package dev.mcprace.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the description says of one method on one path.
 *
 * @param headers those that it takes, in lower case, and whether each is required
 * @param statuses all that it lists
 * @param status that of its first success
 *
 */
record Operation(
        String method,
        Template path,
        Map<String, Boolean> headers,
        Shape request,
        Set<String> statuses,
        int status,
        Shape response,
        Optional<JsonNode> example) {
    static Operation of(
            String method, Template path, PathItem item, io.swagger.v3.oas.models.Operation described, Components all) {
        Map<String, Boolean> headers = new HashMap<>();
        Stream.of(item.getParameters(), described.getParameters())
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .flatMap(parameter -> resolved(parameter, Parameter::get$ref, all.getParameters()).stream())
                .filter(parameter -> "header".equals(parameter.getIn()) && parameter.getName() != null)
                .forEach(parameter -> headers.put(
                        parameter.getName().toLowerCase(Locale.ROOT), Boolean.TRUE.equals(parameter.getRequired())));
        Map<String, ApiResponse> responses =
                new TreeMap<>(Objects.requireNonNullElse(described.getResponses(), Map.of()));
        String status = responses.keySet().stream()
                .filter(code -> code.startsWith("2"))
                .findFirst()
                .orElse("default");
        Optional<ApiResponse> success = resolved(responses.get(status), ApiResponse::get$ref, all.getResponses());
        Optional<MediaType> reply = success.map(ApiResponse::getContent).flatMap(Operation::preferred);
        Optional<MediaType> body = resolved(described.getRequestBody(), RequestBody::get$ref, all.getRequestBodies())
                .map(RequestBody::getContent)
                .flatMap(Operation::preferred);
        Function<Optional<MediaType>, Shape> shape =
                media -> new Shape(media.map(MediaType::getSchema).orElse(null), reference ->
                        (Schema<?>) component(reference, all.getSchemas()));
        return new Operation(
                method,
                path,
                headers,
                shape.apply(body),
                responses.keySet(),
                status.matches("\\d{3}") ? Integer.parseInt(status) : 200,
                shape.apply(reply),
                reply.flatMap(media -> Optional.ofNullable(media.getExample())
                                .or(() -> Stream.ofNullable(media.getExamples())
                                        .flatMap(named -> named.values().stream())
                                        .flatMap(one -> resolved(
                                                one,
                                                io.swagger.v3.oas.models.examples.Example::get$ref,
                                                all.getExamples())
                                                .stream())
                                        .flatMap(one -> Stream.ofNullable(one.getValue()))
                                        .findFirst()))
                        .filter(JsonNode.class::isInstance)
                        .map(JsonNode.class::cast));
    }

    private static Optional<MediaType> preferred(Content content) {
        return content.entrySet().stream()
                .min(Comparator.comparing(media -> !media.getKey().contains("json")))
                .map(Map.Entry::getValue);
    }

    private static <T> Optional<T> resolved(
            @Nullable T given, Function<T, @Nullable String> reference, @Nullable Map<String, T> components) {
        return Optional.ofNullable(given)
                .map(one -> Optional.ofNullable(reference.apply(one))
                        .map(name -> component(name, components))
                        .orElse(one));
    }

    private static <T> @Nullable T component(String reference, @Nullable Map<String, T> components) {
        return components == null || !reference.startsWith("#/components/")
                ? null
                : components.get(reference.replaceFirst("#/components/\\w+/", ""));
    }

    /** The first of these that it lists, or else the last. */
    int refusal(int... codes) {
        return IntStream.of(codes)
                .filter(code -> statuses.contains(Integer.toString(code)))
                .findFirst()
                .orElse(codes[codes.length - 1]);
    }

    String name() {
        return method + " " + path;
    }
}
