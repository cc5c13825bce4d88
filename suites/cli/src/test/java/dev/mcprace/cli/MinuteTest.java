package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Settings;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Finding;
import dev.mcprace.simulation.SimulatedWorld;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One fault among twelve tools or more, with every suite, in a minute, where a start takes half a second. */
class MinuteTest {
    private static final String OTHER_TOOLS = " --twin banner --twin lost-update --twin unlocked-sum ";

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', textBlock = """
            liveness/lost-reply  | --fault drops-when-blocked --twin unlocked-book --twin unlocked-quota | a reply is dropped under back-pressure
            reply/wrong-id       | --fault coerced-ids --twin unlocked-book --twin unlocked-quota        | a string of digits comes back as a number
            session/subscription | --fault shared-subscriptions                                          | only one of the tools notifies
            session/leak         | http --fault leaked-tool-list                                         | the tools that leak are on a later page
            reply/changed-answer | --fault shared-input --twin unlocked-book                             | only long words are mixed up
            state/stale-read     | --fault late-switch --twin unlocked-book --twin unlocked-quota        | a slow read hides the lag of the last page
            """)
    void theFaultIsFound(String ruleId, String fixture, String why) {
        Rule rule = Rule.byId(ruleId);
        Settings settings = Fixtures.settings(fixture + OTHER_TOOLS, "all", null, 60, 10);
        CampaignResult result =
                Campaign.run(new SimulatedWorld(1).startingIn(Duration.ofMillis(500)), settings, Fixtures.until(rule));

        assertThat(result.findings())
                .as(Fixtures.describe(result))
                .extracting(Finding::rule)
                .contains(rule);
    }

    @Test
    void aRevisionWhoseTurnComesLateStillGetsEveryQuickTool() {
        Settings usual = Fixtures.settings(
                "--fault shared-subscriptions" + OTHER_TOOLS + "--twin unlocked-book --twin unlocked-quota",
                "all",
                null,
                60,
                10);
        // With this seed, the first revision's duties take most of the minute.
        Settings settings = new Settings(
                usual.target(),
                usual.policy(),
                usual.time(),
                501,
                usual.suites(),
                null,
                usual.timeouts(),
                usual.grading(),
                false,
                usual.state());
        CampaignResult result = Campaign.run(
                new SimulatedWorld(501).startingIn(Duration.ofMillis(500)),
                settings,
                Fixtures.until(Rule.SUBSCRIPTION));

        assertThat(result.findings())
                .as(Fixtures.describe(result))
                .extracting(Finding::rule)
                .contains(Rule.SUBSCRIPTION);
    }
}
