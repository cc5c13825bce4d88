package dev.mcprace.search;

import dev.mcprace.base.Interrupted;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Evidence;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.run.Stage;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.target.Cleanup;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Runs a scenario and checks its history. */
final class Examiner {
    private final Stage stage;
    private final Stats stats;
    private final SplittableRandom salts = new SplittableRandom();
    private Profiles profiles = Profiles.of(List.of());

    Examiner(Stage stage, Stats stats) {
        this.stage = stage;
        this.stats = stats;
    }

    void use(Profiles learned) {
        profiles = learned;
    }

    Profiles profiles() {
        return profiles;
    }

    /** On new sessions where they are cheap, so that the scenario alone explains what happens. */
    Trial examine(Scenario scenario, Patience.Level patient) {
        stage.renewSessions();
        // State that outlives the run would hold this seed's markers from the last time.
        Scenario fresh = stage.spec().throwaway()
                        || scenario.calls().stream()
                                .noneMatch(call -> call.solo().writes())
                ? scenario
                : scenario.salted(salts.nextLong());
        return judge(stage.run(
                fresh,
                profiles,
                new Patience(
                        patient,
                        history -> Checks.inspect(Evidence.of(fresh, history, profiles)).stream()
                                .anyMatch(Checks::explainsSilence))));
    }

    /** Runs it once more with new markers. Empty if the target would not even open a connection. */
    Optional<Trial> again(Scenario scenario, Patience.Level patient) {
        try {
            return Optional.of(examine(scenario.salted(salts.nextLong()), patient));
        } catch (NotOpened e) {
            return Optional.empty();
        }
    }

    Trial judge(Run run) {
        Evidence evidence = new Evidence(run.scenario(), run.history(), run.ledger(), profiles);
        if (Cleanup.exiting()) {
            throw new Interrupted(new InterruptedException("the server was stopped by our own exit"));
        }
        stats.add(evidence);
        return new Trial(evidence, Checks.inspect(evidence), run.complete());
    }
}
