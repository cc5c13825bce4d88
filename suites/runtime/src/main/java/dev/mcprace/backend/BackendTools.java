package dev.mcprace.backend;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.wire.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The tools of the backend, with the notes and the tools that calls have added. Each takes a text, and each write is atomic. */
final class BackendTools implements Store {
    private static final long LOOKUP_MILLIS = 10;
    private static final int STEPS = 4;
    /** Long enough for a cancellation to get through a gateway in mid-call. */
    private static final long STEP_MILLIS = 50;

    private final Consumer<Message> everybody;
    private final List<String> notes = new ArrayList<>();
    private final Set<String> added = new TreeSet<>();

    BackendTools(Consumer<Message> everybody) {
        this.everybody = everybody;
    }

    private static JsonNode tool(String name, String description, boolean readOnly, String... fields) {
        ObjectNode properties = Json.object();
        Stream.of(fields).forEach(field -> properties.set(field, Json.object("type", "string")));
        return Json.object(
                "name",
                name,
                "description",
                description,
                "inputSchema",
                Json.object("type", "object", "properties", properties, "required", List.of(fields)),
                "annotations",
                Json.object("readOnlyHint", readOnly, "destructiveHint", false, "openWorldHint", false));
    }

    synchronized List<JsonNode> list() {
        return Stream.concat(
                        Stream.of(
                                tool("look_up", "Gives the text back.", true, "text"),
                                tool(
                                        "look_up_slowly",
                                        "Gives the text back, and reports its progress meanwhile.",
                                        true,
                                        "text"),
                                tool("ask_model", "Has the client's model complete the text.", true, "text"),
                                tool("add_note", "Keeps a note.", false, "text"),
                                tool("list_notes", "Gives all notes.", true),
                                tool("add_tool", "Adds a tool of this name.", false, "name")),
                        added.stream().map(name -> tool(name, "Gives the text back.", true, "text")))
                .toList();
    }

    /** Empty if there is no such tool. */
    Optional<JsonNode> call(String name, JsonNode arguments, BackendSession.Work work) {
        String text = arguments.path("text").asText();
        return Optional.ofNullable(
                        switch (name) {
                            case "look_up" -> {
                                work.pause(LOOKUP_MILLIS);
                                yield "Found " + text;
                            }
                            case "look_up_slowly" -> {
                                for (int step = 1; step <= STEPS; step++) {
                                    work.progress(step, STEPS);
                                    work.pause(STEP_MILLIS);
                                }
                                yield "Found at last " + text;
                            }
                            case "ask_model" -> "Asked for " + text + ": " + work.sample(text);
                            case "add_note" -> addNote(text);
                            case "list_notes" -> notes();
                            case "add_tool" ->
                                addTool("extra_"
                                        + arguments.path("name").asText().replaceAll("[^\\w-]", "_"));
                            default -> isAdded(name) ? "Extra " + text : null;
                        })
                .map(said -> Json.object("content", Json.array(Json.object("type", "text", "text", said))));
    }

    private synchronized String addNote(String text) {
        notes.add(text);
        return "Kept " + text;
    }

    private synchronized String notes() {
        return Json.write(Json.object("notes", notes));
    }

    private synchronized boolean isAdded(String name) {
        return added.contains(name);
    }

    private String addTool(String name) {
        synchronized (this) {
            added.add(Text.clip(name, 48).replace(".", ""));
        }
        announce();
        return "Added " + name;
    }

    private void announce() {
        everybody.accept(Message.notification("notifications/tools/list_changed", Json.object()));
    }

    @Override
    public Snapshot.Group group() {
        return Snapshot.Group.COLLECTION;
    }

    @Override
    public synchronized Optional<Map<String, List<String>>> rows(long mostBytes) {
        return Optional.of(Map.of(
                        "notes",
                        notes.stream()
                                .map(text -> Store.row(Map.of("text", text)))
                                .toList(),
                        "tools",
                        added.stream()
                                .map(name -> Store.row(Map.of("name", name)))
                                .toList()))
                .filter(all -> notes.stream().mapToLong(String::length).sum() <= mostBytes);
    }

    /** A gateway may keep the list of tools, and so needs a new start once that has changed. */
    @Override
    public synchronized BooleanSupplier checkpoint() {
        List<String> keptNotes = List.copyOf(notes);
        Set<String> keptTools = Set.copyOf(added);
        return () -> {
            synchronized (this) {
                notes.clear();
                notes.addAll(keptNotes);
                return added.equals(keptTools);
            }
        };
    }
}
