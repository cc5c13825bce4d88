package dev.mcprace.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mcprace.base.Platform;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AffinityTest {
    @Test
    void theOneCoreIsAmongThoseAllowed() {
        Affinity allowed = new Affinity(BigInteger.valueOf(0b10100));

        assertThat(allowed.one(6).mask()).isEqualTo(0b00100);
        assertThat(allowed.one(7).mask()).isEqualTo(0b10000);
    }

    @Test
    @Tag("process")
    void aProcessIsKeptToOneCoreAndGetsItsOwnBack() throws IOException {
        assumeTrue(Platform.HAS_PROC, "skipped: only Linux tells the cores of a process");
        Process process = new ProcessBuilder("cat").start();
        try {
            List<ProcessHandle> tree = List.of(process.toHandle());
            Affinity own = Affinity.of(process.toHandle()).orElseThrow();

            own.one(1).apply(tree);
            assertThat(Affinity.of(process.toHandle())).contains(own.one(1));
            own.apply(tree);
            assertThat(Affinity.of(process.toHandle())).contains(own);
        } finally {
            process.destroyForcibly();
        }
    }
}
