package dev.mcprace.learn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.SavedModel;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what of a saved model still holds. Its file is not believed: the policy and the server have the last word. */
record Reuse(
        Endpoint endpoint,
        LearningOptions brief,
        TargetSpec target,
        CallSearch search,
        Function<Scenario, Run> runner,
        Supplier<Planner> planners) {
    private static final Pattern SCRATCH_FOLDER = Pattern.compile("mcprace-\\p{XDigit}{16}");
    private static final Set<String> METHODS = Set.of(
            "tools/call",
            "ping",
            "server/discover",
            "tools/list",
            "resources/list",
            "resources/read",
            "prompts/list",
            "prompts/get");

    /** The list of resources is left out, since it may show the state. */
    static String fingerprint(Endpoint endpoint, LearningOptions brief, TargetSpec target) {
        Catalog catalog = endpoint.catalog();
        Policy policy = brief.policy();
        JsonNode facts = Json.array(
                Envelope.VERSION,
                catalog.serverName(),
                catalog.capabilities(),
                catalog.tools().stream().map(Tool::json).toList(),
                catalog.templates(),
                catalog.prompts(),
                endpoint.revision(),
                endpoint.transport(),
                List.of(
                        policy.allowWrites(),
                        policy.realState(),
                        brief.state(),
                        target.throwaway(),
                        target.hasFolder()),
                Stream.of(policy.only(), policy.skipped(), policy.allowed(), policy.reading(), policy.writing())
                        .map(TreeSet::new)
                        .toList(),
                brief.hints(),
                brief.operations(),
                target.setup().calls());
        return UUID.nameUUIDFromBytes(
                        SCRATCH_FOLDER.matcher(Json.write(facts)).replaceAll("").getBytes(UTF_8))
                .toString();
    }

    /** Why all of it has to be learned again, if it has. */
    Optional<String> objection(SavedModel saved) {
        if (!saved.fingerprint().equals(fingerprint(endpoint, brief, target))) {
            return Optional.of("the catalogue or the settings have changed");
        }
        if (!saved.tools().late().isEmpty()) {
            return Optional.of("some of its tools are listed only later, and may have changed");
        }

        return Optional.of("it holds a call that this run may not make")
                .filter(why -> calls(saved).anyMatch(call -> !call.callsTool() && !admissible(call)));
    }

    private static Stream<CallTemplate> calls(SavedModel saved) {
        return Stream.of(saved.templates(), saved.writers(), saved.readers()).flatMap(List::stream);
    }

    /** By name, the tools that have to be learned again: what is known of them no longer holds, or more can be found out now. */
    Set<String> outdated(SavedModel saved) {
        Set<String> names = new TreeSet<>();
        Set<String> given = brief.cases().allExamples().stream()
                .map(example -> form(example.call().params()))
                .collect(Collectors.toSet());
        Set<String> known = calls(saved)
                .filter(call -> call.is(CallTemplate.Trait.GIVEN))
                .map(call -> form(call.params()))
                .collect(Collectors.toSet());
        brief.cases().allExamples().stream()
                .filter(example -> !known.contains(form(example.call().params())))
                .forEach(example -> names.add(example.call().subject()));
        unfinished(saved).map(Actions::toolOf).forEach(names::add);
        calls(saved)
                .filter(call -> !stillGiven(call, given)
                        || !(admissible(call)
                                || (saved.readers().contains(call)
                                        && admissible(call.with(new Call.Solo(call.millis(), false, true))))))
                .forEach(call -> names.add(Actions.toolOf(call.tool())));
        Profiles profiles =
                Profiles.of(endpoint.catalog().tools(), brief.hints()).withReplies(saved.replies());
        CallTemplate.byTool(saved.without(names).templates().stream()
                        .filter(call -> call.ordinary() && call.callsTool())
                        .toList())
                .stream()
                .map(own -> own.get(0))
                .filter(template -> !answersAsBefore(template, profiles))
                .forEach(template -> names.add(Actions.toolOf(template.tool())));
        return names;
    }

    /** By label, the tools of which more time may show more. */
    static Stream<String> unfinished(SavedModel saved) {
        return Stream.of(
                        saved.untested().keySet().stream(),
                        saved.tools().idle().keySet().stream(),
                        saved.writers().stream()
                                .filter(writer -> writer.is(CallTemplate.Trait.QUIET))
                                .map(CallTemplate::tool))
                .flatMap(some -> some)
                .filter(label -> saved.cutShortAtMillis() > 0);
    }

    private static String form(JsonNode params) {
        return Markers.blanked(Json.write(params));
    }

    /** Whether the user still gives it and the calls that it needs, if they are the user's. */
    private static boolean stillGiven(CallTemplate call, Set<String> given) {
        return (!call.is(CallTemplate.Trait.GIVEN) || given.contains(form(call.params())))
                && call.sources().values().stream().allMatch(source -> stillGiven(source.template(), given));
    }

    private boolean admissible(CallTemplate template) {
        JsonNode params = template.params();
        if (template.method().equals(Exchange.OPERATION)) {
            return brief.operations().stream()
                            .anyMatch(operation -> Linker.identity(operation).equals(Linker.identity(template))
                                    && operation.solo().writes()
                                            == template.solo().writes())
                    && (brief.policy().allowWrites() || !template.solo().writes());
        }
        Optional<Tool> tool =
                brief
                        .policy()
                        .callable(endpoint.catalog().tool(params.path("name").asText()).stream()
                                .toList())
                        .stream()
                        .filter(template::calls)
                        .findFirst();
        Set<JsonNode> usersOwn = brief.hints().values().values().stream()
                .flatMap(List::stream)
                .flatMap(value -> Json.leaves(value).values().stream())
                .collect(Collectors.toSet());
        return METHODS.contains(template.method())
                && search.allows(template)
                && tool.filter(listed -> brief.policy().objection(listed).isPresent()
                                || brief.policy().writes(listed)
                                        != template.solo().writes())
                        .isEmpty()
                && (!params.has("uri") || Policy.mayRead(params.path("uri").asText()))
                && !Json.anyText(
                        params.path("arguments"),
                        text -> !Policy.mayReuse(text)
                                && !text.contains(".invalid/")
                                && !usersOwn.contains(TextNode.valueOf(text)))
                && template.sources().values().stream().allMatch(source -> admissible(source.template()));
    }

    private boolean answersAsBefore(CallTemplate template, Profiles profiles) {
        Planner planner = planners.get();
        Call call = planner.call(template);
        return runner.apply(planner.scenario(Learner.NAME, Step.Send.of(call)))
                .ledger()
                .find(call.label())
                .filter(exchange -> exchange.accepted() == template.accepted()
                        && (!template.accepted()
                                || profiles.classify(
                                                exchange.request(),
                                                exchange.reply().orElseThrow())
                                        != Outcome.UNKNOWN))
                .isPresent();
    }
}
