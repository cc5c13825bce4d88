package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.simulation.SimulatedWorld;
import org.junit.jupiter.api.Test;

/** A server whose state only a restart resets is not restarted for each race. */
class LockstepTest {
    @Test
    void aCorrectServerInMemoryPassesOnFarFewerProcessesThanRaces() {
        SimulatedWorld world = new SimulatedWorld(1);
        CampaignResult result = Campaign.run(
                world,
                Fixtures.settings("--generated store=records,storage=memory,traits=more-tools", "state", null, 0, 10),
                new Progress() {});
        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
        assertThat(world.starts())
                .isLessThan(result.stats().scenariosByWorkload().get("state").intValue() / 2);
    }
}
