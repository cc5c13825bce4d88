package dev.mcprace.learn;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Style;
import dev.mcprace.history.Transport;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.MirroredHeaders;
import dev.mcprace.workload.CallTemplate;
import dev.mcprace.workload.Endpoint;
import dev.mcprace.workload.ServerModel;
import dev.mcprace.workload.StateFacts;
import dev.mcprace.workload.StateRaces;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls everything that the policy allows, one call at a time, until it has found arguments that the server accepts. */
public final class Survey {
    /** The workload name of scenarios that only find out how large a call may be. */
    public static final String SIZING = "sizing";

    private final Endpoint endpoint;
    private final Policy policy;
    private final TargetSpec target;
    private final Profiles profiles;
    private final SoloCalls soloCalls;
    private final StateGuard guard;
    private final Trials trials;
    private final Repairs repairs;
    private final Random random;
    private final Map<String, String> untested = new TreeMap<>();

    public Survey(
            Endpoint endpoint,
            Policy policy,
            TargetSpec target,
            Profiles profiles,
            Function<Scenario, Run> runner,
            long seed) {
        this.endpoint = endpoint;
        this.policy = policy;
        this.target = target;
        this.profiles = profiles;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.soloCalls = new SoloCalls(runner, endpoint.revision(), profiles, policy.realState(), random.nextLong());
        this.guard = new StateGuard(runner, endpoint.revision(), policy);
        this.trials = new Trials(soloCalls, policy, profiles, target.throwaway(), random);
        this.repairs = new Repairs(trials, soloCalls, policy.realState());
    }

    /** Why this tool will not be called, if it will not. It needs no server. */
    public static Optional<String> obstacle(Tool tool, Endpoint endpoint, Policy policy) {
        return policy.objection(tool)
                .or(() -> Optional.of("it can only run as a task")
                        .filter(why -> tool.taskSupport().equals("required")
                                && !endpoint.catalog().capabilities().has("tasks")))
                .or(() -> Optional.of("its x-mcp-header marks are invalid, so a client must drop it")
                        .filter(why -> endpoint.revision().stateless()
                                && endpoint.streamPerCall()
                                && !MirroredHeaders.marksAreValid(tool.inputSchema())))
                .or(() -> Optional.of("no arguments were found that its inputSchema accepts")
                        .filter(why -> Stream.of(Style.BARE, Style.SUGGESTED, Style.VARIED)
                                .allMatch(style -> Arguments.draw(tool.inputSchema(), style, false, 1)
                                        .isEmpty())));
    }

    /** The tools that have no accepted call, and why. */
    public Map<String, String> untested() {
        return untested;
    }

    /**
     * Every tool gets a first try until {@code last}; the search for better arguments ends at {@code unhurried}.
     *
     * @param known recipes from another revision, which only need to be tried again
     * @param operations the user's own HTTP requests and commands
     * @param hurry gets a first look at the state as soon as writing is safe, and says whether that is all that is wanted
     */
    public ServerModel perform(
            String probeMethod,
            List<CallTemplate> known,
            List<CallTemplate> operations,
            Deadline unhurried,
            Deadline last,
            Predicate<List<Scenario>> hurry) {
        if (endpoint.transport() == Transport.STDIO && known.isEmpty()) {
            guard.onNewProcess(List.of(CallTemplate.draft("tools/list", Json.object(), Map.of(), false)));
        }
        boolean proving = known.isEmpty() && target.throwaway();
        soloCalls.cautious(proving);
        ProtocolCalls.drafts(endpoint, probeMethod, random)
                .forEach(draft -> soloCalls.perform(draft).ifPresent(trials.templates::add));
        if (trials.templates.isEmpty()) {
            throw new SetupException("the server answered its handshake and then no request in " + endpoint.revision());
        }
        List<Tool> tools = firstTries(known, unhurried, last);
        if (proving) {
            proveStateIsInFolder(tools, unhurried);
        }
        soloCalls.cautious(false);
        Deadline soft = proving && hurry.test(firstLooks()) ? unhurried.within(0) : unhurried;
        tools.stream()
                .filter(tool -> policy.writes(tool) && trials.refused(tool) && !last.passed())
                .forEach(tool -> {
                    trials.drafts(tool).clear();
                    trials.attempt(tool, Style.BARE);
                });
        operations.forEach(this::require);
        improve(
                tools.stream()
                        .filter(tool -> known.stream().noneMatch(template -> template.calls(tool)))
                        .toList(),
                soft,
                last);
        String remedy = soft.passed() ? "; more --time may help" : "";
        trials.templates.addAll(
                new SpecialCalls(endpoint, soloCalls).find(plainestCalls(tools), trials.templates, soft, last));
        tools.stream().filter(trials::refused).forEach(tool -> giveUpOn(tool, remedy));
        trials.templates.removeIf(template -> soloCalls.unusable(template.key()));
        if (!known.isEmpty()) {
            // Only a whole tool is known to have been accepted in the first revision.
            untested.keySet().removeIf(label -> !profiles.tools().containsKey(label));
        }
        return new ServerModel(endpoint, List.copyOf(trials.templates), profiles, StateFacts.NONE);
    }

    /** Gives the tools that may be called, one for each action of those that have several. */
    private List<Tool> firstTries(List<CallTemplate> known, Deadline unhurried, Deadline last) {
        List<Tool> tools = new ArrayList<>();
        for (Tool tool : policy.callable(endpoint.catalog().tools())) {
            List<CallTemplate> own =
                    known.stream().filter(template -> template.calls(tool)).toList();
            Optional<String> obstacle = policy.objection(tool)
                    .or(() -> Optional.of("it was not tested in the first revision")
                            .filter(why -> !known.isEmpty() && policy.writes(tool) && own.isEmpty()))
                    .or(() -> last.passed()
                            ? Optional.of("the time ran out first; raise --time")
                            : obstacle(tool, endpoint, policy));
            obstacle.ifPresentOrElse(why -> untested.put(tool.label(), why), () -> {
                tools.add(tool);
                own.stream()
                        .sorted(Comparator.comparingLong(CallTemplate::millis))
                        .filter(template -> !unhurried.passed() || trials.refused(tool))
                        .forEach(trials::keepIfAccepted);
                if (trials.refused(tool)) {
                    trials.attempt(tool, Style.BARE);
                }
            });
        }
        return tools;
    }

    /** Takes out the tools that erase, if nothing can be created to prove it with. */
    private void proveStateIsInFolder(List<Tool> tools, Deadline unhurried) {
        simplestFirst(tools).stream()
                .filter(tool -> policy.writes(tool) && !guard.erases(tool))
                .takeWhile(tool -> !soloCalls.wroteMarker() && !unhurried.passed())
                .forEach(repairs::mend);
        List<Tool> erasers = tools.stream().filter(guard::erases).toList();
        if (soloCalls.wroteMarker()) {
            if (!erasers.isEmpty()
                    && target.container() == null
                    && !guard.seesWrites(trials.templates, random.nextLong())) {
                erasers.forEach(soloCalls::confine);
            }
            guard.lookForStateElsewhere(trials.templates);
            return;
        }
        erasers.stream().filter(trials::refused).forEach(tool -> {
            untested.put(tool.label(), StateGuard.UNPROVED);
            tools.remove(tool);
        });
    }

    private void require(CallTemplate operation) {
        if (operation.solo().writes() && !policy.allowWrites()) {
            untested.put(operation.params().path("name").asText(), Policy.NEEDS_WRITES);
        } else if (trials.keepIfAccepted(operation).isEmpty()) {
            throw new SetupException(
                    "the operation '" + operation.params().path("name").asText() + "' gave "
                            + soloCalls.complaint(operation.key()).orElse("no reply"));
        }
    }

    /** Cheap passes come first, and simple tools first in each, since the rest builds on what they get accepted. */
    private void improve(List<Tool> tools, Deadline soft, Deadline last) {
        Variations variations = new Variations(trials);
        Linker linker = new Linker(trials, policy);
        Consumer<Tool> mend = repairs::mend;
        Consumer<Tool> quick = mend.andThen(linker::linkQuickly).andThen(mend);
        Consumer<Tool> thorough = mend.andThen(linker::link).andThen(mend);
        List<Tool> inOrder = simplestFirst(tools);
        BooleanSupplier goOn = () -> !soft.passed()
                || (!last.passed()
                        && trials.templates.stream()
                                .noneMatch(template -> template.callsTool() && template.accepted()));
        Stream.<Consumer<Tool>>of(
                        variations::findWindow,
                        quick,
                        quick,
                        variations::vary,
                        variations::tryEachChoice,
                        thorough,
                        thorough,
                        thorough,
                        variations::tryEachChoice)
                .forEach(pass ->
                        inOrder.stream().takeWhile(tool -> goOn.getAsBoolean()).forEach(pass));
    }

    private static List<Tool> simplestFirst(List<Tool> tools) {
        return tools.stream()
                .sorted(Comparator.comparingInt(
                        tool -> tool.inputSchema().path("required").size() - (tool.creates() ? 2 : 0)))
                .toList();
    }

    private List<Scenario> firstLooks() {
        Map<Boolean, List<CallTemplate>> byReading = trials.templates.stream()
                .filter(template -> template.callsTool() && template.accepted())
                .collect(Collectors.partitioningBy(template -> Effects.reads(template, policy)));
        return StateRaces.firstLooks(
                new ServerModel(endpoint, trials.templates, profiles, StateFacts.NONE),
                requireNonNull(byReading.get(false)),
                requireNonNull(byReading.get(true)).stream()
                        .map(CallTemplate::asReader)
                        .toList(),
                random.nextLong());
    }

    private Map<Tool, CallTemplate> plainestCalls(List<Tool> tools) {
        Map<Tool, CallTemplate> plainest = new LinkedHashMap<>();
        tools.forEach(tool -> trials.plainest(tool)
                .ifPresent(template -> plainest.put(
                        tool,
                        CallTemplate.draft(
                                template.method(),
                                template.params(),
                                template.sources(),
                                template.solo().writes()))));
        return plainest;
    }

    /** A refused call still has a reply that can go astray, so one is kept. */
    private void giveUpOn(Tool tool, String remedy) {
        Optional<CallTemplate> draft = trials.plainest(tool);
        untested.put(
                tool.label(),
                draft.map(CallTemplate::key)
                        .flatMap(key -> soloCalls
                                .complaint(key)
                                .map(said -> soloCalls.unusable(key)
                                        ? Text.clip(said, 120)
                                        : "it refused every call: " + Text.clip(said, 120) + remedy))
                        .orElse(
                                policy.realState()
                                        ? "it could touch state that this run did not create"
                                        : guard.erases(tool) && draft.isPresent()
                                                ? StateGuard.UNPROVED
                                                : "no arguments were found that its inputSchema accepts"));
        draft.flatMap(soloCalls::perform).ifPresent(trials.templates::add);
    }
}
