package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.check.Evidence;
import dev.mcprace.compare.Comparison;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A saved history: JSON Lines, with a header that holds the scenario and then one event a line. */
public final class HistoryFile {
    private static final String KIND = "history";

    private HistoryFile() {}

    static String render(Evidence evidence, Secrets secrets) {
        ObjectNode header = Json.object(
                "formatVersion",
                Stored.FORMAT_VERSION,
                "kind",
                KIND,
                "scenario",
                evidence.scenario(),
                "profiles",
                FindingFile.profilesOf(evidence));
        if (evidence.comparison() != null) {
            header.set("comparison", Json.tree(evidence.comparison()));
        }
        return Stream.concat(
                        Stream.of(header), evidence.history().events().stream().map(Json::tree))
                .map(line -> Json.write(secrets.scrub(line)))
                .collect(joining("\n", "", "\n"));
    }

    public static boolean isOne(String text) {
        return Json.parse(text.strip().lines().findFirst().orElse(""))
                .path("kind")
                .asText()
                .equals(KIND);
    }

    public static Evidence read(Path file) {
        List<String> lines = Stored.text(file).lines().toList();
        JsonNode header = null;
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).isBlank()) {
                continue;
            }
            JsonNode line = Stored.json(lines.get(i), file, i + 1);
            if (header == null) {
                header = Stored.upgraded(line, KIND, file);
            } else {
                Event event = Stored.value(line, Event.class, file + ":" + (i + 1));
                if (event instanceof Event.Sent sent
                        && sent.calls().size() != sent.frame().messages().size()) {
                    throw new SetupException(
                            file + ":" + (i + 1) + ": the frame does not hold one message for each of its calls");
                }
                events.add(event);
            }
        }
        if (header == null || events.stream().noneMatch(Event.Opened.class::isInstance)) {
            throw new SetupException(file + " holds no history");
        }
        Evidence evidence = Evidence.of(
                Stored.value(header.path("scenario"), Scenario.class, file + ":1"),
                new History(events),
                Stored.value(header.path("profiles"), Profiles.class, file + ":1"));
        return header.has("comparison")
                ? evidence.compared(Stored.value(header.path("comparison"), Comparison.class, file + ":1"), null)
                : evidence;
    }
}
