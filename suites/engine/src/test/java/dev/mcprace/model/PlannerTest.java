package dev.mcprace.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static final CallTemplate OPEN =
            CallTemplate.draft("tools/call", Json.object("name", "open"), Map.of(), true);
    private static final CallTemplate ADD = CallTemplate.draft(
            "tools/call",
            Json.object("name", "add", "arguments", Json.object("title", "zqbcdfgh")),
            Map.of("/arguments/title", new CallTemplate.Source(OPEN, true, "/key")),
            true);

    private static List<Call> twoCalls(long seed) {
        return new Planner(seed, Revision.V2025_11_25).calls(List.of(ADD, ADD));
    }

    @Test
    void whatStandsInForAReplyIsNewInEachScenarioAndTheSameWithinOne() {
        assertThat(twoCalls(1).get(0).params())
                .isEqualTo(twoCalls(1).get(1).params())
                .isNotEqualTo(twoCalls(2).get(0).params());
    }

    @Test
    void anEditTakesItsTextFromTheFileThatItNamesEvenIfCallsShareNothing() {
        CallTemplate write = draft("write", Map.of());
        CallTemplate.Source path = new CallTemplate.Source(write, false, "/arguments/path");
        CallTemplate.Source text = new CallTemplate.Source(draft("read", Map.of("/arguments/path", path)), true, "");
        CallTemplate edit = draft("edit", Map.of("/arguments/path", path, "/arguments/text", text));
        Planner planner = new Planner(1, Revision.V2025_11_25).sharing(0);

        List<JsonNode> edited = paths(planner.calls(List.of(edit, edit)));

        assertThat(edited).doesNotHaveDuplicates();
        assertThat(planner.setUp()).extracting(Call::tool).containsExactly("write", "read", "write", "read");
        assertThat(paths(planner.setUp())).containsExactly(edited.get(0), edited.get(0), edited.get(1), edited.get(1));
    }

    private static CallTemplate draft(String tool, Map<String, CallTemplate.Source> sources) {
        return CallTemplate.draft(
                "tools/call",
                Json.object("name", tool, "arguments", Json.object("text", "zqbcdfgh", "path", "zqcdfghj")),
                sources,
                true);
    }

    private static List<JsonNode> paths(List<Call> calls) {
        return calls.stream().map(call -> call.params().at("/arguments/path")).toList();
    }
}
