package dev.mcprace.cli;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.fixtures.generated.Blueprint;
import dev.mcprace.run.Timeouts;
import dev.mcprace.simulation.SimulatedWorld;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** A campaign against a generated server, with the default timeout and a seed of its own. */
record Generated(Blueprint server, CampaignResult result, boolean suspected) {
    /** Until its duties are done, as with no --time. */
    static Generated run(Blueprint server) {
        return run(server, null);
    }

    static Generated run(Blueprint server, Duration time, String... suites) {
        return until(finding -> isError(server, finding), server, time, suites);
    }

    static Generated until(Predicate<Finding> wanted, Blueprint server, Duration time, String... suites) {
        Settings settings = new Settings(
                SimulatedWorld.spec(server),
                new Policy(true, false, Set.of(), Set.of()),
                time,
                server.seed(),
                Set.of(suites),
                null,
                new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(30)),
                Grading.DEFAULT,
                false,
                StateOptions.NONE);
        AtomicBoolean suspected = new AtomicBoolean();
        CampaignResult result = Campaign.run(new SimulatedWorld(server.seed()), settings, new Progress() {
            @Override
            public void suspected(Counterexample seen) {
                suspected.compareAndSet(false, seen.suspicion().severity() == Severity.ERROR);
            }

            @Override
            public boolean satisfiedBy(List<Finding> findings) {
                return findings.stream().anyMatch(wanted);
            }
        });
        return new Generated(server, result, suspected.get());
    }

    private static boolean isError(Blueprint server, Finding finding) {
        return finding.severity() == Severity.ERROR
                && (server.isCorrect()
                        || server.fault().families().contains(finding.rule().family()));
    }

    /** For a faulty server, under a family that fits its fault. */
    boolean raisedError() {
        return result.findings().stream().anyMatch(finding -> isError(server, finding));
    }

    boolean found() {
        return raisedError()
                || result.findings().stream()
                        .anyMatch(finding -> server.fault()
                                .warnings()
                                .contains(finding.rule().id()));
    }

    @Override
    public String toString() {
        return server + ": " + result.verdict() + " "
                + result.findings().stream().map(finding -> finding.rule().id()).toList() + " "
                + result.gaps().stream()
                        .map(gap -> gap.id() + " " + gap.duty().obstacle())
                        .toList();
    }
}
