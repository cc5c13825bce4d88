package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The last resort for a refused tool. Mending one argument at a time fails where several must be right at once, so this
 * draws each from all that is known to fit it.
 */
final class Recombination {
    private static final int TRIES = 30;
    private static final int MOST_CHOICES = 6;
    private static final int MOST_DEPTH = 6;

    private final TriedCalls trials;
    private final SoloCalls soloCalls;
    private final Random random;

    Recombination(TriedCalls trials, SoloCalls soloCalls, Random random) {
        this.trials = trials;
        this.soloCalls = soloCalls;
        this.random = random;
    }

    Stream<CallTemplate> guesses(Lead lead) {
        Tool tool = lead.tool();
        // The latest may have got further, or only astray.
        List<CallTemplate> drafts = List.of(soloCalls.furthestRefused(tool).orElse(lead.draft()), lead.draft());
        List<CallTemplate> providers = trials.templates.stream()
                .filter(template -> template.callsTool()
                        && template.accepted()
                        && template.solo().writes()
                        && template.depth() < MOST_DEPTH
                        && template.millis() < TriedCalls.SLOW_MILLIS)
                .toList();
        Map<List<Integer>, List<Links.Link>> links = new HashMap<>();
        return IntStream.range(0, 5 * TRIES)
                .boxed()
                .flatMap(draw -> {
                    int which = random.nextInt(drafts.size());
                    CallTemplate draft = drafts.get(which);
                    int provider = random.nextInt(providers.size() + 1);
                    List<Links.Link> offered = provider == providers.size()
                            ? List.of()
                            : links.computeIfAbsent(
                                    List.of(which, provider),
                                    key -> Links.links(draft, tool.inputSchema(), providers.get(provider)));
                    return guess(tool, draft, offered)
                            .map(call -> provider == providers.size()
                                            || call.linked()
                                            || !call.prerequisites().isEmpty()
                                    ? call
                                    : call.after(providers.subList(provider, provider + 1)))
                            .filter(trials::isNew)
                            .stream();
                })
                .limit(TRIES);
    }

    /** Takes the obvious values of one provider, and chooses the rest. A provider that gives none just comes first. */
    private Optional<CallTemplate> guess(Tool tool, CallTemplate draft, List<Links.Link> links) {
        Map<String, CallTemplate.Source> sources = new LinkedHashMap<>();
        for (Links.Link link : links) {
            if (!sources.containsValue(link.source())
                    && random.nextDouble() < (link.affinity() >= Links.OBVIOUS ? 0.85 : 0.1)) {
                sources.putIfAbsent(link.pointer(), link.source());
            }
        }
        draft.sources().forEach((pointer, source) -> {
            if (CallTemplate.isPrerequisite(pointer) || random.nextBoolean()) {
                sources.putIfAbsent(pointer, source);
            }
        });
        JsonNode params = Json.mapLeaves(draft.params(), (pointer, own) -> {
            List<JsonNode> choices = sources.containsKey(pointer)
                            || !pointer.startsWith("/arguments/")
                            || Actions.chosenAt(draft.params(), pointer)
                    ? List.of()
                    : choices(tool, pointer, own);
            return choices.isEmpty() || random.nextDouble() < 0.15 ? own : choices.get(random.nextInt(choices.size()));
        });
        return Drafts.of(draft, tool, params, sources);
    }

    private List<JsonNode> choices(Tool tool, String pointer, JsonNode own) {
        Field field = Field.in(tool.inputSchema(), pointer);
        if (own.isNumber()) {
            return field.isPosition()
                    ? Stream.of(0, 0, 0, 1, 2).map(Json::tree).toList()
                    : field.isWait() || field.isLifetime()
                            ? List.of()
                            : Stream.of(own, own, own, Json.tree(2)).toList();
        }
        Stream<String> refused = soloCalls.refusals(tool).stream()
                .filter(refusal -> refusal.blamed().contains(pointer))
                .flatMap(refusal -> Text.choices(refusal.plain()).stream())
                .filter(choice -> Markers.in(choice).isEmpty());

        if (own.asText().startsWith(TargetSpec.DIR)) {
            return List.of(own, own, Json.tree(TargetSpec.DIR));
        }
        return !own.isTextual() || field.isPath()
                ? List.of()
                : Stream.of(field.suggestions().stream(), refused)
                        .flatMap(Function.identity())
                        .filter(Policy::mayReuse)
                        .distinct()
                        .limit(MOST_CHOICES)
                        .map(Json::tree)
                        .toList();
    }

    /** Another tool may need the thing in just one of these states. */
    Stream<CallTemplate> otherChoices(Tool tool) {
        return trials.accepted(tool).stream()
                .limit(1)
                .filter(accepted -> accepted.solo().writes() && accepted.linked() && !trials.many())
                .flatMap(accepted -> Links.arguments(accepted).entrySet().stream()
                        .flatMap(argument -> {
                            String pointer = argument.getKey();
                            JsonNode own = argument.getValue();
                            List<JsonNode> choices = own.isTextual()
                                            && !own.asText().startsWith(TargetSpec.DIR)
                                            && !accepted.sources().containsKey(pointer)
                                            && !Actions.chosenAt(accepted.params(), pointer)
                                    ? choices(tool, pointer, own)
                                    : List.of();
                            return choices.stream()
                                    .filter(choice -> choices.contains(own) && !choice.equals(own))
                                    .flatMap(choice -> Drafts.with(accepted, tool, pointer, choice).stream());
                        }));
    }
}
