package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Shard;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.history.Transport;
import dev.mcprace.target.RealWorld;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the simulated world stands in for: pipes, sockets, signals, stderr and files. */
@RealProcesses
class RealTransportsTest {
    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource({
        "frame/torn, --fault splices-when-blocked, pipes",
        "liveness/lost-reply, --fault drops-after-pause, freezes",
        "race/go-data-race, --fault go-race-report, mixed",
        "session/replayed-other-stream, http --fault replays-all-streams, disconnects",
        "reply/wrong-stream, sse --fault last-client, mixed",
        "artifact/unparsable, --fault torn-file, state"
    })
    void findsThePlantedFault(String ruleId, String fixture, String suite) {
        Rule rule = Rule.byId(ruleId);
        // Under a hold, the torn file is first found as a lost update.
        Settings settings = Fixtures.settings(Fixtures.target(fixture).withoutHooks(), suite, null, 200, 3);

        assertThat(Fixtures.suspects(rule, progress -> Campaign.run(RealWorld.INSTANCE, settings, progress)))
                .isPresent();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "STDIO, --twin answers-in-order --stops-reading",
        "HTTP, http --twin broadcast --polling",
        "SSE, sse --twin answers-in-order"
    })
    void theTwinRaisesNothing(Transport transport, String fixture) {
        CampaignResult result = Campaign.run(
                RealWorld.INSTANCE,
                // One of so many shards owes one scenario of each shape.
                Fixtures.settings(fixture, "protocol", "2025-11-25", 0, 10).sharded(Shard.parse("1/99")),
                new Progress() {});

        assertThat(result.findings()).as(Fixtures.describe(result)).isEmpty();
        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
        assertThat(result.transport()).isEqualTo(transport);
    }
}
