package dev.mcprace.learn;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Message;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepairsTest {
    private static final Tool ANY = new Tool(Json.parse("{\"name\":\"move\",\"inputSchema\":{\"type\":\"object\"}}"));

    private static List<JsonNode> mended(BiFunction<Tool, Refusal, Stream<CallTemplate>> repair, JsonNode arguments) {
        CallTemplate draft =
                CallTemplate.draft("tools/call", Json.object("name", "move", "arguments", arguments), Map.of(), true);
        return repair.apply(ANY, new Refusal(draft, List.of(), "no", List.of()))
                .map(guess -> guess.params().path("arguments"))
                .toList();
    }

    @Test
    void pathsAreTriedRelativeToTheRoot() {
        assertThat(mended(Repairs::withRelativePaths, Json.object("from", "{dir}/a", "to", "{dir}/b/c")))
                .containsExactly(Json.object("from", "a", "to", "b/c"));
        assertThat(mended(Repairs::withRelativePaths, Json.object("from", "a"))).isEmpty();
    }

    @Test
    void aConfirmationRepeatsItsField() {
        assertThat(mended(
                        Repairs::withRepeatedValues,
                        Json.object("oldPath", "a", "newPath", "b", "confirmOldPath", "c", "confirm_new_path", "d")))
                .containsExactly(
                        Json.object("oldPath", "a", "newPath", "b", "confirmOldPath", "a", "confirm_new_path", "b"));
        assertThat(mended(Repairs::withRepeatedValues, Json.object("path", "a", "newPath", "b")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    [{"success":false},{"error":"no"}]   | true
    {"results":[{"success":false}]}      | true
    [{"success":false},{"success":true}] | false
    []                                   | false
    """)
    void aVerdictForEachItemIsAComplaintIfAllAre(String payload, boolean complains) {
        JsonNode result = Json.object("content", Json.array(Json.object("type", "text", "text", payload)));

        assertThat(Wording.complains(new Message(Json.object("id", 1, "result", result))))
                .isEqualTo(complains);
    }
}
