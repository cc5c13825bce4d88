package dev.mcprace.check;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Limit;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Noise.View;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Linearizability with no model: some serial order of the same calls must give the same replies and the same files.
 * Where none does, this names what went wrong. An error needs evidence of harm, and a mere difference is a warning.
 */
final class StateCheck implements Check {
    private static final String ACROSS_REPLICAS =
            "Likely a lock or a cache inside one process, which the other replica does not share. Lock in the store itself.";

    @Override
    public Judgement judge(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        Comparison comparison = evidence.comparison();
        if (comparison == null) {
            return !scenario.oracle().comparesRuns() || scenario.burst().isEmpty()
                    ? Judgement.HOLDS
                    : Judgement.unknown(
                            scenario.oracle() == Oracle.LIKELY_ORDERS
                                    ? "no likely serial order explains the batch"
                                    : "the race or its serial runs did not finish within --timeout");
        }
        if (comparison.serial().isEmpty()) {
            return blindness(evidence);
        }
        SerialRuns runs = new SerialRuns(scenario, comparison);
        StateDiff diff = new StateDiff(runs);
        return ArtifactCheck.unparsable(runs, diff)
                .or(() -> ArtifactCheck.failedCheck(
                        Observation.RESTART,
                        Rule.RESTART_FAILS,
                        "The server cannot restart on what it left.",
                        runs,
                        diff))
                .map(Judgement::violated)
                .orElseGet(() -> scenario.oracle() == Oracle.MARKER_SURVIVAL
                        ? MarkerSurvival.judge(runs, diff)
                        : againstOrders(runs, diff))
                .map(found -> asDuplicate(found, runs, diff).orElse(found))
                .map(found -> asTwoWinners(found, runs, diff).orElse(found))
                .map(found -> scenario.usesReplicas()
                        ? found.explained(Stream.concat(found.details().stream(), Stream.of(ACROSS_REPLICAS))
                                .toList())
                        : found)
                .and(Judgement.of(ArtifactCheck.failedCheck(
                        Observation.VERIFY,
                        Rule.VERIFY_FAILS,
                        "Your --verify command fails, and passes after every serial run.",
                        runs,
                        diff)
                        .stream()))
                .and(blindness(evidence));
    }

    /** With no files to compare and no read, equal replies say nothing of the state. */
    private static Judgement blindness(Evidence evidence) {
        Snapshot files = evidence.files();
        return files == null || files.whole() || !evidence.scenario().reads().isEmpty()
                ? Judgement.HOLDS
                : Judgement.unknown("the state kept changing, or held " + Limit.FILES.passed() + " files or "
                        + Limit.FILE_BYTES.passed());
    }

    /** If every write is there and two got the same reply, what was lost is an id's uniqueness, and no update. */
    private static Optional<Suspicion> asDuplicate(Suspicion found, SerialRuns runs, StateDiff diff) {
        List<Call> writes = runs.acknowledgedWrites();
        if (found.rule() != Rule.LOST_UPDATE
                || writes.size() < 2
                || !MarkerEvidence.allStored(runs)
                || !WriteReplies.alike(runs)
                || !ValueEvidence.hasDuplicate(runs)) {
            return Optional.empty();
        }
        return Optional.of(diff.suspect(
                Rule.DUPLICATE,
                "An id is given out twice: " + diff.writes() + " got the same one.",
                runs.differences(runs.closest(), View.UNORDERED, item -> true)));
    }

    /** Whatever that did to the state, it is plainest told by the refusal that is missing. */
    private static Optional<Suspicion> asTwoWinners(Suspicion found, SerialRuns runs, StateDiff diff) {
        return runs.refusedSerially()
                .filter(loser -> runs.burst.size() == 2
                        && found.severity() == Severity.ERROR
                        && found.rule().family().equals("state"))
                .map(loser -> diff.suspect(
                        found.rule(),
                        diff.writes() + " both succeeded. One at a time, in either order, one of them is refused.",
                        List.of(loser.label())));
    }

    private static Judgement againstOrders(SerialRuns runs, StateDiff diff) {
        if (runs.explained()) {
            return runs.showsNoState()
                    ? Judgement.unknown("each read of the state shows other records each time")
                    : Judgement.HOLDS;
        }
        if (!runs.setUpAlike()) {
            return Judgement.unknown(SerialRuns.OTHER_SET_UP);
        }
        if (runs.stateExplained()) {
            return Judgement.of(failure(runs, diff).stream());
        }
        // A write whose outcome is unknown may have done part of its work, so only the loss of another is proved.
        if (runs.burst.stream()
                .anyMatch(call -> call.solo().writes()
                        && (runs.observed.unknown().contains(call.label())
                                || runs.strangeFailures().contains(call)))) {
            return MarkerEvidence.erased(runs, diff)
                    .or(() -> MarkerEvidence.takenOver(runs, diff))
                    .or(() -> failure(runs, diff))
                    .map(Judgement::violated)
                    .orElseGet(() -> difference(runs, diff)
                                    .filter(found -> found.severity() == Severity.ERROR)
                                    .isPresent()
                            ? Judgement.unknown("a write may have done only part of its work")
                            : Judgement.HOLDS);
        }
        return Judgement.of(difference(runs, diff).stream());
    }

    private static Optional<Suspicion> difference(SerialRuns runs, StateDiff diff) {
        if (!runs.agreeing(View.UNORDERED, item -> true).isEmpty()) {
            return Optional.of(diff.suspect(
                    Rule.ORDER_ONLY,
                    "The result differs from a serial one in order alone.",
                    runs.differences(runs.closest(), View.MASKED, item -> true)));
        }
        if (!runs.agreeing(View.UNORDERED, item -> !Observation.isFile(item)).isEmpty()) {
            return ArtifactCheck.filesAlone(runs, diff);
        }
        Set<String> restless = runs.restlessReads();
        if (!runs.agreeingInSubstance(item -> !restless.contains(item)).isEmpty()) {
            return Optional.empty();
        }
        return staleRead(runs, diff, true)
                .or(() -> MarkerEvidence.lostUpdate(runs, diff))
                .or(() -> MarkerEvidence.duplicate(runs, diff))
                .or(() -> tornRead(runs, diff))
                .or(() -> ArtifactCheck.blend(runs, diff))
                .or(() -> byValues(runs, diff)
                        .map(found -> found.rule() == Rule.NOT_LINEARIZABLE && found.severity() == Severity.ERROR
                                ? staleRead(runs, diff, false).orElse(found)
                                : found));
    }

    /**
     * All else shows the write, but a later read repeats what the same read gave while it overlapped that write.
     *
     * @param byMarkers whether its markers have to show that. A count or a time may be bookkeeping. Where one is known to be
     *     wrong, it is enough that the read is that of a run without the write.
     */
    private static Optional<Suspicion> staleRead(SerialRuns runs, StateDiff diff, boolean byMarkers) {
        Set<String> repeating = runs.scenario.reads().stream()
                .filter(later -> runs.burst.stream()
                        .anyMatch(read -> !read.solo().writes()
                                && read.subject().equals(later.subject())
                                && runs.observed.item(read.label()).equals(runs.observed.item(later.label()))))
                .map(Call::label)
                .collect(Collectors.toSet());
        boolean witnessed = runs.observed.items().keySet().stream()
                .anyMatch(item -> runs.isStored(item) && !runs.isLog(item) && !repeating.contains(item));
        return runs.agreeingInSubstance(item -> !repeating.contains(item)).stream()
                .filter(run -> witnessed && runs.acknowledgedWrites().size() == 1)
                .map(run -> runs.differences(run, View.UNORDERED, repeating::contains))
                .filter(stale -> !byMarkers
                        ? runs.partial.stream()
                                .anyMatch(run -> runs.differences(run, View.UNORDERED, stale::contains)
                                        .isEmpty())
                        : runs.serial.stream()
                                .noneMatch(run ->
                                        run.markers(stale::contains).equals(runs.observed.markers(stale::contains))))
                .findFirst()
                .map(stale -> diff.suspect(
                        Rule.STALE_READ,
                        "A read is stale: " + runs.acknowledgedWrites().get(0).subject()
                                + " had returned, but a later read still gave the answer of one that overlapped it.",
                        stale))
                .map(found -> found.explained(Stream.concat(
                                found.details().stream(),
                                Stream.of("Likely a cache that a slow read fills after the write has cleared it."))
                        .toList()));
    }

    /** An overlapping call failed, as it does in no serial run. Its effect says whether the failure was true. */
    private static Optional<Suspicion> failure(SerialRuns runs, StateDiff diff) {
        List<Call> strange = runs.strangeFailures();
        Optional<Call> effective = Stream.concat(runs.refusedAsBusy().stream(), strange.stream())
                .filter(call -> runs.stateExplained()
                        && runs.agreeingWithout(List.of(call)).isEmpty())
                .findFirst();
        return effective
                .map(call -> runs.observed.flagged(call.label())
                                || !runs.observed.unknown().contains(call.label())
                        ? diff.suspect(
                                Rule.REFUSAL_TOOK_EFFECT,
                                "A call that was refused took effect all the same.",
                                List.of(call.label()))
                        : diff.suspect(
                                Rule.ODD_REPLY,
                                "The final state is a serial one, but a write's reply is not:",
                                List.of(call.label())))
                .or(
                        () -> strange.stream()
                                .findFirst()
                                .filter(first -> strange.stream().allMatch(runs::refusedForTheState))
                                .map(
                                        read -> diff.suspect(
                                                        Rule.TORN_READ,
                                                        "A read saw a state that no serial order has:",
                                                        List.of(read.label()))
                                                .lowered(
                                                        Basis.SHOULD,
                                                        "That is one of its usual refusals, as for a record that does not exist. If it also means \"not now\", match it with 'busy'.")))
                .or(() -> strange.stream()
                        .findFirst()
                        .map(call -> diff.suspect(
                                Rule.ERROR_UNDER_OVERLAP,
                                "A call to " + call.subject()
                                        + " failed while calls overlapped. One at a time, in any order, it works.",
                                List.of(call.label()))));
    }

    /** The final state is a serial one; only what an overlapping read saw is not. */
    private static Optional<Suspicion> tornRead(SerialRuns runs, StateDiff diff) {
        Set<String> readers = runs.burst.stream()
                .filter(call -> !call.solo().writes())
                .map(Call::label)
                .collect(Collectors.toSet());
        return runs.agreeingInSubstance(item -> !readers.contains(item)).stream()
                .findFirst()
                .map(run -> {
                    List<String> differing = runs.differences(run, View.UNORDERED, readers::contains);
                    long files = runs.observed.items().keySet().stream()
                            .filter(item -> runs.isDataFile(item)
                                    && !runs.isLog(item)
                                    && !runs.observed.markers(item::equals).isEmpty())
                            // One that the writes leave as it is belongs to another store.
                            .filter(item -> runs.partial.isEmpty()
                                    || runs.partial.stream()
                                            .anyMatch(without -> !runs.differences(
                                                            run, without, View.UNORDERED, item::equals)
                                                    .isEmpty()))
                            .count();
                    Suspicion torn = files > 1
                            ? diff.suspect(
                                    Rule.MULTI_FILE_READ,
                                    "A read of a store with several files saw a state that no serial order has:",
                                    differing)
                            : diff.suspect(Rule.TORN_READ, "A read saw a state that no serial order has:", differing);
                    if (runs.scenario.lags()) {
                        return torn.lowered(
                                Basis.SHOULD, "Writes take time to show on this server, so this may be lag.");
                    }
                    if (differing.stream().allMatch(runs::sawPartOfBatch)) {
                        return torn.lowered(
                                Basis.SHOULD, "It saw some items of a batch, and the final state is right.");
                    }
                    return differing.stream().anyMatch(read -> ValueEvidence.isTorn(runs, read))
                            ? torn
                            : torn.lowered(
                                    Basis.SHOULD,
                                    "It lacked nothing that both serial orders show, so this may be work in progress.");
                });
    }

    /** Two writes of one marker leave it in place if either is lost, so only its count tells. */
    private static boolean lacksACopy(SerialRuns runs, String item) {
        List<Set<String>> written = runs.acknowledgedWrites().stream()
                .map(write -> Markers.in(write.params()))
                .toList();
        return written.size() > 1
                && Set.copyOf(written).size() == 1
                && written.get(0).stream()
                        .anyMatch(marker -> runs.serial.stream()
                                .allMatch(run ->
                                        run.occurrences(item, marker) > runs.observed.occurrences(item, marker)));
    }

    private static Optional<Suspicion> byValues(SerialRuns runs, StateDiff diff) {
        List<String> differing = runs.differences(runs.closest(), View.UNORDERED, item -> !runs.isBackup(item));
        Harm state = ValueEvidence.of(runs, item -> runs.isStored(item) && !runs.isLog(item));
        if (state == Harm.WRONG_VALUE && differing.stream().anyMatch(item -> lacksACopy(runs, item))) {
            return Optional.of(diff.suspect(
                    Rule.LOST_UPDATE,
                    "A write is lost: " + diff.writes() + " stored the same value, and fewer copies are left.",
                    differing));
        }
        return switch (state) {
            case MISSING_EFFECT, WRONG_VALUE ->
                Optional.of(
                        WriteReplies.alike(runs)
                                ? diff.suspect(
                                        Rule.LOST_UPDATE,
                                        "An update is lost: " + diff.writes()
                                                + " gave the same reply, as if each had been alone.",
                                        differing)
                                : diff.suspect(
                                        Rule.NOT_LINEARIZABLE,
                                        (state == Harm.MISSING_EFFECT ? "An effect is missing: " : "A value is wrong: ")
                                                + "no serial order of "
                                                + diff.writes().replace("The ", "the ") + " leaves this state.",
                                        differing));
            case DUPLICATE ->
                Optional.of(diff.suspect(
                        Rule.DUPLICATE,
                        "Two records were given a value that serially only one of them gets:",
                        differing));
            case SHORT_COUNT, BOOKKEEPING ->
                WriteReplies.harm(runs, diff)
                        .or(
                                () -> Optional.of(
                                        diff.suspect(
                                                        Rule.NOT_LINEARIZABLE,
                                                        "No serial order explains the result:",
                                                        differing)
                                                .lowered(
                                                        Basis.SHOULD,
                                                        "Every write is there, so this may be bookkeeping. If so, leave it out with 'masks'.")));
            case GAP -> WriteReplies.harm(runs, diff);
            case NONE ->
                WriteReplies.harm(runs, diff)
                        .or(() -> Optional.of(diff.suspect(
                                Rule.ODD_REPLY,
                                "The final state is a serial one, but a write's reply is not:",
                                differing)));
        };
    }
}
