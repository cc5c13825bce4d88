package dev.mcprace.campaign;

import dev.mcprace.base.Json;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.check.Cast;
import dev.mcprace.check.MarkerSurvival;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Orders;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the serial runs that a state scenario is compared with, stopping at the first that explains it. */
final class SerialOracle {
    private static final int MOST_ORDERS = 60;
    private static final int EXTRA_RUNS = 6;
    private static final int MOST_CACHED = 300;
    private static final long CLOCK_TICK_MILLIS = 1100;

    private record Key(Scenario serial, boolean careful, int repetition) {}

    private final Function<Scenario, Run> runner;
    private final Supplier<Profiles> profiles;
    private final Map<Key, Observation> cache = new LinkedHashMap<>();
    private final Map<Key, Deadline> tickAfter = new HashMap<>();
    private final NoiseMemory noise = new NoiseMemory();
    private final SplittableRandom salts = new SplittableRandom(2);

    private final Clock clock;

    SerialOracle(Clock clock, Function<Scenario, Run> runner, Supplier<Profiles> profiles) {
        this.clock = clock;
        this.runner = runner;
        this.profiles = profiles;
    }

    /** A serial run did not finish, so nothing is known. */
    private static final class Unfinished extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Empty if the serial runs could not all be made. */
    Optional<Comparison> compare(Run run, boolean careful) {
        Observation observed = run.observation(profiles.get());
        try {
            return Optional.of(noise.comparison(
                    run.scenario(),
                    observed,
                    run.scenario().has(Need.WIDE)
                            ? controls(run.scenario(), observed, careful)
                            : orders(run, observed, careful)));
        } catch (Unfinished | NotOpened e) {
            return Optional.empty();
        }
    }

    private List<Observation> orders(Run run, Observation observed, boolean careful) {
        Scenario scenario = run.scenario();
        List<Scenario> candidates = candidates(run, observed).stream()
                .map(order -> unrolled(scenario, order, observed))
                .toList();
        boolean brokeSomething = observed.problems().keySet().stream().anyMatch(what -> !Observation.isFile(what));
        List<Observation> serial = new ArrayList<>();
        // The first order is repeated at once, which shows what to mask; all are repeated before anything is suspected.
        List<Key> plan = new ArrayList<>(
                candidates.stream().map(order -> new Key(order, careful, 0)).toList());
        if (!careful) {
            plan.add(1, new Key(candidates.get(0), false, 2));
        }
        candidates.forEach(order -> plan.add(new Key(order, careful, 1)));
        int planned = plan.size();
        for (int extra = 0; careful && extra < EXTRA_RUNS; extra++) {
            plan.add(new Key(candidates.get(extra % candidates.size()), true, 2 + extra));
        }
        for (Key key : plan) {
            // Noise with few values, such as the size of a compressed file, can hide in two runs. It moves no marker.
            if (serial.size() == planned && (brokeSomething || serial.stream().noneMatch(observed::hasMarkersOf))) {
                break;
            }
            if (serial.size() > 2 * MOST_ORDERS + EXTRA_RUNS) {
                throw new Unfinished();
            }
            serial.add(serialRun(key));
            if (!brokeSomething && new SerialRuns(scenario, noise.comparison(scenario, observed, serial)).explained()) {
                break;
            }
        }
        return serial;
    }

    /** The orders that respect real time, likeliest first. A call that failed may also be left out. */
    private static List<List<Call>> candidates(Run run, Observation observed) {
        Function<Call, Exchange> exchange =
                call -> run.ledger().find(call.label()).orElseThrow();
        List<Call> byCompletion = Cast.of(run.scenario()).burst().stream()
                .sorted(Comparator.comparingLong(call -> exchange.apply(call).endedAt()))
                .toList();
        List<Call> failed = byCompletion.stream()
                .filter(call ->
                        observed.failed().contains(call.label()) && call.solo().writes())
                .toList();
        int refused = IntStream.range(0, failed.size())
                .filter(i -> observed.busy().contains(failed.get(i).label()))
                .map(i -> 1 << i)
                .sum();
        return IntStream.range(0, 1 << failed.size())
                .map(subset -> subset ^ refused)
                .boxed()
                .flatMap(leftOut -> {
                    List<Call> kept = byCompletion.stream()
                            .filter(call -> !failed.contains(call) || (leftOut >> failed.indexOf(call) & 1) == 0)
                            .toList();
                    return Orders.of(run.scenario().with(List.of(Step.Send.together(kept))), MOST_ORDERS).stream();
                })
                .filter(order -> IntStream.range(0, order.size())
                        .noneMatch(i -> order.stream()
                                .skip(i + 1L)
                                .anyMatch(later -> !failed.contains(later)
                                        && exchange.apply(later).endedAt()
                                                < exchange.apply(order.get(i)).sentAt())))
                .toList();
    }

    /** The scenario with its burst made one call at a time. The user's check runs only if it has something to confirm. */
    private static Scenario unrolled(Scenario scenario, List<Call> order, Observation observed) {
        List<Call> burst = Cast.of(scenario).burst();
        long settle = scenario.steps().stream()
                .mapToLong(step -> step instanceof Step.Settle settling ? settling.millis() : 0)
                .max()
                .orElse(0);
        boolean looks = !scenario.has(Need.WIDE) && scenario.steps().contains(new Step.Look());
        List<Step> steps = new ArrayList<>();
        for (Step step : scenario.steps()) {
            if (step instanceof Step.Send send && send.calls().equals(burst)) {
                for (int i = 0; i < order.size(); i++) {
                    if (i > 0) {
                        steps.add(scenario.has(Need.WIDE) ? new Step.Pause(settle) : new Step.Settle(settle));
                    }
                    if (i > 0 && looks) {
                        steps.add(new Step.Look());
                    }
                    steps.addAll(List.of(Step.Send.of(order.get(i)), new Step.Await()));
                }
            } else if (!(step instanceof Step.Verify) || observed.problems().containsKey(Observation.VERIFY)) {
                steps.add(step);
            }
        }
        return scenario.with(steps);
    }

    private List<Observation> controls(Scenario scenario, Observation observed, boolean careful) {
        if (!MarkerSurvival.needsControls(scenario, observed)) {
            return List.of();
        }
        List<Call> forward = Cast.of(scenario).burst();
        List<Call> backward = new ArrayList<>(forward);
        Collections.reverse(backward);
        // On state that is not reset, markers may survive a page limit by luck, so more controls have to agree.
        int repetitions = careful && !scenario.has(Need.PRISTINE) ? 3 : 1;
        return IntStream.range(0, repetitions)
                .boxed()
                .flatMap(repetition -> Stream.of(forward, backward).map(order -> {
                    Scenario serial = unrolled(scenario, order, observed);
                    return serialRun(new Key(
                            scenario.has(Need.TWO_PROCESSES)
                                    ? serial.mapCalls(call -> call.on(0)).without(Need.TWO_PROCESSES)
                                    : serial,
                            careful,
                            2 * repetition));
                }))
                .toList();
    }

    private Observation serialRun(Key key) {
        if (!key.serial.has(Need.PRISTINE)) {
            return withOtherMarkers(key.serial);
        }
        Observation known = cache.get(key);
        if (known != null) {
            return known;
        }
        // Two runs in the same second would agree on a clock that a third does not.
        Deadline tick = tickAfter.remove(key);
        if (tick != null) {
            clock.sleep(tick.millisLeft());
        }
        Observation observation = finished(key.serial);
        if (cache.size() >= MOST_CACHED) {
            cache.remove(cache.keySet().iterator().next());
        }
        if (key.careful && key.repetition == 0) {
            tickAfter.put(new Key(key.serial, true, 1), clock.in(CLOCK_TICK_MILLIS));
        }
        cache.put(key, observation);
        return observation;
    }

    private Observation finished(Scenario serial) {
        Run run = runner.apply(serial);
        if (!run.complete()) {
            throw new Unfinished();
        }
        return run.observation(profiles.get());
    }

    /** Runs it with new markers, and tells the result in the old ones. What the first run left is thereby hidden. */
    private Observation withOtherMarkers(Scenario serial) {
        long salt = salts.nextLong();
        Map<String, String> original = new HashMap<>();
        serial.calls()
                .forEach(call -> Markers.in(call.params())
                        .forEach(marker -> original.put(Markers.salted(marker, salt), marker)));
        String translated = Markers.PATTERN
                .matcher(Json.tree(finished(serial.salted(salt))).toString())
                .replaceAll(match -> original.getOrDefault(
                        match.group().toLowerCase(Locale.ROOT),
                        "other" + match.group().substring(2)));
        return Json.MAPPER.convertValue(Json.parse(translated), Observation.class);
    }
}
