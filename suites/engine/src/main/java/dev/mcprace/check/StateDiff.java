package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Text;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words a state suspicion: the serial outcomes beside the observed one, and a diff for a file. */
public final class StateDiff {
    private static final int MOST_ORDERS = 3;
    private static final int MOST_DIFF_LINES = 3;
    private static final int VALUE_WIDTH = 62;
    private static final int DIFF_WIDTH = 74;

    private final Scenario scenario;
    private final SerialRuns runs;

    public StateDiff(SerialRuns runs) {
        this.scenario = runs.scenario;
        this.runs = runs;
    }

    Suspicion suspect(Rule rule, String summary, List<String> items) {
        // One place is enough. The state comes before the replies, since an id in a reply mostly only follows from it.
        List<String> details = items.stream()
                .sorted(Comparator.comparing(
                                (String item) -> rule == Rule.DUPLICATE ? runs.isFinal(item) : !runs.isFinal(item))
                        .thenComparing(item -> runs.observed
                                .markers(item::equals)
                                .equals(runs.closest().markers(item::equals)))
                        .thenComparing(item -> !Observation.isFile(item)))
                .map(item -> isShort(item) ? sideBySide(item) : diff(item))
                .filter(lines -> lines.size() > 1)
                .findFirst()
                .orElse(List.of());
        if (rule == Rule.LOST_UPDATE
                && !details.isEmpty()
                && runs.endExplained()
                && items.stream().noneMatch(runs::isFinal)) {
            details = Stream.concat(
                            Stream.of("The state is that of " + order(runs.closest()) + ", but the replies are not."),
                            details.stream())
                    .toList();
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

    /** Whether this is the observed run or the closest serial one, and the two differ here in more than noise. */
    public boolean marks(Observation run, String item) {
        return (run.equals(runs.observed) || run.equals(runs.closest()))
                && !runs.differences(runs.observed, runs.closest(), Noise.View.MASKED, item::equals)
                        .isEmpty();
    }

    /** The observed run, and then one run of each serial order, the closest first. */
    public Map<String, Observation> columns() {
        Map<String, Observation> columns = new LinkedHashMap<>(Map.of("overlapping", runs.observed));
        Stream.concat(Stream.of(runs.closest()), runs.serial.stream())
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

    private boolean isShort(String item) {
        List<Observation> all =
                Stream.concat(Stream.of(runs.observed), runs.serial.stream()).toList();
        return !runs.isFinal(item)
                && (all.stream().anyMatch(run -> run.flagged(item))
                        || all.stream()
                                .allMatch(run -> ShortJson.of(run.item(item)).length() <= VALUE_WIDTH));
    }

    /** With the serial orders that give something else. */
    private List<String> sideBySide(String item) {
        JsonNode seen = runs.observed.item(item);
        Map<String, JsonNode> outcomes = new LinkedHashMap<>(Map.of("overlapping", seen));
        runs.serial.stream()
                .filter(run -> run.items().containsKey(item) && !run.item(item).equals(seen))
                .forEach(run -> outcomes.putIfAbsent(order(run), run.item(item)));
        return Stream.concat(
                        Stream.of(name(item) + ", gives:"),
                        outcomes.entrySet().stream()
                                .limit(MOST_ORDERS)
                                .map(outcome -> String.format(
                                        "  %-12s %s",
                                        outcome.getKey(), Text.clip(ShortJson.of(outcome.getValue()), VALUE_WIDTH))))
                .toList();
    }

    private List<String> diff(String item) {
        Observation serial = runs.closest();
        if (serial.formats().containsKey(item)
                && !runs.observed.formats().containsKey(item)
                && runs.observed.item(item).isTextual()) {
            String text = runs.observed.item(item).asText().strip();
            return List.of(
                    "It ends in:",
                    "  " + (text.length() > VALUE_WIDTH ? "..." + text.substring(text.length() - VALUE_WIDTH) : text));
        }
        Set<String> written = runs.burst.stream()
                .flatMap(call -> scenario.ownMarkers(call).stream())
                .collect(Collectors.toSet());
        Predicate<String> differs = name ->
                !runs.differences(serial, Noise.View.MASKED, name::equals).isEmpty();
        List<String> lines = differs.test(item)
                ? Differences.between(shown(serial, item), shown(runs.observed, item), written)
                : Differences.between(serial.item(item), runs.observed.item(item), written);
        return Stream.concat(
                        Stream.of(name(item) + ", compared with running " + order(serial) + ":"),
                        lines.stream().limit(MOST_DIFF_LINES).map(line -> "  " + Text.clip(line, DIFF_WIDTH)))
                .toList();
    }

    /** Without what varies by itself. */
    private JsonNode shown(Observation run, String item) {
        return runs.noise.describe(name -> name).isEmpty()
                ? run.item(item)
                : runs.noise.apply(run, Noise.View.MASKED).getOrDefault(item, MissingNode.getInstance());
    }

    /** Such as "add_note (B)". */
    String call(Call call) {
        return call.subject() + " (" + scenario.nameOf(call.label()) + ")";
    }

    /** The overlapping writes, as the subject of a sentence. */
    String writes() {
        List<Call> writes = runs.acknowledgedWrites();
        return writes.size() == 2 ? call(writes.get(0)) + " and " + call(writes.get(1)) : "The overlapping calls";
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
