package dev.mcprace.confirm;

import static java.util.Objects.requireNonNull;

import dev.mcprace.check.Checks;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.check.Severity;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Action;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.Replies;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.run.Mode;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Runner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs scenarios against one model of a server, with the serial runs that their oracles need, and checks the results. */
public final class Tester {
    private final Runner runner;
    private final SerialOracle oracle;
    private final DoubtfulReplies doubtful;
    private final SplittableRandom salts;
    private final Set<ReplyKind> crowded = new LinkedHashSet<>();
    private final Map<Rule, Counterexample> errors = new EnumMap<>(Rule.class);
    private Profiles profiles;
    private @Nullable Lockstep lockstep;
    private boolean strayOutputIsKnown;

    public Tester(Runner runner, Profiles profiles) {
        this.runner = runner;
        this.profiles = profiles;
        // Not from the seed: state that outlives a run would hold that seed's markers from the last time.
        this.salts = new SplittableRandom(runner.world().clock().nanos());
        this.oracle = new SerialOracle(runner, () -> this.profiles, salts);
        this.doubtful = new DoubtfulReplies(oracle);
    }

    public Runner runner() {
        return runner;
    }

    /** From now on, first tries of state scenarios run on these two, which spares their restarts. */
    public void keepInStep(Runner racing, Runner following) {
        lockstep = new Lockstep(racing, following, () -> profiles, oracle, this::news);
    }

    /** Once the duties are done, each scenario has new calls, so its serial results are of use only for a short while. */
    public void keepFewSerialRuns() {
        oracle.keepFewRuns();
    }

    /** A server that logs to its stdout does so in every race. That must neither end a pair's tries nor pass for their verdict. */
    public void ignoreStrayOutput() {
        strayOutputIsKnown = true;
    }

    /** Without what is ignored. Stray output stays where it may be why a reply is missing. */
    public Trial news(Trial trial) {
        return strayOutputIsKnown && trial.complete() ? trial.without(Rule.STRAY_OUTPUT) : trial;
    }

    public Trial test(Scenario scenario, WaitLimit patience) {
        Trial trial = testOnce(scenario, patience);
        Profiles before = profiles;
        profiles = doubtful.withStoredWrites(profiles, trial);
        // It was judged with a write that worked as refused, which would excuse that write's loss.
        return profiles.equals(before) ? trial : testOnce(scenario, patience);
    }

    private Trial testOnce(Scenario scenario, WaitLimit patience) {
        if (lockstep != null && Lockstep.suits(scenario)) {
            try {
                // What earlier races have left is still there, so this one needs markers of its own.
                Trial trial = noting(lockstep.test(scenario.salted(salts.nextLong()), new Mode(patience, false, true)));
                // A run without one of its calls would lack that past, so a doubtful reply takes a race from the start.
                if (doubtful.worthALook(trial).isEmpty()) {
                    return trial;
                }
            } catch (NotOpened e) {
                lockstep = null;
            }
        }
        Trial trial = run(
                runner.spec().isolated() || !scenario.writes() ? scenario : renewed(scenario),
                new Mode(patience, false, true));
        profiles = doubtful.settled(profiles, trial);
        return noting(trial);
    }

    /** Runs it once more. Empty if the target would not even open a connection. */
    public Optional<Trial> again(Scenario scenario, WaitLimit patience, boolean careful) {
        return again(scenario, new Mode(patience, careful, true));
    }

    Optional<Trial> again(Scenario scenario, Mode mode) {
        try {
            Trial trial = run(renewed(scenario), mode);
            // These runs are made in haste, so a silence in one says little.
            trial.suspicions().stream()
                    .filter(found -> found.severity() == Severity.ERROR && found.proof() != Proof.TIMING)
                    // Shrinking may have cut the reads which show that a number in a reply is only a total.
                    .filter(found -> found.rule() != Rule.DUPLICATE
                            || (!scenario.reads().isEmpty()
                                    && scenario.burst().stream()
                                            .anyMatch(call ->
                                                    !Markers.in(call.params()).isEmpty()))
                            || refusesSerially(trial.evidence()))
                    .forEach(found -> errors.putIfAbsent(found.rule(), new Counterexample(found, trial.evidence())));
            return Optional.of(trial);
        } catch (NotOpened e) {
            return Optional.empty();
        }
    }

    /** For the candidates of a shrinking, whose result is tested again. */
    <T> T skimming(Supplier<T> work) {
        oracle.skimming = true;
        try {
            return work.get();
        } finally {
            oracle.skimming = false;
        }
    }

    /** The first error of each rule that repetitions and controls have shown since this was last asked. */
    public List<Counterexample> takeErrors() {
        List<Counterexample> seen = List.copyOf(errors.values());
        errors.clear();
        return seen;
    }

    /** Takes out one of those that a hold of these tools has forced, and that harms the state. */
    Optional<Counterexample> takeForcedError(List<String> tools) {
        Optional<Counterexample> forced = errors.values().stream()
                .filter(seen -> Causes.apply(seen)
                        && tools.containsAll(seen.tools())
                        && seen.evidence().history().did(Action.HOLD))
                .findFirst();
        forced.ifPresent(seen -> errors.remove(seen.suspicion().rule()));
        return forced;
    }

    /** Its calls in turn under a hook, with no serial runs. */
    Optional<Trial> traced(Scenario scenario, Step.Hold hold) {
        return again(scenario.holding(hold).observing(List.of()).judgedBy(Oracle.REPLIES), WaitLimit.HURRIED, false);
    }

    public Optional<Trial> lateExit() {
        return runner.lateExit(profiles)
                .or(() -> Optional.ofNullable(lockstep).flatMap(Lockstep::lateExit))
                .map(run -> Trial.of(run, profiles));
    }

    /**
     * The control of a state suspicion that does not recur: the same sighting, against more serial runs, made carefully,
     * and with all that they show to be noise. True if nothing as grave is left of it.
     */
    boolean explainsOnSecondLook(Counterexample seen) {
        Evidence evidence = seen.evidence();
        Comparison first = evidence.comparison();
        if (first == null) {
            return false;
        }
        Scenario scenario = seen.scenario();
        // A race in lockstep began on what earlier ones had left.
        Optional<Comparison> careful = Optional.ofNullable(lockstep)
                .flatMap(both -> both.compareAgain(evidence, first.observed()))
                .or(() -> oracle.compare(scenario, evidence.ledger(), first.observed(), true));
        return Stream.concat(
                        careful.stream(),
                        Stream.of(oracle.noise.comparison(scenario, first.observed(), first.serial(), first.partial())))
                .map(runs -> Checks.judge(evidence.compared(runs, evidence.files())))
                .anyMatch(judgement -> judgement.unknown().isEmpty()
                        && judgement.suspicions().stream()
                                .allMatch(left -> left.severity()
                                                .compareTo(seen.suspicion().severity())
                                        < 0));
    }

    /** Whether a sighting is explained once all that the control's final reads differ in is masked. Only then does it stay masked. */
    boolean explainsWithMasksOf(Evidence control, Counterexample seen) {
        Comparison comparison = requireNonNull(control.comparison());
        Observation observed = comparison.observed();
        Observation closest = new SerialRuns(control.scenario(), comparison).closest();
        return explainsWithMasks(seen, control, control.scenario().reads(), List.of(observed, closest));
    }

    /** The same for all that the replies of its overlapping calls differ in from one serial order to another. */
    boolean explainsWithoutPlacesOfOrder(Counterexample seen) {
        return explainsWithMasks(
                seen,
                seen.evidence(),
                seen.scenario().burst(),
                requireNonNull(seen.evidence().comparison()).serial());
    }

    private boolean explainsWithMasks(Counterexample seen, Evidence source, List<Call> calls, List<Observation> runs) {
        Map<String, Set<String>> masks = oracle.noise.masks;
        Map<String, Set<String>> before = new TreeMap<>();
        masks.forEach((kind, places) -> before.put(kind, new TreeSet<>(places)));
        for (String call : Call.labels(calls)) {
            oracle.noise.learn(
                    source.scenario(),
                    requireNonNull(source.comparison()).observed(),
                    runs.stream().map(run -> run.only(call)).toList());
        }
        boolean explained = explainsOnSecondLook(seen);
        if (!explained) {
            masks.clear();
            masks.putAll(before);
        }
        return explained;
    }

    /** Shapes and failures that a control gave are no news from now on. Failures that mere overlap gave are none beside a cancellation. */
    void seenAlone(Counterexample alone) {
        Evidence control = alone.evidence();
        if (alone.suspicion().rule() == Rule.WRONG_CALLER && alone.suspicion().proof() == Proof.INFERRED) {
            control.ledger().exchanges().forEach(call -> profiles = profiles.withShapeOf(call));
        }
        if (!alone.scenario().alreadySerial()) {
            control.ledger().exchanges().stream()
                    .filter(call -> !alone.scenario().disturbs() && profiles.failedInNewWay(call))
                    .forEach(call -> profiles.kindOf(call).ifPresent(crowded::add));
            return;
        }
        learnFailures(control.ledger().exchanges().stream());
    }

    /** Tools share their checks, so a failure that one gave with no overlap is no news from any. Each new one costs a wait for recovery. */
    private void learnFailures(Stream<Exchange> serial) {
        Map<String, Replies> replies = new LinkedHashMap<>(profiles.replies());
        serial.filter(profiles::failedInNewWay)
                .forEach(call -> profiles.kindOf(call)
                        .ifPresent(kind -> replies.replaceAll((key, known) -> key.equals(Profiles.key(call.request()))
                                ? known.withOther(kind)
                                : known.withSharedFailure(kind))));
        profiles = profiles.withReplies(replies);
    }

    /** Learns from the calls that failed just as they do in a serial run. */
    private Trial noting(Trial trial) {
        Comparison comparison = trial.evidence().comparison();
        if (comparison != null && trial.suspicions().isEmpty()) {
            List<Exchange> novel = trial.evidence().ledger().exchanges().stream()
                    .filter(profiles::failedInNewWay)
                    .toList();
            if (!novel.isEmpty()) {
                SerialRuns serial = new SerialRuns(trial.scenario(), comparison);
                learnFailures(novel.stream().filter(call -> serial.failsAlike(call.call())));
            }
        }
        return trial;
    }

    /** Whether each serial order turns a call away. No read is needed to see that both got through. */
    private static boolean refusesSerially(Evidence evidence) {
        Comparison comparison = evidence.comparison();
        return comparison != null
                && comparison.serial().stream().noneMatch(run -> run.failed().isEmpty());
    }

    /** The places that were left out of comparisons, by tool or file. */
    public Map<String, Set<String>> masks() {
        return Collections.unmodifiableMap(oracle.noise.masks);
    }

    private Scenario renewed(Scenario scenario) {
        return scenario.start().pristine() ? scenario : scenario.salted(salts.nextLong());
    }

    private Trial run(Scenario scenario, Mode mode) {
        Map<String, Replies> replies = new LinkedHashMap<>(profiles.replies());
        crowded.stream()
                .filter(kind -> scenario.disturbs())
                .forEach(kind -> replies.replaceAll((key, own) -> own.withOther(kind)));
        Profiles known = profiles.withReplies(replies);
        return news(Trial.judged(runner.run(scenario, known, mode), known, oracle, mode.careful()));
    }
}
