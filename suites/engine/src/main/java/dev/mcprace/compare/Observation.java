package dev.mcprace.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.artifact.Content;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.Hints;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one run of a scenario showed, normalized.
 *
 * @param order the labels of the calls that were made
 * @param items each reply under its call's label, and each file under {@code file:} and its name
 * @param failed the calls whose outcome is not OK
 * @param unknown those of them whose outcome is unknown
 * @param busy those of them that were refused in a way that the user or HTTP says is normal
 * @param formats the format of each file that parses as one
 * @param problems why a file does not parse, or why the user's check or a restart failed
 * @param logs the files that grew more than once and were never rewritten
 * @param backups the files that hold what another file held before its last change
 */
public record Observation(
        List<String> order,
        Map<String, JsonNode> items,
        Set<String> failed,
        Set<String> unknown,
        Set<String> busy,
        Map<String, String> formats,
        Map<String, String> problems,
        Set<String> logs,
        Set<String> backups) {

    public static final String FILE = ToolFacts.FILE;
    public static final String VERIFY = "~verify";
    public static final String RESTART = "~restart";
    public static final JsonNode NO_REPLY = TextNode.valueOf("no reply");

    /** The snapshots are the folder at each look; the last is its final state. */
    public static Observation of(
            Scenario scenario, History history, Ledger ledger, List<Snapshot> snapshots, String dir, Hints hints) {
        List<Call> calls = scenario.calls();
        Normalizer normalizer = new Normalizer(dir, hints, calls);
        Observation seen = new Observation(
                Call.labels(calls),
                new LinkedHashMap<>(),
                new TreeSet<>(),
                new TreeSet<>(),
                new TreeSet<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeSet<>(),
                new TreeSet<>());
        long observedFrom = observedFrom(scenario, history, ledger);
        // Nobody waits for a cancelled call, so its reply vouches for nothing that was observed before it came.
        calls.forEach(call -> seen.addReply(
                call.label(),
                ledger.find(call.label()).filter(made -> !made.abandoned() || made.endedAt() < observedFrom),
                normalizer,
                hints));
        if (!snapshots.isEmpty() && snapshots.get(snapshots.size() - 1).whole()) {
            seen.addFiles(snapshots, normalizer);
        }
        history.all(Event.Checked.class)
                .filter(checked -> !checked.passed()
                        && (checked.what().equals(VERIFY) || checked.what().equals(RESTART)))
                .forEach(checked ->
                        seen.problems.put(checked.what(), checked.output().replace(dir, "{dir}")));
        List<Call> writes = calls.stream().filter(call -> call.solo().writes()).toList();
        writes.stream()
                .filter(write -> seen.onlySeemsRefused(write, writes, scenario))
                .toList()
                .forEach(write -> {
                    seen.failed.remove(write.label());
                    seen.unknown.remove(write.label());
                });
        return seen;
    }

    /**
     * A zero is a verdict in some replies, so a count that has left it can read as a refusal. It is none if a call that
     * worked got the same words, and a marker of the write is stored as often as it was given.
     */
    private boolean onlySeemsRefused(Call write, List<Call> writes, Scenario scenario) {
        Function<Call, String> wording =
                call -> Markers.blanked(item(call.label()).toString())
                        .replaceAll("\\*w+", "*")
                        .replaceAll("\\d+", "0");
        if (!failed.contains(write.label())
                || flagged(write.label())
                || writes.stream()
                        .noneMatch(other -> other.tool().equals(write.tool())
                                && !failed.contains(other.label())
                                && wording.apply(other).equals(wording.apply(write)))) {
            return false;
        }
        List<String> reads = Call.labels(scenario.reads());
        return Markers.in(write.params()).stream().anyMatch(marker -> {
            long given = writes.stream()
                    .filter(call -> Markers.in(call.params()).contains(marker))
                    .count();
            return items.keySet().stream()
                    .anyMatch(name -> (isFile(name) || reads.contains(name)) && occurrences(name, marker) >= given);
        });
    }

    private static long observedFrom(Scenario scenario, History history, Ledger ledger) {
        return Stream.concat(
                        scenario.reads().stream()
                                .flatMap(read -> ledger.find(read.label()).stream())
                                .map(Exchange::sentAt),
                        history.all(Event.Looked.class).map(Event.Looked::at).max(Comparator.naturalOrder()).stream())
                .min(Comparator.naturalOrder())
                .orElse(Long.MAX_VALUE);
    }

    private void addReply(String label, Optional<Exchange> exchange, Normalizer normalizer, Hints hints) {
        Outcome outcome = exchange.map(Exchange::outcome).orElse(Outcome.UNKNOWN);
        if (outcome != Outcome.OK) {
            failed.add(label);
        }
        if (outcome == Outcome.UNKNOWN
                || (outcome != Outcome.OK
                        && exchange.filter(Exchange::abandoned).isPresent())) {
            unknown.add(label);
        }
        if (outcome != Outcome.OK && exchange.filter(hints::isBusy).isPresent()) {
            busy.add(label);
        }
        Message reply = exchange.filter(call -> outcome == Outcome.OK || !call.abandoned())
                .flatMap(Exchange::reply)
                .orElse(null);
        if (reply == null) {
            int status = exchange.map(Exchange::status).orElse(0);
            items.put(label, status >= 300 ? Json.object("error", "HTTP " + status) : NO_REPLY);
        } else {
            JsonNode payload = normalizer.value(reply.isError() ? reply.error().path("message") : reply.payload());
            items.put(label, hints.isFailure(reply) ? Json.object("error", payload) : payload);
        }
    }

    private void addFiles(List<Snapshot> snapshots, Normalizer normalizer) {
        List<Map.Entry<String, JsonNode>> files = new ArrayList<>();
        snapshots.get(snapshots.size() - 1).contents().forEach((name, content) -> {
            String item = FILE + normalizer.fileName(name);
            // How many such files a run leaves depends on how often the clock ticked, and how many such folders on
            // chance.
            if ((item.contains(Normalizer.TIME) && Markers.in(name).isEmpty())
                    || (name.endsWith("/") && !item.equals(FILE + normalizer.text(name)))) {
                return;
            }
            files.add(Map.entry(
                    item,
                    content.structured()
                            ? inOrder(content.format(), normalizer.value(content.value()))
                            : TextNode.valueOf(normalizer.text(content.value().asText()))));
            if (content.structured()) {
                formats.putIfAbsent(item, content.format());
            }
            if (!content.problem().isEmpty() || content.format().equals(Content.OPAQUE)) {
                problems.put(item, content.problem());
            }
            if (onlyGrew(name, snapshots)) {
                logs.add(item);
            }
            if (isBackup(name, snapshots)) {
                backups.add(item);
            }
        });
        Normalizer.object(files.stream()).forEachEntry(items::put);
    }

    /** A table has no order. Its rows are sorted only now, or a random id would decide their places. */
    private static JsonNode inOrder(String format, JsonNode normal) {
        Comparator<JsonNode> order = Comparator.comparing((JsonNode row) -> new TreeSet<>(Markers.in(row)).toString())
                .thenComparing(Json::write);
        return !format.equals(Content.SQLITE)
                ? normal
                : Normalizer.object(normal.propertyStream()
                        .map(table -> Map.entry(
                                table.getKey(),
                                Json.array(table.getValue()
                                        .valueStream()
                                        .sorted(order)
                                        .toArray()))));
    }

    private static boolean onlyGrew(String name, List<Snapshot> snapshots) {
        return IntStream.range(1, snapshots.size())
                        .allMatch(i -> snapshots.get(i).extendsFileOf(snapshots.get(i - 1), name))
                && snapshots.stream()
                                .map(snapshot -> snapshot.files().getOrDefault(name, new byte[0]).length)
                                .filter(length -> length > 0)
                                .distinct()
                                .count()
                        >= 2;
    }

    private static boolean isBackup(String name, List<Snapshot> snapshots) {
        Map<String, byte[]> last = snapshots.get(snapshots.size() - 1).files();
        byte[] content = last.getOrDefault(name, new byte[0]);
        return content.length > 0
                && snapshots.stream()
                        .flatMap(snapshot -> snapshot.files().entrySet().stream())
                        .anyMatch(other -> Arrays.equals(other.getValue(), content)
                                && last.containsKey(other.getKey())
                                && !Arrays.equals(last.get(other.getKey()), content));
    }

    public static boolean isFile(String item) {
        return item.startsWith(FILE);
    }

    /** With those of these files that it has counted as backups too. */
    public Observation withBackups(Set<String> known) {
        Set<String> all = new TreeSet<>(backups);
        known.stream().filter(items::containsKey).forEach(all::add);
        return new Observation(order, items, failed, unknown, busy, formats, problems, logs, all);
    }

    /** Of this one item. */
    public Observation only(String name) {
        return new Observation(
                List.of(),
                Map.of(name, item(name)),
                Set.of(),
                Set.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                Set.of(),
                Set.of());
    }

    public JsonNode item(String name) {
        return items.getOrDefault(name, MissingNode.getInstance());
    }

    /** Whether the protocol or the user marks this call's reply as a failure. */
    public boolean flagged(String call) {
        return failed.contains(call) && item(call).size() == 1 && item(call).has("error");
    }

    /** Whether each known reply and each file holds as many markers as in the other run, and the same files parse. */
    public boolean hasAsManyMarkersAs(Observation other) {
        return formats.equals(other.formats)
                && items.keySet().stream()
                        .filter(name -> !unknown.contains(name) && !other.unknown.contains(name))
                        .allMatch(name -> Markers.in(item(name)).size()
                                == Markers.in(other.item(name)).size());
    }

    public int occurrences(String item, String marker) {
        return item(item).toString().split(marker, -1).length - 1;
    }

    /** The markers in these items, the names of files included. */
    public Set<String> markers(Predicate<String> which) {
        Set<String> markers = new TreeSet<>();
        items.forEach((name, value) -> {
            if (which.test(name)) {
                markers.addAll(Markers.in(TextNode.valueOf(name), value));
            }
        });
        return markers;
    }
}
