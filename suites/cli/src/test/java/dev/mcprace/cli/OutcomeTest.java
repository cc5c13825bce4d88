package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.Baseline;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Caveat;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Jobs;
import dev.mcprace.campaign.Pairs;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Finding;
import dev.mcprace.report.StoredReport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What has been found stays found. */
class OutcomeTest {
    private final CampaignResult lostUpdate = new StoredReport(StoredFormatsTest.VERSION_1.resolve("report")).result();

    @ParameterizedTest
    @ValueSource(strings = {"no port was free", "it was interrupted"})
    void aJobThatFailsCostsNoFindingOfAnother(String why) {
        CampaignResult joined = Jobs.run(2, lostUpdate.settings(), new Progress() {}, (job, progress) -> {
            if (job.shard().index() == 0) {
                throw why.contains("interrupted")
                        ? new Interrupted(new InterruptedException())
                        : new SetupException(why);
            }
            return lostUpdate;
        });

        assertThat(joined.findings()).extracting(Finding::rule).containsExactly(Rule.LOST_UPDATE);
        assertThat(joined.doubts()).extracting(Caveat::text).contains("The run stopped early: " + why);
    }

    @Test
    void gradingARuleDownDoesNotMendItsPair() {
        CampaignResult graded = lostUpdate.with(
                lostUpdate.settings().graded(Grading.of(Severity.ERROR, List.of("state/*=warning"), Baseline.EMPTY)));

        assertThat(graded.verdict()).isNotEqualTo(Verdict.FAIL);
        assertThat(graded.pairs().cells(graded))
                .flatExtracting(Pairs.Cell::rules)
                .contains(Rule.LOST_UPDATE);
    }
}
