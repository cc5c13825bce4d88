package dev.mcprace.confirm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class HitRateTest {
    @Test
    void aRareFaultGetsMoreTries() {
        assertThat(new HitRate(20, 20).triesNeeded()).isEqualTo(HitRate.LEAST_TRIES);
        assertThat(new HitRate(2, 20).triesNeeded()).isBetween(70, 80);
        assertThat(new HitRate(0, 20).triesNeeded()).isEqualTo(HitRate.MOST_TRIES);
    }

    @Test
    void withNoTriesBehindItEveryRateIsAsLikelyAsAnother() {
        assertThat(new HitRate(0, 0).chanceToHide(19)).isCloseTo(0.05, within(1e-9));
    }

    @Test
    void anEditedFileCannotClaimMoreHitsThanTries() {
        assertThat(new HitRate(9, -3)).isEqualTo(new HitRate(0, 0));
    }
}
