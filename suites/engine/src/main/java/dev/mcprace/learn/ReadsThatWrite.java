package dev.mcprace.learn;

import dev.mcprace.catalog.Policy;
import dev.mcprace.model.CallTemplate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the calls that show the state and change it too. Among the reads, each look would change what the next one shows. */
record ReadsThatWrite(Effects effects, Policy policy) {
    /** One that is marked as a read, and gives a new handle at each call, may keep what it opens. */
    boolean keepsWhatItOpens(CallTemplate reader) {
        return givesNewHandles(reader)
                && effects.watch(planner -> planner.call(reader), readersOtherThan(ReadsThatWrite::givesNewHandles))
                        .filter(sight -> !sight.readers().isEmpty())
                        .isPresent();
    }

    /**
     * A call that takes the next task, or moves a record on, would use up its own effect if it were among the reads. So it is
     * watched without any that may be of its kind, on a store with something in it. Empty unless it changes something twice.
     */
    Optional<Watcher.StateView> changeOfOthers(
            CallTemplate reader, List<CallTemplate> suspects, List<CallTemplate> unproved) {
        // In memory, nothing has shown a write until now.
        List<CallTemplate> creators = CallTemplate.creators(Stream.concat(
                        effects.effective().stream(), unproved.stream().filter(other -> !suspects.contains(other)))
                .toList());
        Set<String> doubtful = suspects.stream()
                .filter(other -> givesNewHandles(other) || !Wording.seemsToRead(other, policy))
                .map(CallTemplate::key)
                .collect(Collectors.toSet());
        Supplier<Optional<Watcher.StateView>> once = () -> effects.watch(
                        planner -> {
                            creators.stream()
                                    .filter(creator -> reader.keyless())
                                    .forEach(planner::ahead);
                            return planner.call(reader);
                        },
                        readersOtherThan(other -> doubtful.contains(other.key())))
                .filter(sight -> sight.changed() && !sight.onlyLogged());
        return mayWrite(reader) && once.get().isPresent() ? once.get() : Optional.empty();
    }

    /** A reply that counts up outweighs a name that says it only reads. */
    private boolean mayWrite(CallTemplate reader) {
        return reader.repliesVary() || !Wording.seemsToRead(reader, policy);
    }

    /** The id in the reply of a linked read counts up too, but only since each try has a record made for it. */
    private static boolean givesNewHandles(CallTemplate reader) {
        return reader.repliesVary() && !reader.linked();
    }

    private List<CallTemplate> readersOtherThan(Predicate<CallTemplate> doubtful) {
        return effects.possibleReaders().stream().filter(doubtful.negate()).toList();
    }
}
