package dev.mcprace.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    private static final Call DELETE = new Call(
            "b",
            0,
            null,
            "tools/call",
            Json.object("name", "delete", "arguments", Json.object("id", 1)),
            Map.of("/arguments/id", new Call.Reference("a", "/id")),
            new Call.Solo(1, false, true));

    @ParameterizedTest
    @CsvSource({"100, mcprace/operation, command", "100, ping, url", "0, tools/call, name"})
    void noReplyChangesWhatACallRuns(int connection, String method, String field) {
        Message request = Message.request(RequestId.of(1), "tools/call", Json.object("name", "echo"));
        Message reply = Message.success(
                RequestId.of(1), Json.object("structuredContent", Json.object("c", "other"), "content", Json.array()));
        Ledger ledger = Ledger.of(
                new History(List.of(
                        new Event.Opened(0, 0, Transport.STDIO, Revision.V2025_11_25, List.of()),
                        new Event.Sent(1, 0, 0, List.of("a"), Frame.of(request)),
                        new Event.Received(2, 0, 0, Frame.of(reply), null))),
                Outcome.Classifier.BY_FLAG);
        Call.Reference echoed = new Call.Reference("a", "/c");
        Call call = new Call(
                "b",
                connection,
                null,
                method,
                Json.object(field, "", "arguments", Json.object("text", "")),
                Map.of("/" + field, echoed, "/arguments/text", echoed),
                Call.Solo.HARMLESS);

        assertThat(new Binder("d", false).params(call, ledger))
                .isEqualTo(Json.object(field, "", "arguments", Json.object("text", "other")));
    }

    @Test
    void aDrawnIdDoesNotStandInForOneThatWasNeverMintedOnRealState() {
        Ledger nothing = Ledger.of(new History(List.of()), Outcome.Classifier.BY_FLAG);

        assertThat(new Binder("d", true)
                        .params(DELETE, nothing)
                        .at("/arguments/id")
                        .asInt())
                .isGreaterThan(1_000_000_000);
        assertThat(new Binder("d", false).params(DELETE, nothing)).isEqualTo(DELETE.params());
    }
}
