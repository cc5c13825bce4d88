package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.SerialRuns;
import dev.mcprace.check.ShortJson;
import dev.mcprace.check.StateDiff;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The serial outcomes beside the observed one, and a diff of each file. */
final class HtmlComparison {
    private static final int MOST_ITEMS = 6;
    private static final int MOST_DIFF_LINES = 200;

    private HtmlComparison() {}

    /** Empty if nothing was compared, or nothing differs. */
    static Optional<JsonNode> of(Evidence evidence, Secrets secrets) {
        return Optional.ofNullable(evidence.comparison())
                .filter(comparison -> !comparison.serial().isEmpty())
                .map(comparison -> new StateDiff(new SerialRuns(evidence.scenario(), comparison)))
                .filter(diff -> !diff.differing().isEmpty())
                .map(diff -> Json.object(
                        "replies",
                        replies(
                                        diff,
                                        evidence.scenario().burst().size() < MOST_ITEMS
                                                ? Call.labels(
                                                        evidence.scenario().burst())
                                                : List.of(),
                                        secrets)
                                .stream()
                                .toList(),
                        "files",
                        files(diff, secrets)));
    }

    private static Optional<JsonNode> replies(StateDiff diff, List<String> racing, Secrets secrets) {
        Map<String, Observation> runs = diff.columns();
        List<ObjectNode> items = Stream.concat(racing.stream(), diff.differing().stream())
                .distinct()
                .filter(item -> !Observation.isFile(item))
                .limit(MOST_ITEMS)
                .map(item -> Json.object(
                        "name",
                        diff.name(item),
                        "outcomes",
                        runs.values().stream()
                                .map(run -> Json.object(
                                        "text",
                                        Text.clip(secrets.scrub(ShortJson.of(run.item(item))), 1500),
                                        "differs",
                                        diff.marks(run, item)))
                                .toList()))
                .toList();
        return items.isEmpty()
                ? Optional.empty()
                : Optional.of(Json.object("orders", List.copyOf(runs.keySet()), "items", items));
    }

    private static List<ObjectNode> files(StateDiff diff, Secrets secrets) {
        return diff.differing().stream()
                .filter(Observation::isFile)
                .limit(MOST_ITEMS)
                .map(file -> Json.object(
                        "title",
                        diff.diffTitle(file),
                        "lines",
                        diff.changes(file, 2)
                                .limit(MOST_DIFF_LINES)
                                .map(line -> Json.object(
                                        "change",
                                        line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same",
                                        "text",
                                        Text.clip(secrets.scrub(line), 600)))
                                .toList()))
                .toList();
    }
}
