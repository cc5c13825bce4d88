package dev.mcprace.confirm;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Json;
import dev.mcprace.check.MarkerSurvival;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Ledger;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Mode;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Run;
import dev.mcprace.run.Runner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the serial runs that a state scenario is compared with, stopping at the first that explains it. */
final class SerialOracle {
    private static final int MOST_ORDERS = 60;
    private static final int EXTRA_RUNS = 8;

    /** The serial results that are kept, by the length of their text. A pair's next way comes after every other pair has had a turn. */
    private static final long MOST_KEPT_CHARACTERS = 32_000_000;

    /** For work that seldom comes back to a scenario, and may go on for hours. */
    private static final long FEW_KEPT_CHARACTERS = 2_000_000;

    private static final long CLOCK_TICK_MILLIS = 1100;

    private record Key(Scenario serial, boolean careful, int repetition) {}

    /** A serial run did not finish, so nothing is known. */
    static final class Unfinished extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    final NoiseMemory noise;
    private final Clock clock;
    private final BiFunction<Scenario, Mode, Run> runs;
    private final Supplier<Profiles> profiles;
    private final SplittableRandom salts;
    private final Map<Key, Observation> cache = new LinkedHashMap<>();
    /** The tools whose limit has outlasted a pause. */
    private final Set<String> quotas = new HashSet<>();

    private long keptCharacters;
    private long mostKept = MOST_KEPT_CHARACTERS;
    /** While a known difference is shrunk, its noise is known too, so each order is run once. */
    boolean skimming;

    SerialOracle(Runner runner, Supplier<Profiles> profiles, SplittableRandom salts) {
        this(
                runner.world().clock(),
                (serial, mode) -> runner.run(serial, profiles.get(), mode),
                profiles,
                salts,
                new NoiseMemory(profiles.get().noise()));
    }

    private SerialOracle(
            Clock clock,
            BiFunction<Scenario, Mode, Run> runs,
            Supplier<Profiles> profiles,
            SplittableRandom salts,
            NoiseMemory noise) {
        this.clock = clock;
        this.runs = runs;
        this.profiles = profiles;
        this.salts = salts;
        this.noise = noise;
    }

    /** One that makes its serial runs in another way, and shares what is learned of noise. */
    SerialOracle through(BiFunction<Scenario, Mode, Run> others) {
        return new SerialOracle(clock, others, profiles, salts, noise);
    }

    void keepFewRuns() {
        mostKept = FEW_KEPT_CHARACTERS;
    }

    void forgetRuns() {
        cache.clear();
        keptCharacters = 0;
    }

    /** Empty if the serial runs could not all be made, or were too few to tell. */
    Optional<Comparison> compare(Scenario scenario, Ledger ledger, Observation observed, boolean careful) {
        try {
            if (scenario.oracle() == Oracle.LIKELY_ORDERS) {
                return likelyOrders(scenario, ledger, observed, careful);
            }

            return Optional.of(
                    scenario.oracle() == Oracle.MARKER_SURVIVAL
                            ? noise.comparison(scenario, observed, controls(scenario, observed, careful), List.of())
                            : orders(scenario, ledger, observed, careful));
        } catch (Unfinished | NotOpened e) {
            return Optional.empty();
        }
    }

    /** Two likely orders with no restart. If a restarted server is like those, nothing was lost, and no serial run needs one. */
    Optional<Comparison> withoutRestart(Scenario scenario, Ledger ledger, Observation observed) {
        Scenario plain = scenario.observing(scenario.observation().stream()
                .filter(step -> !(step instanceof Step.Restart))
                .toList());
        if (plain.equals(scenario) || !scenario.start().pristine()) {
            return Optional.empty();
        }
        try {
            return Optional.of(noise.comparison(
                    scenario,
                    observed,
                    SerialOrders.candidates(plain, ledger, observed, 2).stream()
                            .limit(2)
                            .map(order -> serialRun(new Key(SerialOrders.unrolled(plain, order, observed), false, 0)))
                            .toList(),
                    List.of()));
        } catch (Unfinished | NotOpened e) {
            return Optional.empty();
        }
    }

    /** The order in which the calls ended, twice so that noise shows, and the order in which they were sent. */
    private Optional<Comparison> likelyOrders(Scenario scenario, Ledger ledger, Observation observed, boolean careful) {
        Scenario ended = SerialOrders.unrolled(scenario, SerialOrders.byCompletion(scenario, ledger), observed);
        Scenario sent = SerialOrders.unrolled(scenario, scenario.burst(), observed);
        List<Observation> serial = new ArrayList<>();
        for (Key key : Stream.of(new Key(ended, careful, 0), new Key(ended, careful, 1), new Key(sent, careful, 0))
                .distinct()
                .toList()) {
            serial.add(serialRun(key));
            Comparison comparison = noise.comparison(scenario, observed, serial, List.of());
            if (observed.problems().keySet().stream().allMatch(Observation::isFile)
                    && new SerialRuns(scenario, comparison).explained()) {
                return Optional.of(comparison);
            }
        }
        return Optional.empty();
    }

    private Comparison orders(Scenario scenario, Ledger ledger, Observation observed, boolean careful) {
        List<Scenario> candidates = SerialOrders.candidates(scenario, ledger, observed, MOST_ORDERS).stream()
                .map(order -> SerialOrders.unrolled(scenario, order, observed))
                .toList();
        boolean brokeSomething = observed.problems().keySet().stream().anyMatch(what -> !Observation.isFile(what));
        List<Observation> serial = new ArrayList<>();
        Function<List<Observation>, SerialRuns> against =
                some -> new SerialRuns(scenario, noise.comparison(scenario, observed, some, List.of()));

        // Every order, and then every order again, which shows what to mask.
        List<Key> plan = new ArrayList<>();
        for (int repetition = 0; repetition < (skimming ? 1 : 2); repetition++) {
            for (Scenario order : candidates) {
                plan.add(new Key(order, careful, repetition));
            }
        }
        int planned = plan.size();
        // Noise with few values, such as a random choice, can hide in two runs. It does not change how many markers
        // there are. Such a choice needs no cold start to show, and a long settling time only where writes lag.
        for (int extra = 0; careful && extra < EXTRA_RUNS; extra++) {
            plan.add(new Key(candidates.get(extra % candidates.size()), scenario.lags(), 2 + extra));
        }
        Deadline tick = clock.in(CLOCK_TICK_MILLIS);
        for (Key key : plan) {
            // Once each order has run, a failure that none of them has is all that is left to explain.
            if (serial.size() == candidates.size()
                    && !brokeSomething
                    && against.apply(serial).stateExplained()) {
                break;
            }
            if (serial.size() >= planned && !mayBeAChoice(observed, serial, serial.size() - planned, brokeSomething)) {
                break;
            }
            if (serial.size() > 2 * MOST_ORDERS + EXTRA_RUNS) {
                throw new Unfinished();
            }
            // Two runs in the same second would agree on a clock that a third does not.
            if (careful && key.repetition == 1 && !cache.containsKey(key)) {
                clock.sleep(tick.millisLeft());
            }
            serial.add(serialRun(key));
            if (!brokeSomething && against.apply(serial).explained()) {
                return noise.comparison(scenario, observed, serial, List.of());
            }
        }

        // What was taken for a read may take something away, and may have been turned down this time.
        for (Call read : brokeSomething || against.apply(serial).endExplained() ? List.<Call>of() : scenario.burst()) {
            if (!read.solo().writes()
                    && serial.stream().noneMatch(run -> run.item(read.label()).equals(observed.item(read.label())))) {
                Optional.of(without(scenario, read, observed, careful))
                        .filter(run -> against.apply(List.of(run)).endExplained())
                        .ifPresent(serial::add);
            }
        }
        SerialRuns all = against.apply(serial);
        List<Call> writes = all.stateExplained() || brokeSomething ? List.of() : all.acknowledgedWrites();
        List<Observation> partial = writes.stream()
                // These only name what the careful runs have shown, and so need no cold starts of their own.
                .map(left -> without(scenario, left, observed, careful && scenario.lags()))
                .toList();
        return noise.comparison(scenario, observed, serial, partial);
    }

    /**
     * Whether further runs could still show that a difference is a random choice. That leaves the number of markers as it
     * is. With no file to bear it out, a marker that a read lacks may also be one that it did not choose.
     */
    private static boolean mayBeAChoice(
            Observation observed, List<Observation> serial, int extra, boolean brokeSomething) {
        return !brokeSomething
                && (serial.stream().anyMatch(observed::hasAsManyMarkersAs)
                        || (extra < EXTRA_RUNS / 2
                                && serial.stream()
                                        .anyMatch(run -> run.markers(Observation::isFile)
                                                .equals(observed.markers(Observation::isFile)))));
    }

    /** Whether the state that a race has left is another than without this write. False if that cannot be told. */
    boolean leftATrace(Scenario scenario, Call write, Comparison compared) {
        try {
            List<Observation> partial = List.of(without(scenario, write, compared.observed(), false));
            return !new SerialRuns(
                            scenario, noise.comparison(scenario, compared.observed(), compared.serial(), partial))
                    .leftNoTrace(write);
        } catch (Unfinished | NotOpened e) {
            return false;
        }
    }

    private Observation without(Scenario scenario, Call left, Observation observed, boolean careful) {
        List<Call> rest =
                scenario.burst().stream().filter(call -> !call.equals(left)).toList();
        return serialRun(new Key(SerialOrders.unrolled(scenario, rest, observed), careful, 0));
    }

    private List<Observation> controls(Scenario scenario, Observation observed, boolean careful) {
        boolean overLimit = scenario.start().pristine()
                && !scenario.start().twoProcesses()
                && MarkerSurvival.moreSucceeded(
                        scenario,
                        observed,
                        serialRun(new Key(SerialOrders.unrolled(scenario, scenario.burst(), observed), careful, 0)));
        if (!overLimit && !MarkerSurvival.needsControls(scenario, observed)) {
            return List.of();
        }
        List<Call> backward = new ArrayList<>(scenario.burst());
        Collections.reverse(backward);
        List<Observation> controls = new ArrayList<>();
        String tool = backward.get(0).tool();
        // Markers may survive a page limit by luck, so more controls have to agree.
        for (int repetition = 0; repetition < (careful && !overLimit ? 3 : 1); repetition++) {
            for (List<Call> order : List.of(scenario.burst(), backward)) {
                Scenario unrolled = SerialOrders.unrolled(scenario, order, observed);
                // All controls have to agree, so one that pauses is enough.
                Scenario serial = overLimit && controls.isEmpty() && (careful || !quotas.contains(tool))
                        ? pausingBeforeLastCall(unrolled)
                        : unrolled;
                controls.add(serialRun(new Key(
                        scenario.start().twoProcesses()
                                ? serial.mapCalls(call -> call.on(0)).starting(start -> start.twoProcesses(false))
                                : serial,
                        careful,
                        repetition)));
            }
        }
        if (overLimit && MarkerSurvival.endAlike(scenario, controls)) {
            quotas.add(tool);
        }
        return controls;
    }

    /** A limiter refills meanwhile, and a quota does not. */
    private static Scenario pausingBeforeLastCall(Scenario serial) {
        List<Step> steps = new ArrayList<>(serial.overlap());
        steps.add(
                IntStream.range(0, steps.size())
                        .filter(i -> steps.get(i) instanceof Step.Send)
                        .max()
                        .orElse(0),
                new Step.Pause(CLOCK_TICK_MILLIS));
        return serial.overlapping(steps);
    }

    private Observation serialRun(Key key) {
        if (!key.serial.start().pristine()) {
            return withOtherMarkers(key);
        }
        Observation observation = cache.get(key);
        if (observation == null) {
            // A serial run needs only the starting state, unless it is to confirm a finding.
            observation =
                    finished(key.careful ? key.serial : key.serial.starting(start -> start.cold(false)), key.careful);
            cache.put(key, observation);
            keptCharacters += size(key, observation);
            while (keptCharacters > mostKept) {
                Key oldest = cache.keySet().iterator().next();
                keptCharacters -= size(oldest, requireNonNull(cache.remove(oldest)));
            }
        }
        return observation;
    }

    /** The scenario counts too: a long set-up takes more memory than its results. */
    private static long size(Key key, Observation observation) {
        return 1000L * key.serial.calls().size()
                + observation.items().values().stream()
                        .mapToLong(item -> 300 + item.toString().length())
                        .sum();
    }

    private Observation finished(Scenario serial, boolean careful) {
        Run run = runs.apply(serial, new Mode(WaitLimit.BRIEF, careful, true));
        if (!run.complete()
                || !profiles.get().unauthorized(serial, run.ledger()).isEmpty()) {
            throw new Unfinished();
        }
        return run.observation(profiles.get().hints());
    }

    /** Runs it with new markers, and tells the result in the old ones. What the first run left is thereby hidden. */
    private Observation withOtherMarkers(Key key) {
        long salt = salts.nextLong();
        Map<String, String> original = new HashMap<>();
        key.serial
                .calls()
                .forEach(call -> Markers.in(call.params())
                        .forEach(marker -> original.put(Markers.salted(marker, salt), marker)));
        String translated = Markers.PATTERN
                .matcher(Json.tree(finished(key.serial.salted(salt), key.careful))
                        .toString())
                .replaceAll(match -> original.getOrDefault(
                        match.group().toLowerCase(Locale.ROOT),
                        "other" + match.group().substring(2)));
        return Json.MAPPER.convertValue(Json.parse(translated), Observation.class);
    }
}
