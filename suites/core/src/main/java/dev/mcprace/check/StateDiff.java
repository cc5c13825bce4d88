package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Text;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Words a state suspicion: the serial outcomes beside the observed one, and a diff for a file. */
public final class StateDiff {
    private static final int MOST_ORDERS = 3;
    private static final int MOST_DIFF_LINES = 6;
    private static final int VALUE_WIDTH = 62;
    private static final int DIFF_WIDTH = 74;

    private final Scenario scenario;
    private final SerialRuns runs;

    public StateDiff(SerialRuns runs) {
        this.scenario = runs.scenario;
        this.runs = runs;
    }

    Suspicion suspect(Rule rule, String summary, List<String> items) {
        List<String> details = new ArrayList<>();
        items.stream()
                .filter(item -> !Observation.isFile(item))
                .sorted(Comparator.comparing(item -> !runs.isFinal(item)))
                .limit(1)
                .forEach(item -> details.addAll(sideBySide(item)));
        items.stream()
                .filter(Observation::isFile)
                .limit(details.isEmpty() ? 2 : 1)
                .forEach(item -> details.addAll(diff(item)));
        List<String> masked = runs.noise.describe(this::name);
        if (!masked.isEmpty() && scenario.oracle() != Oracle.MARKER_SURVIVAL) {
            details.add("Masked, as it varies between equal runs: " + Text.clip(String.join("; ", masked), 200) + ".");
        }
        List<String> calls = Stream.concat(
                        Call.labels(runs.burst).stream(),
                        items.stream()
                                .filter(runs.observed.order()::contains)
                                .filter(runs::isFinal)
                                .limit(1))
                .distinct()
                .toList();
        return new Suspicion(rule, Proof.SERIAL_RUNS, summary.replaceAll(":$", "."), calls, details, "");
    }

    /** The observed run, and then one run of each serial order. */
    public Map<String, Observation> columns() {
        Map<String, Observation> columns = new LinkedHashMap<>(Map.of("overlapping", runs.observed));
        runs.serial.stream()
                .takeWhile(run -> columns.size() <= MOST_ORDERS)
                .forEach(run -> columns.putIfAbsent(order(run), run));
        return columns;
    }

    /** The replies and files that differ from the closest serial run's. */
    public List<String> differing() {
        Observation serial = runs.closest();
        return Stream.concat(runs.observed.items().keySet().stream(), serial.items().keySet().stream())
                .distinct()
                .filter(item -> !runs.observed.item(item).equals(serial.item(item)))
                .toList();
    }

    public String name(String item) {
        if (Observation.isFile(item)) {
            return "The " + Snapshot.title(item.substring(Observation.FILE.length()));
        }
        return scenario.calls().stream()
                .filter(call -> call.label().equals(item))
                .findFirst()
                .map(call -> scenario.nameOf(item) + ", " + call.subject())
                .orElse(item);
    }

    private String order(Observation run) {
        List<String> burst = Call.labels(runs.burst);
        List<String> names = run.order().stream()
                .filter(burst::contains)
                .map(scenario::nameOf)
                .toList();
        return names.isEmpty()
                ? "neither"
                : names.size() > 4 ? names.get(0) + " to " + names.get(names.size() - 1) : String.join(" then ", names);
    }

    private List<String> sideBySide(String item) {
        Map<String, String> outcomes = new LinkedHashMap<>(
                Map.of("overlapping", runs.observed.item(item).toString()));
        runs.serial.stream()
                .filter(run -> run.items().containsKey(item))
                .forEach(run -> outcomes.putIfAbsent(order(run), run.item(item).toString()));
        // Long replies often differ only near their end.
        String first = outcomes.values().iterator().next();
        int common = outcomes.values().stream()
                .mapToInt(other -> Arrays.mismatch(first.toCharArray(), other.toCharArray()))
                .filter(at -> at >= 0)
                .min()
                .orElse(0);
        int skipped = outcomes.values().stream().allMatch(value -> value.length() <= VALUE_WIDTH)
                ? 0
                : Math.max(0, common - 14);
        return Stream.concat(
                        Stream.of(name(item) + ", gives:"),
                        outcomes.entrySet().stream()
                                .limit(MOST_ORDERS + 1)
                                .map(outcome -> String.format(
                                        "  %-12s %s",
                                        outcome.getKey(),
                                        Text.clip(
                                                (skipped > 0 ? "..." : "")
                                                        + outcome.getValue().substring(skipped),
                                                VALUE_WIDTH))))
                .toList();
    }

    private List<String> diff(String item) {
        Observation serial = runs.closest();
        if (serial.formats().containsKey(item)
                && !runs.observed.formats().containsKey(item)
                && runs.observed.item(item).isTextual()) {
            String text = runs.observed.item(item).asText().strip();
            return List.of("It ends in: "
                    + (text.length() > VALUE_WIDTH ? "..." + text.substring(text.length() - VALUE_WIDTH) : text));
        }
        List<String> changed = changes(item, 0).limit(MOST_DIFF_LINES).toList();
        return Stream.concat(
                        Stream.of(diffTitle(item)),
                        changed.stream()
                                .map(line -> "  " + line.charAt(0) + " "
                                        + Text.clip(fromDifference(line, changed), DIFF_WIDTH)))
                .toList();
    }

    /** A long line is shown from where it departs from its counterpart, if that is beyond the margin. */
    private static String fromDifference(String line, List<String> changed) {
        int common = changed.stream()
                .filter(other -> other.charAt(0) != line.charAt(0))
                .mapToInt(other -> Arrays.mismatch(
                        line.substring(1).toCharArray(), other.substring(1).toCharArray()))
                .max()
                .orElse(0);
        return common > DIFF_WIDTH - 15
                ? "..." + line.substring(common - 25)
                : line.substring(1).strip();
    }

    public String diffTitle(String file) {
        Observation serial = runs.closest();
        String state = runs.observed.item(file).isMissingNode()
                ? " is missing"
                : serial.item(file).isMissingNode() ? " is extra" : "";
        return name(file) + state + " (- " + order(serial) + ", + overlapping):";
    }

    /** The lines of a unified diff from the closest serial run, with this many unchanged ones around each change. */
    public Stream<String> changes(String file, int context) {
        List<String> expected = lines(runs.closest().item(file));
        return UnifiedDiffUtils.generateUnifiedDiff(
                        "", "", expected, DiffUtils.diff(expected, lines(runs.observed.item(file))), context)
                .stream()
                .skip(2)
                .filter(line -> !line.startsWith("@@"));
    }

    private static List<String> lines(JsonNode value) {
        if (value.isValueNode()) {
            return value.asText().lines().limit(2000).toList();
        }
        return (value.isArray()
                        ? value.valueStream().map(JsonNode::toString)
                        : value.propertyStream()
                                .flatMap(field -> field.getValue().size() > 0
                                                || field.getValue().asText().contains("\n")
                                        ? lines(field.getValue()).stream().map(line -> field.getKey() + ": " + line)
                                        : Stream.of(field.getKey() + ": " + field.getValue())))
                .limit(2000)
                .toList();
    }
}
