package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.ClientCampaign;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Shard;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.client.ClientRunner;
import dev.mcprace.fixtures.ClientFault;
import dev.mcprace.fixtures.FixtureDriver;
import dev.mcprace.history.Transport;
import dev.mcprace.report.Stored;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each planted fault of the fixture client is caught for its own reason, and without faults it raises nothing. */
@RealProcesses
class ClientTest {
    private static Settings settings(String suite, String revision, int seconds, String... faults) {
        return Fixtures.settings(
                new TargetSpec(FixtureDriver.command(faults), null, Map.of(), Map.of(), null),
                suite,
                revision,
                seconds,
                3);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvFileSource(resources = "/planted-client-faults.csv", delimiter = ';')
    void findsThePlantedFault(
            String ruleId, String fault, String transport, String suite, String revision, String reason) {
        Rule rule = Rule.byId(ruleId);
        assumeTrue(
                !ruleId.endsWith("pile-up") || System.getenv("MCPRACE_SLOW_TESTS") != null,
                "a flood starves the other tests, so it needs scripts/test --all");
        Settings settings = Fixtures.settings(
                settings(suite, revision, 0, fault).target(), suite, revision, 200, rule == Rule.CLOSE_HANGS ? 10 : 3);

        assertThat(Fixtures.suspects(
                        rule,
                        progress -> ClientCampaign.run(
                                ClientRunner::new,
                                settings,
                                Transport.valueOf(transport.toUpperCase(Locale.ROOT)),
                                progress)))
                .get()
                .satisfies(suspicion -> assertThat(suspicion.summary()).containsPattern(reason));
    }

    @Test
    void everyFaultHasARow() {
        String rows = Stored.text(Fixtures.ROOT.resolve("suites/cli/src/test/resources/planted-client-faults.csv"));
        assertThat(ClientFault.values()).allMatch(fault -> rows.contains("; " + fault + " ;"));
    }

    @ParameterizedTest
    @EnumSource(Transport.class)
    void theCorrectClientRaisesNothing(Transport transport) {
        CampaignResult outcome = ClientCampaign.run(
                ClientRunner::new,
                // One of so many shards owes one scenario of each shape.
                settings("all", null, 0).sharded(Shard.parse("1/99")),
                transport,
                new Progress() {});

        assertThat(outcome.findings()).as(Fixtures.describe(outcome)).isEmpty();
        assertThat(outcome.verdict()).as(Fixtures.describe(outcome)).isEqualTo(Verdict.PASS);
        assertThat(outcome.stats().toolOverlap()).isGreaterThan(1);
    }

    @Test
    void aFindingReplaysAndIsGoneWithTheFix(@TempDir Path out) {
        Fixtures.Result run = Fixtures.real(
                "client",
                "--suite",
                "server-requests",
                "--fail-fast",
                "--out",
                out,
                "--",
                FixtureDriver.command("request-as-reply"));
        Path finding = out.resolve(Fixtures.report(out).at("/findings/0/file").asText());

        assertThat(run.code()).as(run.out()).isEqualTo(1);
        assertThat(Fixtures.real("replay", finding, "--times", 2).out()).contains("reproduced 2 of 2");
        assertThat(Fixtures.real("replay", finding, "--times", 2, "--", FixtureDriver.command())
                        .code())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        echo no such module >&2; exit 4 | (?s)the driver ended.*code 4.*no such module
        echo Starting up; cat >/dev/null | printed a line.*Starting up
        cat >/dev/null | did not answer connect.*never reached
        read a; echo '{"ref":1,"result":{}}'; read b; echo '{"ref":2,"result":{}}'; cat | answered a first call.*never reached
        """)
    void aBadDriverIsNoFinding(String script, String cause, @TempDir Path out) {
        Fixtures.Result result =
                Fixtures.real("client", "--start-timeout", "2s", "--out", out, "--", "sh", "-c", script);

        assertThat(result.code()).isEqualTo(2);
        assertThat(result.err()).containsPattern(cause);
        assertThat(out).isEmptyDirectory();
    }
}
