package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.fixtures.generated.Blueprint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A race shows only if the calls are aimed at it: at the right field, thing, amount or moment. */
class AimTest {
    @ParameterizedTest(name = "{1}")
    @CsvSource({
        "100644, the field that is claimed is not named like a key",
        "100360, a balance covers the amount once",
        "100148, a delete meets an append to the same file",
        "100017, an amount is no id",
        "100124, a token is fetched by the first calls",
        "100607, only markers show whose answer came back",
        "100750, a read that says whether it was cached is torn",
        "100964, a warning is repeated and shows the error"
    })
    void theFaultIsFoundAndItsTwinGetsNoError(long seed, String why) {
        Generated faulty = Generated.run(Blueprint.faulty(seed));
        Generated twin = Generated.run(Blueprint.faulty(seed).twin(), null, "state", "handshake", "server-requests");
        assertThat(faulty.found()).as(faulty.toString()).isTrue();
        assertThat(twin.raisedError()).as(twin.toString()).isFalse();
    }

    @Test
    void aPairThatHasFailedIsNotTriedAgainAndEveryOtherIsStillRaced() {
        CampaignResult result = Fixtures.run(Fixtures.settings(
                "--generated store=records,fault=lost-update,traits=more-tools", "state", null, 0, 10));
        assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
        assertThat(result.duties().all())
                .filteredOn(duty -> duty.kind() == Duty.Kind.PAIR)
                .hasSizeGreaterThan(5)
                .allMatch(duty -> duty.done() >= duty.needed());
    }
}
