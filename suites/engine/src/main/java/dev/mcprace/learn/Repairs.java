package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.JsonTexts;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Guesses from what a refusal says, and from what other tools have accepted under the same names.
 */
final class Repairs {

    private static final int MOST_GUESSES = 3;
    private static final int MOST_KEYS = 4;
    private static final Pattern COUNT = Pattern.compile("(?<![\\w.])[2-9](?![\\w.])");
    private static final Pattern SERIES =
            Pattern.compile("\\b[a-z][a-z_-]{0,39}+(?=,\\s+[a-z_-]{1,40}+(,|\\s+or\\b)|,?\\s+or\\b)");
    private static final Pattern KEY = Pattern.compile("[a-z]\\w*");
    private static final Pattern EXTENSION =
            Pattern.compile("(?<![\\w/}.)'])\\.[a-z][a-z0-9]{1,4}\\b|(?<=')\\.[a-z][a-z0-9]{1,4}(?=')");

    private final TriedCalls trials;

    Repairs(TriedCalls trials) {
        this.trials = trials;
    }

    /** Other calls may by now have made what it lacked. A made-up id would only be lucky. */
    static Stream<CallTemplate> again(Lead lead) {
        return Stream.of(lead.draft())
                .filter(draft -> Links.arguments(draft).entrySet().stream()
                        .noneMatch(argument -> argument.getValue().isNumber()
                                && !draft.sources().containsKey(argument.getKey())
                                && Field.at(argument.getKey()).isKey()
                                && !Field.at(argument.getKey()).isPosition()));
    }

    /** Tools of one server tend to take their common fields alike: the same folder, the same pair of ids. */
    Stream<CallTemplate> borrowed(Lead lead) {
        Tool tool = lead.tool();
        CallTemplate draft = lead.draft();
        Map<String, JsonNode> own = Links.arguments(draft);
        Function<CallTemplate, List<String>> telling = sibling -> own.keySet().stream()
                .filter(pointer -> {
                    JsonNode theirs = sibling.params().at(pointer);
                    boolean plain = theirs.isTextual()
                            && Markers.in(theirs).isEmpty()
                            && !Markers.in(draft.params().at(pointer)).isEmpty();
                    return !Actions.chosenAt(draft.params(), pointer)
                            && (sibling.sources().containsKey(pointer)
                                    || (plain && !draft.sources().containsKey(pointer)));
                })
                .toList();
        return List.copyOf(trials.templates).stream()
                .filter(sibling -> sibling.callsTool()
                        && sibling.accepted()
                        && sibling.millis() < TriedCalls.SLOW_MILLIS
                        && !telling.apply(sibling).isEmpty())
                .sorted(Comparator.comparingInt((CallTemplate sibling) ->
                                -telling.apply(sibling).size())
                        .thenComparingInt(CallTemplate::depth))
                .limit(2)
                .flatMap(sibling -> {
                    List<String> taken = telling.apply(sibling);
                    Map<String, CallTemplate.Source> sources = new LinkedHashMap<>(draft.sources());
                    sources.putAll(sibling.sources());
                    sources.keySet()
                            .removeIf(pointer -> !own.containsKey(pointer) && !CallTemplate.isPrerequisite(pointer));
                    JsonNode params = Json.mapLeaves(
                            draft.params(),
                            (at, leaf) -> taken.contains(at) && !sources.containsKey(at)
                                    ? sibling.params().at(at)
                                    : leaf);
                    return Drafts.of(draft, tool, params, sources).stream();
                });
    }

    static Stream<CallTemplate> withJson(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        return refusal.blamed().stream()
                .filter(pointer ->
                        refusal.plain().contains("JSON") && !Field.at(pointer).isKey())
                .limit(1)
                .flatMap(pointer -> Markers.in(draft.params().at(pointer)).stream()
                        .limit(1)
                        .flatMap(marker -> JsonTexts.of(Field.in(tool.inputSchema(), pointer), marker).stream())
                        .flatMap(text -> Drafts.with(draft, tool, pointer, TextNode.valueOf(text)).stream()));
    }

    /** Some servers take paths only relative to their root. Others resolve them against their working folder, which has to be ours. */
    static Stream<CallTemplate> withRelativePaths(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        String root = TargetSpec.DIR + "/";
        return Stream.of(Json.mapText(
                        draft.params(), text -> text.startsWith(root) ? text.substring(root.length()) : text))
                .filter(params -> !params.equals(draft.params()))
                .flatMap(params -> Drafts.of(draft, tool, params, draft.sources()).stream());
    }

    /** A field whose name holds that of another, as {@code confirm_path} does, may have to repeat it. */
    static Stream<CallTemplate> withRepeatedValues(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        Map<String, JsonNode> texts = Links.arguments(draft);
        Map<String, String> originals = new LinkedHashMap<>();
        texts.keySet()
                .forEach(copy -> texts.keySet().stream()
                        .filter(original -> repeats(copy, original))
                        .findFirst()
                        .ifPresent(original -> originals.put(copy, original)));
        Map<String, CallTemplate.Source> sources = new LinkedHashMap<>(draft.sources());
        originals.forEach((copy, original) ->
                sources.compute(copy, (same, own) -> draft.sources().get(original)));
        return Stream.of(Json.mapLeaves(
                        draft.params(),
                        (at, leaf) -> originals.containsKey(at) ? draft.params().at(originals.get(at)) : leaf))
                .filter(params -> !originals.isEmpty())
                .flatMap(params -> Drafts.of(draft, tool, params, sources).stream());
    }

    private static boolean repeats(String copy, String original) {
        List<String> longer = Text.words(Field.at(copy).name());
        List<String> shorter = Text.words(Field.at(original).name());
        return longer.size() == shorter.size() + 1
                && longer.containsAll(shorter)
                && longer.stream().anyMatch(word -> word.matches("confirm\\w*|again|repeat\\w*"));
    }

    /** Of the extensions that the refusal lists, those that the tool speaks of too come first. */
    static Stream<CallTemplate> withExtension(Tool tool, Refusal refusal) {
        Predicate<String> wants = pointer -> {
            String value = refusal.draft().params().at(pointer).asText();
            return !Markers.in(value).isEmpty()
                    && (refusal.blamed().contains(pointer)
                            || (refusal.blamed().isEmpty() && Field.at(pointer).isPath()));
        };
        return EXTENSION
                .matcher(refusal.plain())
                .results()
                .map(MatchResult::group)
                .distinct()
                .sorted(Comparator.comparing(
                        extension -> !tool.json().toString().contains(extension)))
                .limit(2)
                .map(extension -> Json.mapLeaves(
                        refusal.draft().params(),
                        (at, leaf) -> wants.test(at)
                                ? TextNode.valueOf(leaf.asText().replaceFirst("(\\.\\w+)?$", extension))
                                : leaf))
                .filter(params -> !params.equals(refusal.draft().params()))
                .flatMap(params ->
                        Drafts.of(refusal.draft(), tool, params, refusal.draft().sources()).stream());
    }

    Stream<CallTemplate> withSuggestion(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        Set<String> fields = Links.arguments(draft).keySet().stream()
                .map(pointer -> Field.at(pointer).name())
                .collect(Collectors.toSet());
        return refusal.blamed().stream()
                .filter(pointer ->
                        !Markers.in(draft.params().at(pointer)).isEmpty() && !Actions.chosenAt(draft.params(), pointer))
                .limit(2)
                .flatMap(pointer -> {
                    Field field = Field.in(tool.inputSchema(), pointer);
                    Stream<String> said = !trials.mayTakeOfferedWords(tool, draft)
                            ? Stream.empty()
                            : Stream.concat(
                                    new Field("", refusal.plain()).form().stream(),
                                    // A name that an earlier call made will not be there on a new process.
                                    Text.choices(refusal.plain()).stream()
                                            .filter(choice -> Policy.mayReuse(choice)
                                                    && Markers.in(choice).isEmpty()));
                    Stream<String> values = field.isPath()
                            ? Stream.of(TargetSpec.DIR)
                                    .filter(draft.params().at(pointer).asText()::startsWith)
                            : Stream.concat(
                                    field.suggestions().stream().limit(2),
                                    Stream.concat(said, exampleValues(tool).stream()));
                    return values.filter(
                                    value -> !Markers.in(value).stream().anyMatch(Markers.in(refusal.words())::contains)
                                            && !fields.contains(value)
                                            && !value.equals(tool.name()))
                            .distinct()
                            .limit(MOST_GUESSES)
                            .flatMap(value -> Drafts.with(draft, tool, pointer, TextNode.valueOf(value)).stream());
                });
    }

    /** A description may run through the kinds that a field takes, as in "adds a bug, chore or story", and never name the field. */
    Stream<CallTemplate> withWordOfASeries(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        return refusal.blamed().stream()
                .filter(pointer -> refusal.quotesAnArgument()
                        && trials.mayTakeOfferedWords(tool, draft)
                        && !Field.at(pointer).isKey()
                        && !Actions.chosenAt(draft.params(), pointer))
                .limit(1)
                .flatMap(pointer -> SERIES.matcher(tool.description())
                        .results()
                        .map(MatchResult::group)
                        .filter(Policy::mayReuse)
                        .limit(MOST_GUESSES)
                        .flatMap(word -> Drafts.with(draft, tool, pointer, TextNode.valueOf(word)).stream()));
    }

    /** The words that the example calls in its description pass. */
    static List<String> exampleValues(Tool tool) {
        return tool.description()
                .lines()
                .filter(line -> line.contains(tool.name() + "("))
                .flatMap(line -> Text.examples(line).stream())
                .filter(Policy::mayReuse)
                .toList();
    }

    /** Some count from 1, the first thing in a list may be of the wrong kind, and an empty list has only the place before the first. */
    static Stream<CallTemplate> withOtherPosition(Tool tool, Refusal refusal) {
        return withPositions(tool, refusal.draft(), List.of(1, -1));
    }

    /** A move from the first place to the first is accepted, and changes nothing. */
    Stream<CallTemplate> withNextPosition(Lead lead) {
        return withPositions(lead.tool(), lead.draft(), List.of(1)).filter(guess -> trials.mayWiden(lead.tool()));
    }

    /** For each position that is 0 only because it was drawn so, in this call or in the one that it is taken from. */
    private static Stream<CallTemplate> withPositions(Tool tool, CallTemplate draft, List<Integer> positions) {
        return Links.arguments(draft).entrySet().stream()
                .filter(argument -> argument.getValue().isInt()
                        && argument.getValue().intValue() == 0
                        && Field.at(argument.getKey()).isPosition())
                .map(Map.Entry::getKey)
                .filter(pointer -> draft.origin(pointer)
                        .filter(CallTemplate.Source::inReply)
                        .isEmpty())
                .limit(MOST_GUESSES)
                .flatMap(pointer -> positions.stream()
                        .flatMap(position -> Drafts.with(draft, tool, pointer, Json.tree(position)).stream()));
    }

    /** Our lists have one item. A pair needs two, and an order needs as many places as the refusal counts. */
    static Stream<CallTemplate> withLongerList(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        return Links.arguments(draft).keySet().stream()
                .filter(pointer -> pointer.endsWith("/0"))
                .map(pointer -> pointer.substring(0, pointer.length() - "/0".length()))
                .filter(list -> draft.params().at(list).isArray()
                        && draft.params().at(list).size() == 1)
                .flatMap(list -> COUNT.matcher(refusal.plain())
                        .results()
                        .limit(1)
                        .flatMap(count -> {
                            ObjectNode params = draft.params().deepCopy();
                            JsonNode first = params.at(list).get(0);
                            ArrayNode items = ((ArrayNode) params.at(list)).removeAll();
                            for (int i = Integer.parseInt(count.group()) - 1; i >= 0; i--) {
                                items.add(
                                        first.isNumber() ? Json.tree(i) : Json.tree(Markers.salted(first.asText(), i)));
                            }
                            return Drafts.of(draft, tool, params, draft.sources()).stream();
                        }))
                .limit(2);
    }

    /** A choice that the refusal names, as in "use tar instead", whether or not its field was given. */
    Stream<CallTemplate> withNamedChoice(Tool tool, Refusal refusal) {
        return tool.inputSchema()
                .path("properties")
                .propertyStream()
                .filter(field -> !refusal.draft().solo().writes() || trials.mayWiden(tool))
                .flatMap(field -> Drafts.otherChoices(refusal.draft(), tool, field.getKey())
                        .filter(guess -> refusal.names(guess.params()
                                .path("arguments")
                                .path(field.getKey())
                                .asText())))
                .limit(MOST_GUESSES);
    }

    /** An object whose keys the schema leaves open gets those that the refusal quotes, or else those that its description does. */
    Stream<CallTemplate> withNamedKeys(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        return Links.arguments(draft).keySet().stream()
                .filter(pointer -> Arguments.types(tool.inputSchema(), pointer.substring("/arguments".length()))
                        .isEmpty())
                .map(pointer -> pointer.substring(0, pointer.lastIndexOf('/')))
                .filter(pointer -> !pointer.equals("/arguments")
                        && draft.params().at(pointer).isObject())
                .limit(1)
                .flatMap(pointer -> Stream.of(
                                // The keys of the reply itself are none that it asks for.
                                refusal.plain().replaceAll("\"\\w+\":", ""),
                                Field.in(tool.inputSchema(), pointer).description())
                        .map(said -> Text.examples(said).stream()
                                .filter(key -> KEY.matcher(key).matches()
                                        && Markers.in(key).isEmpty()
                                        && !key.equals(tool.name())
                                        && !tool.inputSchema()
                                                .path("properties")
                                                .has(key)
                                        && !draft.params().at(pointer).has(key))
                                .limit(MOST_KEYS)
                                .toList())
                        .filter(keys -> !keys.isEmpty())
                        .flatMap(keys -> trials.withKeys(tool, draft, pointer, keys).stream()));
    }

    /** A field that the schema calls optional, and the refusal asks for. A flag that it names is turned over. */
    Stream<CallTemplate> withNamedField(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        List<String> named = OptionalFields.absent(tool, draft)
                .filter(refusal::speaksOf)
                .sorted(Comparator.comparing(field -> !refusal.names(field)))
                .limit(MOST_GUESSES)
                .toList();
        return Stream.concat(
                        Stream.of(draft),
                        Stream.concat(Stream.of(named), named.stream().map(List::of))
                                .filter(fields -> !fields.isEmpty())
                                .distinct()
                                .flatMap(fields -> trials.withFields(tool, draft, fields).stream()))
                .flatMap(guess -> Drafts.of(
                        guess,
                        tool,
                        Json.mapLeaves(
                                guess.params(),
                                (at, leaf) -> leaf.isBoolean()
                                                && trials.mayWiden(tool)
                                                && refusal.names(Field.at(at).name())
                                        ? Json.tree(!leaf.asBoolean())
                                        : leaf),
                        guess.sources())
                        .stream());
    }
}
