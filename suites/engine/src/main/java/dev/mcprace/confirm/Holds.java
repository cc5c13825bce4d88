package dev.mcprace.confirm;

import dev.mcprace.check.Interleaving;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.history.Event;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.Traces;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks for the hold that makes a race certain, and so also for its lines. */
public final class Holds {
    private static final int MOST_SUSPECTS = 3;
    private static final int MOST_AHEAD = 32;

    private Holds() {}

    /**
     * The schedules of a scenario on the server as it is now.
     *
     * @param complete whether they are all single preemptions of its calls, so that timing could add none
     */
    public record Sweep(List<Scenario> schedules, boolean complete) {
        public static final Sweep NONE = new Sweep(List.of(), false);
    }

    /** A kill is tried at each write. Of a pair, each call is held at each of its points. */
    public static Sweep sweep(Tester tester, Scenario scenario) {
        Optional<Step.Kill> kill = scenario.overlap().stream()
                .filter(Step.Kill.class::isInstance)
                .map(Step.Kill.class::cast)
                .filter(step -> !step.point().isEmpty())
                .findFirst();
        if (kill.isPresent()) {
            return new Sweep(kills(tester, scenario, kill.get().politely()), false);
        }
        Scenario plain = scenario.holding(null);
        List<Call> calls = plain.burst();
        boolean pair = isOneSend(plain) && calls.size() == 2;
        if (scenario.hold().isEmpty()
                && !(pair && scenario.oracle().comparesRuns() && tester.runner().hooked())) {
            return Sweep.NONE;
        }
        List<Scenario> schedules = new ArrayList<>();
        boolean complete = pair;
        for (Scenario order : pair
                ? List.of(
                        plain,
                        plain.overlapping(
                                ((Step.Send) plain.overlap().get(0)).with(List.of(calls.get(1), calls.get(0)))))
                : List.of(plain)) {
            List<TraceEntry> trace = freshTrace(tester, order);
            Traces.holdPoints(trace).forEach(point -> schedules.add(order.holding(Step.Hold.at(point))));
            complete &= Traces.classOf(trace).known();
        }
        return new Sweep(schedules, complete);
    }

    private static List<Scenario> kills(Tester tester, Scenario scenario, boolean politely) {
        Scenario plain = scenario.overlapping(scenario.overlap().stream()
                .filter(step -> !(step instanceof Step.Kill))
                .toList());
        return freshTrace(tester, plain).stream()
                .filter(entry ->
                        entry.kind() == TraceEntry.Kind.WRITE && !entry.point().isEmpty())
                .flatMap(entry -> Stream.of(Step.Moment.TRUNCATED, Step.Moment.BEFORE)
                        .filter(moment -> moment == Step.Moment.BEFORE || entry.truncates())
                        .map(moment ->
                                plain.around(List.of(new Step.Kill(moment, entry.point(), politely)), List.of())))
                .toList();
    }

    /** That of the first call, on a server that is prepared as it is for a replay. */
    private static List<TraceEntry> freshTrace(Tester tester, Scenario scenario) {
        return tester.again(
                        scenario.holding(Step.Hold.NOWHERE).observing(List.of()).judgedBy(Oracle.REPLIES),
                        WaitLimit.BRIEF,
                        true)
                .map(Holds::traceOfFirst)
                .orElse(List.of());
    }

    private static boolean isOneSend(Scenario scenario) {
        return scenario.oracle() != Oracle.CRASH
                && scenario.overlap().size() == 1
                && scenario.overlap().get(0) instanceof Step.Send send
                && !send.awkward()
                && !scenario.start().twoProcesses();
    }

    static List<TraceEntry> traceOfFirst(Trial trial) {
        return trial.scenario().burst().stream()
                .findFirst()
                .map(call -> trial.evidence().history().traceOf(call.label()))
                .orElse(List.of());
    }

    /** A race in memory has no read or write that a hook can see. They are at the two ends of the lines between which a hold shows it. */
    static Counterexample widened(Tester tester, Counterexample seen, Deadline deadline) {
        Optional<TraceEntry> held = seen.evidence()
                .history()
                .all(Event.Traced.class)
                .map(Event.Traced::entry)
                .filter(entry -> entry.held() && entry.kind() == TraceEntry.Kind.SWITCH)
                .findFirst();
        List<String> points = held.stream()
                .flatMap(at -> tester.traced(seen.scenario(), Step.Hold.NOWHERE).stream()
                        .flatMap(trial -> traceOfFirst(trial).stream())
                        .filter(entry -> entry.kind() == at.kind()
                                && entry.rank() == at.rank()
                                && entry.file().equals(at.file())))
                .map(TraceEntry::point)
                .toList();
        int last = held.map(at -> points.indexOf(at.point())).orElse(-1);
        if (last < 0) {
            return seen;
        }
        IntPredicate shows = i -> i >= 0
                && i < points.size()
                && !deadline.passed()
                && shows(tester, seen, seen.scenario().holding(Step.Hold.at(points.get(i))))
                        .isPresent();
        int first = last;
        while (shows.test(first - 1)) {
            first--;
        }
        while (shows.test(last + 1)) {
            last++;
        }
        return shows(tester, seen, seen.scenario().holding(new Step.Hold(points.get(last), points.get(first))))
                .orElse(seen);
    }

    private static Optional<Counterexample> shows(Tester tester, Counterexample seen, Scenario scenario) {
        return tester.again(scenario, WaitLimit.HURRIED, false).flatMap(trial -> trial.shows(seen.suspicion()));
    }

    static Optional<Counterexample> pin(Tester tester, Counterexample seen, Deadline deadline) {
        Scenario scenario = Slices.onlyItsBurst(seen.scenario());
        Rule rule = seen.suspicion().rule();
        // A relay's hold knows no line, so one that does is still looked for.
        boolean suits = isOneSend(
                        Interleaving.of(seen.evidence())
                                        .flatMap(Interleaving::toFix)
                                        .isEmpty()
                                ? scenario.holding(null)
                                : scenario)
                && (rule == Rule.ERROR_UNDER_OVERLAP
                        || seen.suspicion().proof() == Proof.SOLO_CALLS
                        || (scenario.oracle().comparesRuns()
                                && (seen.suspicion().proof() == Proof.SERIAL_RUNS || rule == Rule.BROKEN_INVARIANT)));
        if (!suits || !tester.runner().hooked()) {
            return Optional.empty();
        }
        for (Scenario pair : pairs(scenario, seen.suspicion().calls())) {
            Optional<Counterexample> best = Optional.empty();
            List<TraceEntry> trace = deadline.passed()
                    ? List.of()
                    : tester.traced(pair, Step.Hold.NOWHERE)
                            .map(Holds::traceOfFirst)
                            .orElse(List.of());
            Set<String> inSource = trace.stream()
                    .filter(entry -> !entry.file().isEmpty())
                    .map(TraceEntry::point)
                    .collect(Collectors.toSet());
            // A relay knows no line, so after one of its points has shown it, those that have a line are still tried.
            for (String point : Traces.holdPoints(trace)) {
                if (!deadline.passed() && (best.isEmpty() || inSource.contains(point))) {
                    Optional<Counterexample> shown = shows(tester, seen, pair.holding(Step.Hold.at(point)));
                    if (shown.isPresent() && inSource.contains(point) && !blamesHelper(shown.get())) {
                        return shown;
                    }
                    best = shown.isPresent() && inSource.contains(point) ? shown : best.or(() -> shown);
                }
            }
            if (best.isPresent()) {
                return best;
            }
        }
        return Optional.empty();
    }

    /** Whether the await to fix is the innermost of several, which every tool may share. */
    private static boolean blamesHelper(Counterexample seen) {
        return seen.evidence()
                .history()
                .all(Event.Traced.class)
                .map(Event.Traced::entry)
                .filter(TraceEntry::held)
                .flatMap(entry -> Stream.ofNullable(entry.awaits()))
                .filter(awaits -> awaits.size() > 1)
                .map(awaits -> awaits.get(awaits.size() - 1))
                .anyMatch(innermost -> Interleaving.of(seen.evidence())
                        .filter(story -> story.overwritten().isEmpty()
                                && story.culprit().file().equals(innermost.file())
                                && story.culprit().line() == innermost.line())
                        .isPresent());
    }

    /** Each of the likeliest calls ahead of each other one. A read is held too, since it may fill a cache. */
    private static List<Scenario> pairs(Scenario scenario, List<String> suspected) {
        List<Call> suspects = scenario.burst().stream()
                .sorted(Comparator.comparing(call -> !suspected.contains(call.label())))
                .limit(MOST_SUSPECTS)
                .toList();
        List<Scenario> pairs = new ArrayList<>();
        // The others may be needed only to use up a quota, which they do as well if they come first.
        if (scenario.burst().size() > 2 && scenario.burst().size() <= MOST_AHEAD) {
            pairs.add(Slices.allButTwoFirst(scenario));
        }
        // Calls of one tool in a wide batch are alike, so one pair stands for all.
        Set<List<String>> tools = new HashSet<>();
        for (Call held : suspects) {
            for (Call other : suspects) {
                if (!held.equals(other)
                        && (scenario.oracle() != Oracle.MARKER_SURVIVAL
                                || tools.add(List.of(held.tool(), other.tool())))) {
                    Scenario pair = scenario.overlapping(Step.Send.of(held, other));
                    pairs.add(Slices.withoutOrphans(pair));
                }
            }
        }
        return pairs;
    }
}
