package dev.mcprace.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.backend.ApiDescription;
import dev.mcprace.backend.ApiDescription.Reply;
import dev.mcprace.backend.ApiDescription.Request;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiDoubleTest {
    private static final String DESCRIPTION = """
    openapi: 3.0.3
    info: {title: Tracker, version: "1"}
    servers: [{url: "https://tracker.example/{version}"}]
    x-shared:
      issue: &issue {description: ok, content: {application/json: {schema: {$ref: "#/components/schemas/Issue"}}}}
      given: &given {content: {application/json: {schema: {$ref: "#/components/schemas/Issue"}}}}
      page: &page
        description: ok
        content:
          application/json:
            schema:
              properties:
                data: {type: array, items: {$ref: "#/components/schemas/Issue"}}
                total: {type: integer}
                next_cursor: {type: string}
    paths:
      /projects/{project}/issues:
        get: {responses: {200: *page}}
        post:
          parameters: [{name: Idempotency-Key, in: header}]
          requestBody: *given
          responses: {201: *issue}
      /issues/search:
        get: {responses: {200: *page}}
      /issues/{issue_number}:
        get: {responses: {200: *issue}}
        put: {requestBody: *given, parameters: [{name: If-Match, in: header}], responses: {200: *issue, 404: {description: none}}}
        patch: {requestBody: *given, responses: {200: *issue, 409: {description: stale}}}
        delete: {responses: {204: {description: gone}}}
      /issues/{issue_number}/lock:
        post: {responses: {200: {description: ok, content: {application/json: {example: {locked: true}}}}}}
      /labels:
        get: {responses: {200: {description: ok, content: {application/json: {schema: {type: array, items: {$ref: "http://127.0.0.1:1/label"}}}}}}}
        post: {responses: {201: {description: ok}, 409: {description: taken}}}
      /settings:
        get: {responses: {200: {description: ok, content: {application/json: {schema: {properties: {theme: {type: string, default: light}}}}}}}}
        put: {responses: {204: {description: ok}}}
    components:
      schemas:
        Issue:
          allOf:
            - {required: [title], properties: {title: {type: string}, state: {type: string, default: open}, labels: {type: array}}}
            - {properties: {number: {type: integer, readOnly: true}, version: {type: integer}, votes: {type: integer, minimum: 0}}}
    """;

    @TempDir
    Path folder;

    private ApiDescription.StatefulDouble api;

    @BeforeEach
    void describe() throws IOException {
        api = read(DESCRIPTION.getBytes(UTF_8)).newDouble();
    }

    private ApiDescription read(byte[] text) throws IOException {
        return new OpenApiReader().read(Files.write(folder.resolve("api.yaml"), text));
    }

    private Reply send(String line, String body, String... header) {
        String[] parts = line.split("[ ?]");
        Map<String, List<String>> query = Stream.of(parts)
                .skip(2)
                .flatMap(pairs -> Stream.of(pairs.split("&")))
                .collect(Collectors.toMap(
                        pair -> pair.replaceFirst("=.*", ""), pair -> List.of(pair.replaceFirst(".*=", ""))));
        return api.answer(new Request(
                parts[0],
                List.of(parts[1].substring(1).split("/")),
                query,
                header.length == 0 ? Map.of() : Map.of(header[0], header[1]),
                body.replace('\'', '"')));
    }

    private JsonNode get(String target) {
        return Json.parse(send("GET " + target, "").body());
    }

    private void create(String project, String fields) {
        assertThat(send("POST /v2/projects/" + project + "/issues", fields).status())
                .isEqualTo(201);
    }

    @Test
    void keepsWhatIsCreatedReplacedPatchedAndDeleted() {
        create("a", "{'title': 'one', 'labels': ['red']}");
        send("PATCH /issues/101", "{'state': 'closed'}");
        assertThat(get("/issues/101"))
                .isEqualTo(Json.parse(
                        "{'title': 'one', 'state': 'closed', 'labels': ['red'], 'number': 101, 'version': 1, 'votes': 0}"
                                .replace('\'', '"')));

        send("PUT /issues/101", "{'title': 'two', 'number': 5}");
        assertThat(List.of(
                        get("/issues/101").path("labels").size(),
                        get("/issues/101").path("number").asInt()))
                .containsExactly(0, 101);

        assertThat(Stream.of("DELETE", "GET", "PUT")
                        .map(method ->
                                send(method + " /issues/101", "{'title': 'x'}").status()))
                .containsExactly(204, 404, 404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    /projects/a/issues?after=2              | apple, pear
    /projects/b/issues?after=2              | plum
    /projects/a/issues?title=pear           | pear
    /projects/a/issues?state=closed         | pear
    /projects/a/issues?label=red&sort=title | apple
    /projects/a/issues?page=2&per_page=3    | pear
    /issues/search?q=PL                     | apple, plum
    """)
    void filtersAndPagesAList(String target, String titles) {
        create("a", "{'title': 'apple', 'labels': ['red']}");
        create("a", "{'title': 'pear', 'state': 'closed'}");
        create("b", "{'title': 'plum'}");

        assertThat(get(target).findValuesAsText("title")).hasToString("[" + titles + "]");
    }

    @Test
    void aPageSaysWhereTheNextBegins() {
        JsonNode first = get("/projects/a/issues?limit=1");
        JsonNode last = get(
                "/projects/a/issues?limit=1&cursor=" + first.path("next_cursor").asText());

        assertThat(List.of(
                        first.path("total").asInt(), last.at("/data/0/number").asInt()))
                .containsExactly(2, 2);
        assertThat(last.path("next_cursor").isNull()).isTrue();
    }

    @Test
    void refusesWhatAClientMayRelyOn() {
        String tag = send("GET /issues/1", "").headers().get("ETag");

        assertThat(Stream.of(1, 2)
                        .map(time -> send("PUT /issues/1", "{'title': 'x'}", "if-match", tag)
                                .status()))
                .containsExactly(200, 412);
        assertThat(Stream.of(1, 2)
                        .map(time -> send("PATCH /issues/1", "{'version': 0}").status()))
                .containsExactly(200, 409);
        assertThat(Stream.of(1, 2)
                        .map(time -> send("POST /labels", "{'name': 'red'}").status()))
                .containsExactly(201, 409);
        assertThat(Stream.of(1, 2)
                        .map(time -> send("POST /projects/a/issues", "{'title': 'x'}", "idempotency-key", "k")
                                .body())
                        .distinct())
                .hasSize(1);
        assertThat(Stream.of("{}", "{'title': 'x', 'votes': -1}")
                        .map(body -> send("POST /projects/a/issues", body).status()))
                .containsOnly(400);
    }

    @Test
    void aDocumentIsAlwaysThere() {
        assertThat(get("/settings").path("theme").asText()).isEqualTo("light");
        send("PUT /settings", "{'theme': 'dark'}");
        assertThat(get("/settings").path("theme").asText()).isEqualTo("dark");
    }

    @Test
    void saysWhatItCannotModel() {
        assertThat(send("POST /issues/1/lock", ""))
                .extracting(Reply::body, Reply::unmodelled)
                .containsExactly("{\"locked\":true}", Optional.of("POST /issues/{issue_number}/lock"));
        assertThat(send("PATCH /issues/1", "[{'op': 'remove'}]").unmodelled()).isPresent();
        assertThat(send("GET /elsewhere", "").unmodelled().orElseThrow()).contains("not described");
        assertThat(send("GET /labels", "").unmodelled()).isEmpty();
    }

    @Test
    void isResetAndCompared() {
        Map<String, List<String>> before = api.rows(1 << 20).orElseThrow();
        BooleanSupplier reset = api.checkpoint();
        create("a", "{'title': 'one'}");
        assertThat(api.rows(1 << 20).orElseThrow().get("issues")).hasSize(3);
        assertThat(api.rows(10)).isEmpty();

        assertThat(reset.getAsBoolean()).isTrue();
        assertThat(api.rows(1 << 20)).contains(before);
        create("a", "{'title': 'one'}");
        assertThat(get("/issues/101").path("title").asText()).isEqualTo("one");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void readsAFileAsWindowsSavesIt(String encoding) throws IOException {
        api = read(("\uFEFF" + DESCRIPTION.replace("\n", "\r\n")).getBytes(encoding))
                .newDouble();

        assertThat(get("/issues/1").path("number").asInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    ``                       | is no OpenAPI
    swagger: "2.0"           | is Swagger 2
    openapi: 3.1.0           | describes no paths
    {"openapi": }            | api.yaml:1: not valid JSON
    a: [                     | not valid YAML
    a: &a [*a]               | refer to themselves
    """)
    void namesWhatIsWrongWithAFile(String text, String message) {
        assertThatThrownBy(() -> read(text.getBytes(UTF_8)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aSampleIsARecordOfItsOwnUnderEachParentAndShowsItsTag() throws IOException {
        api = read("""
    openapi: 3.0.3
    x-one: &one {200: {description: ok, content: {application/json: {schema: {properties: {id: {type: integer}, etag: {type: string}, size: {type: string}}}}}}}
    paths:
      /shops/{shop}/items/{id}:
        get: {responses: *one}
        patch: {parameters: [{name: If-Match, in: header}], responses: *one}
    """.getBytes(UTF_8)).newDouble();
        String tag = get("/shops/a/items/1").path("etag").asText();

        assertThat(send("PATCH /shops/a/items/1", "{'size': 'XL'}", "if-match", tag)
                        .status())
                .isEqualTo(200);
        assertThat(send("PATCH /shops/a/items/1", "{'size': 'L'}", "if-match", tag)
                        .status())
                .isEqualTo(412);
        assertThat(send("PATCH /shops/b/items/1", "{'size': 'S'}", "if-match", tag)
                        .status())
                .isEqualTo(200);
        assertThat(get("/shops/a/items/1").path("size").asText()).isEqualTo("XL");
    }
}
