package dev.mcprace.check;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.compare.Comparison;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Await;
import dev.mcprace.history.TraceEntry.Kind;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the calls of a held or killed scenario did inside the server, line by line.
 *
 * @param culprit the move whose line is the one to fix
 * @param overwritten the file that the held call wrote over the other's write; empty if none
 */
public record Interleaving(String sentence, List<Move> moves, Move culprit, String overwritten) {

    /** Empty if nothing was held, and no await is known. A relay and strace know no lines. */
    public static Optional<Interleaving> of(Evidence evidence) {
        List<Event.Traced> all = evidence.history().all(Event.Traced.class).toList();
        int at = (int) all.stream().takeWhile(traced -> !traced.entry().held()).count();
        if (at == all.size()) {
            return SoloPath.firstStep(evidence)
                    .filter(first -> first.entry().kind() == Kind.TICK)
                    .map(tick -> withinOneTurn(evidence, tick));
        }
        Event.Traced held = all.get(at);
        String first = evidence.scenario().nameOf(held.call());
        if (!evidence.history().did(Action.HOLD)) {
            return Optional.of(inTurn(List.of(move(first + " was interrupted as it wrote " + place(held), held))));
        }
        TraceEntry entry = held.entry();
        return lostWrite(evidence, all, at)
                .or(() -> overtakenRead(evidence, all).map(read -> waited(evidence, read)))
                .or(() -> Optional.of(
                        entry.kind() == Kind.WAIT && entry.truncates()
                                ? inTurn(List.of(
                                        move(first + " emptied " + place(held), held),
                                        new Move(others(evidence, held) + " ran meanwhile", "", 0, true),
                                        move(first + " then filled it", held)))
                                : entry.kind() == Kind.WAIT || entry.kind() == Kind.READ
                                        ? waited(evidence, held)
                                        : inTurn(paused(evidence, all, at))));
    }

    /** For a report. Lines from a call that ran alone are worth showing, but do not tell one cause from another. */
    public static Optional<Interleaving> toShow(Evidence evidence) {
        return of(evidence).or(() -> SoloPath.of(evidence));
    }

    /** A read whose timer is due after the held write's cannot pass that. The write then falls within the read's wait, which is at fault if harm outlasts the two. */
    private static Optional<Event.Traced> overtakenRead(Evidence evidence, List<Event.Traced> all) {
        List<Call> burst = evidence.scenario().burst();
        Comparison comparison = evidence.comparison();
        return all.stream()
                .filter(traced -> burst.size() == 2
                        && burst.get(0).solo().writes()
                        && !burst.get(1).solo().writes()
                        && traced.call().equals(burst.get(1).label())
                        && traced.entry().awaits() != null
                        && !traced.entry().awaits().isEmpty())
                .findFirst()
                .filter(read -> comparison != null
                        && !comparison.serial().isEmpty()
                        && !new SerialRuns(evidence.scenario(), comparison).endExplained());
    }

    /** The call that was held, unless the harm was done within the wait of a read beside it. Empty if none was held. */
    public static Optional<Call> callAtFault(Evidence evidence) {
        List<Call> burst = evidence.scenario().burst();
        boolean byRead = overtakenRead(
                                evidence,
                                evidence.history().all(Event.Traced.class).toList())
                        .isPresent()
                && of(evidence).filter(story -> story.overwritten().isEmpty()).isPresent();
        return burst.stream()
                .skip(byRead ? 1 : 0)
                .findFirst()
                .filter(call -> evidence.history().did(Action.HOLD));
    }

    private static Interleaving withinOneTurn(Evidence evidence, Event.Traced tick) {
        String first = evidence.scenario().nameOf(tick.call());
        Move awaited = move(first + " first awaited", tick);
        Move meanwhile = new Move(others(evidence, tick) + " ran meanwhile", "", 0, true);
        Optional<Move> wrote = evidence.history()
                .all(Event.Traced.class)
                .filter(traced ->
                        traced.call().equals(tick.call()) && traced.entry().kind() == Kind.WRITE)
                .reduce((earlier, last) -> last)
                .map(write -> move(first + " then wrote " + place(write), write)
                        .calledFrom(Callers.inFile(write.entry(), awaited.file())));
        return new Interleaving(
                awaited + ". " + meanwhile + ": any await lets in a request that came at the same moment."
                        + wrote.map(move -> " " + move + ".").orElse(""),
                List.of(awaited, meanwhile, wrote.orElse(new Move(first + " went on", "", 0))),
                awaited,
                "");
    }

    /** The last move is the culprit. */
    private static Interleaving inTurn(List<Move> moves) {
        return inTurn(moves, "");
    }

    private static Interleaving inTurn(List<Move> moves, String overwritten) {
        return new Interleaving(
                moves.stream().map(Move::toString).collect(Collectors.joining("; ", "", ".")),
                moves,
                moves.get(moves.size() - 1),
                overwritten);
    }

    private static Interleaving waited(Evidence evidence, Event.Traced held) {
        TraceEntry entry = held.entry();
        String first = evidence.scenario().nameOf(held.call());
        List<Await> awaits = entry.awaitsOrItself();
        // A request that is held back is itself the act, so what its helper does with the reply is not at fault.
        String tool = evidence.scenario().call(held.call()).map(Call::subject).orElse("");
        boolean helperSends = entry.path().equals("send")
                && awaits.size() > 1
                && !isHandler(awaits.get(awaits.size() - 1), tool)
                && !awaits.get(awaits.size() - 2).function().isEmpty();
        Await culprit = awaitToFix(helperSends ? awaits.subList(0, awaits.size() - 1) : awaits, tool);
        Await innermost = awaits.get(awaits.size() - 1);
        Move waited = new Move(first + " waited", culprit.file(), culprit.line());
        List<Move> moves = new ArrayList<>(List.of(waited));
        String sentence = waited.toString();
        if (!innermost.equals(culprit)) {
            moves.add(new Move("for the await", innermost.file(), innermost.line()));
            sentence += ", " + moves.get(1);
        }
        Move meanwhile = new Move(others(evidence, held) + " ran meanwhile", "", 0, true);
        Move wentOn = new Move(first + " went on", culprit.next() == 0 ? "" : culprit.file(), culprit.next());
        moves.addAll(List.of(meanwhile, wentOn));
        return new Interleaving(sentence + ". " + meanwhile + ". " + wentOn + ".", moves, waited, "");
    }

    /**
     * The await nearest to the tool's handler after which its function still does something. Those further in are mostly
     * helpers, such as a sleep. A function with the tool's name is taken for the handler, and those around it for plumbing.
     */
    static Await awaitToFix(List<Await> outermostFirst, String tool) {
        int handler = IntStream.range(0, outermostFirst.size())
                .filter(i -> isHandler(outermostFirst.get(i), tool))
                .findFirst()
                .orElse(-1);
        return outermostFirst.stream()
                .skip(Math.max(0, handler))
                .filter(await -> await.next() > 0)
                .findFirst()
                .orElse(outermostFirst.get(handler < 0 ? outermostFirst.size() - 1 : handler));
    }

    private static boolean isHandler(Await await, String tool) {
        return !tool.isEmpty() && letters(await.function()).contains(letters(tool));
    }

    private static String letters(String name) {
        return name.replaceAll("[-_. ]", "").toLowerCase(Locale.ROOT);
    }

    static String others(Evidence evidence, Event.Traced waiting) {
        return evidence.scenario().burst().stream()
                .filter(call -> !call.label().equals(waiting.call()))
                .map(call -> evidence.scenario().nameOf(call.label()))
                .collect(Collectors.joining(" and "));
    }

    /** The file that another call wrote while the first was held, and that the first wrote afterwards. */
    private static Optional<Interleaving> lostWrite(Evidence evidence, List<Event.Traced> all, int at) {
        String call = all.get(at).call();
        String first = evidence.scenario().nameOf(call);
        List<Event.Traced> later = all.subList(at, all.size());
        List<Interleaving> stories = new ArrayList<>();
        for (Event.Traced theirs : later) {
            String path = theirs.entry().path();
            // A write to a store or an API has no line, and says less than an await that has one.
            if (theirs.entry().kind() == Kind.WRITE
                    && (!theirs.entry().file().isEmpty()
                            || all.get(at).entry().file().isEmpty())
                    && !theirs.call().equals(call)
                    && !theirs.call().isEmpty()) {
                later.stream().filter(did(call, Kind.WRITE, path)).findFirst().ifPresent(ours -> {
                    String other = evidence.scenario().nameOf(theirs.call());
                    Optional<Event.Traced> read = all.subList(0, at).stream()
                            .filter(did(call, Kind.READ, path))
                            .reduce((earlier, last) -> last);
                    List<Move> moves = new ArrayList<>();
                    Callers callers = read.map(traced -> Callers.of(traced.entry(), ours.entry()))
                            .orElse(Callers.NONE);
                    read.ifPresent(traced -> moves.add(
                            move(first + " read " + place(traced), traced).calledFrom(callers.ofRead())));
                    moves.add(new Move(
                            other + " wrote " + (read.isPresent() ? "it" : place(theirs)),
                            theirs.entry().file(),
                            theirs.entry().line(),
                            true));
                    moves.add(move(
                                    first
                                            + (Snapshot.holdsRows(path) || path.startsWith("/")
                                                    ? " then wrote it too"
                                                    : " overwrote it"),
                                    ours)
                            .calledFrom(callers.ofWrite()));
                    stories.add(inTurn(moves, path));
                });
            }
        }
        return stories.stream().max(Comparator.comparingInt(story -> story.moves.size()));
    }

    private static List<Move> paused(Evidence evidence, List<Event.Traced> all, int at) {
        Event.Traced held = all.get(at);
        String first = evidence.scenario().nameOf(held.call());
        String others = others(evidence, held);
        List<Move> moves = new ArrayList<>();
        String since = evidence.scenario().hold().map(Step.Hold::since).orElse("");
        int start = (int) all.stream()
                .takeWhile(traced -> !traced.entry().point().equals(since))
                .count();
        Event.Traced began = all.get(Math.max(0, Math.min(start, at) - 1));
        if (held.entry().kind() == Kind.SWITCH && began.entry().kind() == Kind.RAN) {
            return List.of(
                    move(first + " began its change", began),
                    new Move(others + " ran in between", "", 0, true),
                    move(first + " finished it", held));
        }
        all.subList(0, at).stream()
                .filter(traced -> traced.entry().kind() == Kind.READ)
                .reduce((earlier, last) -> last)
                .ifPresent(read -> moves.add(move(first + " read " + place(read), read)));
        moves.add(new Move(others + " ran meanwhile", "", 0, true));
        moves.add(move(first + " then wrote " + place(held), held).calledFrom(Callers.nearest(held.entry())));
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
        return Snapshot.holdsRows(path) ? "the " + Snapshot.title(path) : path;
    }

    /** Whether the held call had read the file that it overwrote. Its moves are then that read, the rival's write and its own. */
    boolean readAndOverwrote() {
        return !overwritten.isEmpty() && !moves.get(0).byRival();
    }

    /** Where a file was overwritten, that is in the function which both read and wrote it. */
    public Optional<Move> toFix() {
        return Optional.of(overwritten.isEmpty() ? culprit : culprit.outer())
                .filter(move -> !move.file().isEmpty());
    }
}
