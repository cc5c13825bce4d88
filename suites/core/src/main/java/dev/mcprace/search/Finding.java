package dev.mcprace.search;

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
        Sighting smallest, Sighting first, boolean serial, int reproduced, int attempts, List<Sighting> variants) {
    public Rule rule() {
        return smallest.suspicion().rule();
    }

    /** Its rule's own; a {@link Grading} may say otherwise. */
    public Severity severity() {
        return rule().severity();
    }

    public List<String> tools() {
        return sightings()
                .flatMap(sighting -> sighting.tools().stream())
                .distinct()
                .sorted()
                .toList();
    }

    public Stream<Sighting> sightings() {
        return Stream.concat(Stream.of(smallest), variants.stream());
    }

    Finding with(Sighting variant) {
        return new Finding(
                smallest,
                first,
                serial,
                reproduced,
                attempts,
                Stream.concat(variants.stream(), Stream.of(variant)).toList());
    }

    /** The smaller of the two leads, and the other adds the sets of tools that are new. */
    static Finding join(Finding one, Finding other) {
        boolean smaller = other.smallest.scenario().calls().size()
                < one.smallest.scenario().calls().size();
        Finding joined = smaller ? other : one;
        for (Sighting sighting : (smaller ? one : other).sightings().toList()) {
            joined = joined.sightings().anyMatch(known -> known.tools().equals(sighting.tools()))
                    ? joined
                    : joined.with(sighting);
        }
        return joined;
    }
}
