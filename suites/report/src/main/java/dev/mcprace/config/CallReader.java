package dev.mcprace.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.Settings;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Schemas;
import dev.mcprace.catalog.Tool;
import dev.mcprace.config.YamlDocument.Value;
import dev.mcprace.generate.Arguments;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.RequestId;
import dev.mcprace.world.TargetSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the calls of one list of examples or one scenario, which share their names and their markers. */
final class CallReader {
    private static final List<String> KEYS =
            List.of("tool", "arguments", "method", "params", "as", "by", "client", "replica", "id");
    private static final Pattern MARKER = Pattern.compile("\\{marker(?::(\\w+))?}");
    private static final Pattern REFERENCE = Pattern.compile("\\{([A-Za-z_][\\w-]*)((?:\\.[^.{}#]+)*)(?:#([1-4]))?}");
    private static final List<String> METHODS = List.of(
            "ping",
            "tools/list",
            "resources/list",
            "resources/templates/list",
            "resources/read",
            "prompts/list",
            "prompts/get");

    /** The user has left its tool out of this run. */
    static final class Waived extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Waived(String tool) {
            super(tool + " is left out of this run");
        }
    }

    private final Catalog catalog;
    private final Settings settings;
    private final Random random;
    private final String prefix;
    private final Map<String, String> labels = new LinkedHashMap<>();
    private final Map<String, String> markers = new HashMap<>();
    private final Map<String, String> pending = new HashMap<>();
    private int count;

    CallReader(Catalog catalog, Settings settings, String prefix) {
        this.catalog = catalog;
        this.settings = settings;
        this.prefix = prefix;
        this.random = new Random(prefix.hashCode());
    }

    /** The calls so far have been answered, so later ones may use their replies. */
    void answered() {
        labels.putAll(pending);
        pending.clear();
    }

    Call read(Value entry) {
        entry.entries(KEYS);
        if (entry.get("tool").present() == entry.get("method").present()) {
            throw entry.problem("a call needs either 'tool' or 'method'");
        }
        Map<String, Call.Reference> references = new LinkedHashMap<>();
        boolean isTool = entry.get("tool").present();
        ObjectNode params = isTool
                ? params(entry.get("tool"), entry.get("arguments"), references)
                : (ObjectNode) filled(entry.get("params"), Json.object(), "", references);
        String method = isTool ? "tools/call" : known(entry.get("method"), "method", METHODS);
        String label = prefix + ++count;
        if (entry.get("as").present()
                && (labels.containsKey(entry.get("as").text())
                        || pending.put(entry.get("as").text(), label) != null)) {
            throw entry.get("as")
                    .problem("two calls are named '" + entry.get("as").text() + "'");
        }
        return new Call(
                label,
                connection(entry),
                entry.get("id").present() ? RequestId.of(entry.get("id").json) : null,
                method,
                params,
                references,
                new Call.Solo(5, false, isTool && writes(params)));
    }

    boolean writes(ObjectNode params) {
        return settings.policy()
                .writes(Actions.called(
                        catalog.tool(params.path("name").asText()).orElseThrow().json(), params));
    }

    ObjectNode params(Value name, Value arguments, Map<String, Call.Reference> references) {
        Tool tool = catalog.tool(known(
                        name, "tool", catalog.tools().stream().map(Tool::name).toList()))
                .orElseThrow();
        JsonNode schema = tool.inputSchema();
        if (!schema.path("additionalProperties")
                .asBoolean(schema.path("additionalProperties").isObject())) {
            arguments.entries(schema.path("properties")
                    .propertyStream()
                    .map(Map.Entry::getKey)
                    .toList());
        }
        ObjectNode params =
                Json.object("name", tool.name(), "arguments", filled(arguments, schema, "/arguments", references));
        Tool called = Actions.called(tool.json(), params);
        if (settings.policy().waives(called)) {
            throw new Waived(called.label());
        }
        if (writes(params) && !settings.policy().allowWrites()) {
            throw name.problem(tool.name() + " is " + Policy.NEEDS_WRITES);
        }
        // What comes from a reply or stands for a folder is known only later.
        Schemas.validate(schema.isObject() ? schema : Json.object(), params.path("arguments")).stream()
                .flatMap(List::stream)
                .filter(violation -> violation.keyword().equals("required")
                        || (references.isEmpty() && !params.toString().contains(TargetSpec.DIR)))
                .findFirst()
                .ifPresent(violation -> {
                    throw arguments.problem("the schema of " + tool.name() + " refuses this: " + violation.text());
                });
        return params;
    }

    private JsonNode filled(Value arguments, JsonNode schema, String base, Map<String, Call.Reference> references) {
        return Json.mapLeaves(arguments.object(), (pointer, leaf) -> {
            Value value = arguments.at(pointer);
            Set<String> types = Arguments.types(schema, pointer);
            if (!leaf.isTextual()) {
                // A code such as 007 stays as it is typed, where only a text will do.
                return !leaf.isNull()
                                && types.contains("string")
                                && Collections.disjoint(types, Set.of("number", "integer", "boolean"))
                        ? Json.tree(value.text())
                        : leaf;
            }
            Optional<MatchResult> reference = REFERENCE
                    .matcher(leaf.asText())
                    .results()
                    .filter(match -> !match.group(1).matches("marker|dir")
                            && (labels.containsKey(match.group(1))
                                    || (match.group().equals(leaf.asText()) && match.end(1) + 1 < match.end())))
                    .findFirst();
            if (reference.isEmpty()) {
                return Json.tree(MARKER.matcher(leaf.asText())
                        .replaceAll(match -> match.group(1) == null
                                ? Markers.next(random)
                                : markers.computeIfAbsent(match.group(1), key -> Markers.next(random))));
            }
            references.put(base + pointer, reference(value, reference.get()));
            return types.contains("string") || types.isEmpty()
                    ? Json.tree(leaf.asText().replaceAll("[{}]", ""))
                    : Json.tree(0);
        });
    }

    private Call.Reference reference(Value value, MatchResult match) {
        String label = labels.get(match.group(1));
        if (label == null) {
            throw value.problem("no call that has been answered by then is named '" + match.group(1) + "'."
                    + Text.suggestion(match.group(1), labels.keySet()));
        }
        if (!match.group().equals(value.text())) {
            throw value.problem(match.group() + " must be the whole value");
        }
        return new Call.Reference(
                label,
                match.group(2).replace("~", "~0").replace("/", "~1").replace('.', '/')
                        + (match.group(3) == null ? "" : "#" + (Integer.parseInt(match.group(3)) - 1)));
    }

    private int connection(Value entry) {
        if (Stream.of("by", "client", "replica")
                        .filter(key -> entry.get(key).present())
                        .count()
                > 1) {
            throw entry.problem("a call takes only one of 'by', 'client' and 'replica'");
        }
        List<String> users = settings.target().users().names();
        int replica = number(entry.get("replica"), settings.target().backends().replicas(), "--replicas");
        return entry.get("by").present()
                ? Connections.ofUser(users.indexOf(known(entry.get("by"), "identity", users)))
                : replica > 0
                        ? Connections.toReplica(replica)
                        : number(
                                entry.get("client"),
                                settings.target().url() == null ? 1 : 8,
                                "the number of clients, which is 1 on stdio");
    }

    /** From 0. */
    private static int number(Value value, int most, String limit) {
        if (value.present() && !(value.json.isInt() && value.json.asInt() >= 1 && value.json.asInt() <= most)) {
            throw value.problem(
                    "this must be from 1 to " + most + ", " + (limit.startsWith("--") ? "as given by " : "") + limit);
        }
        return value.json.asInt(1) - 1;
    }

    static String known(Value value, String kind, Collection<String> names) {
        if (!names.contains(value.text())) {
            throw value.problem(
                    "there is no " + kind + " '" + value.text() + "'." + Text.suggestion(value.text(), names));
        }
        return value.text();
    }
}
