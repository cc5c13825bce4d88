package dev.mcprace.confirm;

import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.scenario.ProcessHistory;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The scenarios that put a server into the state in which a suspicion was seen.
 *
 * @param earlier what its process had been through
 */
record Reenactments(Counterexample first, ProcessHistory earlier) {
    private static final long LINGERING_MILLIS = 300;
    private static final long IDLE_MILLIS = 2100;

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
