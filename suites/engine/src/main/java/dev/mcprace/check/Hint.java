package dev.mcprace.check;

import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Normalizer;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Event;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says what kind of mistake the evidence of a race points to. */
public final class Hint {
    private static final Pattern CANNOT_PARSE = Pattern.compile(
            "(?i)pars(e|ing)|unexpected (token|end|non-|char)|extra data|expecting value|corrupt|malformed|not a zip|SyntaxError");

    private Hint() {}

    /** Empty if it points to none more than its rule does. */
    public static Optional<String> of(Suspicion found, Evidence evidence) {
        Comparison comparison = evidence.comparison();
        Scenario scenario = evidence.scenario();
        if (found.details().stream().anyMatch(detail -> detail.startsWith("Likely")) || scenario.alreadySerial()) {
            return Optional.empty();
        }
        if (found.rule() == Rule.STAYS_BROKEN) {
            return evidence.exchanges(found.calls()).stream()
                    .findFirst()
                    .filter(call -> scenario.writes())
                    .flatMap(call -> ofLastingFailure(call.describe()));
        }
        boolean readIsHeld =
                scenario.hold().isPresent() && !scenario.burst().get(0).solo().writes();
        return temporaryName(evidence)
                .map(name -> "Likely a shared temporary name: both calls write " + name
                        + ". Give each its own, and lock from the read to the rename.")
                .or(() -> Interleaving.of(evidence)
                        .filter(story -> readIsHeld && story.readAndOverwrote())
                        .map(story -> "Likely a read that also saves: it writes back the " + story.overwritten()
                                + " that it loaded before the write. Save nothing there, or lock it as a write."))
                .or(() -> Optional.of(
                                "Likely a stale cache: the read stores what it loaded before the write. Drop a value if a write came while it was loading.")
                        .filter(hint -> readIsHeld
                                && comparison != null
                                && !comparison.serial().isEmpty()
                                && !new SerialRuns(scenario, comparison).endExplained()))
                .or(() -> Optional.of(
                                "Likely a check before an await, which no longer holds after it. Check again where you write, or keep a lock from the check to the write.")
                        .filter(hint -> comparison != null
                                && !comparison.serial().isEmpty()
                                && new SerialRuns(scenario, comparison)
                                        .refusedSerially()
                                        .isPresent()))
                .or(() -> scenario.hold().isPresent() || found.proof() != Proof.SERIAL_RUNS
                        ? Optional.empty()
                        : ofSameTick(evidence
                                .exchanges(Call.labels(scenario.burst().stream()
                                        .filter(call -> call.solo().writes())
                                        .toList()))
                                .stream()
                                .flatMap(call -> call.reply().stream())
                                .map(reply -> reply.payload().toString())
                                .toList()))
                .or(() -> Optional.of(
                                "Likely a read-modify-write with no lock, or with one that lets several waiters in at once: it was not shown with two calls.")
                        .filter(hint -> found.rule() == Rule.LOST_UPDATE
                                && scenario.burst().size() > 2));
    }

    /** From the replies of writes that overlapped. Calls need not interleave to meet in one tick. */
    static Optional<String> ofSameTick(List<String> replies) {
        Set<String> seen = new HashSet<>();
        return replies.stream()
                .flatMap(reply -> Normalizer.EPOCH
                        .matcher(reply)
                        .results()
                        .map(MatchResult::group)
                        .distinct())
                // Two calls of a correct server meet in one second all the time.
                .filter(tick -> !tick.matches("\\d{10}") && !seen.add(tick))
                .findFirst()
                .map(
                        tick -> "Two calls got " + tick
                                + ", a reading of the clock. If that is an id, take ids from a counter or at random. If not, look for a missing lock.");
    }

    /** From what a tool goes on saying after writes have overlapped. */
    static Optional<String> ofLastingFailure(String said) {
        return Optional.of(
                        "Likely a file that two calls wrote at once, and that no longer parses. Lock from the read to the write, and write a new file and rename it.")
                .filter(hint -> CANNOT_PARSE.matcher(said).find());
    }

    /** A file that several calls write, and that no serial run leaves. A lock's file is never the cause of a write that is lost. */
    private static Optional<String> temporaryName(Evidence evidence) {
        Comparison comparison = evidence.comparison();
        return evidence
                .history()
                .all(Event.Traced.class)
                .filter(traced -> traced.entry().kind() == TraceEntry.Kind.WRITE
                        && traced.entry().truncates()
                        && !traced.call().isEmpty())
                .collect(Collectors.groupingBy(
                        traced -> traced.entry().path(),
                        TreeMap::new,
                        Collectors.mapping(Event.Traced::call, Collectors.toSet())))
                .entrySet()
                .stream()
                .filter(file -> file.getValue().size() > 1
                        && comparison != null
                        && !comparison.serial().isEmpty()
                        && comparison.serial().stream()
                                .noneMatch(run -> run.items().containsKey(Observation.FILE + file.getKey())))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
