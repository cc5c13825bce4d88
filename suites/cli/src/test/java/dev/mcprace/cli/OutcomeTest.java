package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.report.StoredReport;
import dev.mcprace.search.Baseline;
import dev.mcprace.search.Finding;
import dev.mcprace.search.Grading;
import dev.mcprace.search.Jobs;
import dev.mcprace.search.Outcome;
import dev.mcprace.search.Pairs;
import dev.mcprace.search.Progress;
import dev.mcprace.search.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What has been found stays found. */
class OutcomeTest {
    private final Outcome lostUpdate = new StoredReport(StoredFormatsTest.VERSION_1.resolve("report")).outcome();

    @ParameterizedTest
    @ValueSource(strings = {"no port was free", "it was interrupted"})
    void aJobThatFailsCostsNoFindingOfAnother(String why) {
        Outcome joined = Jobs.run(2, lostUpdate.settings(), new Progress() {}, (job, progress) -> {
            if (job.shard().index() == 0) {
                throw why.contains("interrupted")
                        ? new Interrupted(new InterruptedException())
                        : new SetupException(why);
            }
            return lostUpdate;
        });

        assertThat(joined.findings()).extracting(Finding::rule).containsExactly(Rule.LOST_UPDATE);
        assertThat(joined.doubts()).contains("The run stopped early: " + why);
    }

    @Test
    void gradingARuleDownDoesNotMendItsPair() {
        Outcome graded = lostUpdate.with(
                lostUpdate.settings().graded(Grading.of(Severity.ERROR, List.of("state/*=warning"), Baseline.EMPTY)));

        assertThat(graded.verdict()).isNotEqualTo(Verdict.FAIL);
        assertThat(graded.pairs().cells(graded))
                .flatExtracting(Pairs.Cell::rules)
                .contains(Rule.LOST_UPDATE);
    }
}
