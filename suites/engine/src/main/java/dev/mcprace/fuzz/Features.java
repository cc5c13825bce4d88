package dev.mcprace.fuzz;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.check.Evidence;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Payload;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a run reached, as seen from outside. Markers, numbers and paths are left out, so that only a new kind of thing is new. */
public final class Features {
    private static final int WIDEST_ORDERED = 4;
    private static final int LONGEST = 160;
    private static final Pattern VARYING = Pattern.compile("(?i)\\S*(zq[a-z0-9]{6}|\\d|/)[^\\s\"]*");

    /** A kind of reply or of state. {@code call} is the label of one call that showed it; empty for files. */
    public record Behaviour(String subject, String kind, String call) {
        /** Keys are stored, so they do not hold the server's words. */
        public String key() {
            return subject + " #" + Integer.toHexString(kind.hashCode());
        }
    }

    private Features() {}

    public static List<Behaviour> behaviours(Evidence evidence) {
        Map<String, Behaviour> found = new LinkedHashMap<>();
        Stream<Behaviour> replies = evidence.ledger().exchanges().stream()
                .filter(exchange -> exchange.isToolCall() && !exchange.abandoned() && !Labels.isOurs(exchange.call()))
                .flatMap(exchange -> exchange
                        .reply()
                        .map(reply -> new Behaviour(
                                exchange.subject(),
                                (Payload.flaggedAsError(reply) ? "error " : "") + outline(reply.payload()),
                                exchange.call()))
                        .stream());
        Stream<Behaviour> files = Stream.ofNullable(evidence.comparison())
                .flatMap(comparison -> comparison.observed().items().entrySet().stream())
                .filter(item -> Observation.isFile(item.getKey()))
                .map(item -> new Behaviour(
                        Observation.FILE,
                        words(item.getKey().substring(Observation.FILE.length())) + " " + outline(item.getValue()),
                        ""));
        Stream.concat(replies, files).forEach(behaviour -> found.putIfAbsent(behaviour.key(), behaviour));
        return List.copyOf(found.values());
    }

    private static String outline(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .limit(40)
                    .map(field -> words(field.getKey()) + ":" + outline(field.getValue()))
                    .distinct()
                    .sorted()
                    .collect(joining(",", "{", "}"));
        }
        if (value.isArray()) {
            return value.isEmpty() ? "[]" : "[" + outline(value.path(value.size() - 1)) + "]";
        }
        return value.isNumber() ? "#" : words(value.asText());
    }

    private static String words(String text) {
        return VARYING.matcher(
                        text.length() > LONGEST ? text.substring(0, LONGEST).replaceFirst("\\S*$", "") : text)
                .replaceAll("*")
                .replaceAll("(\\*\\s*)+", "*");
    }

    /** Which of two overlapping tools ended first. A wide burst would show every order at once and teach nothing. */
    public static Set<String> orders(Evidence evidence) {
        Set<String> orders = new HashSet<>();
        for (List<Call> phase : evidence.scenario().phases()) {
            List<Exchange> calls = phase.size() > WIDEST_ORDERED
                    ? List.of()
                    : evidence.exchanges(Call.labels(phase)).stream()
                            .filter(call -> call.isToolCall() && call.accepted())
                            .toList();
            calls.forEach(first -> calls.stream()
                    .filter(second -> first.overlaps(second) && first.endedAt() < second.endedAt())
                    .forEach(second -> orders.add(first.subject() + " < " + second.subject())));
        }
        return orders;
    }

    /** Pairs of tools where one returned a marker that only the other had been given. */
    public static Set<List<String>> sharingState(Evidence evidence) {
        Map<String, String> bringers = new HashMap<>();
        Set<List<String>> pairs = new HashSet<>();
        for (Exchange call : evidence.ledger().exchanges()) {
            call.reply()
                    .filter(reply -> call.isToolCall())
                    .ifPresent(reply -> Markers.in(reply.body()).stream()
                            .filter(marker -> !call.markers().contains(marker) && bringers.containsKey(marker))
                            .forEach(marker ->
                                    pairs.add(List.of(requireNonNull(bringers.get(marker)), call.subject()))));
            call.markers().forEach(marker -> bringers.putIfAbsent(marker, call.subject()));
        }
        return pairs;
    }
}
