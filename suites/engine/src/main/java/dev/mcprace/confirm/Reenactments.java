package dev.mcprace.confirm;

import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.scenario.ProcessHistory;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The scenarios that put a server into the state in which a suspicion was seen.
 *
 * @param earlier what its process had been through
 */
record Reenactments(Counterexample first, ProcessHistory earlier) {
    private static final long LINGERING_MILLIS = 300;
    private static final long LATEST_EXIT_MILLIS = 2000;
    private static final int MOST_LATE_CAUSES = 3;
    private static final long IDLE_MILLIS = 2100;

    /**
     * The scenario itself, and then the latest that gave up on a call. Each of those is followed by a wait that ends with an exit. It is long, so that an exit
     * cannot land in the next try and be put down to that one.
     */
    List<Scenario> lateCauses() {
        if (first.suspicion().rule() != Rule.EXIT || first.suspicion().severity() != Severity.ERROR) {
            return List.of();
        }
        List<Scenario> latestFirst = new ArrayList<>(earlier.scenarios());
        latestFirst.add(first.scenario());
        Collections.reverse(latestFirst);
        return Stream.concat(
                        Stream.of(first.scenario()).filter(scenario -> !abandons(scenario)),
                        latestFirst.stream()
                                .filter(Reenactments::abandons)
                                .limit(MOST_LATE_CAUSES)
                                .map(cause -> cause.around(List.of(), List.of(new Step.Pause(LATEST_EXIT_MILLIS)))))
                .toList();
    }

    private static boolean abandons(Scenario scenario) {
        return scenario.overlap().stream().anyMatch(step -> step instanceof Step.Cancel || step instanceof Step.Drop);
    }

    /**
     * One of those, with a wait of twice what the exit took. Each smaller try that misses has to sit through it. An exit that
     * outlasted the wait was set off by the next request, and so needs next to none.
     */
    static Scenario withMeasuredWait(Counterexample late) {
        History history = late.evidence().history();
        long sent = history.all(Event.Sent.class).mapToLong(Event::at).min().orElse(0);
        long exited = history.all(Event.Exited.class).mapToLong(Event::at).max().orElse(sent);
        long millis = (exited - sent) / 1_000_000;
        Step wait = new Step.Pause(
                millis >= LATEST_EXIT_MILLIS
                        ? LINGERING_MILLIS
                        : Math.min(LATEST_EXIT_MILLIS, LINGERING_MILLIS / 3 + 2 * millis));
        return late.scenario()
                .overlapping(late.scenario().overlap().stream()
                        .map(step -> step.equals(new Step.Pause(LATEST_EXIT_MILLIS)) ? wait : step)
                        .toList());
    }

    /**
     * The scenario itself. Nobody waits for a cancelled call, so an exit may be the late work of this scenario or of an
     * earlier one. What stays broken happens when something has yet to be set up, or has just expired.
     */
    List<Scenario> asItWas() {
        Scenario scenario = first.scenario();
        List<Scenario> all = new ArrayList<>(List.of(scenario));
        if (first.suspicion().rule() == Rule.EXIT) {
            Stream.concat(
                            earlier.scenarios().stream()
                                    .filter(Scenario::disturbs)
                                    .reduce((older, newer) -> newer)
                                    .stream(),
                            Stream.of(scenario))
                    .filter(Scenario::disturbs)
                    .forEach(cause -> all.add(cause.around(List.of(), List.of(new Step.Pause(LINGERING_MILLIS)))));
        } else if (first.suspicion().rule() == Rule.STAYS_BROKEN) {
            all.add(scenario.settingUp(List.of()).starting(start -> start.cold(true)));
            all.add(scenario.around(List.of(new Step.Pause(IDLE_MILLIS)), List.of()));
        }
        return all;
    }

    /**
     * On a new process, where a write that works only once works again; and after all that its own process had been
     * through. Serial runs need a set-up that goes alike each time, so they get that history only one call at a time.
     */
    List<Scenario> fromItsOwnState(boolean launched) {
        Scenario scenario = first.scenario();
        if (!launched
                || scenario.testsClient()
                || scenario.start().cold()
                || first.suspicion().severity() == Severity.WARNING) {
            return List.of();
        }
        return Stream.of(
                        scenario.starting(start -> start.cold(true)),
                        earlier.inTurnBefore(scenario),
                        scenario.oracle().comparesRuns() ? scenario : earlier.asItWasBefore(scenario))
                .filter(other -> other.start().cold())
                .distinct()
                .toList();
    }
}
