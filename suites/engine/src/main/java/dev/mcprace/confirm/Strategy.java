package dev.mcprace.confirm;

import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;

/**
 * What a suspicion of one kind needs to become a finding.
 *
 * @param mustRecur whether one sighting is too little
 * @param control what it means if the same happens with no overlap
 * @param careful whether it must also show without our shortcuts: on new processes, and with long settling times
 */
record Strategy(boolean mustRecur, Control control, boolean careful) {
    enum Control {
        /** Its serial runs were its control, or a detector saw threads, which race whether or not our calls overlap. */
        NONE,
        /** It is a fault still, and is reported as no race. */
        STILL_A_FAULT,
        /** The server is within its rights. */
        LEGAL
    }

    /** Some scenarios repeat calls to have a sample, and a smaller one would show the fault by luck or not at all. */
    static boolean shrinks(Suspicion suspicion) {
        return suspicion.proof() != Proof.SOLO_CALLS && !suspicion.rule().is(Rule.Trait.NOT_SHRUNK);
    }

    static Strategy of(Suspicion suspicion) {
        return switch (suspicion.proof()) {
            // An exit that was lowered for this scenario's traffic may be the late work of the one before.
            case FRAMES ->
                new Strategy(
                        suspicion.rule() == Rule.EXIT && suspicion.severity() == Severity.WARNING,
                        suspicion.rule().is(Rule.Trait.NO_CONTROL) ? Control.NONE : Control.STILL_A_FAULT,
                        false);
            case MARKER -> new Strategy(false, Control.LEGAL, false);
            case INFERRED -> new Strategy(true, Control.LEGAL, suspicion.rule().is(Rule.Trait.NEEDS_COLD_START));
            case SOLO_CALLS -> new Strategy(true, Control.LEGAL, false);
            case TIMING -> new Strategy(true, Control.STILL_A_FAULT, false);
            case SERIAL_RUNS ->
                new Strategy(true, Control.NONE, !suspicion.rule().is(Rule.Trait.SHORTCUTS_SUFFICE));
        };
    }
}
