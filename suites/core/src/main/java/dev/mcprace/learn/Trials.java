package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.Style;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import dev.mcprace.workload.CallTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** The calls that the survey has tried for each tool, and those that were accepted. */
final class Trials {
    static final long SLOW_MILLIS = 300;

    final List<CallTemplate> templates = new ArrayList<>();
    private final Map<String, List<CallTemplate>> drafts = new HashMap<>();
    private final SoloCalls soloCalls;
    private final Policy policy;
    private final Profiles profiles;
    private final boolean scratchFolder;
    private final Random random;

    Trials(SoloCalls soloCalls, Policy policy, Profiles profiles, boolean scratchFolder, Random random) {
        this.soloCalls = soloCalls;
        this.policy = policy;
        this.profiles = profiles;
        this.scratchFolder = scratchFolder;
        this.random = random;
    }

    List<CallTemplate> accepted(Tool tool) {
        return templates.stream()
                .filter(template -> template.calls(tool) && template.accepted())
                .toList();
    }

    boolean refused(Tool tool) {
        return accepted(tool).isEmpty();
    }

    /** The most promising first. */
    List<CallTemplate> drafts(Tool tool) {
        return drafts.computeIfAbsent(tool.label(), label -> new ArrayList<>());
    }

    Optional<CallTemplate> plainest(Tool tool) {
        return Stream.concat(accepted(tool).stream(), drafts(tool).stream()).findFirst();
    }

    Optional<ObjectNode> draw(JsonNode schema, Style style) {
        return Arguments.draw(schema, style, scratchFolder, random.nextLong());
    }

    void attempt(Tool tool, Style style) {
        draw(tool.inputSchema(), style)
                .map(arguments -> CallTemplate.draft(
                        "tools/call",
                        Json.object("name", tool.name(), "arguments", withUsersValues(tool, arguments, style)),
                        Map.of(),
                        policy.writes(tool)))
                .filter(draft ->
                        drafts(tool).stream().noneMatch(other -> form(other).equals(form(draft))))
                .ifPresent(draft -> {
                    drafts(tool).add(draft);
                    keepIfAccepted(draft);
                });
    }

    /** The user's pools replace what was drawn, and supply the optional fields that they name. */
    private JsonNode withUsersValues(Tool tool, ObjectNode arguments, Style style) {
        Map<String, List<JsonNode>> pools = profiles.hints().values();
        Function<String, Optional<JsonNode>> choice =
                field -> Optional.ofNullable(pools.getOrDefault(tool.name() + "." + field, pools.get(field)))
                        .filter(pool -> !pool.isEmpty())
                        .map(pool -> pool.get(style == Style.BARE ? 0 : random.nextInt(pool.size())));
        ObjectNode chosen = (ObjectNode) Json.mapLeaves(
                arguments,
                (pointer, drawn) -> choice.apply(Field.at(pointer).name())
                        .filter(JsonNode::isValueNode)
                        .orElse(drawn));
        tool.inputSchema()
                .path("properties")
                .fieldNames()
                .forEachRemaining(field -> choice.apply(field)
                        .filter(value -> value.isContainerNode() || !chosen.has(field))
                        .ifPresent(value -> chosen.set(field, value)));
        return Arguments.valid(tool.inputSchema(), chosen) ? chosen : arguments;
    }

    static String form(CallTemplate template) {
        return Markers.PATTERN.matcher(template.params().toString()).replaceAll("*");
    }

    /** A first call often pays for loading code, so a slowish one is timed again. */
    Optional<CallTemplate> keepIfAccepted(CallTemplate draft) {
        Optional<CallTemplate> kept = soloCalls
                .perform(draft)
                .filter(CallTemplate::accepted)
                .map(first -> first.millis() > SLOW_MILLIS
                        ? first
                        : soloCalls
                                .perform(draft)
                                .filter(CallTemplate::accepted)
                                .map(second -> steadier(first, second))
                                .orElse(first));
        kept.ifPresent(templates::add);
        return kept;
    }

    private static CallTemplate steadier(CallTemplate first, CallTemplate second) {
        Call.Solo solo = new Call.Solo(
                Math.min(first.millis(), second.millis()),
                first.solo().reflects() && second.solo().reflects(),
                first.solo().writes());
        return new CallTemplate(
                first.method(),
                first.params(),
                first.sources(),
                solo,
                first.traits(),
                first.replyBytes(),
                first.offers());
    }

    void firstAccepted(Stream<CallTemplate> guesses) {
        for (CallTemplate guess : guesses.toList()) {
            if (keepIfAccepted(guess).isPresent()) {
                return;
            }
        }
    }
}
