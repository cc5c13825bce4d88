package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.SharedModel;
import dev.mcprace.history.Event;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.simulation.SimulatedWorld;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a seed fixes. */
class SeedTest {
    @ParameterizedTest
    @ValueSource(strings = {"--twin lost-update --noisy", "http --twin broadcast", "sse --twin answers-in-order"})
    void aSimulatedCampaignRepeatsFromItsSeed(String fixture) {
        Function<Long, List<List<Event>>> histories = seed -> Campaign.run(
                        new SimulatedWorld(seed), Fixtures.settings(fixture, "all", null, 2, 3), new Progress() {})
                .samples()
                .stream()
                .map(sample -> sample.history().events())
                .toList();

        assertThat(histories.apply(7L))
                .isNotEmpty()
                .isEqualTo(histories.apply(7L))
                .isNotEqualTo(histories.apply(8L));
    }

    @Test
    void aSeedAndAModelFixTheScenariosWhateverTheTiming() {
        Settings settings = Fixtures.settings("--twin shared-buffer", "mixed ids cancel", "2025-11-25", 4, 3);
        SharedModel shared = SharedModel.none();
        Function<Long, Map<String, Scenario>> firstOfEach = world -> {
            Map<String, Scenario> first = new TreeMap<>();
            Campaign.run(new SimulatedWorld(world), settings, new Progress() {}, shared)
                    .samples()
                    .forEach(sample -> first.putIfAbsent(sample.scenario().workload(), sample.scenario()));
            return first;
        };

        assertThat(firstOfEach.apply(1L)).containsKeys("mixed", "ids", "cancel").isEqualTo(firstOfEach.apply(2L));
    }
}
