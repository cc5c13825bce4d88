package dev.mcprace.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call that has been made alone, with what was learned from it. Scenarios are built from these and not from fresh
 * arguments, because a hang can be told from slow work only if the time for these very numbers is known.
 *
 * @param sources the arguments that have to come from an earlier call, by JSON pointer into {@code params}; and the
 *     calls that only have to come first, under pointers to nothing
 * @param offers the values in its reply that a later call may use, by selector
 * @param keys the arguments that seem to say which thing is meant, and the offers that are new at each call
 * @param slot what has to be moved for each call, if the call works only once as it is
 */
public record CallTemplate(
        String method,
        ObjectNode params,
        Map<String, Source> sources,
        Call.Solo solo,
        Set<Trait> traits,
        int replyBytes,
        Map<String, JsonNode> offers,
        Set<String> keys,
        @Nullable Slot slot) {

    private static final String AFTER = "/after/";
    private static final int MOST_CREATORS = 4;
    private static final long QUICK_MILLIS = 300;
    private static final Pattern PLAIN_WORDS = Pattern.compile("[A-Za-z_ -]+");

    public CallTemplate {
        traits = Collections.unmodifiableSortedSet(new TreeSet<>(traits));
        keys = Collections.unmodifiableSortedSet(new TreeSet<>(keys));
    }

    /**
     * An argument of an earlier call, by pointer, or a value of its reply, by selector.
     *
     * @param ordinal sources of one tool with different ordinals are different calls. A prerequisite is made that many more times
     */
    public record Source(CallTemplate template, boolean inReply, String selector, int ordinal) {
        public Source(CallTemplate template, boolean inReply, String selector) {
            this(template, inReply, selector, 0);
        }
    }

    public enum Trait {
        /** Nothing marks its reply as a failure. */
        ACCEPTED,
        /** The server asks the client something before it answers. */
        ASKS,
        /** It reports progress or logs. */
        TALKS,
        /** Its reply is large. */
        BULK,
        /** It needs a client that declares roots. */
        ROOTS,
        /** It may write, but was not seen to change what any read or file shows. */
        QUIET,
        /** It runs as a task. */
        TASK,
        /** The starting state allows it once, and not twice. */
        SCARCE,
        /** Each call gets a record of its own, and shares only what those belong to, such as their project. */
        SIBLING,
        /** A number in its reply grows with each call, and is no clock. */
        COUNTS,
        /** It comes from an example, a scenario or a recording. */
        GIVEN
    }

    /** A guess that has yet to be tried. */
    public static CallTemplate draft(String method, ObjectNode params, Map<String, Source> sources, boolean writes) {
        return new CallTemplate(
                method,
                params,
                sources,
                new Call.Solo(Integer.MAX_VALUE, false, writes),
                Set.of(),
                0,
                Map.of(),
                Set.of(),
                null);
    }

    /** In groups of one {@link #key} each. */
    public static List<List<CallTemplate>> byTool(List<CallTemplate> templates) {
        return List.copyOf(templates.stream()
                .collect(Collectors.groupingBy(CallTemplate::key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** One template each of a few quick tools that store something new and need nothing first. */
    public static List<CallTemplate> creators(List<CallTemplate> templates) {
        return byTool(templates.stream()
                        .filter(template -> template.accepted()
                                && template.solo.writes()
                                && template.bringsMarker()
                                && !template.linked()
                                && !template.mayTakeSample()
                                && template.quick())
                        .toList())
                .stream()
                .map(own -> own.get(0))
                .limit(MOST_CREATORS)
                .toList();
    }

    public CallTemplate with(Trait trait) {
        Set<Trait> more = new TreeSet<>(traits);
        more.add(trait);
        return new CallTemplate(method, params, sources, solo, more, replyBytes, offers, keys, slot);
    }

    public CallTemplate without(Trait trait) {
        Set<Trait> rest = new TreeSet<>(traits);
        rest.remove(trait);
        return new CallTemplate(method, params, sources, solo, rest, replyBytes, offers, keys, slot);
    }

    public CallTemplate with(Call.Solo other) {
        return new CallTemplate(method, params, sources, other, traits, replyBytes, offers, keys, slot);
    }

    public CallTemplate withParams(ObjectNode other) {
        return new CallTemplate(method, other, sources, solo, traits, replyBytes, offers, keys, slot);
    }

    public CallTemplate withKeys(Set<String> others) {
        return new CallTemplate(method, params, sources, solo, traits, replyBytes, offers, others, slot);
    }

    /** Its arguments are keys, so calls that are meant to collide get the same. */
    public CallTemplate withSlot(Slot found) {
        Set<String> more = new TreeSet<>(keys);
        more.addAll(found.pointers());
        return new CallTemplate(method, params, sources, solo, traits, replyBytes, offers, more, found);
    }

    public CallTemplate withSources(Map<String, Source> others) {
        return new CallTemplate(method, params, others, solo, traits, replyBytes, offers, keys, slot);
    }

    public static boolean isPrerequisite(String pointer) {
        return pointer.startsWith(AFTER);
    }

    public boolean quick() {
        return millis() < QUICK_MILLIS;
    }

    /** Whether it takes a value from another call. */
    public boolean linked() {
        return !sources.keySet().stream().allMatch(CallTemplate::isPrerequisite);
    }

    /** Where this argument is first seen, through all the calls that pass it on. Empty if it is the call's own. */
    public Optional<Source> origin(String pointer) {
        return Optional.ofNullable(sources.get(pointer))
                .map(source -> source.inReply
                        ? source
                        : source.template.origin(source.selector).orElse(source));
    }

    /** The calls that have to come first, though it takes nothing from them, such as one that opens a project. */
    public List<CallTemplate> prerequisites() {
        return sources.entrySet().stream()
                .filter(source -> isPrerequisite(source.getKey()))
                .map(source -> source.getValue().template)
                .toList();
    }

    /** With these prerequisites in place of its own. */
    public CallTemplate after(List<CallTemplate> earlier) {
        Map<String, Source> all = new LinkedHashMap<>(sources);
        all.keySet().removeIf(CallTemplate::isPrerequisite);
        earlier.forEach(template -> all.put(AFTER + all.size(), new Source(template, false, "")));
        return withSources(all);
    }

    /** Whether it fills a quota first, which suits only the race for the last place. */
    public boolean takesLastPlace() {
        return is(Trait.SCARCE)
                && prerequisites().stream().anyMatch(first -> first.key().equals(key()));
    }

    /** After so many calls like itself. */
    public CallTemplate afterItself(int times) {
        Map<String, Source> all = new LinkedHashMap<>(sources);
        all.put(AFTER + all.size(), new Source(this, false, "", times - 1));
        return withSources(all);
    }

    /** For a call that is not marked read-only but is only used to read. */
    public CallTemplate asReader() {
        return with(new Call.Solo(solo.millis(), solo.reflects(), false));
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public boolean accepted() {
        return is(Trait.ACCEPTED);
    }

    /** Whether any workload can use it as it is. */
    public boolean ordinary() {
        return !is(Trait.BULK) && !is(Trait.ROOTS) && !is(Trait.TASK);
    }

    public boolean callsTool() {
        return (method.equals("tools/call") || method.equals(Exchange.OPERATION))
                && Markers.in(params.path("name").asText()).isEmpty();
    }

    /** Its tool, by name and action alone. */
    public Tool called() {
        return Actions.called(params, params);
    }

    public boolean calls(Tool tool) {
        return method.equals("tools/call")
                && params.path("name").asText().equals(tool.name())
                && (tool.action().isEmpty() || tool.action().equals(Actions.of(params)));
    }

    public String key() {
        return Profiles.key(method, params);
    }

    /** Whether the two have one {@link #key}. Their names mostly tell, which is much quicker. */
    public boolean sameTool(CallTemplate other) {
        return params.path("name").equals(other.params.path("name")) && key().equals(other.key());
    }

    /** As {@link Call#tool}. */
    public String tool() {
        return Actions.label(Exchange.subject(method, params), params);
    }

    /** Whether its replies count up, which may be all that shows of its effect. A clock or a random id shows nothing. */
    public boolean repliesVary() {
        return is(Trait.COUNTS);
    }

    /** Then what it acts on is there from the start. */
    public boolean namesSample() {
        return !Samples.namedIn(params).isEmpty();
    }

    /** Whether it erases from a sample or gives it a new path, and so may leave other calls nothing to act on. */
    public boolean mayTakeSample() {
        return namesSample()
                && (Tool.erases(tool())
                        || Json.anyText(
                                params,
                                text -> text.startsWith(TargetSpec.DIR)
                                        && !Markers.in(text).isEmpty()));
    }

    /** Whether it names nothing in particular, as a list does. */
    public boolean keyless() {
        return !linked() && Markers.in(params).isEmpty();
    }

    /** Whether each of its calls has a marker that no earlier call had. */
    public boolean bringsMarker() {
        return Json.leaves(params).entrySet().stream()
                .anyMatch(leaf -> !sources.containsKey(leaf.getKey())
                        && !Markers.in(leaf.getValue()).isEmpty());
    }

    public String variant() {
        return variant(method, params);
    }

    /** Tells apart the calls of one tool by the words that they choose, such as a filter. */
    public static String variant(String method, JsonNode params) {
        return Profiles.key(method, params)
                + params.path("cursor").asText()
                + params.path("arguments")
                        .valueStream()
                        .map(JsonNode::textValue)
                        .filter(word -> word != null
                                && Markers.in(word).isEmpty()
                                && PLAIN_WORDS.matcher(word).matches())
                        .toList();
    }

    public long millis() {
        return solo.millis();
    }

    /** Through how many calls its arguments come, one after the other. */
    public int depth() {
        return sources.entrySet().stream()
                .filter(source -> !isPrerequisite(source.getKey()))
                .mapToInt(source -> source.getValue().template.depth() + 1)
                .max()
                .orElse(0);
    }
}
