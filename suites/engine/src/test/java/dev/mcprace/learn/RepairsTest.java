package dev.mcprace.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Hints;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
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

    private static List<JsonNode> named(boolean throwaway, String properties, JsonNode arguments, String said) {
        Tool tool = new Tool(Json.parse(
                "{\"name\":\"save\",\"inputSchema\":{\"type\":\"object\",\"properties\":" + properties + "}}"));
        Random random = new Random(1);
        SoloCalls none = new SoloCalls(
                scenario -> fail("nothing is called"), Revision.V2025_11_25, Hints.NONE, false, false, random);
        Repairs repairs = new Repairs(
                new TriedCalls(List.of(tool), none, new Policy(true, false, Set.of(), Set.of()), throwaway, random));
        Refusal refusal = new Refusal(
                CallTemplate.draft("tools/call", Json.object("name", "save", "arguments", arguments), Map.of(), true),
                List.of(),
                said,
                List.of());
        return Stream.concat(repairs.withNamedChoice(tool, refusal), repairs.withNamedKeys(tool, refusal))
                .map(guess -> guess.params().path("arguments"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"set_deal_stage: deal ANNA not found, deal_id", "set_deal_stage: that stage is closed, stage"})
    void theNameOfTheToolBlamesNoField(String said, String field) {
        JsonNode text = Json.object("type", "string");
        Tool tool = new Tool(Json.object(
                "name",
                "set_deal_stage",
                "inputSchema",
                Json.object("properties", Json.object("stage", text, "deal_id", text))));
        JsonNode arguments = Json.object("stage", "won", "deal_id", "anna");
        CallTemplate draft = CallTemplate.draft(
                "tools/call", Json.object("name", tool.name(), "arguments", arguments), Map.of(), true);

        assertThat(new Refusal(draft, List.of(), said, List.of())
                        .asAttempt(tool)
                        .field())
                .isEqualTo(field);
    }

    @ParameterizedTest
    @CsvSource({"false, false, 2", "true, false, 0", "false, true, 0"})
    void aWordOfASeriesGoesToNoWriteThatCouldReachOthersRecords(boolean realState, boolean confined, int guesses) {
        Tool tool = new Tool(Json.object("name", "purge", "description", "Takes done, stale or failed jobs."));
        Random random = new Random(1);
        SoloCalls none = new SoloCalls(
                scenario -> fail("nothing is called"), Revision.V2025_11_25, Hints.NONE, realState, false, random);
        if (confined) {
            none.confine(tool);
        }
        Repairs repairs = new Repairs(
                new TriedCalls(List.of(tool), none, new Policy(true, realState, Set.of(), Set.of()), true, random));
        CallTemplate draft = CallTemplate.draft(
                "tools/call",
                Json.object("name", "purge", "arguments", Json.object("status", "zqbbbbbb")),
                Map.of(),
                true);

        assertThat(repairs.withWordOfASeries(
                        tool, new Refusal(draft, List.of(), "unknown status zqbbbbbb", List.of("/arguments/status"))))
                .hasSize(guesses);
    }

    @Test
    void aChoiceThatARefusalNamesIsTriedOnThrowawayStateAlone() {
        String properties = "{\"format\":{\"enum\":[\"zip\",\"tar\",\"rar\"],\"default\":\"zip\"}}";

        assertThat(named(true, properties, Json.object(), "use tar instead"))
                .containsExactly(Json.object("format", "tar"));
        assertThat(named(false, properties, Json.object(), "use tar instead")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"title, true, true", "title, false, false", "command, true, false", "webhook, true, false"})
    void aKeyThatARefusalNamesIsAddedUnlessTheToolWouldBeWithheldForIt(String key, boolean throwaway, boolean added) {
        List<JsonNode> guesses = named(
                throwaway,
                "{\"item\":{\"type\":\"object\"}}",
                Json.object("item", Json.object(Arguments.MADE_UP_KEY + 0, "x")),
                "item needs '" + key + "'");

        assertThat(guesses.stream().anyMatch(guess -> guess.path("item").has(key)))
                .isEqualTo(added);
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
