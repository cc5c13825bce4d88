package dev.mcprace.confirm;

import static java.util.Objects.requireNonNull;

import dev.mcprace.check.Interleaving;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.check.Severity;
import dev.mcprace.check.SoloPath;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells whether two races that harm the state have one cause, so that one fix would mend both. The rule that each breaks does not say. */
public final class Causes {
    private Causes() {}

    /** What the user's own checks find stays under their rules. */
    public static boolean apply(Counterexample seen) {
        return seen.suspicion().rule() != Rule.VERIFY_FAILS
                && seen.suspicion().rule() != Rule.BROKEN_INVARIANT
                && seen.suspicion().severity() == Severity.ERROR
                && seen.suspicion().proof() == Proof.SERIAL_RUNS
                && seen.evidence().comparison() != null
                && !seen.scenario().alreadySerial();
    }

    /**
     * Where calls were held, the cause is the call that was held, or its place in the source. Elsewhere it is a tool that takes
     * part in both, or the same harm to the same store.
     */
    public static boolean same(Finding known, Counterexample seen) {
        if (!apply(known.smallest()) || !apply(seen)) {
            return false;
        }
        Set<String> held =
                known.counterexamples().flatMap(one -> heldTool(one).stream()).collect(Collectors.toSet());
        if (held.isEmpty()
                ? !Collections.disjoint(seen.tools(), known.smallest().tools())
                : heldTool(seen).map(held::contains).orElseGet(() -> needsNoHold(known, held, seen))) {
            return true;
        }
        if (place(seen).isEmpty() && known.rule() == seen.suspicion().rule() && passesThrough(known, seen)) {
            return true;
        }
        Optional<String> place = place(known.smallest());
        return place.isPresent()
                ? place.equals(place(seen))
                        || overwriting(known.smallest())
                                .filter(lines -> overwriting(seen).equals(Optional.of(lines)))
                                .isPresent()
                : known.rule() == seen.suspicion().rule()
                        && !Collections.disjoint(harmed(known.smallest()), harmed(seen));
    }

    /** Whether a race that no hold shows harms the finding's store, and a call of it writes at the finding's line. */
    private static boolean passesThrough(Finding known, Counterexample seen) {
        Optional<String> line = lastLine(Interleaving.of(known.smallest().evidence()));
        // A sighting is traced only once it is confirmed. Until then, a variant with the same tools speaks for it.
        Stream<Counterexample> traced = SoloPath.of(seen.evidence()).isPresent()
                ? Stream.of(seen)
                : known.variants().stream().filter(variant -> variant.tools().equals(seen.tools()));
        return line.isPresent()
                && traced.anyMatch(race -> line.equals(lastLine(SoloPath.of(race.evidence()))))
                && !Collections.disjoint(harmed(known.smallest()), harmed(seen));
    }

    private static Optional<String> lastLine(Optional<Interleaving> story) {
        return story.map(told -> told.moves().get(told.moves().size() - 1))
                .filter(move -> !move.file().isEmpty())
                .map(move -> move.file() + ":" + move.line());
    }

    /** Whether holds have shown both with one tool and at the same place, so that only the harm differs. */
    public static boolean sameRace(Finding known, Counterexample seen) {
        return apply(known.smallest())
                && apply(seen)
                && !Collections.disjoint(known.tools(), seen.tools())
                && place(seen).isPresent()
                && place(seen).equals(place(known.smallest()));
    }

    /** A faulty tool spoils any batch that it is in. Beside one other tool and with other harm, only a hold can tell which of the two is at fault. */
    private static boolean needsNoHold(Finding known, Set<String> held, Counterexample seen) {
        return !Collections.disjoint(held, seen.tools())
                && (seen.tools().size() != 2
                        || held.containsAll(seen.tools())
                        || known.rule() == seen.suspicion().rule());
    }

    private static Optional<String> heldTool(Counterexample seen) {
        return Interleaving.callAtFault(seen.evidence()).map(Call::subject);
    }

    /** A file that one call overwrote is one missing lock, from whichever lines it is written. */
    private static Optional<String> place(Counterexample seen) {
        return Interleaving.of(seen.evidence())
                .flatMap(story -> story.toFix()
                        .map(move -> story.overwritten().isEmpty()
                                ? move.file() + ":" + move.line()
                                : ToolFacts.pattern(story.overwritten())));
    }

    /** The lines that read and overwrite. One function may do that to several files. */
    private static Optional<List<String>> overwriting(Counterexample seen) {
        return Interleaving.of(seen.evidence())
                .filter(story -> !story.overwritten().isEmpty() && story.toFix().isPresent())
                .map(story -> story.moves().stream()
                        .map(move -> move.file() + ":" + move.line())
                        .toList());
    }

    /** The files and the reads that differ from the nearest serial run's. */
    private static Set<String> harmed(Counterexample seen) {
        Scenario scenario = seen.scenario();
        return new SerialRuns(scenario, requireNonNull(seen.evidence().comparison()))
                .harmedStores().stream()
                        .map(item -> scenario.call(item).map(Call::subject).orElseGet(() -> ToolFacts.pattern(item)))
                        .collect(Collectors.toSet());
    }
}
