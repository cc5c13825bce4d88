package dev.mcprace.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Call;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BinderTest {
    private static final Call DELETE = new Call(
            "b",
            0,
            null,
            "tools/call",
            Json.object("name", "delete", "arguments", Json.object("id", 1)),
            Map.of("/arguments/id", new Call.Reference("a", "/id")),
            new Call.Solo(1, false, true));

    @Test
    void aDrawnIdDoesNotStandInForOneThatWasNeverMintedOnRealState() {
        Ledger nothing = Ledger.of(new History(List.of()));

        assertThat(new Binder(Path.of("d"), true)
                        .params(DELETE, nothing)
                        .at("/arguments/id")
                        .asInt())
                .isGreaterThan(1_000_000_000);
        assertThat(new Binder(Path.of("d"), false).params(DELETE, nothing)).isEqualTo(DELETE.params());
    }
}
