package dev.mcprace.openapi;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.backend.ApiDescription;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.parser.core.models.ParseOptions;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import io.swagger.v3.parser.util.OpenAPIDeserializer;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads OpenAPI 3.0 and 3.1, as JSON or YAML. The parser is not asked to resolve references, so it fetches nothing. */
public final class OpenApiReader implements ApiDescription.Reader {
    private static final long MOST_VALUES = 10_000_000;
    private static final int MOST_MEGABYTES = 100;

    @Override
    public ApiDescription read(Path file) {
        return describe(file);
    }

    static Api describe(Path file) {
        JsonNode tree = tree(file);
        if (!tree.path("openapi").asText().matches("3\\.[01](\\..*)?")) {
            throw new SetupException(file
                    + (tree.has("swagger")
                            ? " is Swagger 2. Convert it to OpenAPI 3.0 or 3.1."
                            : " is no OpenAPI 3.0 or 3.1: its 'openapi' does not name such a version"));
        }
        SwaggerParseResult parsed = new OpenAPIDeserializer().deserialize(tree, null, new ParseOptions());
        OpenAPI description = parsed.getOpenAPI();
        if (description == null
                || description.getPaths() == null
                || description.getPaths().isEmpty()) {
            throw new SetupException(file + " describes no paths. "
                    + Text.clip(String.join("; ", Objects.requireNonNullElse(parsed.getMessages(), List.of())), 300));
        }
        return new Api(description);
    }

    private static JsonNode tree(Path file) {
        if (file.toFile().length() > MOST_MEGABYTES * 1_000_000L) {
            throw new SetupException(file + " is larger than " + MOST_MEGABYTES + " MB");
        }
        try (UnicodeReader reader = new UnicodeReader(Files.newInputStream(file))) {
            StringWriter whole = new StringWriter();
            reader.transferTo(whole);
            String text = whole.toString().stripLeading();
            LoaderOptions options = new LoaderOptions();
            options.setCodePointLimit(Integer.MAX_VALUE);
            options.setMaxAliasesForCollections(Integer.MAX_VALUE);
            // Jackson would give an alias's name as if it were the value.
            if (text.startsWith("{")) {
                return Shape.JSON.readTree(text);
            }
            Object value = Objects.requireNonNullElse(new Yaml(new SafeConstructor(options)).load(text), Map.of());
            if (valuesIn(value, new IdentityHashMap<>()) >= MOST_VALUES) {
                throw new SetupException(
                        file + ": its aliases refer to themselves, or expand to more than " + MOST_VALUES + " values");
            }
            return Shape.JSON.valueToTree(value);
        } catch (JsonProcessingException e) {
            throw new SetupException(
                    file + (e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr()) + ": not valid JSON: "
                            + e.getOriginalMessage(),
                    e);
        } catch (YAMLException | IllegalArgumentException e) {
            throw new SetupException(file + ": not valid YAML: " + Text.clip(String.valueOf(e.getMessage()), 400), e);
        } catch (IOException e) {
            throw new SetupException("cannot read " + file + ": " + SetupException.reason(e), e);
        }
    }

    /** With its aliases written out, and at most the limit. */
    private static long valuesIn(Object value, IdentityHashMap<Object, Long> known) {
        Collection<?> parts =
                value instanceof Map<?, ?> map ? map.values() : value instanceof Collection<?> list ? list : List.of();
        Long counted = parts.isEmpty() ? Long.valueOf(1) : known.putIfAbsent(value, MOST_VALUES);
        if (counted == null) {
            counted = Math.min(
                    MOST_VALUES,
                    1
                            + parts.stream()
                                    .filter(Objects::nonNull)
                                    .mapToLong(part -> valuesIn(part, known))
                                    .sum());
            known.put(value, counted);
        }
        return counted;
    }
}
