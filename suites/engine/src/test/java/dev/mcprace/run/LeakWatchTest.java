package dev.mcprace.run;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LeakWatchTest {
    private static final String MARKER = "zqbbbbbb";

    /** A write of this value, on a server that shows the marker before the write is sent. */
    private static Run run(String dir, String value) {
        Call write = new Call(
                "a",
                0,
                null,
                "tools/call",
                Json.object("name", "stage", "arguments", Json.object("file", value)),
                Map.of(),
                new Call.Solo(1, false, true));
        History history = new History(List.of(new Event.Received(1, 0, 0, Frame.of("\"" + MARKER + "\""), null)));
        return new Run(
                Scenario.of("state", Revision.V2025_11_25, Step.Send.of(write)),
                history,
                Ledger.of(history, Profiles.NONE),
                dir,
                true,
                List.of(),
                Run.Age.NEW);
    }

    @Test
    void aValueOfAnEarlierServerIsALeak() {
        LeakWatch watch = new LeakWatch();
        watch.inspect(run("first", MARKER));

        assertThatThrownBy(() -> watch.inspect(run("second", MARKER))).isInstanceOf(LeakWatch.Leak.class);
    }

    @Test
    void theNameOfASampleThatWePutThereIsNot() {
        String file = "{dir}/" + Samples.name(Samples.REPOSITORY) + "/" + Samples.ownFile(MARKER);
        LeakWatch watch = new LeakWatch();
        watch.inspect(run("first", file));

        assertThatCode(() -> watch.inspect(run("second", file))).doesNotThrowAnyException();
    }
}
