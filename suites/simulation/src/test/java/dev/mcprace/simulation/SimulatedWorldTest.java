package dev.mcprace.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Finding;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.run.Timeouts;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedWorldTest {
    private static CampaignResult run(String fixture, String suite, int seconds, long worldSeed) {
        Settings settings = new Settings(
                SimulatedWorld.spec(fixture),
                new Policy(true, false, Set.of(), Set.of()),
                Duration.ofSeconds(seconds),
                1,
                Set.of(suite),
                null,
                new Timeouts(Duration.ofSeconds(3), Duration.ofSeconds(30)),
                Grading.DEFAULT,
                false,
                StateOptions.NONE);
        return Campaign.run(new SimulatedWorld(worldSeed), settings, new Progress() {});
    }

    private static List<String> histories(CampaignResult result) {
        return result.samples().stream()
                .map(sample -> sample.history().events().toString())
                .toList();
    }

    @Test
    void aPlantedFaultIsFound() {
        assertThat(run("--fault lost-update", "state", 10, 1).findings())
                .extracting(Finding::rule)
                .anyMatch(rule -> rule.id().equals("state/lost-update"));
    }

    @Test
    void itsTwinRaisesNothing() {
        CampaignResult result = run("--twin lost-update", "state", 5, 1);

        assertThat(result.findings()).isEmpty();
        assertThat(result.stats().overlap()).isGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--generated awkward:randid", "http --twin shared-task-input", "sse --twin answers-in-order"})
    void theSeedDecidesTheHistory(String fixture) {
        List<String> first = histories(run(fixture, "mixed", 1, 7));

        assertThat(first).isNotEmpty().isEqualTo(histories(run(fixture, "mixed", 1, 7)));
        assertThat(first).isNotEqualTo(histories(run(fixture, "mixed", 1, 8)));
    }
}
