package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Guesses calls that need their record to be in a later state, by putting the calls that move it on ahead of them. */
final class Workflows {
    private static final int LONGEST = 8;
    private static final int MOST_STEPS = 6;

    private final TriedCalls trials;
    private final SoloCalls soloCalls;
    private final Variations variations;

    Workflows(TriedCalls trials, SoloCalls soloCalls, Variations variations) {
        this.trials = trials;
        this.soloCalls = soloCalls;
        this.variations = variations;
    }

    /** A choice that is refused may be a later status. It is tried on the record that another choice has moved on. */
    Stream<CallTemplate> nextChoices(Lead lead) {
        return statuses(lead.tool())
                .flatMap(step -> variations.unreachedChoices(lead.tool(), step).flatMap(next -> following(next, step)));
    }

    /** The same with a write of another tool in between, as when work needs an assignee. */
    Stream<CallTemplate> afterDetour(Lead lead) {
        return statuses(lead.tool())
                .flatMap(step -> othersSteps(lead.tool())
                        .flatMap(other -> following(other, step))
                        .limit(MOST_STEPS)
                        .flatMap(detour -> variations
                                .unreachedChoices(lead.tool(), step)
                                .flatMap(next -> following(next, detour))));
    }

    /** A refusal may name the state that it wants. Another tool that offers that word as a choice is then given it first. */
    Stream<CallTemplate> afterNamedState(Lead lead) {
        Refusal refusal = lead.refusal();
        return refusal == null
                ? Stream.empty()
                : othersSteps(lead.tool())
                        .flatMap(step ->
                                trials.toolOf(step).stream().flatMap(tool -> withNamedChoice(tool, step, refusal)))
                        .flatMap(step -> following(lead.draft(), step))
                        .limit(MOST_STEPS);
    }

    /** A refusal has listed the values of a field, and the one that was picked may not be the one that its record has. */
    Stream<CallTemplate> withOtherChoice(Tool tool, CallTemplate call) {
        return Links.arguments(call).keySet().stream()
                .filter(pointer -> !Actions.chosenAt(call.params(), pointer)
                        && !call.sources().containsKey(pointer))
                .flatMap(pointer -> choices(tool, call, pointer)
                        .flatMap(choice -> Drafts.with(call, tool, pointer, Json.tree(choice)).stream()))
                .limit(MOST_STEPS);
    }

    /** The last argument first, since a target mostly comes after a source. */
    private Stream<CallTemplate> withNamedChoice(Tool tool, CallTemplate step, Refusal refusal) {
        List<String> pointers = new ArrayList<>(Links.arguments(step).keySet());
        Collections.reverse(pointers);
        return pointers.stream()
                .flatMap(pointer -> choices(tool, step, pointer)
                        .filter(refusal::names)
                        .flatMap(choice -> Drafts.with(step, tool, pointer, Json.tree(choice)).stream()))
                // It is never made alone, and a race needs a time for each call of its set-up.
                .map(other -> other.with(step.solo()));
    }

    /** Those of the schema, or those that a refusal has listed beside the one that this call has. */
    private Stream<String> choices(Tool tool, CallTemplate call, String pointer) {
        String present = call.params().at(pointer).asText();
        return Stream.concat(
                        Stream.of(Arguments.choices(
                                        tool.inputSchema(), Field.at(pointer).name())
                                .stream()
                                .map(JsonNode::asText)
                                .toList()),
                        soloCalls.refusals(tool).stream().map(refusal -> Text.choices(refusal.plain())))
                .filter(listed -> listed.contains(present))
                .flatMap(List::stream)
                .filter(choice -> !choice.equals(present) && Policy.mayReuse(choice))
                .distinct();
    }

    /** The first call that reached each. */
    private Stream<CallTemplate> statuses(Tool tool) {
        Set<String> seen = new HashSet<>();
        return steps(trials.accepted(tool)).filter(step -> seen.add(step.variant()));
    }

    private Stream<CallTemplate> othersSteps(Tool tool) {
        return CallTemplate.byTool(steps(trials.templates)
                        .filter(step -> !step.calls(tool) && !Tool.erases(step.tool()))
                        .toList())
                .stream()
                .map(own -> own.get(0));
    }

    private static Stream<CallTemplate> steps(List<CallTemplate> templates) {
        return templates.stream()
                .filter(step -> step.accepted() && step.solo().writes() && step.linked() && step.depth() < LONGEST)
                .toList()
                .stream();
    }

    /** The call on the record that the step has acted on, as it may be already. Empty if they act on different kinds of thing. */
    static Stream<CallTemplate> following(CallTemplate call, CallTemplate step) {
        Map<String, CallTemplate.Source> sources = new LinkedHashMap<>(call.sources());
        sources.replaceAll((pointer, source) -> step.sources().keySet().stream()
                .filter(own -> !CallTemplate.isPrerequisite(own)
                        && !CallTemplate.isPrerequisite(pointer)
                        && (own.equals(pointer) || origin(step, own).equals(origin(call, pointer))))
                .min(Comparator.comparing(own -> !own.equals(pointer)))
                .map(own -> new CallTemplate.Source(step, false, own))
                .orElse(source));
        return Stream.of(call.withSources(sources))
                .filter(next -> sources.values().stream()
                        .anyMatch(source -> source.template().equals(step)));
    }

    /** The tool, and the argument or part of its reply, where this value is first seen. */
    private static String origin(CallTemplate call, String pointer) {
        return call.origin(pointer)
                .map(source -> source.template().key() + source.selector())
                .orElse(call.key() + pointer);
    }
}
