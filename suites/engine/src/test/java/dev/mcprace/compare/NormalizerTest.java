package dev.mcprace.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.model.Hints;
import org.junit.jupiter.api.Test;

class NormalizerTest {
    @Test
    void aRenewedTokenIsNoChange() {
        Normalizer normalizer = new Normalizer("/scratch", Hints.NONE);

        assertThat(normalizer.text("you are " + IssuedSecrets.add("Kq_first.token")))
                .isEqualTo(normalizer.text("you are " + IssuedSecrets.add("Zr-second.token")));
    }
}
