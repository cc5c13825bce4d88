package dev.mcprace.jcstress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Verdict;
import dev.mcprace.jcstress.adapters.BrokenTwin;
import dev.mcprace.jcstress.adapters.OwnClasses;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StressReportTest {
    private static StressReport report(Class<?> adapter, Map<String, Long> outcomes) {
        return new StressReport(List.of(new Tally(adapter.getName(), "ConcurrentSends", outcomes)));
    }

    @Test
    void aRefusalAtOnceFails() {
        StressReport report = report(OwnClasses.class, Map.of("ok", 9L, ConcurrentSends.refusal(1000), 1L));

        assertThat(report.verdict()).isEqualTo(Verdict.FAIL);
        assertThat(report.json().at("/findings/0/rule").asText()).isEqualTo("race/forbidden-outcome");
        assertThat(report.text()).contains("in 1 of 10 pairs");
    }

    @Test
    void aRefusalAfterRetriesIsRecordedAndPasses() {
        StressReport report = report(OwnClasses.class, Map.of(ConcurrentSends.refusal(101_000_000), 1L));

        assertThat(report.verdict()).isEqualTo(Verdict.PASS);
        assertThat(report.json().at("/findings/0/rule").asText()).isEqualTo("race/late-refusal");
    }

    @Test
    void aTestThatDidNotRunOrMissedItsTwinIsNoPass() {
        assertThat(report(OwnClasses.class, Map.of()).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(report(BrokenTwin.class, Map.of("ok", 5L)).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    @Test
    void theTwinAndOurClassesFaceEveryTest() {
        assertThat(Harness.expected(List.of(OwnClasses.class.getName(), BrokenTwin.class.getName())))
                .hasSize(2 * Harness.TESTS.size());
    }
}
