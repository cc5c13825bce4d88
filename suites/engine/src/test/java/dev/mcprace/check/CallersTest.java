package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Frame;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallersTest {
    private static final Frame LOAD = new Frame("store.js", 11, 10);
    private static final Frame SAVE = new Frame("store.js", 21, 20);
    private static final Frame DISPATCH = new Frame("server.js", 5, 1);

    private static Frame handler(int line) {
        return new Frame("tools.js", line, 40);
    }

    @Test
    void theFunctionThatCallsBothHelpersIsNamed() {
        assertThat(Callers.of(List.of(LOAD, handler(41), DISPATCH), List.of(SAVE, handler(43), DISPATCH)))
                .isEqualTo(new Callers(handler(41), handler(43)));
        assertThat(Callers.of(List.of(LOAD, handler(41)), List.of(SAVE, handler(41))))
                .isEqualTo(new Callers(handler(41), handler(41)));
    }

    @Test
    void anAccessOfThatFunctionItselfHasNoCaller() {
        assertThat(Callers.of(List.of(LOAD, handler(41)), List.of(handler(43), DISPATCH)))
                .isEqualTo(new Callers(handler(41), null));
        assertThat(Callers.of(List.of(handler(41), DISPATCH), List.of(handler(43), DISPATCH)))
                .isEqualTo(Callers.NONE);
    }

    @Test
    void anAccessInAnotherFileIsLedBackToTheFileThatAwaited() {
        TraceEntry write = new TraceEntry(
                TraceEntry.Kind.WRITE,
                "notes",
                "store.js",
                21,
                "",
                0,
                false,
                true,
                false,
                null,
                List.of(SAVE, handler(43), DISPATCH));

        assertThat(Callers.inFile(write, "tools.js")).isEqualTo(handler(43));
        assertThat(Callers.inFile(write, "store.js")).isNull();
    }

    @Test
    void theLineThatCallsEveryHandlerIsNotBlamed() {
        assertThat(Callers.of(List.of(LOAD, handler(41), DISPATCH), List.of(SAVE, DISPATCH)))
                .isEqualTo(Callers.NONE);
        assertThat(Callers.of(List.of(LOAD, handler(41)), List.of(SAVE))).isEqualTo(Callers.NONE);
    }
}
