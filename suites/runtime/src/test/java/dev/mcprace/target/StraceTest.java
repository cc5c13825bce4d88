package dev.mcprace.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StraceTest {
    private static final List<String> SAID = List.of(
            "strace: Process 7 attached", "/usr/bin/strace: attach: ptrace(PTRACE_SEIZE, 8): Operation not permitted");

    @Test
    void aRefusalNamesItsCauseAndYamaWhereThatIsOn() {
        assertThat(Strace.whyRefused(SAID, List.of("1")))
                .isEqualTo(
                        "strace could not attach to the server: attach: ptrace(PTRACE_SEIZE, 8): Operation not permitted."
                                + " kernel.yama.ptrace_scope is 1, and it needs 0, or else root.");
        assertThat(Strace.whyRefused(SAID, List.of("0"))).endsWith("not permitted.");
    }
}
