package dev.mcprace.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.catalog.Actions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A server model without what a server says of itself at each start, as it is kept between runs.
 *
 * @param fingerprint of the catalogue and the settings that it was learned with
 * @param sensitive names the readers that were seen to show a write
 * @param cutShortAtMillis the time that learning had, if that was not enough; 0 if it was
 */
public record SavedModel(
        String fingerprint,
        long cutShortAtMillis,
        List<CallTemplate> templates,
        Map<String, Set<JsonNode>> shapes,
        Map<String, Replies> replies,
        List<CallTemplate> writers,
        List<CallTemplate> readers,
        Set<String> sensitive,
        ToolFacts tools,
        Map<String, String> untested,
        List<String> notes) {
    /** Without all that it says of these tools, by name or by label. */
    public SavedModel without(Set<String> names) {
        Predicate<String> label = Actions.among(names).negate();
        Predicate<String> key =
                call -> names.stream().noneMatch(name -> (call + " ").startsWith(Profiles.keyOf(name) + " "));
        UnaryOperator<List<CallTemplate>> others =
                calls -> calls.stream().filter(call -> label.test(call.tool())).toList();
        return new SavedModel(
                fingerprint,
                cutShortAtMillis,
                others.apply(templates),
                only(shapes, key),
                only(replies, key),
                others.apply(writers),
                others.apply(readers),
                sensitive,
                new ToolFacts(
                        only(tools.footprints(), label),
                        tools.late(),
                        tools.withheld().stream().filter(label).collect(Collectors.toSet()),
                        only(tools.idle(), label),
                        only(tools.furthest(), label),
                        tools.limitsUnknown().stream().filter(label).toList()),
                only(untested, label),
                notes);
    }

    /** With what has since been learned of these tools, of which it says nothing itself. Any write may show in a new read. */
    public SavedModel plus(SavedModel later, Set<String> names) {
        Predicate<String> label = Actions.among(names);
        Predicate<CallTemplate> isNew = call -> label.test(call.tool());
        Map<String, Set<String>> footprints = new TreeMap<>(tools.footprints());
        later.tools
                .footprints()
                .forEach((tool, more) -> footprints.merge(
                        tool,
                        more,
                        (one, other) -> Stream.concat(one.stream(), other.stream())
                                .collect(Collectors.toCollection(TreeSet::new))));
        return new SavedModel(
                later.fingerprint,
                later.cutShortAtMillis,
                Stream.concat(templates.stream(), later.templates.stream().filter(isNew))
                        .toList(),
                both(later.shapes, shapes),
                both(later.replies, replies),
                Stream.concat(writers.stream(), later.writers.stream().filter(isNew))
                        .toList(),
                Stream.concat(readers.stream(), later.readers.stream().filter(isNew))
                        .toList(),
                Stream.concat(sensitive.stream(), later.sensitive.stream())
                        .collect(Collectors.toCollection(TreeSet::new)),
                new ToolFacts(
                        footprints,
                        later.tools.late(),
                        Stream.concat(
                                        tools.withheld().stream(),
                                        later.tools.withheld().stream().filter(label))
                                .collect(Collectors.toCollection(TreeSet::new)),
                        both(only(later.tools.idle(), label), tools.idle()),
                        both(only(later.tools.furthest(), label), tools.furthest()),
                        Stream.concat(
                                        tools.limitsUnknown().stream(),
                                        later.tools.limitsUnknown().stream().filter(label))
                                .toList()),
                both(only(later.untested, label), untested),
                later.notes);
    }

    private static <T> Map<String, T> only(Map<String, T> all, Predicate<String> wanted) {
        Map<String, T> some = new LinkedHashMap<>(all);
        some.keySet().removeIf(wanted.negate());
        return some;
    }

    /** The second has the last word. */
    private static <T> Map<String, T> both(Map<String, T> one, Map<String, T> other) {
        Map<String, T> all = new LinkedHashMap<>(one);
        all.putAll(other);
        return all;
    }
}
