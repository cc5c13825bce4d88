package dev.mcprace.campaign;

import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.learn.Obstacles;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.FurthestAttempt;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.workload.PairAims;
import dev.mcprace.workload.StateScenarios;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists what a pass needs of a server's tools: that each works, and that each conflicting pair is raced. */
record ToolDuties(ServerModel model, Settings settings, boolean racingState) {
    List<Duty> all() {
        List<Duty> tools = tools();
        List<String> writes = tools.stream()
                .filter(duty -> duty.kind() == Duty.Kind.WRITE && duty.done() > 0)
                .map(duty -> duty.names().get(0))
                .toList();
        return Stream.of(
                        tools.stream(),
                        prompts(),
                        racingState ? Stream.concat(pairs(writes), limits()) : Stream.<Duty>empty())
                .flatMap(some -> some)
                .toList();
    }

    /** Names the duty to search a write for a quota or a balance. */
    static List<String> limitsOf(String tool) {
        return List.of(StateScenarios.NAME, "limits of " + tool);
    }

    private Stream<Duty> limits() {
        return model.tools().limitsUnknown().stream()
                .filter(tool -> model.state().resettable())
                .map(tool -> Duty.of(Duty.Kind.PROBE, limitsOf(tool), 1));
    }

    /** A prompt that refuses our arguments has still answered, and its reply is raced like any other. */
    private Stream<Duty> prompts() {
        return model.endpoint().catalog().prompts().stream()
                .map(prompt -> prompt.path("name").asText())
                .map(name -> model.templates().stream()
                                .anyMatch(template -> template.method().equals("prompts/get")
                                        && template.params()
                                                .path("name")
                                                .asText()
                                                .equals(name))
                        ? Duty.of(Duty.Kind.PROMPT, List.of(name), 1).closed()
                        : Duty.of(Duty.Kind.PROMPT, List.of(name), 1)
                                .blocked(Duty.Obstacle.REFUSED, "it got no reply when asked alone", ""));
    }

    private List<Duty> tools() {
        Policy policy = settings.policy();
        List<Duty> all = new ArrayList<>();
        for (List<CallTemplate> own :
                CallTemplate.byTool(model.where(template -> template.callsTool() && template.accepted()))) {
            String tool = own.get(0).tool();
            Duty works = Duty.of(writes(own) ? Duty.Kind.WRITE : Duty.Kind.READ, List.of(tool), 1);
            String said = model.tools().idle().get(tool);
            all.add(
                    said == null
                            ? works.plus(1)
                            : said.equals(Obstacles.OUT_OF_TIME)
                                    ? works.blocked(Duty.Obstacle.TIME, said, "")
                                    : works.blocked(
                                            Duty.Obstacle.NO_EFFECT,
                                            said,
                                            field(own.get(0).called())));
        }
        List<Tool> untested = Stream.concat(
                        policy.callable(model.endpoint().catalog().tools()).stream(), model.tools().late().stream())
                .flatMap(this::withRefusedActions)
                .filter(tool -> !policy.waives(tool)
                        && model.where(template -> template.calls(tool) && template.accepted())
                                .isEmpty()
                        // One that runs only as a task, or is known only by its actions, is accounted for there.
                        && (model.untested().containsKey(tool.label())
                                || (model.templates().stream()
                                                .noneMatch(template -> template.calls(tool) && template.accepted())
                                        && model.untested().keySet().stream()
                                                .noneMatch(label -> label.startsWith(tool.label() + " (")))))
                .toList();
        Predicate<Tool> withheld = tool ->
                policy.objection(tool).isPresent() || model.tools().withheld().contains(tool.label());
        boolean noWriteLeft = policy.allowWrites()
                && all.stream().noneMatch(duty -> duty.kind() == Duty.Kind.WRITE)
                && untested.stream().filter(policy::writes).allMatch(withheld);
        for (Tool tool : untested) {
            String why = model.untested().getOrDefault(tool.label(), "no call of it was found that works again");
            boolean hurried = Obstacles.isTime(why);
            boolean owed = !withheld.test(tool) || (noWriteLeft && policy.writes(tool));
            all.add(Duty.of(policy.writes(tool) ? Duty.Kind.WRITE : Duty.Kind.READ, List.of(tool.label()), owed ? 1 : 0)
                    .blocked(
                            withheld.test(tool)
                                    ? Duty.Obstacle.WITHHELD
                                    : hurried ? Duty.Obstacle.TIME : Duty.Obstacle.REFUSED,
                            why,
                            why.equals(Obstacles.OUT_OF_TIME) ? "" : field(tool)));
        }
        return all;
    }

    /** Those that only a refusal has listed are known by their labels. */
    private Stream<Tool> withRefusedActions(Tool tool) {
        String start = tool.name() + " (";
        return Stream.concat(
                Stream.of(tool),
                model.untested().keySet().stream()
                        .filter(label -> tool.action().isEmpty() && label.startsWith(start) && label.endsWith(")"))
                        .map(label -> new Tool(tool.json(), label.substring(start.length(), label.length() - 1))));
    }

    /** Where calls were watched, what they did outranks their annotations. */
    private boolean writes(List<CallTemplate> own) {
        String tool = own.get(0).tool();
        return racingState
                ? model.tools().idle().containsKey(tool)
                        || model.state().writers().stream()
                                .anyMatch(writer -> writer.tool().equals(tool)
                                        && (!writer.is(CallTemplate.Trait.QUIET)
                                                || writer.repliesVary()
                                                || model.tools().footprints().containsKey(tool)))
                : own.get(0).solo().writes();
    }

    /** The one that its furthest attempt was refused for, if that is known. */
    private String field(Tool tool) {
        return Optional.ofNullable(model.tools().furthest().get(tool.label()))
                .map(FurthestAttempt::field)
                .filter(field -> !field.isEmpty())
                .map(field -> tool.name() + "." + field)
                .orElse("");
    }

    private Stream<Duty> pairs(List<String> writes) {
        StateFacts state = model.state();
        Set<List<String>> pairs = new LinkedHashSet<>();
        writes.forEach(write -> pairs.add(List.of(write, write)));
        // What changes nothing alone may still write back what it has read, or give out one value twice.
        List<String> quiet = state.writers().stream()
                .map(CallTemplate::tool)
                .distinct()
                .filter(tool -> state.resettable()
                        && !writes.contains(tool)
                        && !model.tools().idle().containsKey(tool))
                .toList();
        quiet.forEach(tool -> pairs.add(List.of(tool, tool)));
        for (String write : writes) {
            quiet.forEach(tool -> pairs.add(Pairs.pair(write, tool)));
            writes.stream()
                    .filter(other -> model.tools().conflict(write, other)
                            || state.traces().conflict(write, other))
                    .forEach(other -> pairs.add(Pairs.pair(write, other)));
            state.readers().stream()
                    .map(CallTemplate::tool)
                    .filter(read -> state.resettable()
                            && (model.tools().shows(read, write)
                                    || state.traces().conflict(read, write)))
                    .forEach(read -> pairs.add(Pairs.pair(write, read)));
        }
        // With no serial orders, a write is judged only by whether its marker survives.
        Set<String> marking = state.provenWriters().stream()
                .filter(writer -> writer.bringsMarker()
                        && (state.files() || !state.readers().isEmpty()))
                .map(CallTemplate::tool)
                .collect(Collectors.toSet());
        return pairs.stream()
                .map(pair -> Duty.of(
                        Duty.Kind.PAIR,
                        pair,
                        new PairAims(model).of(pair.get(0), pair.get(1)).size()))
                .map(duty -> state.resettable() || marking.containsAll(duty.names())
                        ? duty
                        : duty.blocked(Duty.Obstacle.NO_RESET, "", ""));
    }
}
