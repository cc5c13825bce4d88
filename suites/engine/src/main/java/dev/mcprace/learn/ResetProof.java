package dev.mcprace.learn;

import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.StateFacts;
import dev.mcprace.run.Access;
import dev.mcprace.run.Carryover;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the cheapest way to reset the server that gives what a cold start gives, and what varies between cold starts. */
final class ResetProof {
    // More than fit on a small page, so that a read which shows only some of them gives itself away.
    private static final int RECORDS = 6;

    /** The places that differ between equal runs, by kind of call or file. */
    final Map<String, Set<String>> noise = new TreeMap<>();

    /** The reads whose markers differ between equal runs. */
    final Set<String> unsteady = new TreeSet<>();

    /** The files with a structure that a server leaves, as items of an observation. */
    final Set<String> documents = new TreeSet<>();

    final List<String> notes = new ArrayList<>();
    /** Whether, after writes in quick succession, the files came to hold all that the reads showed. */
    boolean filesKeepUp;

    private final ServerRunner runner;
    private final Function<Scenario, Run> solo;
    private final Effects effects;
    private final Supplier<Planner> planners;
    private final BiFunction<Planner, List<CallTemplate>, List<Call>> chooseReads;
    private final LearningOptions brief;
    private final boolean files;

    ResetProof(
            ServerRunner runner,
            Function<Scenario, Run> solo,
            Effects effects,
            Supplier<Planner> planners,
            BiFunction<Planner, List<CallTemplate>, List<Call>> chooseReads,
            LearningOptions brief) {
        this.runner = runner;
        this.solo = solo;
        this.effects = effects;
        this.planners = planners;
        this.chooseReads = chooseReads;
        this.brief = brief;
        this.files = runner.spec().hasStore() && !runner.spec().lastsUpstream();
    }

    /** What an upstream keeps cannot be undone, but a read by key sees nothing of earlier runs. */
    boolean freshKeys() {
        return runner.spec().lastsUpstream()
                && effects.readers().stream().anyMatch(reader -> reader.callsTool() && !reader.keyless());
    }

    StateFacts.Reset prove(Endpoint endpoint, List<CallTemplate> writers, long settleMillis) {
        if (runner.spec().lastsUpstream()) {
            return freshKeys() ? StateFacts.Reset.FRESH_KEYS : cannotReset();
        }
        TargetSpec spec = runner.spec();
        runner.use(Access.to(endpoint, StateFacts.Reset.NONE));
        Scenario probe = probe(writers, settleMillis);
        // With nothing to read the state through, only a scratch folder or the user's own command vouches for a reset.
        if (spec.setup().reset() == null && (!spec.launched() || (probe.reads().isEmpty() && !spec.throwaway()))) {
            return cannotReset();
        }
        boolean cheaply = runner.resetsCheaply();
        Run first = solo.apply(probe);
        boolean proved = writers.stream().allMatch(writer -> runner.resetsCheaplyAfter(writer.tool()));
        Run cold = proved ? solo.apply(probe) : runner.cold(() -> solo.apply(probe));
        // A difference is either noise or what a cheap reset has kept. Only a second cold start can tell which.
        boolean unclear =
                cheaply && !proved && !first.observation(brief.hints()).equals(cold.observation(brief.hints()));
        List<Run> runs = unclear ? List.of(cold, runner.cold(() -> solo.apply(probe))) : List.of(first, cold);
        List<Observation> fresh =
                runs.stream().map(run -> run.observation(brief.hints())).toList();
        Optional.ofNullable(fresh.get(0).problems().get(Observation.VERIFY)).ifPresent(output -> {
            throw new SetupException(
                    "the --verify command fails even with no calls overlapping, so it can tell nothing: "
                            + Text.clip(output, 400));
        });
        if (!runs.stream().allMatch(Run::complete)) {
            notes.add(
                    "A reset of the state was not proved in time, so no serial orders were run; raise --time or --timeout.");
            return StateFacts.Reset.NONE;
        }
        fresh.get(0).formats().keySet().stream()
                .filter(file -> Samples.namedIn(Json.tree(file)).isEmpty())
                .forEach(documents::add);
        filesKeepUp = fresh.stream()
                .allMatch(seen -> !seen.markers(Observation::isFile).isEmpty()
                        && seen.markers(Observation::isFile)
                                .containsAll(seen.markers(Call.labels(probe.reads())::contains)));
        // The reads that come first show whatever an earlier run has left.
        Predicate<String> early = Call.labels(Step.calls(probe.setUp()))::contains;
        Noise varying = Noise.of(fresh, Map.of());
        if (!fresh.get(0).markers(early).equals(fresh.get(1).markers(early))
                || (!spec.throwaway()
                        && spec.setup().reset() == null
                        && fresh.get(0).markers(item -> true).isEmpty()
                        && !fresh.get(0).equals(fresh.get(1)))) {
            return cannotReset();
        }
        for (String item : fresh.get(0).items().keySet()) {
            if (varying.markersVary(item) && !Observation.isFile(item)) {
                unsteady.add(StateProbe.kind(item, probe.calls()));
            } else if (!varying.varyingValues(item).isEmpty()) {
                noise.merge(StateProbe.kind(item, probe.calls()), varying.varyingValues(item), ResetProof::union);
            }
        }
        CallLogs.in(runs, brief.hints())
                .forEach(log -> noise.put(StateProbe.kind(log, probe.calls()), Set.of(Profiles.ALL_BUT_MARKERS)));

        // The runner has proved them on the first writes only.
        if (unclear
                && Carryover.in(
                        first.observation(brief.hints()),
                        fresh,
                        () -> solo.apply(probe).observation(brief.hints()),
                        () -> runner.cold(() -> solo.apply(probe)).observation(brief.hints()))) {
            runner.distrustCheapResets();
        }
        String allCold = "Each new server took a cold start, since it has " + runner.resetHazard() + ".";
        if (!runner.resetHazard().isEmpty() && !notes.contains(allCold)) {
            notes.add(allCold);
        }
        if (!files || spec.container() != null || spec.setup().reset() != null) {
            return StateFacts.Reset.RESTART;
        }
        boolean restores = !fresh.get(0).markers(Observation::isFile).isEmpty()
                || !runs.get(0)
                        .snapshots()
                        .get(0)
                        .sameAs(runs.get(0).snapshots().get(1));
        Supplier<Observation> coldAgain = () -> {
            runner.use(Access.to(endpoint, StateFacts.Reset.NONE));
            return runner.cold(() -> solo.apply(probe)).observation(brief.hints());
        };
        return restores && Carryover.noneAfterRestore(fresh, early, () -> restored(endpoint, probe), coldAgain)
                ? StateFacts.Reset.RESTORE
                : StateFacts.Reset.RESTART;
    }

    /** Empty where the server holds its files open: they are then not replaced, and the runner takes a new server. */
    private Optional<Observation> restored(Endpoint endpoint, Scenario probe) {
        runner.use(Access.to(endpoint, StateFacts.Reset.RESTORE));
        return Optional.of(solo.apply(probe))
                .filter(run -> run.age().calls() > run.ledger().exchanges().size())
                .map(run -> run.observation(brief.hints()));
    }

    static Set<String> union(Set<String> some, Set<String> more) {
        return Stream.concat(some.stream(), more.stream()).collect(Collectors.toCollection(TreeSet::new));
    }

    private StateFacts.Reset cannotReset() {
        notes.add(
                "The state cannot be reset, so writes are judged by their markers and by read-after-write alone: no serial orders, "
                        + "comparison of files, cold starts, restarts or model. A reset command in mcprace.yaml would allow those.");
        return StateFacts.Reset.NONE;
    }

    /** One that names nothing may act on anything, or set anything up. */
    private static boolean mayBuildOn(Call write, Call earlier) {
        return !write.references().isEmpty()
                || Markers.in(write.params()).isEmpty()
                || Markers.in(earlier.params()).isEmpty()
                || !Collections.disjoint(Markers.in(write.params()), Markers.in(earlier.params()));
    }

    /** Reads, each write in turn, and the reads three times, since a random choice can repeat by chance. */
    private Scenario probe(List<CallTemplate> writers, long settleMillis) {
        Planner planner = planners.get().sharing(0);
        Effects.uneven(writers).forEach(planner::ahead);
        int needed = planner.setUp().size();
        // Each kind of record may have a read that chooses among them.
        writers.stream()
                .filter(writer -> writer.bringsMarker() && writer.millis() < 100)
                .forEach(writer -> Collections.nCopies(
                                writer.equals(writers.get(writers.size() - 1)) ? RECORDS : RECORDS / 2, writer)
                        .forEach(planner::ahead));
        List<Call> reads = chooseReads.apply(planner, effects.readers());
        List<Step> observation = new ArrayList<>(List.of(new Step.Settle(settleMillis)));
        observation.addAll(Observers.steps(reads, "", files));
        Stream.of("+", "++")
                .forEach(suffix -> observation.addAll(Observers.steps(
                        reads.stream()
                                .filter(read -> Markers.in(read.params()).isEmpty()
                                        && read.references().isEmpty())
                                .toList(),
                        suffix,
                        files && suffix.equals("++"))));
        if (brief.verify() != null) {
            observation.add(new Step.Verify(brief.verify()));
        }
        List<Step> writes = new ArrayList<>();
        List<Call> unsettled = new ArrayList<>();
        for (Call write : planner.setUp()) {
            // Only what this call may build on has to show first.
            if (writes.size() < 3 * needed && unsettled.stream().anyMatch(earlier -> mayBuildOn(write, earlier))) {
                writes.add(new Step.Pause(settleMillis));
                unsettled.clear();
            } else {
                writes.add(new Step.Pause(0));
            }
            unsettled.add(write);
            writes.addAll(Step.inTurn(List.of(write)));
        }
        return planner.scenario(Learner.NAME, writes)
                .settingUp(Observers.steps(
                        reads.stream()
                                .filter(read -> read.references().isEmpty())
                                .toList(),
                        "-",
                        files))
                .observing(observation)
                .starting(start -> start.pristine(true));
    }
}
