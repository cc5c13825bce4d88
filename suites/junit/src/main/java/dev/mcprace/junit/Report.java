package dev.mcprace.junit;

import dev.mcprace.search.Outcome;
import dev.mcprace.search.Verdict;
import java.util.List;

/** What a run found. Its text is the report that the command line prints. */
public final class Report {
    private final Outcome outcome;
    private final String text;

    Report(Outcome outcome, String text) {
        this.outcome = outcome;
        this.text = text;
    }

    /** False for an inconclusive run too. */
    public boolean passed() {
        return outcome.verdict() == Verdict.PASS;
    }

    /** The rule id of each finding, warnings and known ones included. */
    public List<String> rules() {
        return outcome.findings().stream().map(finding -> finding.rule().id()).toList();
    }

    public long seed() {
        return outcome.settings().seed();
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
