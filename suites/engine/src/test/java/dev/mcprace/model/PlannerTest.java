package dev.mcprace.model;

import static org.assertj.core.api.Assertions.assertThat;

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
}
