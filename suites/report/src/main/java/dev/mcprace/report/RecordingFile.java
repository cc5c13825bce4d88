package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What {@code mcprace record} writes: JSON Lines, each with the run of the recorder that it belongs to, since an editor
 * starts a server again and again, and perhaps twice at once. A run's first line is its header, and the rest are events.
 */
public final class RecordingFile {
    private static final String KIND = "recording";
    private static final long LARGEST_BYTES = 256 << 20;

    private RecordingFile() {}

    public static String header(String run) {
        return Json.write(Json.object(
                        "formatVersion",
                        Stored.FORMAT_VERSION,
                        "kind",
                        KIND,
                        "run",
                        run,
                        "notice",
                        "This file holds your real calls and their replies."))
                + "\n";
    }

    public static String line(String run, Event event, Secrets secrets) {
        return Json.write(((ObjectNode) secrets.named(event)).put("run", run)) + "\n";
    }

    public static boolean isOne(String text) {
        return Json.parse(text.strip().lines().findFirst().orElse(""))
                .path("kind")
                .asText()
                .equals(KIND);
    }

    /** One history for each run. */
    public static List<History> read(Path file) {
        if (file.toFile().length() > LARGEST_BYTES) {
            throw new SetupException(
                    file + " is larger than " + (LARGEST_BYTES >> 20) + " MiB. Record a shorter session.");
        }
        String text = Stored.text(file);
        if (!isOne(text)) {
            throw new SetupException(file + " was not written by 'mcprace record'");
        }
        Map<String, List<Event>> runs = new LinkedHashMap<>();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            // A recorder that is killed leaves half a line, which the next one ends.
            boolean mayBeCut = i == lines.size() - 1 || lines.get(i + 1).isBlank() || isOne(lines.get(i + 1));
            if (lines.get(i).isBlank() || (mayBeCut && Json.parse(lines.get(i)).isMissingNode())) {
                continue;
            }
            JsonNode line = Stored.json(lines.get(i), file, i + 1);
            if (line.has("kind")) {
                Stored.requireKind(line, KIND, file);
            } else {
                runs.computeIfAbsent(line.path("run").asText(), run -> new ArrayList<>())
                        .add(event(line, file + ":" + (i + 1)));
            }
        }
        return runs.values().stream()
                .filter(events -> events.get(0) instanceof Event.Opened)
                .map(History::new)
                .toList();
    }

    /** Withholding a secret may have changed how a frame parses. */
    private static Event event(JsonNode line, String where) {
        Event event = Stored.value(line, Event.class, where);
        return event instanceof Event.Sent sent
                ? new Event.Sent(
                        sent.at(),
                        sent.connection(),
                        sent.stream(),
                        IntStream.range(0, sent.frame().messages().size())
                                .mapToObj(i -> where + (i == 0 ? "" : "." + i))
                                .toList(),
                        sent.frame())
                : event;
    }
}
