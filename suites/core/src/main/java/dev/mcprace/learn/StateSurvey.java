package dev.mcprace.learn;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.workload.CallTemplate;
import dev.mcprace.workload.Observers;
import dev.mcprace.workload.Planner;
import dev.mcprace.workload.ServerModel;
import dev.mcprace.workload.StateFacts;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a server's writers and readers, how long its writes take to show, and how it can be reset. Each is proved first. */
public final class StateSurvey {
    private static final List<Long> LOOKS_AFTER_MILLIS = List.of(0L, 40L, 110L, 250L, 500L);
    private static final int MOST_WRITERS = 8;

    private final ServerRunner stage;
    private final Function<Scenario, Run> runner;
    private final ServerModel model;
    private final Consumer<String> notes;
    private final Effects effects;
    private final long seed;
    private boolean cutShort;

    public StateSurvey(
            ServerRunner stage,
            Function<Scenario, Run> runner,
            ServerModel model,
            Policy policy,
            Consumer<String> notes,
            long seed) {
        this.stage = stage;
        this.runner = runner;
        this.model = model;
        this.notes = notes;
        this.seed = seed;
        this.effects = new Effects(runner, model, policy, stage.spec().hasFolder(), seed);
    }

    public StateFacts perform(@Nullable String verify, Deadline deadline) {
        List<CallTemplate> writers = effects.findWriters(deadline);
        if (writers.isEmpty()) {
            return StateFacts.NONE;
        }
        Map<String, CallTemplate> oneOfEach = new LinkedHashMap<>();
        // What creates comes last, so that something is left to see.
        writers.stream()
                .sorted(Comparator.comparing(writer -> -writer.depth()))
                .forEach(writer -> oneOfEach.putIfAbsent(writer.key(), writer));
        List<CallTemplate> sample = oneOfEach.values().stream()
                .skip(Math.max(0, oneOfEach.size() - MOST_WRITERS))
                .toList();
        long settleMillis = Math.max(model.profiles().hints().settleMillis(), measureLag(sample));
        boolean resettable = proveReset(sample, settleMillis, verify);
        if (!resettable && cutShort) {
            notes.accept(
                    "A reset of the state was not proved in time, so no serial orders were run; raise --time or --timeout.");
        } else if (!resettable) {
            notes.accept(
                    "The state cannot be reset, so writes are judged by their markers and by read-after-write alone: no serial orders, "
                            + "comparison of files, cold starts, restarts or model. A reset command in mcprace.yaml would allow those.");
        }
        if (writers.stream().allMatch(writer -> writer.is(CallTemplate.Trait.QUIET))
                && effects.readers().isEmpty()
                && settleMillis == 0) {
            notes.accept(
                    "No write was seen to change a read or a file, so only their own replies were compared. If the server does store things, give it arguments that work under 'values' in mcprace.yaml.");
        } else if (effects.readers().isEmpty()) {
            notes.accept("No call was seen to read what the tools write, so only "
                    + (stage.spec().hasFolder() ? "files and " : "") + "their own replies were compared.");
        }
        boolean files = stage.spec().hasFolder();
        return new StateFacts(
                writers,
                effects.readers(),
                resettable,
                settleMillis,
                files,
                files && stage.spec().runsSideBySide(),
                verify);
    }

    /** Each write in turn, as calls. */
    private static List<Call> plan(Planner planner, List<CallTemplate> writers) {
        planner.share(0);
        writers.forEach(planner::ahead);
        return planner.prefix();
    }

    /** A serial reference that does not wait for a lagging write would inherit the stale reads that we look for. */
    private long measureLag(List<CallTemplate> writers) {
        Planner planner = new Planner(seed, model.endpoint().revision());
        List<Call> reads = Observers.of(planner, effects.possibleReaders(), plan(planner, writers), 16);
        List<Step> steps = new ArrayList<>();
        for (int look = 0; look < LOOKS_AFTER_MILLIS.size(); look++) {
            steps.add(new Step.Pause(LOOKS_AFTER_MILLIS.get(look)));
            steps.addAll(effects.observe(reads, "@" + look));
        }
        Run run = runner.apply(planner.scenario("survey", steps));
        Observation seen = observation(run);
        long lag = 0;
        for (int look = 1; look < LOOKS_AFTER_MILLIS.size(); look++) {
            int now = look;
            // Only markers count, or a clock would pass for lag.
            List<Call> late = reads.stream()
                    .filter(read -> !Markers.in(seen.item(read.label() + "@" + (now - 1)))
                                    .equals(Markers.in(seen.item(read.label() + "@" + now)))
                            && Markers.in(seen.item(read.label() + "@" + now))
                                    .equals(Markers.in(
                                            seen.item(read.label() + "@" + (LOOKS_AFTER_MILLIS.size() - 1)))))
                    .toList();
            late.forEach(effects::noteSensitive);
            boolean filesLate = run.snapshots().size() > look
                    && !run.snapshots()
                            .get(look - 1)
                            .markers()
                            .equals(run.snapshots().get(look).markers());
            if (!late.isEmpty() || filesLate) {
                lag = 20
                        + LOOKS_AFTER_MILLIS.stream()
                                .limit(look + 1L)
                                .mapToLong(Long::longValue)
                                .sum();
            }
        }
        return lag;
    }

    private boolean proveReset(List<CallTemplate> writers, long settleMillis, @Nullable String verify) {
        if (!stage.spec().launched() && stage.spec().setup().reset() == null) {
            return false;
        }
        Planner planner = new Planner(seed + 1, model.endpoint().revision());
        List<Call> writes = plan(planner, writers);
        List<Call> reads = Observers.of(planner, effects.readers(), writes, 16);
        List<Step> steps = new ArrayList<>(effects.observe(reads, "-"));
        writes.forEach(
                write -> steps.addAll(List.of(Step.Send.of(write), new Step.Await(), new Step.Settle(settleMillis))));
        steps.addAll(effects.observe(reads, ""));
        if (verify != null) {
            steps.add(new Step.Verify(verify));
        }
        Scenario probe = new Scenario("survey", model.endpoint().revision(), Set.of(Need.PRISTINE), steps);
        List<Observation> fresh = List.of(observation(runner.apply(probe)), observation(runner.apply(probe)));
        Optional.ofNullable(fresh.get(0).problems().get(Observation.VERIFY)).ifPresent(output -> {
            throw new SetupException(
                    "the --verify command fails even with no calls overlapping, so it can tell nothing: "
                            + Text.clip(output, 400));
        });
        Noise noise = Noise.of(fresh, Map.of());
        // With nothing to read the state through, only a scratch folder or the user's own command vouches for a reset.
        boolean blind = reads.isEmpty()
                && !stage.spec().throwaway()
                && stage.spec().setup().reset() == null;
        if (blind
                || noise.markersVary()
                || !fresh.get(0).failed().equals(fresh.get(1).failed())) {
            return false;
        }
        List<String> masked = noise.describe(item -> probe.calls().stream()
                .filter(call -> call.label().equals(item))
                .findFirst()
                .map(Call::subject)
                .orElse(item));
        if (!masked.isEmpty()) {
            notes.accept("Masked, as it varies between equal serial runs: " + Text.clip(String.join("; ", masked), 400)
                    + ".");
        }
        if (stage.spec().hasFolder()
                && stage.spec().container() == null
                && stage.spec().setup().reset() == null
                && !fresh.get(0).markers(Observation::isFile).isEmpty()) {
            stage.restoresFiles(true);
            stage.restoresFiles(noise.apply(observation(runner.apply(probe)), Noise.View.MASKED)
                    .equals(noise.apply(fresh.get(0), Noise.View.MASKED)));
        }
        return true;
    }

    private Observation observation(Run run) {
        cutShort |= !run.complete();
        return run.observation(model.profiles());
    }
}
