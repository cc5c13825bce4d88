package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.model.Replies;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Start;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the findings, histories and corpus entries of format 1, whose scenarios were one list of steps with flags. */
public final class FormatOne {
    private static final Pattern BACKUP = Pattern.compile("(?i)file:.*(\\.(bak|backup|old|orig|prev)(\\.?\\d+)?|~)");

    public enum Need {
        COLD,
        ROOTS,
        PRISTINE,
        SERIAL_ORDERS,
        WIDE,
        TWO_PROCESSES,
        READ_AFTER_WRITE,
        MODEL,
        CLIENT
    }

    public record Flat(String workload, Revision revision, Set<Need> needs, List<Step> steps) {}

    private FormatOne() {}

    static JsonNode upgrade(ObjectNode stored, String where) {
        ObjectNode root = stored.deepCopy();
        Scenario scenario = inParts(Stored.value(root.path("scenario"), Flat.class, where));
        root.set("scenario", Json.tree(scenario));
        if (root.path("profiles") instanceof ObjectNode profiles) {
            // All that was kept of a tool's successes is that it had some.
            ObjectNode replies = profiles.putObject("replies");
            profiles.path("shapes")
                    .propertyStream()
                    .map(Map.Entry::getKey)
                    .filter(key -> key.startsWith("tools/call "))
                    .forEach(key ->
                            replies.set(key, Json.tree(Replies.none(false).freeForm())));
            profiles.putObject("noise");
        }
        if (root.path("comparison") instanceof ObjectNode comparison) {
            comparison.putArray("partial");
            comparison.withObjectProperty("masks");
            comparison.path("serial").forEach(FormatOne::complete);
            excuseNewSentences(comparison, scenario);
            complete(comparison.path("observed"));
        }
        return root;
    }

    private static void complete(JsonNode run) {
        if (run instanceof ObjectNode observation) {
            Set<JsonNode> busy = Json.elements(run.path("busy")).collect(Collectors.toSet());
            observation.set(
                    "unknown",
                    Json.array(Json.elements(run.path("failed"))
                            .filter(call -> !busy.contains(call))
                            .toArray()));
            observation.set(
                    "backups",
                    Json.array(run.path("items")
                            .propertyStream()
                            .map(Map.Entry::getKey)
                            .filter(BACKUP.asMatchPredicate())
                            .toArray()));
        }
    }

    /** A write's sentence that no serial run gives was no acknowledgement then either. */
    private static void excuseNewSentences(ObjectNode comparison, Scenario scenario) {
        Function<JsonNode, String> words = reply -> reply.asText().replaceAll("\\d", "");
        Set<String> serial = Json.elements(comparison.path("serial"))
                .flatMap(run -> run.path("items").valueStream())
                .map(words)
                .collect(Collectors.toSet());
        for (Call call : scenario.burst()) {
            JsonNode reply = comparison.at("/observed/items").path(call.label());
            if (call.solo().writes()
                    && reply.isTextual()
                    && Markers.in(reply).isEmpty()
                    && !serial.isEmpty()
                    && !serial.contains(words.apply(reply))
                    && comparison.at("/observed/failed") instanceof ArrayNode failed) {
                failed.add(call.label());
            }
        }
    }

    private static Scenario inParts(Flat flat) {
        Set<Need> needs = flat.needs;
        Oracle oracle = Stream.of(
                        Map.entry(Need.CLIENT, Oracle.CLIENT),
                        Map.entry(Need.MODEL, Oracle.MODEL),
                        Map.entry(Need.READ_AFTER_WRITE, Oracle.READ_AFTER_WRITE),
                        Map.entry(Need.WIDE, Oracle.MARKER_SURVIVAL),
                        Map.entry(Need.SERIAL_ORDERS, Oracle.SERIAL_ORDERS))
                .filter(entry -> needs.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Oracle.REPLIES);
        Start start = new Start(
                needs.contains(Need.COLD),
                needs.contains(Need.PRISTINE),
                needs.contains(Need.ROOTS),
                needs.contains(Need.TWO_PROCESSES));
        Scenario whole = new Scenario(flat.workload, flat.revision, start, oracle, List.of(), flat.steps, List.of());
        List<Integer> sends = IntStream.range(0, flat.steps.size())
                .filter(i -> flat.steps.get(i) instanceof Step.Send send
                        && !send.calls().isEmpty())
                .boxed()
                .toList();
        if (sends.isEmpty() || !(oracle.comparesRuns() || oracle == Oracle.READ_AFTER_WRITE)) {
            boolean upsetting = whole.disturbs()
                    || whole.calls().stream().anyMatch(call -> call.method().equals("initialize"));
            return whole.observing(upsetting && !whole.testsClient() ? List.of(new Step.Connect()) : List.of());
        }
        // The burst was the widest send, or with no overlap left the last write.
        Function<Integer, List<Call>> calls = i -> ((Step.Send) flat.steps.get(i)).calls();
        int burst = sends.stream()
                .max(Comparator.comparing((Integer i) ->
                                oracle.comparesRuns() ? calls.apply(i).size() : 0)
                        .thenComparing(i -> calls.apply(i).get(0).solo().writes())
                        .thenComparing(i -> i))
                .orElseThrow();
        if (oracle.comparesRuns()) {
            int end = burst + 1 < flat.steps.size() && flat.steps.get(burst + 1) instanceof Step.Await
                    ? burst + 2
                    : burst + 1;
            return cut(whole, burst, burst + 1, end);
        }
        int prompt = sends.stream().filter(i -> i > burst).findFirst().orElse(burst);
        return withWitnesses(cut(whole, burst, prompt + 1, prompt + 1), calls.apply(prompt));
    }

    private static Scenario cut(Scenario whole, int from, int to, int rest) {
        List<Step> steps = whole.steps();
        return whole.settingUp(steps.subList(0, from))
                .overlapping(steps.subList(from, to))
                .observing(steps.subList(rest, steps.size()));
    }

    /** The looks at the files and the second prompt read, by which a replay tells a stale read from a job. */
    private static Scenario withWitnesses(Scenario scenario, List<Call> prompt) {
        Step look = new Step.Look();
        List<Call> again = prompt.stream()
                .filter(call -> !call.solo().writes())
                .map(call -> call.labelled(call.label() + "+"))
                .toList();
        return scenario.settingUp(Stream.concat(scenario.setUp().stream(), Stream.of(look))
                        .toList())
                .around(
                        List.of(),
                        again.isEmpty() ? List.of() : List.of(new Step.Await(), look, Step.Send.together(again)))
                .observing(Stream.concat(scenario.observation().stream(), Stream.of(new Step.Await(), look))
                        .toList());
    }
}
