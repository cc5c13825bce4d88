package dev.mcprace.junit;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Verdict;
import java.util.List;

/** What a run found. Its text is the report that the command line prints. */
public final class Report {
    private final CampaignResult result;
    private final String text;

    Report(CampaignResult result, String text) {
        this.result = result;
        this.text = text;
    }

    /** False for an inconclusive run too. */
    public boolean passed() {
        return result.verdict() == Verdict.PASS;
    }

    /** The rule id of each finding, warnings and known ones included. */
    public List<String> rules() {
        return result.findings().stream().map(finding -> finding.rule().id()).toList();
    }

    public long seed() {
        return result.settings().seed();
    }

    public void assertPassed() {
        if (!passed()) {
            throw new AssertionError("\n" + text);
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
