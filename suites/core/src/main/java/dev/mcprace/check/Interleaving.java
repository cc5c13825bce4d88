package dev.mcprace.check;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Kind;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the calls of a held or killed scenario did inside the server, line by line. The last is the line to fix. */
public record Interleaving(List<Move> moves) {
    /** One clause of the story, such as "A read notes.json", with its place in the source. */
    public record Move(String what, String file, int line) {
        @Override
        public String toString() {
            return file.isEmpty() ? what : what + " at " + file.replaceFirst(".*[/\\\\]", "") + ":" + line;
        }
    }

    /** Empty if nothing was held. A relay and strace know no lines. */
    public static Optional<Interleaving> of(Evidence evidence) {
        List<Event.Traced> all = evidence.history().all(Event.Traced.class).toList();
        int at = (int) all.stream().takeWhile(traced -> !traced.entry().held()).count();
        if (at == all.size()) {
            return Optional.empty();
        }
        Event.Traced held = all.get(at);
        String first = evidence.scenario().nameOf(held.call());
        if (!evidence.history().did(Action.HOLD)) {
            return Optional.of(
                    new Interleaving(List.of(move(first + " was interrupted as it wrote " + place(held), held))));
        }
        return Optional.of(new Interleaving(lostWrite(evidence, all, at).orElseGet(() -> paused(evidence, all, at))));
    }

    /** The file that another call wrote while the first was held, and that the first wrote afterwards. */
    private static Optional<List<Move>> lostWrite(Evidence evidence, List<Event.Traced> all, int at) {
        String call = all.get(at).call();
        String first = evidence.scenario().nameOf(call);
        List<Event.Traced> later = all.subList(at, all.size());
        List<List<Move>> stories = new ArrayList<>();
        for (Event.Traced theirs : later) {
            String path = theirs.entry().path();
            if (theirs.entry().kind() == Kind.WRITE
                    && !theirs.call().equals(call)
                    && !theirs.call().isEmpty()) {
                later.stream().filter(did(call, Kind.WRITE, path)).findFirst().ifPresent(ours -> {
                    String other = evidence.scenario().nameOf(theirs.call());
                    Optional<Event.Traced> read = all.subList(0, at).stream()
                            .filter(did(call, Kind.READ, path))
                            .reduce((earlier, last) -> last);
                    List<Move> moves = new ArrayList<>();
                    read.ifPresent(traced -> moves.add(move(first + " read " + place(traced), traced)));
                    moves.add(move(other + " wrote " + (read.isPresent() ? "it" : place(theirs)), theirs));
                    moves.add(move(first + (Snapshot.isTable(path) ? " then wrote it too" : " overwrote it"), ours));
                    stories.add(moves);
                });
            }
        }
        return stories.stream().max(Comparator.comparingInt(List::size));
    }

    private static List<Move> paused(Evidence evidence, List<Event.Traced> all, int at) {
        Event.Traced held = all.get(at);
        String first = evidence.scenario().nameOf(held.call());
        String others = evidence.scenario().burst().stream()
                .skip(1)
                .map(call -> evidence.scenario().nameOf(call.label()))
                .collect(Collectors.joining(" and "));
        List<Move> moves = new ArrayList<>();
        String since = evidence.scenario().hold().map(Step.Hold::since).orElse("");
        int start = (int) all.stream()
                .takeWhile(traced -> !traced.entry().point().equals(since))
                .count();
        Event.Traced began = all.get(Math.max(0, Math.min(start, at) - 1));
        if (held.entry().kind() == Kind.SWITCH && began.entry().kind() == Kind.RAN) {
            return List.of(
                    move(first + " began its change", began),
                    new Move(others + " ran in between", "", 0),
                    move(first + " finished it", held));
        }
        all.subList(0, at).stream()
                .filter(traced -> traced.entry().kind() == Kind.READ)
                .reduce((earlier, last) -> last)
                .ifPresent(read -> moves.add(move(first + " read " + place(read), read)));
        moves.add(new Move(others + " ran meanwhile", "", 0));
        moves.add(move(first + " then wrote " + place(held), held));
        return moves;
    }

    private static Predicate<Event.Traced> did(String call, Kind kind, String path) {
        return traced -> traced.call().equals(call)
                && traced.entry().kind() == kind
                && traced.entry().path().equals(path);
    }

    private static Move move(String what, Event.Traced traced) {
        TraceEntry entry = traced.entry();
        return new Move(what, entry.file(), entry.line());
    }

    private static String place(Event.Traced traced) {
        String path = traced.entry().path();
        return Snapshot.isTable(path) ? "the " + Snapshot.title(path) : path;
    }

    public Optional<Move> toFix() {
        return Optional.of(moves.get(moves.size() - 1)).filter(move -> !move.file.isEmpty());
    }

    public String sentence() {
        return moves.stream().map(Move::toString).collect(Collectors.joining("; ", "", "."));
    }
}
