package dev.mcprace.confirm;

import static java.util.Objects.requireNonNull;

import dev.mcprace.check.Evidence;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.Replies;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the successes that learning has missed. A zero in a reply may be a verdict or a position, so a write that works can
 * count as refused in each of its races, and leave them all unjudged. Its effect tells which it is.
 */
final class DoubtfulReplies {
    /** For one kind of reply. Each costs a run, and most such replies are refusals indeed. */
    private static final int MOST_LOOKS = 4;

    private final SerialOracle oracle;
    private final Map<List<Object>, Integer> looks = new HashMap<>();

    DoubtfulReplies(SerialOracle oracle) {
        this.oracle = oracle;
    }

    /** The writes of a clean race whose replies, there and in a serial run, are a success but for a zero. Each is given a look. */
    Map<Call, ReplyKind> worthALook(Trial race) {
        Scenario scenario = race.scenario();
        Evidence evidence = race.evidence();
        Comparison comparison = evidence.comparison();
        // Of more calls, the rest could leave another state just by their order.
        if (comparison == null
                || !race.suspicions().isEmpty()
                || scenario.oracle() != Oracle.SERIAL_ORDERS
                || scenario.burst().size() != 2
                || scenario.disturbs()) {
            return Map.of();
        }
        Map<Call, ReplyKind> doubtful = new LinkedHashMap<>();
        for (Call write : scenario.burst()) {
            Replies known = evidence.profiles().replies().getOrDefault(key(write), Replies.none(false));
            evidence.ledger()
                    .find(write.label())
                    .filter(call -> known.writes() && call.outcome() == Outcome.UNKNOWN)
                    .flatMap(evidence.profiles()::kindOf)
                    .filter(kind -> known.successes().stream().anyMatch(kind::equalsButForZeros)
                            // The observation takes it for a success already if its marker is stored.
                            && (!comparison.observed().failed().contains(write.label())
                                    || new SerialRuns(scenario, comparison).failsAlike(write.label()))
                            && looks.merge(List.of(key(write), kind), 1, Integer::sum) <= MOST_LOOKS)
                    .ifPresent(kind -> doubtful.put(write, kind));
        }
        return doubtful;
    }

    /** The profiles with the successes that this race has shown. */
    Profiles settled(Profiles profiles, Trial race) {
        Map<String, Replies> replies = new LinkedHashMap<>(profiles.replies());
        worthALook(race).forEach((write, kind) -> {
            if (oracle.leftATrace(
                    race.scenario(), write, requireNonNull(race.evidence().comparison()))) {
                replies.computeIfPresent(key(write), (key, known) -> known.withSuccess(kind));
            }
        });
        return updated(profiles, replies);
    }

    /**
     * The profiles with the replies that have a number where a success had none, as the time that a held call took. No further
     * run is needed if the write is stored wherever a serial run stores it, whatever else the race has shown.
     */
    Profiles withStoredWrites(Profiles profiles, Trial race) {
        Comparison comparison = race.evidence().comparison();
        if (comparison == null || race.scenario().disturbs()) {
            return profiles;
        }
        Map<String, Replies> replies = new LinkedHashMap<>(profiles.replies());
        for (Call write : race.scenario().burst()) {
            Replies known = replies.getOrDefault(key(write), Replies.none(false));
            race.evidence()
                    .ledger()
                    .find(write.label())
                    .filter(call -> known.writes() && call.outcome() == Outcome.UNKNOWN)
                    .flatMap(profiles::kindOf)
                    .filter(kind -> known.successes().stream().anyMatch(kind::fillsZerosOf)
                            && isStored(write, race.scenario(), comparison))
                    .ifPresent(kind -> replies.put(key(write), known.withSuccess(kind)));
        }
        return updated(profiles, replies);
    }

    /** Not merely somewhere, since a log may note a call that was refused. */
    private static boolean isStored(Call write, Scenario scenario, Comparison comparison) {
        Set<String> markers = scenario.ownMarkers(write);
        List<String> reads = Call.labels(scenario.reads());
        Function<Observation, List<String>> showing = run -> run.items().keySet().stream()
                .filter(item -> (Observation.isFile(item) || reads.contains(item))
                        && !Collections.disjoint(markers, run.markers(item::equals)))
                .toList();
        List<String> due = comparison.serial().stream()
                .filter(run -> !run.failed().contains(write.label()))
                .flatMap(run -> showing.apply(run).stream())
                .toList();
        return !due.isEmpty() && showing.apply(comparison.observed()).containsAll(due);
    }

    private Profiles updated(Profiles profiles, Map<String, Replies> replies) {
        if (replies.equals(profiles.replies())) {
            return profiles;
        }
        // The serial results that are kept have such a call as failed.
        oracle.forgetRuns();
        return profiles.withReplies(replies);
    }

    private static String key(Call call) {
        return Profiles.key(call.method(), call.params());
    }
}
