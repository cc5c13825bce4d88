package dev.mcprace.check;

import dev.mcprace.history.Event;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Await;
import dev.mcprace.history.TraceEntry.Kind;
import dev.mcprace.scenario.Call;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The lines between which a call can be interrupted, as seen when it ran alone. They stand in where no hold shows a race. */
public final class SoloPath {
    private SoloPath() {}

    /** The first step of that call. Empty if a call was held, or none was traced. */
    public static Optional<Event.Traced> firstStep(Evidence evidence) {
        return evidence.history()
                .all(Event.Traced.class)
                .filter(traced -> evidence.scenario().hold().isEmpty()
                        && evidence.scenario().burst().size() > 1)
                .findFirst();
    }

    public static Optional<Interleaving> of(Evidence evidence) {
        return firstStep(evidence)
                .filter(first -> first.entry().kind() != Kind.TICK)
                .map(first -> {
                    List<TraceEntry> steps = evidence.history().traceOf(first.call());
                    String name = evidence.scenario().nameOf(first.call());
                    List<Move> own = lastSave(steps)
                            .map(write -> accesses(name, steps, write))
                            .orElseGet(() -> waits(
                                    name,
                                    steps,
                                    evidence.scenario()
                                            .call(first.call())
                                            .map(Call::subject)
                                            .orElse("")));
                    Move from = own.get(0);
                    Move to = own.get(1);
                    return new Interleaving(
                            "No hold shows it, so these lines are from a call made alone: " + from + "; " + to + ".",
                            List.of(
                                    from,
                                    new Move(Interleaving.others(evidence, first) + " ran meanwhile", "", 0, true),
                                    to),
                            steps.stream().anyMatch(step -> step.kind() == Kind.WRITE) ? to.outer() : from,
                            "");
                });
    }

    /** The last write to a file that the call also reads, which a log is not. With none, its last write. */
    private static Optional<TraceEntry> lastSave(List<TraceEntry> steps) {
        Predicate<TraceEntry> alsoRead = write -> steps.stream()
                .anyMatch(read -> read.kind() == Kind.READ && read.path().equals(write.path()));
        return steps.stream()
                .filter(step -> step.kind() == Kind.WRITE)
                .reduce((earlier, later) -> alsoRead.test(earlier) && !alsoRead.test(later) ? earlier : later);
    }

    private static List<Move> accesses(String name, List<TraceEntry> steps, TraceEntry write) {
        TraceEntry first = steps.stream()
                .filter(step -> step.path().equals(write.path()))
                .findFirst()
                .orElse(write);
        Callers callers = first.kind() == Kind.READ ? Callers.of(first, write) : Callers.NONE;
        return List.of(
                new Move(
                                name + (first.kind() == Kind.READ ? " reads " : " opens ") + first.path(),
                                first.file(),
                                first.line())
                        .calledFrom(callers.ofRead()),
                new Move(name + " writes it", write.file(), write.line()).calledFrom(callers.ofWrite()));
    }

    private static List<Move> waits(String name, List<TraceEntry> steps, String tool) {
        List<Await> awaits = Stream.of(steps.get(0), steps.get(steps.size() - 1))
                .map(step -> Interleaving.awaitToFix(step.awaitsOrItself(), tool))
                .toList();
        Await last = awaits.get(1);
        return List.of(
                new Move(name + " waits", awaits.get(0).file(), awaits.get(0).line()),
                new Move(name + " goes on", last.next() == 0 ? "" : last.file(), last.next()));
    }
}
