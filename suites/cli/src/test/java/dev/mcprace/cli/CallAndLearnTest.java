package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands with which a person or a coding agent gets from a gap to a verdict. */
class CallAndLearnTest {
    private static final String NOTES = "--twin lost-update";

    @TempDir
    Path out;

    private static Fixtures.Result mcprace(Object... words) {
        return Fixtures.mcprace(List.of(words), Fixtures.words(NOTES));
    }

    private static JsonNode row(JsonNode report, String tool) {
        return report.path("tools")
                .valueStream()
                .filter(row -> row.path("tool").asText().equals(tool))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void thePlanSaysAsDataWhatIsCalledAndWhyNot() {
        JsonNode add = row(Json.parse(mcprace("plan", "--json").out()), "add_note");

        assertThat(add.path("called").asBoolean(true)).isFalse();
        assertThat(add.path("reason").asText()).contains("--allow-writes");
        assertThat(add.at("/inputSchema/properties")).isNotEmpty();
    }

    @Test
    void aLearnedExampleWorksAsACallAndShowsWhatItChanged() {
        Fixtures.Result learned = mcprace("learn", "--json", "--allow-writes", "--out", out);
        String arguments = row(Json.parse(learned.out()), "add_note")
                .at("/example/0/arguments")
                .toString()
                .replaceAll("\\{marker:(\\w+)}", "own-$1");
        Fixtures.Result called = mcprace("call", "--json", "add_note", arguments, "--allow-writes");
        JsonNode changes = Json.parse(called.out()).path("changes");

        assertThat(learned.code()).as(learned.out()).isZero();
        assertThat(out.resolve("mcprace-model.json")).exists();
        assertThat(out.resolve("report.json")).doesNotExist();
        assertThat(called.code()).as(called.err()).isZero();
        assertThat(changes)
                .isNotEmpty()
                .allSatisfy(
                        change -> assertThat(change.path("before").toString()).doesNotContain("own-m1"));
        assertThat(changes.toString()).contains("own-m1");
    }

    @Test
    void aCallIsBoundByThePolicyAndSaysWhatIsWrongWithIt() {
        assertThat(mcprace("call", "add_note", "{}").err()).contains("--allow-writes");
        assertThat(mcprace("call", "delete_note", "{}", "--allow-writes").err()).contains("it erases", "--allow-tool");
        assertThat(mcprace("call", "add_note", "{}", "--allow-writes", "--allow-real-state")
                        .err())
                .contains("real state", "--allow-tool");
        assertThat(mcprace("call", "add_nite", "{}").err()).contains("Did you mean 'add_note'?");
        assertThat(mcprace("call", "add_note", "text=hello").err()).contains("must be a JSON object");
    }

    @Test
    void aGapHasItsFurthestAttemptAsData() throws IOException {
        Path settings = Files.writeString(out.resolve("mcprace.yaml"), "failed: [deleted]");
        Fixtures.Result learned = mcprace("learn", "--json", "--allow-writes", "--settings", settings, "--out", out);
        JsonNode gap = Json.parse(learned.out()).at("/gaps/0");

        assertThat(learned.code()).as(learned.out()).isEqualTo(3);
        assertThat(gap.path("tool").asText()).isEqualTo("delete_note");
        assertThat(gap.path("attempt").findValuesAsText("tool")).endsWith("delete_note");
        assertThat(gap.path("reply").asText()).contains("deleted");
    }

    @Test
    void theSandboxRefusesWhatItCannotConfine() {
        Fixtures.Result result = Fixtures.mcprace("plan", "--sandbox", "--url", "http://127.0.0.1:1/mcp");

        assertThat(result.code()).isEqualTo(2);
        assertThat(result.err()).contains("--sandbox");
    }
}
