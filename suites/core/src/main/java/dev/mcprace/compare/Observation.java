package dev.mcprace.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.artifact.Content;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Hints;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.catalog.Shapes;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What one run of a scenario showed, normalized.
 *
 * @param order the labels of the calls that were made
 * @param items each reply under its call's label, and each file under {@code file:} and its name
 * @param failed the calls that were refused, failed or went unanswered
 * @param busy those of them that said "not now"
 * @param formats the format of each file that parses as one
 * @param problems why a file does not parse, or why the user's check or a restart failed
 * @param logs the files that grew more than once and were never rewritten
 */
public record Observation(
        List<String> order,
        Map<String, JsonNode> items,
        Set<String> failed,
        Set<String> busy,
        Map<String, String> formats,
        Map<String, String> problems,
        Set<String> logs) {
    public static final String FILE = "file:";
    public static final String VERIFY = "~verify";
    public static final String RESTART = "~restart";

    /** The snapshots are the folder after each step at which it was looked at; the last is its final state */
    public static Observation of(
            Scenario scenario,
            History history,
            Ledger ledger,
            List<Snapshot> snapshots,
            String dir,
            Profiles profiles) {
        Normalizer normalizer = new Normalizer(dir, profiles.hints());
        Observation seen = new Observation(
                scenario.calls().stream().map(Call::label).toList(),
                new LinkedHashMap<>(),
                new TreeSet<>(),
                new TreeSet<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeSet<>());
        scenario.calls().forEach(call -> seen.addReply(call, ledger.find(call.label()), normalizer, profiles));
        if (!snapshots.isEmpty() && snapshots.get(snapshots.size() - 1).whole()) {
            seen.addFiles(snapshots, normalizer);
        }
        history.all(Event.Checked.class)
                .filter(checked -> !checked.passed())
                .forEach(checked ->
                        seen.problems.put(checked.what(), checked.output().replace(dir, "{dir}")));
        return seen;
    }

    private void addReply(Call call, Optional<Exchange> exchange, Normalizer normalizer, Profiles profiles) {
        Hints hints = profiles.hints();
        String label = call.label();
        Message reply = exchange.flatMap(Exchange::reply).orElse(null);
        if (reply == null) {
            failed.add(label);
            int status = exchange.map(Exchange::status).orElse(0);
            if (status == 409 || status == 423 || status == 429 || status == 503) {
                busy.add(label);
            }
            items.put(label, TextNode.valueOf(status >= 300 ? "HTTP " + status : "no reply"));
            return;
        }
        JsonNode payload = normalizer.value(reply.isError() ? reply.error().path("message") : Payload.of(reply));
        items.put(label, Payload.flaggedAsError(reply) ? Json.object("error", payload) : payload);
        // A success may mention a conflict or a retry too, but it names what it stored or has the tool's usual shape.
        Exchange made = exchange.orElseThrow();
        boolean usual = !Collections.disjoint(Markers.in(payload), made.markers())
                || Shapes.of(reply)
                        .filter(shape -> profiles.fits(made.request(), shape))
                        .isPresent();
        boolean refusal = hints.isBusy(reply)
                && (hints.isFailure(reply)
                        || !usual
                        || payload.path("status").asText().equalsIgnoreCase("busy"));
        // To a read, "there is none" is an answer about the state like any other.
        boolean absence = !call.solo().writes() && Payload.saysAbsent(reply);
        if (refusal || (hints.isFailure(reply) && !absence)) {
            failed.add(label);
        }
        if (refusal) {
            busy.add(label);
        }
    }

    private void addFiles(List<Snapshot> snapshots, Normalizer normalizer) {
        List<Map.Entry<String, JsonNode>> files = new ArrayList<>();
        snapshots.get(snapshots.size() - 1).contents().forEach((name, content) -> {
            String item = FILE + normalizer.text(name);
            // How many backups a run leaves depends on how often the clock ticked.
            if (item.contains(Normalizer.TIME) && Markers.in(name).isEmpty()) {
                return;
            }
            files.add(Map.entry(
                    item,
                    content.structured()
                            ? normalizer.value(content.value())
                            : TextNode.valueOf(normalizer.text(content.value().asText()))));
            if (content.structured()) {
                formats.putIfAbsent(item, content.format());
            }
            if (!content.problem().isEmpty() || content.format().equals(Content.OPAQUE)) {
                problems.put(item, content.problem());
            }
            if (name.endsWith(".log") || onlyGrew(name, snapshots)) {
                logs.add(item);
            }
        });
        Normalizer.object(files.stream()).forEachEntry(items::put);
    }

    private static boolean onlyGrew(String name, List<Snapshot> snapshots) {
        byte[] earlier = new byte[0];
        int growths = 0;
        for (Snapshot snapshot : snapshots) {
            byte[] later = snapshot.files().getOrDefault(name, new byte[0]);
            if (later.length < earlier.length || !Arrays.equals(earlier, 0, earlier.length, later, 0, earlier.length)) {
                return false;
            }
            growths += later.length > earlier.length ? 1 : 0;
            earlier = later;
        }
        return growths >= 2;
    }

    public static boolean isFile(String item) {
        return item.startsWith(FILE);
    }

    public JsonNode item(String name) {
        return items.getOrDefault(name, MissingNode.getInstance());
    }

    /** Whether each reply and file holds the same markers as in the other run, and the same files parse. */
    public boolean hasMarkersOf(Observation other) {
        return formats.equals(other.formats)
                && items.keySet().stream()
                        .allMatch(name -> Markers.in(item(name)).equals(Markers.in(other.item(name))));
    }

    /** The markers in these items, the names of files included. */
    public Set<String> markers(Predicate<String> which) {
        return items.keySet().stream()
                .filter(which)
                .flatMap(name -> Markers.in(name + " " + item(name)).stream())
                .collect(Collectors.toSet());
    }
}
