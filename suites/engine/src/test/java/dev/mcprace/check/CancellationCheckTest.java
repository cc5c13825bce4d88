package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CancellationCheckTest {
    private static final Revision REVISION = Revision.V2025_11_25;
    private static final List<Integer> IDS = List.of(7, 0, 8);

    private static Frame frame(String fields) {
        return Frame.of("{\"jsonrpc\":\"2.0\"," + fields + "}");
    }

    /** Three calls are cancelled, and only the one with id 0 is answered. */
    private static Stream<Rule> rules(String meanwhile) {
        List<Event> events = new ArrayList<>(List.of(new Event.Opened(0, 0, Transport.STDIO, REVISION, List.of())));
        for (int id : IDS) {
            Frame call = frame("\"id\":" + id + ",\"method\":\"tools/call\",\"params\":{\"name\":\"work\"}");
            events.add(new Event.Sent(1, 0, 0, List.of("c" + id), call));
        }
        events.add(new Event.Received(2, 0, 0, frame(meanwhile), null));
        for (int id : IDS) {
            Frame cancel = frame("\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":" + id + "}");
            events.add(new Event.Sent(3, 0, 0, List.of(""), cancel));
        }
        events.add(new Event.Received(4, 0, 0, frame("\"id\":0,\"result\":{\"content\":[]}"), null));
        List<Call> calls = IDS.stream()
                .map(id -> Call.plain("c" + id, 0, "tools/call", Json.object().put("name", "work")))
                .toList();
        Scenario scenario = Scenario.of("cancel", REVISION, Step.Send.together(calls));
        return new CancellationCheck()
                .inspect(Evidence.of(scenario, new History(events), Profiles.NONE))
                .map(Suspicion::rule);
    }

    @Test
    void onlyIdZeroRunsToItsEnd() {
        assertThat(rules("\"id\":\"s1\",\"method\":\"ping\"")).containsExactly(Rule.CANCEL_IGNORED);
    }

    @Test
    void aCallThatWaitedForOurAnswerMayEndFirst() {
        assertThat(rules("\"id\":\"s1\",\"method\":\"sampling/createMessage\",\"params\":{}"))
                .isEmpty();
    }
}
