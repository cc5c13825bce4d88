package dev.mcprace.campaign;

import dev.mcprace.check.Rule;
import dev.mcprace.run.Patience;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import java.util.Optional;
import java.util.Set;

/**
 * A further control for silence. A limiter that waits silences whichever call passes its quota, so the server gets more
 * calls, one at a time, than the silence took to come back.
 */
final class Endurance {
    private static final long LONGEST_MILLIS = 15_000;

    private final long callsOfFirst;
    private int recurrences;
    private long callsSinceRecurrence;
    private long mostCallsToRecur;
    private int controlRuns;

    Endurance(Scenario first) {
        this.callsOfFirst = toolCalls(first);
    }

    void ran(Scenario scenario, boolean recurred) {
        callsSinceRecurrence += toolCalls(scenario);
        mostCallsToRecur = Math.max(mostCallsToRecur, callsSinceRecurrence);
        if (recurred) {
            recurrences++;
            callsSinceRecurrence = 0;
        }
    }

    /** The same silence from plain calls that do not overlap. */
    Optional<Counterexample> stalls(Counterexample silence, Tester tester, Deadline runEnds) {
        Scenario scenario = silence.scenario();
        Rule rule = silence.suspicion().rule();
        // A quota that the first control stayed within cannot run out twice in fewer calls.
        boolean prompt = recurrences > 1 && mostCallsToRecur <= callsOfFirst && !scenario.alreadySerial();
        if ((rule != Rule.LOST_REPLY && rule != Rule.HANG)
                || prompt
                || scenario.has(Need.CLIENT)
                || !tester.restarts()) {
            return Optional.empty();
        }
        Scenario plain = scenario.serial(scenario.calls().stream()
                        .filter(call -> !call.method().equals("initialize")
                                && !call.method().endsWith("/listen"))
                        .map(call -> call.on(0).withId(null))
                        .toList())
                .without(Need.COLD)
                .without(Need.PRISTINE);
        Deadline enough = runEnds.clock().in(LONGEST_MILLIS).earlier(runEnds.share(0.3));
        // The first control used up some of the quota too.
        long needed = 2 * (mostCallsToRecur + callsOfFirst);
        long calls = toolCalls(plain);
        Optional<Counterexample> alone = Optional.empty();
        for (long made = 0; alone.isEmpty() && calls > 0 && made <= needed && !enough.passed(); made += calls) {
            controlRuns++;
            alone = tester.again(plain, Patience.Level.BRIEF)
                    .flatMap(trial -> Controls.showsAlone(silence.suspicion(), Set.of(), trial));
        }
        return alone;
    }

    int controlRuns() {
        return controlRuns;
    }

    private static long toolCalls(Scenario scenario) {
        return scenario.calls().stream()
                .filter(call -> call.method().equals("tools/call"))
                .count();
    }
}
