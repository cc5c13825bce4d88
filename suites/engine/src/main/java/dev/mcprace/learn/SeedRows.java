package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Aims a call at the rows that every copy of the database starts with, which no tool need list. */
final class SeedRows {
    private static final int MOST_ROWS = 6;
    private static final int MOST_COLUMNS = 2;

    /** @param key whether it is the first of its table, which mostly is the primary key */
    private record Column(String table, String name, boolean key, List<JsonNode> values) {}

    private final Function<Scenario, Run> runner;
    private final Revision revision;
    private final TriedCalls trials;
    private final Set<String> tried = new HashSet<>();
    private @Nullable List<Column> columns;

    SeedRows(Function<Scenario, Run> runner, Revision revision, TriedCalls trials) {
        this.runner = runner;
        this.revision = revision;
        this.trials = trials;
    }

    /** Each field takes its likeliest column, and then its next. Two fields of one column get different rows. */
    Stream<CallTemplate> guesses(Tool tool) {
        return trials.plainest(tool).filter(draft -> tried.add(tool.label())).stream()
                .flatMap(draft -> IntStream.range(0, MOST_COLUMNS * MOST_ROWS)
                        .boxed()
                        .flatMap(n -> guess(tool, draft, n / MOST_ROWS, n % MOST_ROWS).stream()))
                .distinct();
    }

    private Optional<CallTemplate> guess(Tool tool, CallTemplate draft, int rank, int row) {
        Map<Column, Integer> uses = new HashMap<>();
        JsonNode params = Json.mapLeaves(draft.params(), (pointer, own) -> {
            List<Column> fitting = pointer.startsWith("/arguments/") && !Actions.chosenAt(draft.params(), pointer)
                    ? fitting(tool, Field.at(pointer), own)
                    : List.of();
            if (fitting.isEmpty()) {
                return own;
            }
            Column column = fitting.get(Math.min(rank, fitting.size() - 1));
            return ReplyValues.convert(
                            column.values.get((row + uses.merge(column, 1, Integer::sum) - 1) % column.values.size()),
                            own)
                    .orElse(own);
        });
        return Drafts.of(draft, tool, params, Map.of()).filter(guess -> !uses.isEmpty());
    }

    /** A number that is no key is an amount, and stays. */
    private List<Column> fitting(Tool tool, Field field, JsonNode own) {
        Set<String> words = Links.stems(field.name());
        ToIntFunction<Column> fit = column -> {
            boolean named = !Collections.disjoint(words, Links.stems(column.table));
            boolean same = words.containsAll(Links.stems(column.name));
            boolean isKey = column.key || new Field(column.name, "").isKey();
            boolean topical = !Collections.disjoint(Links.stems(tool.name()), Links.stems(column.table));
            return !(same || (isKey && (named || field.isKey())))
                            || (own.isNumber()
                                    && !(isKey && column.values.get(0).isNumber() && (field.isKey() || named)))
                    ? 0
                    : 1
                            + (same ? 3 : 0)
                            + (named ? 4 : 0)
                            + (topical ? 1 : 0)
                            + (column.key ? 1 : 0)
                            + (column.values.get(0).isNumber() == own.isNumber() ? 2 : 0);
        };
        return columns().stream()
                .filter(column -> (own.isTextual() || own.isNumber()) && fit.applyAsInt(column) > 0)
                .sorted(Comparator.comparingInt(fit).reversed())
                .toList();
    }

    /** Only what two new copies agree on, since a server may seed its rows with random ids. */
    private List<Column> columns() {
        if (columns == null) {
            List<Column> first = look();
            columns = first.isEmpty()
                    ? first
                    : look().stream().filter(first::contains).toList();
        }
        return columns;
    }

    private List<Column> look() {
        Run run = runner.apply(
                Scenario.of(Learner.NAME, revision, new Step.Look()).starting(start -> start.cold(true)));
        List<Column> all = new ArrayList<>();
        run.snapshots()
                .forEach(snapshot -> snapshot.contents().forEach((name, content) -> {
                    List<String> names = Snapshot.holdsRows(name)
                            ? content.value()
                                    .path(0)
                                    .propertyStream()
                                    .map(Map.Entry::getKey)
                                    .toList()
                            : List.of();
                    for (String column : names) {
                        all.add(new Column(
                                Snapshot.Group.of(name).orElseThrow().resource(name),
                                column,
                                column.equals(names.get(0)),
                                content.value()
                                        .valueStream()
                                        .map(row -> row.path(column))
                                        .filter(value -> value.isNumber()
                                                || (value.isTextual() && Policy.mayReuse(value.asText())))
                                        .distinct()
                                        .limit(MOST_ROWS)
                                        .toList()));
                    }
                }));
        return all.stream().filter(column -> !column.values.isEmpty()).toList();
    }
}
