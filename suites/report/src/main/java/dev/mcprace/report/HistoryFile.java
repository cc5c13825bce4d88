package dev.mcprace.report;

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
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A saved history: JSON Lines, with a header that holds the scenario and then one event a line. */
public final class HistoryFile {
    private static final String KIND = "history";
    private static final int LONGEST_OPENING = 1 << 20;
    /** An event, so that it stays with the history when reports are merged. */
    private static final Event ABRIDGED = new Event.Checked(Long.MAX_VALUE, "~abridged", true, "");

    private HistoryFile() {}

    /** A history that is quick to write, whatever the size of its run. */
    record Opening(String text, boolean whole) {}

    static Opening opening(Evidence evidence, Secrets secrets) {
        Evidence abridged = Abridged.of(evidence);
        Iterator<String> lines = lines(abridged, secrets);
        StringBuilder text = new StringBuilder(lines.next());
        int header = text.length();
        while (lines.hasNext() && text.length() - header < LONGEST_OPENING) {
            text.append(lines.next());
        }
        boolean whole = !lines.hasNext() && abridged.equals(evidence);
        return new Opening(whole ? text.toString() : text + Json.write(Json.tree(ABRIDGED)) + "\n", whole);
    }

    /** Each is rendered only when it is asked for. */
    static Iterator<String> lines(Evidence evidence, Secrets secrets) {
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
                .map(line -> Json.write(secrets.scrub(line)) + "\n")
                .iterator();
    }

    public static boolean isOne(String text) {
        return Json.parse(text.strip().lines().findFirst().orElse(""))
                .path("kind")
                .asText()
                .equals(KIND);
    }

    /** For judging, which an abridged one would mislead. */
    public static Evidence readWhole(Path file) {
        Evidence evidence = read(file);
        if (evidence.history().all(Event.Checked.class).anyMatch(ABRIDGED::equals)) {
            throw new SetupException(file + " is abridged, since its run was stopped. Replay its finding with --out.");
        }
        return evidence;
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
