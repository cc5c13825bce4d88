package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StreamCheckTest {
    private static final Revision REVISION = Revision.V2025_11_25;

    private static Event opened(long at) {
        return new Event.Opened(at, 0, Transport.HTTP, REVISION, List.of());
    }

    private static Event primed(long at, int stream) {
        return new Event.Received(at, 0, stream, Frame.of(""), "1-0");
    }

    private static Stream<Rule> rules(Event... events) {
        return Checks.judge(Evidence.of(Scenario.of("state", REVISION), new History(List.of(events)), Profiles.NONE))
                .suspicions()
                .stream()
                .map(Suspicion::rule);
    }

    @Test
    void anEventIdOnTwoStreamsOfOneSessionIsReused() {
        assertThat(rules(opened(0), primed(1, 1), primed(3, 2))).containsExactly(Rule.EVENT_ID_REUSED);
    }

    @Test
    void aRestartedServerMayCountFromTheStart() {
        assertThat(rules(opened(0), primed(1, 1), opened(2), primed(3, 2))).isEmpty();
    }
}
