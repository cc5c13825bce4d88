package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.JsonTexts;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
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
 * Mends refused calls by what the refusals say, and by what other tools have accepted under the same names. A guess
 * that is refused for a new reason has got further, and is mended in its turn.
 */
final class Repairs {
    private static final int MOST_STEPS = 6;
    private static final int MOST_GUESSES = 3;
    private static final Pattern EXTENSION =
            Pattern.compile("(?<![\\w/}.)'])\\.[a-z][a-z0-9]{1,4}\\b|(?<=')\\.[a-z][a-z0-9]{1,4}(?=')");

    private final Trials trials;
    private final SoloCalls soloCalls;
    private final boolean realState;
    private final String allWords;
    private final Set<String> mended = new HashSet<>();
    private final Set<String> tried = new HashSet<>();

    /** Takes all that the server says of itself, which tells what kinds of file it works on. */
    Repairs(Trials trials, SoloCalls soloCalls, boolean realState, String allWords) {
        this.allWords = allWords;
        this.trials = trials;
        this.soloCalls = soloCalls;
        this.realState = realState;
    }

    void mend(Tool tool) {
        for (int step = 0; step < MOST_STEPS && trials.refused(tool); step++) {
            List<Refusal> newestFirst = new ArrayList<>(soloCalls.refusals(tool));
            Collections.reverse(newestFirst);
            if (newestFirst.stream().limit(MOST_GUESSES).noneMatch(refusal -> mend(tool, refusal))) {
                return;
            }
        }
    }

    private boolean mend(Tool tool, Refusal refusal) {
        return getsFurther(tool, borrowed(tool, refusal.draft()))
                || (mended.add(tool.label() + refusal.kind())
                        && getsFurther(
                                tool,
                                Stream.of(
                                                withJson(tool, refusal),
                                                withExtension(tool, refusal),
                                                withSuggestion(tool, refusal),
                                                withNamedField(tool, refusal),
                                                withOtherPosition(tool, refusal))
                                        .flatMap(Function.identity())));
    }

    private boolean getsFurther(Tool tool, Stream<CallTemplate> guesses) {
        int known = soloCalls.refusals(tool).size();
        for (CallTemplate guess : guesses.toList()) {
            if (!tried.add(Linker.identity(guess))) {
                continue;
            }
            if (trials.keepIfAccepted(guess).isPresent()) {
                return true;
            }
            if (soloCalls.refusals(tool).size() > known) {
                trials.drafts(tool).add(0, guess);
                return true;
            }
        }
        return false;
    }

    /** Tools of one server tend to take their common fields alike: the same folder, the same pair of ids. */
    private Stream<CallTemplate> borrowed(Tool tool, CallTemplate draft) {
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
        return trials.templates.stream()
                .filter(sibling -> sibling.callsTool()
                        && sibling.accepted()
                        && sibling.millis() < Trials.SLOW_MILLIS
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

    private static Stream<CallTemplate> withJson(Tool tool, Refusal refusal) {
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

    /** Of the extensions that the refusal lists, those that the tool speaks of too come first. */
    private static Stream<CallTemplate> withExtension(Tool tool, Refusal refusal) {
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

    private Stream<CallTemplate> withSuggestion(Tool tool, Refusal refusal) {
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
                    // A refusal may list what exists, and on real state that is not ours to write to.
                    Stream<String> said = realState && draft.solo().writes()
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

    /** The words that the example calls in its description pass. */
    static List<String> exampleValues(Tool tool) {
        return tool.description()
                .lines()
                .filter(line -> line.contains(tool.name() + "("))
                .flatMap(line -> Text.examples(line).stream())
                .filter(Policy::mayReuse)
                .toList();
    }

    /** Some count from 1, and the first thing in a list may be of the wrong kind. */
    private static Stream<CallTemplate> withOtherPosition(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        return Links.arguments(draft).entrySet().stream()
                .filter(argument -> argument.getValue().isInt()
                        && argument.getValue().intValue() == 0
                        && !draft.sources().containsKey(argument.getKey())
                        && Field.at(argument.getKey()).isPosition())
                .limit(MOST_GUESSES)
                .flatMap(argument -> Drafts.with(draft, tool, argument.getKey(), Json.tree(1)).stream());
    }

    /** Where it wants one of several optional fields and does not say which, each in turn. */
    void tryEachOptionalField(Tool tool) {
        trials.drafts(tool).stream()
                .findFirst()
                .filter(draft -> trials.refused(tool))
                .ifPresent(draft -> getsFurther(
                        tool,
                        tool.inputSchema()
                                .path("properties")
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .filter(field ->
                                        !draft.params().path("arguments").has(field))
                                .limit(MOST_STEPS)
                                .flatMap(field -> trials.withFields(tool, draft, List.of(field)).stream())));
    }

    /** A field that the schema calls optional, and the refusal asks for. */
    private Stream<CallTemplate> withNamedField(Tool tool, Refusal refusal) {
        CallTemplate draft = refusal.draft();
        List<String> named = tool.inputSchema()
                .path("properties")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(field -> !draft.params().path("arguments").has(field) && refusal.names(field))
                .limit(MOST_GUESSES)
                .toList();
        return Stream.concat(Stream.of(named), named.stream().map(List::of))
                .filter(fields -> !fields.isEmpty())
                .distinct()
                .flatMap(fields -> trials.withFields(tool, draft, fields).stream());
    }

    void tryDocument(Tool tool) {
        if (trials.refused(tool)) {
            getsFurther(
                    tool,
                    trials.plainest(tool).flatMap(draft -> SampleGuesses.onDocument(tool, draft, allWords)).stream());
        }
    }

    /** With a sample file for each path in turn, and then with its text for a value that may have to occur in it. */
    void trySamples(Tool tool) {
        for (int step = 0; step < MOST_GUESSES && trials.refused(tool); step++) {
            // A refusal that quotes a value has got as far as looking for it.
            List<CallTemplate> looking = new ArrayList<>(soloCalls.refusals(tool).stream()
                    .filter(refusal -> !Markers.in(refusal.words()).isEmpty())
                    .map(Refusal::draft)
                    .toList());
            Collections.reverse(looking);
            if (Stream.concat(
                            trials.drafts(tool).stream().limit(2),
                            looking.stream().limit(MOST_GUESSES))
                    .toList()
                    .stream()
                    .noneMatch(draft -> getsFurther(tool, SampleGuesses.of(tool, draft, allWords)))) {
                return;
            }
        }
    }
}
