package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Guesses which arguments must name something that exists, and which earlier call made it. Random arguments are mostly
 * refused; each guess is tried on the server and kept only if it is accepted.
 */
final class Links {
    private static final int MOST_PROVIDERS = 5;
    private static final int MOST_GUESSES = 8;
    static final int OBVIOUS = 3;
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:");

    record Link(String pointer, CallTemplate.Source source, int affinity) {
        boolean sameName() {
            return Links.sameName(pointer, source);
        }
    }

    private Links() {}

    /** For each likely provider, guesses in the order in which to try them. */
    static List<List<CallTemplate>> guesses(
            CallTemplate draft, JsonNode schema, List<CallTemplate> providers, boolean anyName) {
        return guesses(draft, provider -> links(draft, schema, provider), providers, anyName, List.of());
    }

    /**
     * The arguments whose made-up values a refusal has quoted are the first to get an obvious link. The links that the draft
     * has were then let through, and give way only to very likely ones.
     */
    static List<List<CallTemplate>> guesses(
            CallTemplate draft,
            Function<CallTemplate, List<Link>> linksTo,
            List<CallTemplate> providers,
            boolean anyName,
            List<String> quoted) {
        return providers.stream()
                .map(provider -> linksTo.apply(provider).stream()
                        .filter(link -> anyName || !link.source.inReply() || namedAlike(link))
                        .filter(link -> quoted.isEmpty()
                                || quoted.contains(link.pointer)
                                || !draft.sources().containsKey(link.pointer)
                                || link.affinity > 2 * OBVIOUS)
                        .map(link -> quoted.contains(link.pointer) && (link.affinity >= OBVIOUS || link.sameName())
                                ? new Link(link.pointer, link.source, link.affinity + 3 * OBVIOUS)
                                : link)
                        .sorted(Comparator.comparingInt(link -> -link.affinity))
                        .toList())
                .filter(links -> !links.isEmpty())
                // What an eraser was given is gone, and only a tool that restores can use it.
                .sorted(Comparator.comparing((List<Link> links) ->
                                Tool.erases(links.get(0).source.template().tool()))
                        .thenComparingInt(links -> -promise(links)))
                .limit(MOST_PROVIDERS)
                .map(links -> combinations(draft, links))
                .toList();
    }

    /** That of its likeliest link, and more for each further argument that it has a likely value for, most under the same name. */
    private static int promise(List<Link> links) {
        Map<String, Integer> further = new HashMap<>();
        links.stream()
                .filter(link -> link.affinity > 2 * OBVIOUS && !link.pointer.equals(links.get(0).pointer))
                .forEach(link -> further.merge(link.pointer, link.sameName() ? 2 * OBVIOUS : OBVIOUS, Math::max));
        return links.get(0).affinity
                + further.values().stream().mapToInt(Integer::intValue).sum();
    }

    /**
     * A nested field also goes by the name of what holds it, as the {@code id} of an item of {@code orders} is an
     * {@code order_id}. That adds nothing to a tool named for orders, whose list must not go before the call that makes one.
     */
    private static boolean sameName(String pointer, CallTemplate.Source source) {
        Set<String> wanted = stems(Field.at(pointer).name());
        String selector = source.selector();
        String own = Field.at(selector).name();
        String holder = Field.at(selector.substring(0, Math.max(0, selector.lastIndexOf('/'))))
                .name();
        return !selector.contains("#")
                && (wanted.equals(stems(own))
                        || (wanted.equals(stems(holder + "_" + own))
                                && Collections.disjoint(
                                        wanted, stems(source.template().tool()))));
    }

    /** A tool that takes made-up values anyway is given an id only where it asks for one. */
    private static boolean namedAlike(Link link) {
        Set<String> wanted = stems(Field.at(link.pointer).name());
        return wanted.contains("id")
                || link.source.template().keys().contains(link.source.selector())
                || !Collections.disjoint(
                        wanted, stems(Field.at(link.source.selector()).name()))
                || !Collections.disjoint(
                        wanted,
                        stems(link.source.template().params().path("name").asText()));
    }

    /** For a tool that joins two things, each made by another tool. */
    static Stream<CallTemplate> pairs(List<List<CallTemplate>> guesses) {
        List<CallTemplate> likeliest =
                guesses.stream().map(alternatives -> alternatives.get(0)).toList();
        return likeliest.stream()
                .flatMap(one -> likeliest.stream()
                        .filter(other -> !one.sources()
                                .keySet()
                                .containsAll(other.sources().keySet()))
                        .map(other -> {
                            Map<String, CallTemplate.Source> both = new LinkedHashMap<>(other.sources());
                            both.putAll(one.sources());
                            return CallTemplate.draft(
                                    one.method(), one.params(), both, one.solo().writes());
                        }))
                .limit(MOST_GUESSES);
    }

    /** The likeliest first. */
    static List<Link> links(CallTemplate draft, JsonNode schema, CallTemplate provider) {
        List<Link> links = new ArrayList<>();
        Map<String, JsonNode> given = arguments(provider);
        arguments(draft).forEach((pointer, own) -> {
            Field field = Field.at(pointer);
            if (!(own.isTextual() || own.isNumber()) || Actions.chosenAt(draft.params(), pointer)) {
                return;
            }
            // Validation is what costs, and many links carry the same value.
            Map<JsonNode, Boolean> valid = new HashMap<>();
            BiConsumer<CallTemplate.Source, JsonNode> consider = (source, value) -> {
                int affinity = affinity(pointer, own, source, value, draft);
                ReplyValues.convert(value, own)
                        .filter(converted -> affinity > 0
                                && valid.computeIfAbsent(
                                        converted,
                                        unused -> Arguments.valid(
                                                schema,
                                                Json.mapLeaves(
                                                                draft.params(),
                                                                (at, leaf) -> at.equals(pointer) ? converted : leaf)
                                                        .path("arguments"))))
                        .ifPresent(converted -> links.add(new Link(pointer, source, affinity)));
            };
            if (provider.solo().writes()) {
                given.forEach((at, value) -> {
                    // The same fixed value ties the two calls to nothing.
                    boolean fixed = value.equals(own)
                            && Markers.in(value).isEmpty()
                            && own.isTextual()
                            && !provider.sources().containsKey(at);
                    if (!fixed && (value.isTextual() || Field.at(at).isKey()) && (own.isTextual() || field.isKey())) {
                        consider.accept(new CallTemplate.Source(provider, false, at), value);
                    }
                });
            }
            provider.offers().forEach((selector, value) -> {
                // A number in an eraser's reply is mostly a count, and a read by it would ask another question after
                // each race.
                boolean count = Tool.erases(provider.tool())
                        && !draft.solo().writes()
                        && value.asText().matches("\\d+");
                if (!count
                        && (own.isTextual() || field.isKey() || provider.keys().contains(selector))) {
                    consider.accept(new CallTemplate.Source(provider, true, selector), value);
                }
            });
        });

        links.sort(Comparator.comparingInt(link -> -link.affinity));
        return links;
    }

    static Map<String, JsonNode> arguments(CallTemplate template) {
        Map<String, JsonNode> leaves = Json.leaves(template.params());
        leaves.keySet().removeIf(pointer -> !pointer.startsWith("/arguments/"));
        return leaves;
    }

    private static int affinity(
            String pointer, JsonNode own, CallTemplate.Source source, JsonNode value, CallTemplate draft) {
        Field wanted = Field.at(pointer);
        boolean inText = source.inReply() && source.selector().contains("#");
        Field offered = inText ? new Field("id", "") : Field.at(source.selector());
        boolean ownIsPath = own.asText().startsWith("{dir}");
        boolean valueIsPath = value.asText().startsWith("{dir}");
        // A call that has a path elsewhere wants a mere name here.
        boolean mayBeAPath = wanted.isKey() && !Json.anyText(draft.params(), text -> text.startsWith("{dir}"));
        // A time is new in each reply, as an id is, and names nothing.
        if ((ownIsPath != valueIsPath && !(valueIsPath && mayBeAPath))
                || (TIME.matcher(value.asText()).lookingAt()
                        && !wanted.isDate()
                        && !TIME.matcher(own.asText()).lookingAt())) {
            return 0;
        }
        // A saved model keeps no values of replies.
        if (!value.isNull()
                && UUID.matcher(own.asText()).matches()
                && !UUID.matcher(value.asText()).matches()
                && source.inReply()) {
            return 0;
        }
        // What its provider had to take from a third call is a key, whatever it is called.
        boolean passedOn = !source.inReply() && source.template().sources().containsKey(source.selector());
        Set<String> words = stems(wanted.name());
        // A value that is new in each reply is an id, whatever it is called.
        boolean minted = source.inReply() && source.template().keys().contains(source.selector());
        int score = 1
                + (wanted.isKey() && offered.isKey() ? 2 : minted ? 1 : 0)
                + (minted && words.contains("id") ? 1 : 0)
                + (ownIsPath ? 2 : 0)
                + (inText && value.asText().length() >= 8 ? 1 : 0);
        score += words.equals(stems(offered.name())) || sameName(pointer, source)
                ? (wanted.isKey() || minted || passedOn ? 4 : 1)
                : Collections.disjoint(words, stems(offered.name())) ? 0 : 2;
        // "note_id" and "delete_note" both point at "create_note".
        Set<String> topic = stems(source.template().params().path("name").asText());
        score += Collections.disjoint(words, topic) ? 0 : 2;
        score += (wanted.isKey() || minted)
                        && !Collections.disjoint(
                                stems(draft.params().path("name").asText()), topic)
                ? 1
                : 0;
        if (own.isTextual()
                && value.isNumber()
                && !inText
                && !minted
                && (Collections.disjoint(words, stems(offered.name()))
                        || (offered.isPosition() && !wanted.isPosition()))
                && !words.contains("id")) {
            return 0;
        }
        return source.inReply()
                        && !offered.isKey()
                        && !minted
                        && score < OBVIOUS
                        && !words.equals(stems(offered.name()))
                ? 0
                : score;
    }

    static Set<String> stems(String name) {
        return Text.words(name).stream()
                .map(word -> word.endsWith("ies")
                        ? word.substring(0, word.length() - 3) + "y"
                        : word.endsWith("s") ? word.substring(0, word.length() - 1) : word)
                .collect(Collectors.toSet());
    }

    /** A second call makes a second thing, and a list has it at another place, written alike. */
    private static CallTemplate.Source another(CallTemplate.Source source) {
        CallTemplate provider = source.template();
        String first = provider.offers()
                .getOrDefault(source.selector(), MissingNode.getInstance())
                .asText();
        return provider.offers().entrySet().stream()
                .filter(offer -> provider.keyless()
                        && !offer.getValue().asText().equals(first)
                        && offer.getValue().asText().replaceAll("\\d", "0").equals(first.replaceAll("\\d", "0")))
                .findFirst()
                .map(offer -> new CallTemplate.Source(provider, true, offer.getKey()))
                .orElse(new CallTemplate.Source(provider, source.inReply(), source.selector(), 1));
    }

    /** The obvious links alone, then with each further one, then each link by itself. */
    private static List<CallTemplate> combinations(CallTemplate draft, List<Link> links) {
        Map<String, CallTemplate.Source> obvious = new LinkedHashMap<>();
        for (Link link : links) {
            if (link.affinity >= OBVIOUS && !obvious.containsValue(link.source)) {
                obvious.putIfAbsent(link.pointer, link.source);
            }
        }
        Set<Map<String, CallTemplate.Source>> bindings = new LinkedHashSet<>(List.of(obvious));
        // An update that takes every value from the thing that it updates changes nothing.
        if (draft.solo().writes()
                && obvious.size() > 1
                && obvious.values().stream().anyMatch(CallTemplate.Source::inReply)) {
            Map<String, CallTemplate.Source> minted = new LinkedHashMap<>(obvious);
            minted.values().removeIf(source -> !source.inReply());
            bindings.clear();
            bindings.addAll(List.of(minted, obvious));
        }
        // Two things of one kind, as a transfer or a relation joins.
        links.stream()
                .filter(link -> !link.pointer.equals(links.get(0).pointer) && link.source.equals(links.get(0).source))
                .limit(1)
                .forEach(link -> bindings.add(
                        new TreeMap<>(Map.of(links.get(0).pointer, link.source, link.pointer, another(link.source)))));
        links.stream()
                .filter(link -> !obvious.containsKey(link.pointer))
                .limit(MOST_GUESSES - 3)
                .forEach(link -> {
                    Map<String, CallTemplate.Source> more = new LinkedHashMap<>(obvious);
                    more.put(link.pointer, link.source);
                    bindings.add(more);
                });
        links.forEach(link -> bindings.add(Map.of(link.pointer, link.source)));
        return bindings.stream()
                .filter(binding -> !binding.isEmpty())
                .limit(MOST_GUESSES)
                .map(binding -> {
                    Map<String, CallTemplate.Source> all = new LinkedHashMap<>(draft.sources());
                    all.putAll(binding);
                    return CallTemplate.draft(
                            draft.method(),
                            inPlaceOfProviders(draft, binding.values()),
                            all,
                            draft.solo().writes());
                })
                .toList();
    }

    /** What a call has made is at the position that the call was given, as a shape is on its slide. */
    private static ObjectNode inPlaceOfProviders(CallTemplate draft, Collection<CallTemplate.Source> sources) {
        return (ObjectNode) Json.mapLeaves(
                draft.params(),
                (pointer, own) -> sources.stream()
                        .filter(source -> own.isInt()
                                && source.inReply()
                                && Field.at(pointer).isPosition())
                        .map(source -> source.template().params().at(pointer))
                        .filter(JsonNode::isInt)
                        .findFirst()
                        .orElse(own));
    }
}
