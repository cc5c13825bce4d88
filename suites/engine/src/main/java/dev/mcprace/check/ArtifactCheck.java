package dev.mcprace.check;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Text;
import dev.mcprace.compare.Noise.View;
import dev.mcprace.compare.Observation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The files are whole, agree with the replies, and could have come from a serial run. */
final class ArtifactCheck {
    private ArtifactCheck() {}

    static Optional<Suspicion> unparsable(SerialRuns runs, StateDiff diff) {
        return runs.observed.problems().entrySet().stream()
                .filter(problem -> Observation.isFile(problem.getKey())
                        && !runs.observed.formats().containsKey(problem.getKey())
                        && runs.serial.stream().allMatch(run -> run.formats().containsKey(problem.getKey())))
                .findFirst()
                .map(problem -> diff.suspect(
                        Rule.UNPARSABLE,
                        diff.name(problem.getKey()) + " is "
                                + runs.serial.get(0).formats().get(problem.getKey())
                                + " after every serial run, and now does not parse: "
                                + Text.clip(
                                        problem.getValue().isEmpty()
                                                ? "it is binary"
                                                : problem.getValue().replaceFirst(": was expecting .*", ""),
                                        120),
                        List.of(problem.getKey())));
    }

    static Optional<Suspicion> failedCheck(String what, Rule rule, String summary, SerialRuns runs, StateDiff diff) {
        return Optional.ofNullable(runs.observed.problems().get(what))
                .filter(output ->
                        runs.serial.stream().noneMatch(run -> run.problems().containsKey(what)))
                .map(output -> diff.suspect(rule, summary, List.of())
                        .explained(output.lines()
                                .filter(line -> !line.isBlank())
                                .limit(8)
                                .map(line -> "  " + Text.clip(line, 150))
                                .toList()));
    }

    /** A text file that starts as one serial order leaves it and ends as another does. */
    static Optional<Suspicion> blend(SerialRuns runs, StateDiff diff) {
        return runs.observed.items().keySet().stream()
                .filter(file ->
                        Observation.isFile(file) && runs.observed.item(file).isTextual())
                .filter(file -> {
                    String text = runs.observed.item(file).asText();
                    List<String> serial = runs.serial.stream()
                            .map(run -> run.item(file).asText())
                            .toList();
                    return !serial.contains(text)
                            && serial.stream()
                                    .anyMatch(shorter -> !shorter.isEmpty()
                                            && text.startsWith(shorter)
                                            && serial.stream()
                                                    .anyMatch(longer ->
                                                            longer.endsWith(text.substring(shorter.length()))));
                })
                .findFirst()
                .map(file -> diff.suspect(Rule.DIVERGED, "A file is a blend of two writes:", List.of(file)));
    }

    /** Every reply is that of some serial run, but the files are not. */
    static Optional<Suspicion> filesAlone(SerialRuns runs, StateDiff diff) {
        Observation nearest = runs.agreeing(View.UNORDERED, item -> !Observation.isFile(item)).stream()
                .min(Comparator.comparingInt(run -> runs.differences(run, View.UNORDERED, Observation::isFile)
                        .size()))
                .orElseThrow();
        List<String> differing = runs.differences(nearest, View.UNORDERED, Observation::isFile);
        if (!runs.agreeingInSubstance(item -> true).isEmpty()) {
            return Optional.of(diff.suspect(Rule.LOG_DIFFERS, "Only a backup is not that of a serial run:", differing));
        }
        Predicate<String> wholeLog = file ->
                runs.isLog(file) && runs.observed.markers(file::equals).containsAll(nearest.markers(file::equals));
        List<String> data = differing.stream()
                .filter(file -> runs.isDataFile(file) && !wholeLog.test(file))
                .toList();
        if (data.isEmpty()) {
            return Optional.of(diff.suspect(
                    Rule.LOG_DIFFERS,
                    "An append-only file holds every write, but is not that of a serial run:",
                    differing));
        }
        if (data.stream()
                .allMatch(file -> runs.observed.items().containsKey(file)
                        && runs.serial.stream().noneMatch(run -> run.items().containsKey(file)))) {
            return Optional.of(diff.suspect(Rule.LEFTOVER, "A file is left that no serial run leaves:", data));
        }
        if (runs.scenario.lags()
                && !nearest.markers(Observation::isFile).isEmpty()
                && runs.observed.markers(runs::isDataFile).containsAll(nearest.markers(runs::isDataFile))
                && data.stream()
                        .allMatch(file -> !runs.observed.items().containsKey(file)
                                || runs.observed.markers(file::equals).equals(nearest.markers(file::equals)))) {
            return Optional.of(diff.suspect(
                    Rule.LOG_DIFFERS,
                    "The files hold every write. This server saves late, so several writes may have shared one save:",
                    data));
        }
        String stores = data.stream().allMatch(item -> Snapshot.holdsRows(item.substring(Observation.FILE.length())))
                ? "rows"
                : "files";
        boolean eachAloneFits = data.stream()
                .allMatch(file -> !runs.agreeing(View.UNORDERED, file::equals).isEmpty());
        return switch (ValueEvidence.of(runs, item -> !runs.isBackup(item) && !wholeLog.test(item))) {
            case NONE, GAP -> Optional.empty();
            case BOOKKEEPING, SHORT_COUNT ->
                Optional.of(diff.suspect(
                        Rule.LOG_DIFFERS,
                        "A file holds every write, and differs from a serial run's only in its bookkeeping:",
                        data));
            case DUPLICATE, MISSING_EFFECT, WRONG_VALUE ->
                Optional.of(diff.suspect(
                        Rule.DIVERGED,
                        eachAloneFits
                                ? "The " + stores
                                        + " disagree with each other or with the replies: each is from another serial order."
                                : "The replies are those of a serial run, but the " + stores + " are not:",
                        data));
        };
    }
}
