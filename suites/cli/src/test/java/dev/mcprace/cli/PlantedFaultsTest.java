package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Gap;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Finding;
import dev.mcprace.fixtures.Fault;
import dev.mcprace.report.Stored;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Every rule fires on its faulty fixture, for the right reason. {@link CorrectTwinsTest} has the other half. */
class PlantedFaultsTest {
    @ParameterizedTest(name = "{0}: {1}")
    @CsvFileSource(resources = "/planted-faults.csv", delimiter = ';')
    void findsThePlantedFault(
            String ruleId,
            String fixture,
            String suite,
            String revision,
            int mostOverlapping,
            Boolean serial,
            String reason) {
        Rule rule = Rule.byId(ruleId);
        CampaignResult outcome = Fixtures.searchFor(
                rule, Fixtures.settings(fixture, suite, revision, suite.equals("state") ? 100 : 60, 3));

        String report = Fixtures.describe(outcome);
        Finding finding = outcome.findings().stream()
                .filter(found -> found.rule() == rule)
                .findFirst()
                .orElseThrow(() -> new AssertionError(report));
        Suspicion suspicion = finding.smallest().suspicion();
        assertThat(suspicion.summary() + " " + suspicion.details()).as(report).containsPattern(reason);
        if (rule == Rule.EXIT) {
            assertThat(finding.reproduced()).as(report).isPositive();
        }
        if (serial != null) {
            assertThat(finding.serial()).as(report).isEqualTo(serial);
        }
        if (mostOverlapping > 0) {
            assertThat(finding.smallest().scenario().phases())
                    .as(report)
                    .allMatch(phase -> phase.size() <= mostOverlapping);
        }
        if (rule.severity() == Severity.WARNING) {
            assertThat(outcome.findings()).as(report).allMatch(found -> found.severity() == Severity.WARNING);
        }
        assertThat(report.lines())
                .allMatch(line ->
                        line.length() <= 80 || line.matches("(PASS|FAIL|INCONCLUSIVE): .*| *(# |- \\{tool: ).*"));
    }

    @Test
    void aToolThatNeverAnswersItsFirstCallIsAFindingAndAGap() {
        CampaignResult outcome = Fixtures.run(Fixtures.settings("--fault never-answers", "mixed", "2025-11-25", 0, 3));
        assertThat(outcome.findings())
                .as(Fixtures.describe(outcome))
                .extracting(Finding::rule)
                .containsExactly(Rule.SLOW_CALL);
        assertThat(outcome.gaps()).extracting(Gap::id).containsExactly("tool echo");
    }

    @Test
    void everyRuleAndEveryFaultHasARow() {
        String rows = Stored.text(Fixtures.ROOT.resolve("suites/cli/src/test/resources/planted-faults.csv"))
                + Stored.text(Fixtures.ROOT.resolve("suites/cli/src/test/resources/planted-client-faults.csv"));

        // Three need the user's word, and fire in ConfigurationTest and CasesTest. Two are tested in suites/jcstress.
        // Five need real processes, and fire in tests/test_upstreams.py, tests/test_gateways.py and
        // tests/test_lifetimes.py.
        assertThat(Rule.values())
                .allMatch(rule -> rule == Rule.MODEL_VIOLATED
                        || rule == Rule.VERIFY_FAILS
                        || rule == Rule.FORBIDDEN_OUTCOME
                        || rule == Rule.LATE_REFUSAL
                        || rule == Rule.DOUBLE_REFRESH
                        || rule == Rule.LOST_AT_SHUTDOWN
                        || rule == Rule.STARTED_TWICE
                        || rule.family().equals("gateway")
                        || rule == Rule.BROKEN_INVARIANT
                        || rows.contains("\n" + rule.id() + " "));
        assertThat(Fault.values())
                .filteredOn(fault -> !fault.toString().startsWith("deep-"))
                .allMatch(fault -> rows.contains("--fault " + fault + " "));
    }
}
