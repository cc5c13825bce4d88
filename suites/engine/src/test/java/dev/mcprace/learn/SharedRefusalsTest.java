package dev.mcprace.learn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SharedRefusalsTest {
    private final SharedRefusals refusals = new SharedRefusals();

    @Test
    void wordsThatSeveralToolsGiveWithNoEffectAreARefusalOnceOneOfThemWorks() {
        List.of("a", "b", "c")
                .forEach(tool ->
                        assertThat(refusals.has(tool, "kein Dokument", false)).isFalse());
        assertThat(refusals.has("a", "eingefügt", true)).isFalse();

        assertThat(refusals.has("b", "kein Dokument", false)).isTrue();
    }

    @Test
    void wordsThatOnceCameWithAChangeAreNone() {
        refusals.has("a", "ok", true);

        List.of("a", "b", "c")
                .forEach(tool -> assertThat(refusals.has(tool, "ok", false)).isFalse());
    }
}
