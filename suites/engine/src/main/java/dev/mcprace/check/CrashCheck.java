package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Noise.View;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Action;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a server has after a kill and a restart is what it has after an orderly restart, with the interrupted call or
 * without. It may leave any files, and mend them as it starts, so they are judged only where no read shows them.
 */
final class CrashCheck implements Check {
    @Override
    public Judgement judge(Evidence evidence) {
        Comparison comparison = evidence.comparison();
        boolean politely = evidence.history().did(Action.TERMINATE);
        if (evidence.scenario().oracle() != Oracle.CRASH) {
            return Judgement.HOLDS;
        }
        if (!evidence.scenario().observation().contains(new Step.Restart())
                || comparison == null
                || comparison.serial().isEmpty()
                || !(politely || evidence.history().did(Action.KILL))
                || comparison.serial().stream().anyMatch(run -> run.problems().containsKey(Observation.RESTART))) {
            return Judgement.unknown("the server was not ended and restarted, with serial runs to compare");
        }
        SerialRuns runs = new SerialRuns(evidence.scenario(), comparison);
        if (!runs.setUpAlike()) {
            return Judgement.unknown(SerialRuns.OTHER_SET_UP);
        }
        String after = "After " + (politely ? "SIGTERM" : "a kill");
        return Judgement.of(restartFails(runs, after).or(() -> lost(runs, after)).or(() -> torn(runs, after)).stream());
    }

    private static Optional<Suspicion> restartFails(SerialRuns runs, String after) {
        return Optional.ofNullable(runs.observed.problems().get(Observation.RESTART))
                .map(output -> suspect(
                        Rule.CRASH_RESTART_FAILS,
                        after + ", the server cannot start again.",
                        runs,
                        List.of(),
                        output.lines()
                                .filter(line -> !line.isBlank() && !line.matches("\\s+at .*"))
                                .limit(8)
                                .toList()));
    }

    private static Predicate<String> witness(SerialRuns runs) {
        return runs.scenario.reads().isEmpty()
                ? item -> runs.isDataFile(item) && !runs.isLog(item)
                : item -> runs.isFinalRead(item) && answeredSerially(runs, item);
    }

    /** One that asks for what the interrupted call may not have made is refused in some serial run, and shows nothing. */
    private static boolean answeredSerially(SerialRuns runs, String read) {
        return runs.serial.stream().noneMatch(run -> run.failed().contains(read))
                && runs.scenario.call(read).stream()
                        .flatMap(call -> call.references().values().stream())
                        .noneMatch(reference -> runs.excused.contains(reference.call()));
    }

    private static Optional<Suspicion> lost(SerialRuns runs, String after) {
        Predicate<String> witness = witness(runs);
        Set<String> owed = new TreeSet<>(runs.serial.get(0).markers(witness));
        runs.serial.forEach(run -> owed.retainAll(run.markers(witness)));
        Set<String> left = runs.observed.markers(witness);
        List<Call> writes = Stream.concat(
                        Step.calls(runs.scenario.setUp()).stream(), runs.acknowledgedWrites().stream())
                .filter(call -> call.solo().writes()
                        && Markers.in(call.params()).stream()
                                .anyMatch(marker -> owed.contains(marker) && !left.contains(marker)))
                .toList();
        boolean everything = owed.stream().noneMatch(left::contains)
                && writes.stream().anyMatch(write -> !runs.burst.contains(write));
        return Optional.of(writes)
                .filter(calls -> !calls.isEmpty())
                .map(calls -> suspect(
                        Rule.CRASH_LOST_WRITE,
                        after + " and a restart, "
                                + (everything
                                        ? "the server has lost its whole store: no write that it had acknowledged is left."
                                        : "the acknowledged write of "
                                                + String.join(
                                                        " and ",
                                                        calls.stream()
                                                                .map(call -> runs.scenario.nameOf(call.label()))
                                                                .toList())
                                                + " is gone."),
                        runs,
                        Stream.concat(
                                        Stream.of(calls.get(0).label()),
                                        odd(runs, witness).stream().limit(1))
                                .toList(),
                        differences(runs, odd(runs, witness))));
    }

    private static Optional<Suspicion> torn(SerialRuns runs, String after) {
        List<String> odd = runs.scenario.reads().isEmpty()
                ? runs.observed.problems().keySet().stream()
                        .filter(file -> runs.serial.stream()
                                        .anyMatch(run -> run.formats().containsKey(file))
                                && runs.serial.stream()
                                        .noneMatch(run -> run.problems().containsKey(file)))
                        .toList()
                : odd(runs, witness(runs)).stream()
                        .filter(read -> !onlyUnfinished(runs, read))
                        .toList();
        boolean acknowledged = !runs.acknowledgedWrites().isEmpty();
        return Optional.of(odd)
                .filter(items -> !items.isEmpty())
                .map(items -> acknowledged
                        ? suspect(
                                Rule.CRASH_LOST_WRITE,
                                after
                                        + " and a restart, the server shows less than the write that it had acknowledged.",
                                runs,
                                items.subList(0, 1),
                                differences(runs, items))
                        : suspect(
                                Rule.CRASH_TORN_WRITE,
                                after
                                        + " and a restart, the state is neither that before the interrupted write nor that after it.",
                                runs,
                                items.subList(0, 1),
                                differences(runs, items)));
    }

    /** Where work goes on after the reply, a record that is whole may rightly be in an earlier state, as a queued job is. */
    private static boolean onlyUnfinished(SerialRuns runs, String read) {
        Set<String> shown = runs.observed.markers(read::equals);
        return runs.scenario.observation().stream()
                        .anyMatch(step -> step instanceof Step.Settle settle && settle.millis() > 0)
                && !shown.isEmpty()
                && runs.serial.stream()
                        .anyMatch(run -> run.markers(read::equals).equals(shown));
    }

    /** Those that are as in no serial run. Each is judged alone, since a log may rightly be ahead of the data. */
    private static List<String> odd(SerialRuns runs, Predicate<String> items) {
        return runs.serial.get(0).items().keySet().stream()
                .filter(items)
                .filter(item -> runs.serial.stream()
                        .noneMatch(run -> runs.differences(runs.observed, run, View.UNORDERED, item::equals)
                                .isEmpty()))
                .toList();
    }

    private static List<String> differences(SerialRuns runs, List<String> items) {
        return items.stream()
                .limit(1)
                .flatMap(item -> {
                    String seen = runs.observed.item(item).toString();
                    String orderly = runs.serial.get(0).item(item).toString();
                    // From the start of a value, since the middle of a secret would not be known for one.
                    int from = Math.max(
                            0, seen.lastIndexOf('"', Arrays.mismatch(seen.toCharArray(), orderly.toCharArray()) - 30));
                    UnaryOperator<String> part = text -> Text.clip((from == 0 ? "" : "...") + text.substring(from), 62);
                    return Stream.of(
                            Observation.isFile(item)
                                    ? "The file " + item.substring(Observation.FILE.length()) + " holds:"
                                    : runs.scenario.nameOf(item) + " gives:",
                            "  after this   " + part.apply(seen),
                            "  with no kill " + part.apply(orderly));
                })
                .toList();
    }

    private static Suspicion suspect(
            Rule rule, String summary, SerialRuns runs, List<String> items, List<String> details) {
        return new Suspicion(
                rule,
                Proof.SERIAL_RUNS,
                summary,
                Stream.concat(Call.labels(runs.burst).stream(), items.stream())
                        .filter(item -> !Observation.isFile(item))
                        .distinct()
                        .toList(),
                details,
                "");
    }
}
