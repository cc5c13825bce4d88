package dev.mcprace.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.model.CallTemplate;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkflowsTest {
    private static final String TICKET = "/arguments/ticket";
    private static final CallTemplate CREATE = call("create", Map.of());
    private static final CallTemplate MOVE = call("move", Map.of(TICKET, new CallTemplate.Source(CREATE, true, "/id")));
    private static final Map<String, CallTemplate.Source> MOVED =
            Map.of(TICKET, new CallTemplate.Source(MOVE, false, TICKET));

    private static CallTemplate call(String tool, Map<String, CallTemplate.Source> sources) {
        return CallTemplate.draft(
                "tools/call", Json.object("name", tool, "arguments", Json.object("ticket", "1")), sources, true);
    }

    @Test
    void aCallFollowsAStepWhicheverRecordItWasLearnedOn() {
        assertThat(Workflows.following(call("claim", MOVE.sources()), MOVE)).containsExactly(call("claim", MOVED));
        assertThat(Workflows.following(call("claim", MOVED), MOVE)).containsExactly(call("claim", MOVED));
    }

    @Test
    void aCallOnAnotherKindOfRecordDoesNot() {
        CallTemplate rename = call(
                "rename", Map.of("/arguments/team", new CallTemplate.Source(call("found", Map.of()), true, "/id")));

        assertThat(Workflows.following(rename, MOVE)).isEmpty();
    }
}
