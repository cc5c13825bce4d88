package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.mcprace.base.SetupException;
import dev.mcprace.check.ModelCheck;
import dev.mcprace.linearizability.Model;
import dev.mcprace.linearizability.Operation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a history in the notation of Jepsen and Porcupine, as JSON Lines: process, type, f, value and key. */
public final class JepsenHistory {
    private record Invocation(JsonNode event, int line) {}

    private final Path file;
    private final Model<?> model;
    private final List<Operation> operations = new ArrayList<>();
    private final Map<JsonNode, Invocation> open = new LinkedHashMap<>();

    private int lines;
    private boolean empty = true;

    private JepsenHistory(Path file, Model<?> model) {
        this.file = file;
        this.model = model;
    }

    public static List<Operation> read(Path file, Stream<String> lines, Model<?> model) {
        JepsenHistory history = new JepsenHistory(file, model);
        lines.forEachOrdered(history::accept);
        if (history.empty) {
            throw new SetupException(file + ":1: the history is empty");
        }
        history.open
                .values()
                .forEach(invocation ->
                        history.operations.add(history.operation(invocation, NullNode.getInstance(), Operation.NEVER)));
        return history.operations;
    }

    private void accept(String text) {
        lines++;
        if (!text.isBlank()) {
            empty = false;
            accept(Stored.json(text, file, lines), lines);
        }
    }

    private void accept(JsonNode event, int line) {
        Stream.of("process", "type", "f")
                .filter(field -> !event.hasNonNull(field))
                .findFirst()
                .ifPresent(field -> {
                    throw problem(line, "the event has no '" + field + "'");
                });
        JsonNode process = event.path("process");
        String type = event.path("type").asText();
        if (process.asText().equals("nemesis")) {
            return;
        }
        if (type.equals("invoke")) {
            Invocation invocation = new Invocation(event, line);
            operation(invocation, NullNode.getInstance(), Operation.NEVER);
            if (open.put(process, invocation) != null) {
                throw problem(line, "process " + process + " invokes again before its last call has completed");
            }
            return;
        }
        if (!type.matches("ok|fail|info")) {
            throw problem(line, "the type '" + type + "' is not invoke, ok, fail or info");
        }
        Invocation invocation = open.remove(process);
        if (invocation == null) {
            throw problem(line, "process " + process + " completes a call that it has not invoked");
        }
        if (!invocation.event.path("f").equals(event.path("f"))) {
            throw problem(
                    line,
                    "process " + process + " invoked " + invocation.event.path("f") + " and completes "
                            + event.path("f"));
        }
        // "fail" says only that nothing happened, not why: a failed cas need not have compared anything.
        if (!type.equals("fail")) {
            operations.add(operation(invocation, event.path("value"), type.equals("ok") ? line : Operation.NEVER));
        }
    }

    private Operation operation(Invocation invocation, JsonNode output, long ended) {
        JsonNode event = invocation.event;
        Operation operation = new Operation(
                event.path("f").asText().intern(),
                ModelCheck.plain(event.path("key")),
                ModelCheck.plain(event.path("value")),
                ModelCheck.plain(output),
                invocation.line,
                ended);
        try {
            model.validate(operation);
        } catch (IllegalArgumentException e) {
            throw problem(invocation.line, String.valueOf(e.getMessage()));
        }
        if (model.partitionsByKey() && !event.has("key")) {
            throw problem(invocation.line, "the event has no 'key', which this model needs");
        }
        return operation;
    }

    private SetupException problem(int line, String what) {
        return new SetupException(file + ":" + line + ": " + what);
    }
}
