package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.catalog.Tool;
import dev.mcprace.compare.Noise.View;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** The final state is that of a serial run, and the writes' replies are not. That is an error only where it can harm. */
final class WriteReplies {
    private static final Pattern TOTAL =
            Pattern.compile("(?i)total|count|size|length|remaining|\\bnow\\b|\\d+ [a-z]+s\\b");

    private WriteReplies() {}

    static Suspicion judge(SerialRuns runs, Observation sameState, StateDiff diff) {
        List<String> differing = runs.differences(
                sameState, View.UNORDERED, item -> !runs.failed.contains(item) && !runs.isBackup(item));
        List<Call> odd = runs.cast.burst().stream()
                .filter(call -> differing.contains(call.label()))
                .toList();
        // Two callers who are both told "deleted" both have what they asked for.
        boolean removals = odd.stream().allMatch(call -> Tool.erases(Profiles.key(call.method(), call.params())));
        boolean bothWon = differing.stream().anyMatch(sameState.failed()::contains);
        // A total or a record that is read after the lock is released repeats too.
        boolean readBack = !runs.observed.markers(runs::isFinal).isEmpty()
                && odd.stream()
                        .allMatch(call ->
                                TOTAL.matcher(runs.observed.item(call.label()).toString())
                                                .find()
                                        || showsAnother(call, runs));
        return !removals && (bothWon || (alike(runs) && !readBack))
                ? diff.suspect(
                        Rule.DUPLICATE,
                        "Two writes were given an outcome that serially only one of them gets:",
                        differing)
                : diff.suspect(
                        Rule.ODD_REPLY, "The final state is a serial one, but a write's reply is not:", differing);
    }

    private static boolean showsAnother(Call call, SerialRuns runs) {
        Set<String> shown = runs.observed.markers(call.label()::equals);
        return runs.cast.burst().stream()
                .anyMatch(other -> !other.equals(call) && !Collections.disjoint(shown, runs.cast.ownMarkers(other)));
    }

    /** Two writes replied alike, markers apart, where serially they never do: the same counter value, say. */
    static boolean alike(SerialRuns runs) {
        List<String> writes = runs.succeededWrites();
        ToLongFunction<Observation> kinds = run -> {
            Map<String, JsonNode> items = runs.noise.apply(run, View.UNORDERED);
            return writes.stream()
                    .map(label -> String.valueOf(items.get(label)).replaceAll(Markers.PATTERN.pattern() + "\\w*", "*"))
                    .distinct()
                    .count();
        };
        return runs.serial.stream().allMatch(run -> kinds.applyAsLong(run) > kinds.applyAsLong(runs.observed));
    }
}
