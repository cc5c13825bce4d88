package dev.mcprace.confirm;

import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import java.util.List;
import java.util.stream.Stream;

/**
 * A confirmed fault: one likely cause within one rule.
 *
 * @param smallest the smallest scenario that showed it
 * @param first the run in which it was first seen
 * @param serial whether it also shows one call at a time, and so is no race
 * @param variants a sighting for each other set of tools
 */
public record Finding(
        Counterexample smallest,
        Counterexample first,
        boolean serial,
        int reproduced,
        int attempts,
        List<Counterexample> variants) {
    public Rule rule() {
        return smallest.suspicion().rule();
    }

    /** Before the user's own grading. */
    public Severity severity() {
        return smallest.suspicion().severity();
    }

    public List<String> tools() {
        return counterexamples()
                .flatMap(counterexample -> counterexample.tools().stream())
                .distinct()
                .sorted()
                .toList();
    }

    public Stream<Counterexample> counterexamples() {
        return Stream.concat(Stream.of(smallest), variants.stream());
    }

    public Finding with(Counterexample variant) {
        return new Finding(
                smallest,
                first,
                serial,
                reproduced,
                attempts,
                Stream.concat(variants.stream(), Stream.of(variant)).toList());
    }

    /** The smaller of the two leads, and the other adds the sets of tools and the rules that are new. */
    public static Finding join(Finding one, Finding other) {
        boolean smaller = other.smallest.scenario().calls().size()
                < one.smallest.scenario().calls().size();
        Finding joined = smaller ? other : one;
        for (Counterexample counterexample :
                (smaller ? one : other).counterexamples().toList()) {
            joined = joined.counterexamples()
                            .anyMatch(known -> known.tools().equals(counterexample.tools())
                                    && known.suspicion().rule()
                                            == counterexample.suspicion().rule())
                    ? joined
                    : joined.with(counterexample);
        }
        return joined;
    }
}
