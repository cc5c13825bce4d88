package dev.mcprace.confirm;

import static java.util.Objects.requireNonNull;

import dev.mcprace.check.Evidence;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.Runner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spares the restarts of a server that only a restart resets. One process runs race after race, and a second follows it
 * one call at a time. While serial runs explain the races, the two hold the same state, and that is all that the next
 * comparison needs. A suspicion is then confirmed on new processes, like any other.
 */
final class Lockstep {
    // Each further serial order repeats them, and every list grows with them.
    private static final int MOST_WRITES = 400;

    /** Catching up may have emptied a limiter. */
    private static final long REFILL_MILLIS = 1100;

    private final Runner racing;
    private final Runner following;
    private final Supplier<Profiles> profiles;
    private final SerialOracle oracle;
    private final UnaryOperator<Trial> news;
    private final List<Run> earlier = new ArrayList<>();
    private final Set<String> showingMarkers = new HashSet<>();
    private List<Run> beforeSuspect = List.of();
    private @Nullable Run suspect;
    private String racingDir = "";
    private @Nullable Run raced;
    private @Nullable Run followed;
    private boolean caughtUp;

    Lockstep(
            Runner racing,
            Runner following,
            Supplier<Profiles> profiles,
            SerialOracle usual,
            UnaryOperator<Trial> news) {
        this.news = news;
        this.racing = racing;
        this.following = following;
        this.profiles = profiles;
        this.oracle = usual.through(this::follow);
    }

    static boolean suits(Scenario scenario) {
        return scenario.oracle().comparesRuns()
                && scenario.start().pristine()
                && !scenario.start().cold()
                && !scenario.start().twoProcesses()
                && !scenario.disturbs()
                && !scenario.burst().isEmpty()
                && !scenario.observation().contains(new Step.Restart());
    }

    Optional<Run> lateExit() {
        return racing.lateExit(profiles.get());
    }

    Trial test(Scenario scenario, Mode mode) {
        Run run = run(racing, scenario, earlier.isEmpty(), mode);
        if (!run.dir().equals(racingDir)) {
            earlier.clear();
            racingDir = run.dir();
        }
        raced = run;
        followed = null;
        caughtUp = false;
        oracle.forgetRuns();
        Trial trial = news.apply(Trial.judged(run, profiles.get(), oracle, false));
        boolean clean = trial.complete() && trial.suspicions().isEmpty();
        if (!trial.suspicions().isEmpty()) {
            suspect = run;
            beforeSuspect = List.copyOf(earlier);
        }
        if (clean && spoiledByEarlierRaces(run) && !earlier.isEmpty()) {
            earlier.clear();
            return test(scenario, mode);
        }
        // A write that was made again to test for recovery came after the observation, and the second process lacks it.
        boolean retried = run.ledger().exchanges().stream().anyMatch(call -> Labels.isRetry(call.call()));
        Optional<Run> same = clean && !retried && trial.unknown().isEmpty() ? serialEquivalent(run) : Optional.empty();
        same.ifPresent(earlier::add);
        // A race that needs a further order is seldom the last, and two new processes may cost less than the next
        // catching up.
        if (same.isEmpty() || writes() > MOST_WRITES || (caughtUp && catchingUpMillis() > racing.startMillis())) {
            earlier.clear();
        }
        return trial;
    }

    /** Careful serial runs of the last race that raised a suspicion, each after all that had come before it. Empty for any other. */
    Optional<Comparison> compareAgain(Evidence evidence, Observation observed) {
        if (suspect == null || !suspect.scenario().equals(evidence.scenario())) {
            return Optional.empty();
        }
        earlier.clear();
        earlier.addAll(beforeSuspect);
        raced = suspect;
        followed = suspect;
        oracle.forgetRuns();
        Optional<Comparison> again = oracle.compare(evidence.scenario(), evidence.ledger(), observed, true);
        earlier.clear();
        return again;
    }

    private long catchingUpMillis() {
        return earlier.stream()
                .flatMap(run -> run.ledger().exchanges().stream())
                .filter(Exchange::isToolCall)
                .mapToLong(Exchange::millis)
                .sum();
    }

    private long writes() {
        return earlier.stream()
                .flatMap(run -> run.scenario().calls().stream())
                .filter(call -> call.solo().writes())
                .count();
    }

    /** What has piled up may have spent a quota, or filled the page on which the writes would show. */
    private boolean spoiledByEarlierRaces(Run run) {
        Scenario scenario = run.scenario();
        Observation seen = run.observation(profiles.get().hints());
        List<String> reads = Call.labels(scenario.reads());
        Set<String> shown = seen.markers(item -> reads.contains(item) || (reads.isEmpty() && Observation.isFile(item)));
        List<Call> done = scenario.burst().stream()
                .filter(call -> call.solo().writes() && !seen.failed().contains(call.label()))
                .toList();
        List<String> showing = done.stream()
                .filter(call -> !Collections.disjoint(scenario.ownMarkers(call), shown))
                .map(Call::tool)
                .toList();
        showingMarkers.addAll(showing);
        return done.isEmpty()
                || (showing.isEmpty()
                        && done.stream()
                                .allMatch(call -> showingMarkers.contains(call.tool())
                                        && !scenario.ownMarkers(call).isEmpty()));
    }

    /** What the second process ran last, if that left it in the state of the first. */
    private Optional<Run> serialEquivalent(Run run) {
        Scenario scenario = run.scenario();
        Observation observed = run.observation(profiles.get().hints());
        Run serial = followed != null
                ? followed
                : run(
                        following,
                        SerialOrders.unrolled(scenario, SerialOrders.byCompletion(scenario, run.ledger()), observed),
                        earlier.isEmpty(),
                        new Mode(WaitLimit.BRIEF, false, true));
        List<Observation> last = List.of(serial.observation(profiles.get().hints()));
        return serial.complete()
                        && new SerialRuns(scenario, oracle.noise.comparison(scenario, observed, last, List.of()))
                                .explained()
                ? Optional.of(serial)
                : Optional.empty();
    }

    /** A further order of the same race needs a new process, which first has to catch up. */
    private Run follow(Scenario serial, Mode mode) {
        caughtUp |= followed != null;
        for (int i = 0; followed != null && i < earlier.size(); i++) {
            // A call that is refused this time leaves the two in different states.
            if (!accepted(run(following, earlier.get(i).scenario(), i == 0, new Mode(mode.patience(), false, true)))
                    .equals(accepted(earlier.get(i)))) {
                throw new SerialOracle.Unfinished();
            }
        }
        Run run = run(
                following,
                mode.careful() && !earlier.isEmpty()
                        ? serial.settingUp(
                                Stream.concat(Stream.of(new Step.Pause(REFILL_MILLIS)), serial.setUp().stream())
                                        .toList())
                        : serial,
                earlier.isEmpty(),
                mode);
        followed = run;
        if (!earlier.isEmpty() && limited(run)) {
            throw new SerialOracle.Unfinished();
        }
        return run;
    }

    /** Whether a read that names nothing failed only in the second process, which makes many more calls than the first. */
    private boolean limited(Run serial) {
        return serial.scenario().reads().stream()
                .filter(read ->
                        read.references().isEmpty() && Markers.in(read.params()).isEmpty())
                .anyMatch(read -> !accepted(serial, read) && accepted(requireNonNull(raced), read));
    }

    private static List<Boolean> accepted(Run run) {
        return run.scenario().calls().stream().map(call -> accepted(run, call)).toList();
    }

    private static boolean accepted(Run run, Call call) {
        return run.ledger().find(call.label()).filter(Exchange::accepted).isPresent();
    }

    private Run run(Runner runner, Scenario scenario, boolean anew, Mode mode) {
        Run run = runner.run(scenario.starting(start -> start.pristine(anew)), profiles.get(), mode);
        return new Run(scenario, run.history(), run.ledger(), run.dir(), run.complete(), run.snapshots(), run.age());
    }
}
