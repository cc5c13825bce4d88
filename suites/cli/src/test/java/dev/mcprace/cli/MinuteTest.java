package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Settings;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Finding;
import dev.mcprace.simulation.SimulatedWorld;
import java.time.Duration;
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
            state/torn-read      | --fault torn-read --twin unlocked-book --twin unlocked-quota          | only a batch that is not explained leads to it
            identity/crossed-message | http two-users --fault shared-event-store                         | few reads show whose stream it is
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

    @ParameterizedTest(name = "{3}")
    @CsvSource(delimiter = '|', textBlock = """
            session/subscription | --fault shared-subscriptions  | 501 | the first revision takes most of the minute
            session/leak         | http --fault leaked-tool-list | 603 | a crowd of handshakes needs a bystander
            session/wrong-answer | http --fault shared-round-state | 703 | only a tool that meets itself shows it
            liveness/blocked-by-reader | --fault chatty-stderr | 701 | only one of the tools logs
            reply/wrong-caller   | --fault shared-result          | 1012 | only two lists show it
            reply/wrong-stream   | sse --fault last-client        | 1011 | only a second client shows it
            liveness/lost-reply  | --fault drops-after-pause      | 602 | a pause needs a call that is still at work
            """)
    void anUnluckySeedFindsItToo(String ruleId, String fixture, long seed, String why) {
        Rule rule = Rule.byId(ruleId);
        Settings usual = Fixtures.settings(
                fixture + OTHER_TOOLS + "--twin unlocked-book --twin unlocked-quota", "all", null, 60, 10);
        Settings settings = new Settings(
                usual.target(),
                usual.policy(),
                usual.time(),
                seed,
                usual.suites(),
                null,
                usual.timeouts(),
                usual.grading(),
                false,
                usual.state());
        CampaignResult result = Campaign.run(
                new SimulatedWorld(seed).startingIn(Duration.ofMillis(500)), settings, Fixtures.until(rule));

        assertThat(result.findings())
                .as(Fixtures.describe(result))
                .extracting(Finding::rule)
                .contains(rule);
    }
}
