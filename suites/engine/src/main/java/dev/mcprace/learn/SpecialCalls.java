package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.history.Transport;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the calls that only some workloads want: those with a large reply, those that ask for roots, and tasks. */
final class SpecialCalls {
    private static final Set<String> SIZE = Set.of("size", "bytes", "kb", "kib", "length", "chars", "characters");

    private final Endpoint endpoint;
    private final SoloCalls soloCalls;
    private final Predicate<String> harmless;

    /** The harmless tools, by key, are not marked read-only but were seen to change nothing. */
    SpecialCalls(Endpoint endpoint, SoloCalls soloCalls, Predicate<String> harmless) {
        this.harmless = harmless;
        this.endpoint = endpoint;
        this.soloCalls = soloCalls;
    }

    /** Large replies are slow to try, so past {@code soft} only the smallest size is. */
    List<CallTemplate> find(Map<Tool, CallTemplate> plainest, List<CallTemplate> known, Deadline soft, Deadline last) {
        List<CallTemplate> found = new ArrayList<>();
        plainest.forEach((tool, draft) -> {
            if (!last.passed()) {
                asTask(tool, draft).ifPresent(found::add);
            }
        });
        // No scenario with a batch array needs the rest, and asking for roots takes a new session.
        if (endpoint.onlyBatches()) {
            return found;
        }
        if (endpoint.renewable() && !last.passed()) {
            found.addAll(askingForRoots(plainest.values(), known, last));
        }
        if (!last.passed()) {
            bulk(known, soft).ifPresent(found::add);
        }
        return found;
    }

    /** Grows an echoed text or a size, step by step, for as long as the reply grows with it. Only tools that do not write. */
    private Optional<CallTemplate> bulk(List<CallTemplate> templates, Deadline soft) {
        int socket = endpoint.socketBytes();
        List<Integer> sizes = switch (endpoint.transport()) {
            // Longer lines are more than some stdio servers read.
            case STDIO -> List.of(30_000);
            case SSE -> List.of(socket / 44, socket / 4);
            case HTTP -> List.of(socket / 44, socket / 20 * 13, socket / 4 * 5);
        };
        Map<String, CallTemplate> quickest = new LinkedHashMap<>();
        templates.stream()
                .filter(template -> template.callsTool()
                        && template.accepted()
                        && (!template.solo().writes() || harmless.test(template.key()))
                        && !template.is(CallTemplate.Trait.ASKS)
                        && template.millis() < 300)
                .sorted(Comparator.comparingLong(CallTemplate::millis))
                .forEach(template -> quickest.putIfAbsent(template.key(), template));
        return quickest.values().stream()
                .flatMap(template -> Links.arguments(template).entrySet().stream()
                        .filter(argument -> !template.sources().containsKey(argument.getKey())
                                && enlargeable(template, Field.at(argument.getKey()), argument.getValue()))
                        .limit(1)
                        .flatMap(argument -> grow(
                                template,
                                argument.getKey(),
                                argument.getValue().isNumber() ? List.of(30, 1000, 30_000, 300_000, 5_000_000) : sizes,
                                soft)
                                .stream()))
                .limit(2)
                .max(Comparator.comparingInt(CallTemplate::replyBytes));
    }

    private static boolean enlargeable(CallTemplate template, Field field, JsonNode value) {
        return value.isNumber()
                ? !Collections.disjoint(Text.words(field.name()), SIZE)
                : template.solo().reflects()
                        && !field.isKey()
                        && !Markers.in(value).isEmpty();
    }

    private Optional<CallTemplate> grow(CallTemplate base, String pointer, List<Integer> sizes, Deadline soft) {
        JsonNode schema = endpoint.catalog()
                .tool(base.params().path("name").asText())
                .map(Tool::inputSchema)
                .orElse(MissingNode.getInstance());
        int enough = endpoint.transport() == Transport.STDIO ? 200_000 : endpoint.socketBytes() / 20 * 23;
        Optional<CallTemplate> largest = Optional.empty();
        for (int size : schema.at(pointer.replace("/arguments", "/properties")).has("x-mcp-header")
                        && endpoint.revision().stateless()
                ? List.<Integer>of()
                : sizes) {
            ObjectNode params = (ObjectNode) Json.mapLeaves(
                    base.params(),
                    (at, leaf) -> !at.equals(pointer)
                            ? leaf
                            : leaf.isNumber() ? Json.tree(size) : Json.tree(leaf.asText() + "w".repeat(size)));
            int before = largest.orElse(base).replyBytes();
            Optional<CallTemplate> grown = Optional.of(CallTemplate.draft(
                                    base.method(),
                                    params,
                                    base.sources(),
                                    base.solo().writes())
                            .with(CallTemplate.Trait.BULK))
                    .filter(draft -> Arguments.valid(schema, params.path("arguments")))
                    .flatMap(soloCalls::perform)
                    .map(Attempt::template)
                    .filter(template -> template.accepted()
                            && template.replyBytes() >= before + size / 3
                            && template.millis() < 1500);
            largest = grown.isPresent() ? grown : largest;
            if (grown.isEmpty()
                    || soft.passed()
                    || (long) grown.get().replyBytes() >= enough
                    || grown.get().replyBytes() > 20L * size + 30_000) {
                break;
            }
        }
        return largest;
    }

    /** A tool may ask for roots without saying so, so each is tried again by a client that has them. */
    private List<CallTemplate> askingForRoots(
            Collection<CallTemplate> drafts, List<CallTemplate> known, Deadline deadline) {
        // A server that asks once, when a client arrives, does so now.
        soloCalls.perform(
                CallTemplate.draft("tools/list", Json.object(), Map.of(), false).with(CallTemplate.Trait.ROOTS));
        return drafts.stream()
                .filter(draft -> !deadline.passed()
                        && known.stream()
                                .noneMatch(template ->
                                        template.key().equals(draft.key()) && template.is(CallTemplate.Trait.ASKS)))
                .flatMap(draft -> soloCalls.perform(draft.with(CallTemplate.Trait.ROOTS)).stream())
                .map(Attempt::template)
                .filter(template -> template.is(CallTemplate.Trait.ASKS))
                .toList();
    }

    /** In 2025-11-25 the client asks for a task; in the later extension it only says that it would take one. */
    private Optional<CallTemplate> asTask(Tool tool, CallTemplate draft) {
        JsonNode capabilities = endpoint.catalog().capabilities();
        ObjectNode params = draft.params().deepCopy();
        if (endpoint.revision().stateless() && capabilities.path("extensions").has(Envelope.TASKS)) {
            params.set(
                    "_meta",
                    Json.object(
                            Envelope.META + "clientCapabilities",
                            Envelope.withTasks(Envelope.capabilities(endpoint.revision(), false))));
        } else if (endpoint.revision() == Revision.V2025_11_25
                && capabilities.at("/tasks/requests/tools").has("call")
                && !tool.taskSupport().equals("forbidden")) {
            params.set("task", Json.object("ttl", 60_000));
        } else {
            return Optional.empty();
        }
        return soloCalls
                .perform(CallTemplate.draft(
                        draft.method(), params, draft.sources(), draft.solo().writes()))
                .map(Attempt::template)
                .filter(template -> template.is(CallTemplate.Trait.TASK));
    }
}
