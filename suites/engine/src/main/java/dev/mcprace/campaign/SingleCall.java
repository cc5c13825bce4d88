package dev.mcprace.campaign;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.learn.FirstLook;
import dev.mcprace.learn.Learner;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One {@code mcprace call}: a call that the user has written, between two looks at the state.
 *
 * @param dir the scratch folder that {@code {dir}} stood for
 * @param trace empty where no hook saw it
 */
public record SingleCall(
        List<Exchange> setUp, Exchange call, String dir, List<Change> changes, List<TraceEntry> trace) {
    /** Nothing is known of its time. This much keeps the hook tracing for some seconds. */
    private static final long ASSUMED_MILLIS = 1000;

    private static final String LABEL = "call";

    /** A file, a table or a read, as it was before and after. What did not exist is a missing node. */
    public record Change(String what, JsonNode before, JsonNode after) {
        /** Without the fields and the items that have stayed, among which one changed row would be lost. */
        static Change narrowed(String what, JsonNode before, JsonNode after) {
            return new Change(what, beyond(before, after), beyond(after, before));
        }

        private static JsonNode beyond(JsonNode own, JsonNode other) {
            if (own.isObject() && other.isObject()) {
                ObjectNode rest = Json.object();
                own.propertyStream()
                        .filter(field -> !field.getValue().equals(other.path(field.getKey())))
                        .forEach(field ->
                                rest.set(field.getKey(), beyond(field.getValue(), other.path(field.getKey()))));
                return rest;
            }
            if (own.isArray() && other.isArray()) {
                List<JsonNode> rest = new ArrayList<>(own.valueStream().toList());
                other.forEach(rest::remove);
                // Where only the order has changed, all of it tells.
                return rest.isEmpty() && own.size() == other.size() ? own : Json.tree(rest);
            }
            return own;
        }
    }

    public static SingleCall make(World world, Settings settings, String name, ObjectNode arguments) {
        settings.requireSafeWrites(settings.policy().allowWrites());
        ObjectNode params = Json.object("name", name, "arguments", arguments);
        try (DataGuard guard = new DataGuard(world, settings, settings.policy().allowWrites())) {
            return guard.onOneProcess((runner, endpoint) -> make(runner, endpoint, settings, params));
        }
    }

    private static SingleCall make(ServerRunner runner, Endpoint endpoint, Settings settings, ObjectNode params) {
        Policy policy = settings.policy();
        settings.requireOffered(endpoint.catalog());
        Profiles profiles =
                Profiles.of(endpoint.catalog().tools(), settings.state().hints());
        Function<Scenario, Run> solo = scenario -> runner.run(scenario, profiles, Mode.solo(WaitLimit.FULL));
        Planner planner = new Planner(settings.seed(), endpoint.revision());
        Tool tool = allowed(endpoint, settings, params);
        if (policy.allowWrites() && settings.target().setup().reset() != null) {
            runner.run(
                    planner.scenario(Learner.NAME).starting(start -> start.pristine(true)),
                    profiles,
                    Mode.solo(WaitLimit.FULL));
        }
        List<Exchange> setUp = settings.target().setup().calls().stream()
                .map(own -> setUp(solo, planner, own))
                .toList();

        Scenario calling = planner.scenario(
                Learner.NAME,
                Step.Hold.NOWHERE,
                Step.Send.of(new Call(
                        LABEL,
                        0,
                        null,
                        "tools/call",
                        params,
                        Map.of(),
                        new Call.Solo(ASSUMED_MILLIS, false, policy.writes(tool)))));

        List<Call> reads = planner.calls(FirstLook.lists(endpoint, policy));
        Scenario looking = planner.scenario(
                Learner.NAME, Observers.steps(reads, "", settings.target().hasStore()));
        // Two looks tell what changes by itself. The first brings the call's samples, which are no change of the
        // call's.
        Run earlier = solo.apply(looking.settingUp(Stream.concat(
                        looking.setUp().stream(), calling.samples().stream().<Step>map(Step.Sample::new))
                .toList()));
        Run before = solo.apply(looking);

        Run run = solo.apply(calling);
        Exchange call = run.ledger().find(LABEL).orElseThrow(() -> runner.failure("the server ended before the call"));
        return new SingleCall(
                setUp,
                call,
                run.dir(),
                call.reply().isEmpty()
                        ? List.of()
                        : changes(
                                reads,
                                Stream.of(earlier, before, solo.apply(looking))
                                        .map(look -> look.observation(profiles.hints()))
                                        .toList()),
                run.history().traceOf(LABEL));
    }

    private static Exchange setUp(Function<Scenario, Run> solo, Planner planner, ObjectNode params) {
        Call call = planner.plain("tools/call", params).taking(ASSUMED_MILLIS);
        Exchange made = solo.apply(planner.scenario(Learner.NAME, Step.Send.of(call)))
                .ledger()
                .find(call.label())
                .orElseThrow();
        if (!made.accepted()) {
            throw new SetupException(
                    "the set-up call to " + made.subject() + " gave " + Text.clip(made.describe(), 300));
        }
        return made;
    }

    /** One call cannot prove that the state is ours, nor keep to keys that we made up. Where that matters, the user has to vouch. */
    private static Tool allowed(Endpoint endpoint, Settings settings, ObjectNode params) {
        Policy policy = settings.policy();
        String name = params.path("name").asText();
        List<String> listed =
                endpoint.catalog().tools().stream().map(Tool::name).toList();
        Tool tool = Actions.called(
                endpoint.catalog()
                        .tool(name)
                        .orElseThrow(() -> new SetupException(
                                "the server lists no tool '" + name + "'." + Text.suggestion(name, listed)))
                        .json(),
                params);
        policy.objection(tool)
                .or(() -> Optional.of(Policy.ERASES_UNPROVED)
                        .filter(why ->
                                policy.erasesUnasked(tool) && settings.target().container() == null))
                .or(() -> Optional.of("it would write to real state; needs --allow-tool")
                        .filter(why -> policy.realState() && policy.writes(tool) && !policy.vouchesFor(tool)))
                .ifPresent(why -> {
                    throw new SetupException("'" + tool.label() + "' may not be called: " + why);
                });
        return tool;
    }

    private static List<Change> changes(List<Call> reads, List<Observation> looks) {
        Noise noise = Noise.of(looks.subList(0, 2), Map.of());
        Observation before = looks.get(1);
        Observation after = looks.get(2);
        return Stream.concat(before.items().keySet().stream(), after.items().keySet().stream())
                .distinct()
                .filter(item -> !Objects.equals(
                        noise.apply(before, Noise.View.MASKED).get(item),
                        noise.apply(after, Noise.View.MASKED).get(item)))
                .map(item -> Change.narrowed(
                        Observation.isFile(item)
                                ? Snapshot.title(item.substring(Observation.FILE.length()))
                                : reads.get(Call.labels(reads).indexOf(item)).tool(),
                        before.item(item),
                        after.item(item)))
                .toList();
    }
}
