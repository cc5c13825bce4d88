package dev.mcprace.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.Settings;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.generate.Field;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.Cases;
import dev.mcprace.report.RecordingFile;
import dev.mcprace.report.SecretFinder;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.Withheld;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.world.Secret;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Makes examples of the calls in a recording. A value that an earlier reply brought in is taken from that reply again. */
public record RecordedCases(Path file, List<History> sessions, Catalog catalog, Settings settings) {
    private static final int MOST_OF_ONE_TOOL = 3;
    private static final int MOST_BEFORE = 6;
    private static final int MOST_CALLS = 2000;

    private record Made(Exchange exchange, Cases.Example example, Map<String, JsonNode> offers) {}

    /** The files are read at once, so that a bad one is refused before anything starts. */
    public static BiFunction<Catalog, Settings, Cases> addedTo(
            BiFunction<Catalog, Settings, Cases> others, List<Path> files) {
        Map<Path, List<History>> recordings = new LinkedHashMap<>();
        files.forEach(file -> recordings.put(file, RecordingFile.read(file)));
        return (catalog, settings) -> recordings.entrySet().stream()
                .map(recording -> new RecordedCases(recording.getKey(), recording.getValue(), catalog, settings).read())
                .reduce(others.apply(catalog, settings), Cases::plus);
    }

    /** Those that the recordings have kept, and that a run on them must not pass on. */
    public static List<Secret> secretsOf(List<Path> files) {
        SecretFinder finder = new SecretFinder("session");
        files.stream()
                .flatMap(file -> RecordingFile.read(file).stream())
                .flatMap(session -> session.all(Event.Sent.class))
                .forEach(finder::in);
        return finder.found();
    }

    public Cases read() {
        List<Made> all = new ArrayList<>();
        Map<String, String> leftOut = new TreeMap<>();
        for (History session : sessions) {
            int first = all.size();
            Ledger.of(session, Outcome.Classifier.BY_FLAG).exchanges().stream()
                    .filter(call -> call.isToolCall()
                            && call.accepted()
                            && !call.reply().orElseThrow().interim(call.request()))
                    .limit(MOST_CALLS)
                    .forEach(call -> {
                        Call made = call(call, file + "." + all.size(), all.subList(first, all.size()));
                        obstacle(made)
                                .ifPresentOrElse(
                                        why -> leftOut.put(made.subject(), why),
                                        () -> all.add(new Made(
                                                call,
                                                new Cases.Example(
                                                        file.toString(),
                                                        made,
                                                        lastWrites(all.subList(first, all.size())),
                                                        true),
                                                ReplyValues.of(call.reply().orElseThrow()))));
                    });
        }
        List<Cases.Example> examples = chosen(all.stream().map(Made::example).toList());
        return new Cases(
                examples,
                List.of(),
                List.of(),
                Stream.concat(
                                Stream.of(file + " gave " + Text.count(examples.size(), "example") + "."),
                                leftOut.entrySet().stream()
                                        .map(tool -> "A recorded call to " + tool.getKey() + " was not used: "
                                                + tool.getValue() + "."))
                        .toList());
    }

    private static List<String> lastWrites(List<Made> earlier) {
        List<String> writes = earlier.stream()
                .map(made -> made.example.call())
                .filter(call -> call.solo().writes())
                .map(Call::label)
                .toList();
        return writes.subList(Math.max(0, writes.size() - MOST_BEFORE), writes.size());
    }

    /** The first few different calls of each tool, with those whose replies they use. */
    private static List<Cases.Example> chosen(List<Cases.Example> all) {
        Map<String, Set<JsonNode>> seen = new HashMap<>();
        Set<String> kept = new HashSet<>();
        for (Cases.Example example : all) {
            Set<JsonNode> own = seen.computeIfAbsent(example.call().tool(), tool -> new HashSet<>());
            if (own.size() < MOST_OF_ONE_TOOL && own.add(example.call().params())) {
                kept.add(example.call().label());
            }
        }
        for (int i = all.size() - 1; i >= 0; i--) {
            if (kept.contains(all.get(i).call().label())) {
                all.get(i).call().references().values().forEach(reference -> kept.add(reference.call()));
            }
        }
        return all.stream()
                .filter(example -> kept.contains(example.call().label()))
                .toList();
    }

    private Call call(Exchange recorded, String label, List<Made> earlier) {
        Map<String, Call.Reference> references = new LinkedHashMap<>();
        JsonNode given = Withheld.refilled(
                recorded.request().params().path("arguments"), settings.target().env());
        JsonNode arguments = Json.mapLeaves(given.isObject() ? given : Json.object(), (pointer, value) -> {
            origin(pointer, value, earlier).ifPresent(reference -> references.put("/arguments" + pointer, reference));
            if (references.containsKey("/arguments" + pointer) && Withheld.isIn(value.asText())) {
                return Json.tree("from-reply");
            }
            // The user's own files stay untouched.
            return settings.target().hasFolder()
                            && Field.at(pointer).isPath()
                            && value.asText().matches("(/|~|[A-Za-z]:[\\\\/]).*")
                    ? Json.tree(TargetSpec.DIR + "/" + value.asText().replaceFirst(".*[\\\\/]", ""))
                    : value;
        });
        ObjectNode params = Json.object("name", recorded.subject(), "arguments", arguments);
        boolean writes = catalog.tool(recorded.subject())
                .map(tool -> settings.policy().writes(Actions.called(tool.json(), params)))
                .orElse(true);
        return new Call(
                label, 0, null, "tools/call", params, references, new Call.Solo(recorded.millis() + 1, false, writes));
    }

    /** The call that brought the value in. A small number is in many replies by chance, so its field must say that it is an id. */
    private static Optional<Call.Reference> origin(String pointer, JsonNode value, List<Made> earlier) {
        if (value.asText().equals(Secrets.WITHHELD)) {
            return Optional.empty();
        }
        Field wanted = Field.at(pointer);
        boolean common = value.asText().matches(".{0,3}|\\d{1,6}");
        return earlier.stream()
                .takeWhile(made -> common || !Json.anyText(made.example.call().params(), value.asText()::equals))
                .flatMap(made -> made.offers.entrySet().stream()
                        .filter(offer -> offer.getValue().asText().equals(value.asText())
                                && (!common
                                        || (wanted.isKey()
                                                && (offer.getKey().contains("#")
                                                        || Field.at(offer.getKey())
                                                                .isKey()))))
                        .map(offer -> Map.entry(made, offer.getKey())))
                // Of two things with the same number, it is the one that the field is named after.
                .min(Comparator.comparing((Map.Entry<Made, String> found) ->
                                !found.getKey().example.call().solo().writes())
                        .thenComparing(found -> Text.words(wanted.name()).stream()
                                .noneMatch(word -> word.length() > 2
                                        && (found.getKey().exchange.subject() + found.getValue())
                                                .toLowerCase(Locale.ROOT)
                                                .contains(word))))
                // A word that a list merely showed is the user's own choice, and may be gone from a new store's list.
                .filter(found -> found.getKey().example.call().solo().writes()
                        || wanted.isKey()
                        || Withheld.isIn(value.asText()))
                .map(found -> new Call.Reference(found.getKey().example.call().label(), found.getValue()));
    }

    private Optional<String> obstacle(Call call) {
        JsonNode arguments = call.params().path("arguments");
        return catalog.tool(call.subject())
                .map(tool -> settings.policy().objection(Actions.called(tool.json(), call.params())))
                .orElse(Optional.of("the server does not list it"))
                .or(() -> Optional.of("it holds a value that was withheld as a secret"
                                + Withheld.namesIn(arguments.toString()).stream()
                                        .map(name -> "; give it with --env " + name + "=VALUE")
                                        .findFirst()
                                        .orElse(""))
                        .filter(why -> Json.anyText(arguments, Withheld::isIn)))
                .or(() -> Optional.of("it holds a URL, or a path outside {dir}")
                        .filter(why -> Json.anyText(arguments, text -> !Policy.mayReuse(text))));
    }
}
