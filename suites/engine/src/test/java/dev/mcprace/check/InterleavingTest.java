package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.history.TraceEntry.Await;
import java.util.List;
import org.junit.jupiter.api.Test;

class InterleavingTest {
    private static final Await FORWARDS = new Await("tools.ts", 18, "", 0);
    private static final Await LOGS = new Await("log.ts", 7, "withLogging", 8);
    private static final Await HANDLER = new Await("tickets.ts", 41, "claimTicket", 43);
    private static final Await HELPER = new Await("directory.ts", 10, "assertActive", 11);

    @Test
    void theAwaitToFixIsTheOutermostAfterWhichSomethingIsDone() {
        assertThat(Interleaving.awaitToFix(List.of(FORWARDS, HANDLER, HELPER), "assign"))
                .isEqualTo(HANDLER);
    }

    @Test
    void whatSurroundsAFunctionWithTheToolsNameIsPlumbing() {
        assertThat(Interleaving.awaitToFix(List.of(LOGS, HANDLER, HELPER), "claim_ticket"))
                .isEqualTo(HANDLER);
    }

    @Test
    void ifNoneIsKnownToGoOnItIsTheInnermost() {
        Await inner = new Await("store.ts", 3, "load", 0);

        assertThat(Interleaving.awaitToFix(List.of(FORWARDS, inner), "assign")).isEqualTo(inner);
    }
}
