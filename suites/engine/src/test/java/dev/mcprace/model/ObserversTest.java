package dev.mcprace.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ObserversTest {
    private static CallTemplate draft(String tool, String field, Map<String, CallTemplate.Source> sources) {
        return CallTemplate.draft(
                "tools/call", Json.object("name", tool, "arguments", Json.object(field, "zqbcdfgh")), sources, true);
    }

    private static CallTemplate taking(String tool, CallTemplate earlier, String field) {
        return draft(
                tool,
                "graph",
                Map.of("/arguments/graph", new CallTemplate.Source(earlier, false, "/arguments/" + field)));
    }

    @Test
    void aReadThatWasLearnedAfterAnEditAlsoShowsTheCallThatMadeTheThingUnderAnotherName() {
        CallTemplate create = draft("create", "name", Map.of());
        CallTemplate read = taking("read", taking("edit", create, "name"), "graph");
        Planner planner = new Planner(1, Revision.V2025_11_25);
        Call created = planner.call(create);

        assertThat(Observers.of(planner, List.of(read), List.of(created)))
                .extracting(call -> call.params().at("/arguments/graph"))
                .containsExactly(created.params().at("/arguments/name"));
    }
}
