package dev.mcprace.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.scenario.Call;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WastefulWritesTest {
    private static final CallTemplate LIST = call("list", false, Map.of());
    private static final CallTemplate CREATE = call("create", true, Map.of(), "title", "zqbbbbbb");

    private static CallTemplate call(
            String tool, boolean writes, Map<String, CallTemplate.Source> sources, Object... arguments) {
        return CallTemplate.draft(
                        "tools/call", Json.object("name", tool, "arguments", Json.object(arguments)), sources, writes)
                .with(new Call.Solo(1, false, writes));
    }

    private static CallTemplate closeWhatIsIn(CallTemplate provider) {
        return call("close", true, Map.of("/arguments/id", new CallTemplate.Source(provider, true, "/id")), "id", 1);
    }

    @Test
    void aWriteThatTakesFromAListGivesWayToOneThatBringsItsRecord() {
        assertThat(WastefulWrites.without(List.of(closeWhatIsIn(LIST), closeWhatIsIn(CREATE)), Set.of()))
                .containsExactly(closeWhatIsIn(CREATE));
    }

    @Test
    void aGuessedIdGivesWayToOneFromAReply() {
        assertThat(WastefulWrites.without(
                        List.of(call("close", true, Map.of(), "id", 1), closeWhatIsIn(CREATE)), Set.of()))
                .containsExactly(closeWhatIsIn(CREATE));
    }

    @Test
    void theOnlyCallOfAToolIsKept() {
        assertThat(WastefulWrites.without(List.of(closeWhatIsIn(LIST)), Set.of()))
                .containsExactly(closeWhatIsIn(LIST));
    }
}
