package dev.mcprace.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Plans the reads that show what a set of writes has done. */
public final class Observers {
    /** What one look at the state may take. */
    public static final long LOOK_MILLIS = 150;

    private Observers() {}

    /** Each reader once, and a reader that takes a key once for each thing that was written. */
    public static List<Call> of(Planner planner, List<CallTemplate> readers, List<Call> written) {
        Map<List<Object>, Call> reads = new LinkedHashMap<>();
        readers.stream()
                .filter(CallTemplate::keyless)
                .forEach(reader -> reads.computeIfAbsent(
                        List.of(CallTemplate.variant(reader.method(), reader.params())), key -> planner.call(reader)));
        List<Call> newestFirst = new ArrayList<>(written);
        Collections.reverse(newestFirst);
        for (Call write : newestFirst) {
            for (CallTemplate reader : readers) {
                Map<String, Object> bindings = bindings(reader, write);
                if (!bindings.isEmpty()
                        && bindings.keySet().containsAll(reader.sources().keySet())) {
                    reads.computeIfAbsent(
                            List.of(reader.key(), bindings), key -> bind(planner.label(), reader, bindings));
                }
            }
        }
        // Two readers may come to the same call, and a second look at one state shows nothing new.
        Set<List<Object>> made = new HashSet<>();
        return reads.values().stream()
                .filter(read -> made.add(List.of(read.method(), read.params(), read.references())))
                .toList();
    }

    /** At most this many of the reads. Each write gets one that is known to show it before any gets two. */
    public static List<Call> showing(List<Call> writes, List<Call> reads, ToolFacts tools, int most) {
        if (reads.size() <= most) {
            return reads;
        }
        // Another filter or format of one list is less news than another tool.
        Set<String> lists = new HashSet<>();
        List<Call> further = reads.stream()
                .filter(read ->
                        read.references().isEmpty() && Markers.in(read.params()).isEmpty() && !lists.add(read.tool()))
                .toList();
        Map<String, Integer> ranks = new HashMap<>();
        for (String write : writes.stream().map(Call::tool).distinct().toList()) {
            List<Call> own = reads.stream()
                    .filter(read -> tools.shows(read.tool(), write))
                    .sorted(Comparator.comparing((Call read) -> !tools.footprints()
                                    .getOrDefault(write, Set.of())
                                    .contains(read.tool()))
                            .thenComparing(further::contains))
                    .toList();
            for (int rank = 0; rank < own.size(); rank++) {
                ranks.merge(own.get(rank).label(), rank, Math::min);
            }
        }
        return reads.stream()
                .sorted(Comparator.comparing(read -> ranks.getOrDefault(read.label(), Integer.MAX_VALUE)))
                .limit(most)
                .toList();
    }

    /** Where the files show the state anyway, slow reads take turns. */
    public static List<Call> affordable(Planner planner, List<Call> reads) {
        if (reads.stream().mapToLong(read -> read.solo().millis()).sum() <= LOOK_MILLIS) {
            return reads;
        }
        List<Call> chosen = new ArrayList<>(reads);
        Collections.shuffle(chosen, planner.random());
        int count = 0;
        for (long millis = 0; millis <= LOOK_MILLIS / 2; count++) {
            millis += chosen.get(count).solo().millis();
        }
        return reads.stream().filter(chosen.subList(0, count)::contains).toList();
    }

    /** The reads one at a time, under labels with this suffix, and then a look at the files. */
    public static List<Step> steps(List<Call> reads, String suffix, boolean files) {
        List<Step> steps = Step.inTurn(
                reads.stream().map(read -> read.labelled(read.label() + suffix)).toList());
        if (files) {
            steps.add(new Step.Look());
        }
        return steps;
    }

    /** For each argument that can name what the write wrote: a value, or a reference into its reply. */
    private static Map<String, Object> bindings(CallTemplate reader, Call write) {
        Map<String, Object> bindings = new TreeMap<>();
        Json.leaves(reader.params()).forEach((pointer, own) -> {
            CallTemplate.Source source = reader.sources().get(pointer);
            // The call that made a thing may have another name for it than the calls that have passed it on.
            Optional<CallTemplate.Source> made = reader.origin(pointer)
                    .filter(origin -> origin.template().key().equals(Profiles.key(write.method(), write.params())));
            String selector = source == null ? pointer : made.orElse(source).selector();
            if (made.filter(CallTemplate.Source::inReply).isPresent()) {
                bindings.put(pointer, new Call.Reference(write.label(), selector));
            } else if ((source == null || !source.inReply())
                    && pointer.startsWith("/arguments/")
                    && !Actions.chosenAt(reader.params(), pointer)
                    && (source != null || !Markers.in(own).isEmpty() || Slot.isDate(own))
                    && write.params().at(selector).isValueNode()) {
                bindings.put(
                        pointer,
                        write.references().containsKey(selector)
                                ? write.references().get(selector)
                                : write.params().at(selector));
            }
        });
        return bindings;
    }

    private static Call bind(String label, CallTemplate reader, Map<String, Object> bindings) {
        Map<String, Call.Reference> references = new LinkedHashMap<>();
        ObjectNode params = (ObjectNode) Json.mapLeaves(reader.params(), (pointer, own) -> {
            if (bindings.get(pointer) instanceof Call.Reference reference) {
                references.put(pointer, reference);
            }
            return bindings.get(pointer) instanceof JsonNode value
                    ? ReplyValues.convert(value, own).orElse(value)
                    : own;
        });
        return new Call(label, 0, null, reader.method(), params, references, reader.solo()).on(0);
    }
}
