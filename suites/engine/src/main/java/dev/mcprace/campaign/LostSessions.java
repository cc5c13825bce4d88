package dev.mcprace.campaign;

import dev.mcprace.base.Json;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Trial;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.Runner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** When a session that we have not ended gets a 404, asks whether it is gone or only unknown to one worker. */
final class LostSessions {
    private static final int MOST_PROBES = 6;
    private static final int ROUNDS = 5;
    private static final int WIDTH = 6;

    /** With sessions that come and go, nothing else can be judged. */
    static final class Lost extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient Trial trial;

        Lost(Trial trial) {
            this.trial = trial;
        }
    }

    private final boolean wanted;
    private @Nullable Runner runner;
    private boolean probing;
    private int probes;

    LostSessions(Grading grading) {
        this.wanted = !grading.off().contains(Rule.LOST_BETWEEN_WORKERS);
    }

    void watch(Runner watched) {
        runner = wanted ? watched : null;
    }

    void inspect(Run run) {
        Scenario scenario = run.scenario();
        if (runner == null
                || probing
                || probes >= MOST_PROBES
                || scenario.disturbs()
                || scenario.revision().stateless()
                || run.ledger().exchanges().stream()
                        .noneMatch(call -> call.status() == 404 && call.connection() != Call.OPERATIONS)) {
            return;
        }
        probes++;
        probing = true;
        try {
            Trial trial = Trial.of(
                    runner.run(probe(scenario.revision()), Profiles.NONE, Mode.solo(WaitLimit.BRIEF)), Profiles.NONE);
            if (trial.suspicions().stream().anyMatch(found -> found.rule() == Rule.LOST_BETWEEN_WORKERS)) {
                probes = MOST_PROBES;
                throw new Lost(trial);
            }
        } finally {
            probing = false;
        }
    }

    /** In bursts, since one idle worker would take all calls that come in turn. */
    private static Scenario probe(Revision revision) {
        List<Step> steps = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            int first = round * WIDTH;
            steps.add(Step.Send.together(IntStream.range(first, first + WIDTH)
                    .mapToObj(i -> Call.plain("c" + i, 0, "tools/list", Json.object()))
                    .toList()));
            steps.add(new Step.Await());
        }
        return Scenario.of("mixed", revision).overlapping(steps);
    }
}
