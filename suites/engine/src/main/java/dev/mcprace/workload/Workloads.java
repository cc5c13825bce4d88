package dev.mcprace.workload;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Every workload, and the suites that name sets of them. */
public final class Workloads {
    private static final List<Workload> ALL = List.of(
            new UserScenarios(),
            new IdCollisions(),
            new MixedBatches(),
            new StateRaces(),
            new Isolation(),
            new Identities(),
            new Cancellations(),
            new Disconnects(),
            new ServerRequests(),
            new BlockedPipes(),
            new HandshakeRaces(),
            new Freezes(),
            new Crashes(),
            new Lifecycles());
    private static final Set<String> ABOUT_TOOLS = Set.of("all", "mixed", "state", Identities.NAME);

    private Workloads() {}

    public static List<String> suites() {
        return Stream.concat(Stream.of("all", "protocol"), ALL.stream().map(Workload::name))
                .toList();
    }

    static void requireKnown(Set<String> suites, List<String> known) {
        suites.stream().filter(suite -> !known.contains(suite)).findFirst().ifPresent(unknown -> {
            throw new SetupException("there is no suite '" + unknown + "'." + Text.suggestion(unknown, known)
                    + " The suites are " + String.join(", ", known) + ".");
        });
    }

    public static List<Workload> in(Set<String> suites) {
        requireKnown(suites, suites());
        return ALL.stream()
                .filter(workload -> suites.isEmpty()
                        || suites.contains("all")
                        || suites.contains(workload.name())
                        || (suites.contains("protocol")
                                && !Set.of(StateScenarios.NAME, Crashes.NAME, Identities.NAME, UserScenarios.NAME)
                                        .contains(workload.name())))
                .toList();
    }

    /** Fitted to where the server keeps its state, and to how many processes it has. */
    public static Scenario finished(Scenario scenario, ServerModel model, long seed) {
        Scenario startable = model.state().reset() == StateFacts.Reset.FRESH_KEYS
                ? scenario.starting(start -> start.pristine(false))
                : scenario;
        return admitting(
                Replicas.spread(
                        withInvariants(startable, model.cases().invariants()),
                        model.endpoint().replicas(),
                        seed),
                model.endpoint());
    }

    /** On state that earlier scenarios have used, they are checked before the overlap too. */
    private static Scenario withInvariants(Scenario scenario, List<Step.Invariant> invariants) {
        if (!scenario.oracle().comparesRuns()
                || scenario.oracle() == Oracle.CRASH
                || scenario.start().twoProcesses()) {
            return scenario;
        }
        UnaryOperator<List<Step>> checked =
                steps -> Stream.concat(steps.stream(), invariants.stream()).toList();
        return scenario.settingUp(scenario.start().pristine() ? scenario.setUp() : checked.apply(scenario.setUp()))
                .observing(checked.apply(scenario.observation()));
    }

    /** After anything that may have upset the server, a new client must still be let in. */
    private static Scenario admitting(Scenario scenario, Endpoint endpoint) {
        boolean upsetting = (scenario.disturbs() && scenario.oracle() != Oracle.CRASH)
                || scenario.calls().stream().anyMatch(call -> call.method().equals("initialize"));
        return upsetting && endpoint.manyClients() && !scenario.testsClient()
                ? scenario.observing(Stream.concat(scenario.observation().stream(), Stream.of(new Step.Connect()))
                        .toList())
                : scenario;
    }

    /** Those that test the tools, and not the protocol. */
    public static List<Workload> aboutTools(List<Workload> workloads) {
        return workloads.stream()
                .filter(workload -> ABOUT_TOOLS.contains(workload.name()) || workload instanceof UserScenarios)
                .toList();
    }

    /** State is the same in every revision, and the user's scenarios run only in the first. */
    public static boolean needOneRevision(List<Workload> workloads) {
        return workloads.stream()
                .allMatch(workload -> workload instanceof StateRaces || workload instanceof UserScenarios);
    }

    public static boolean raceState(List<Workload> workloads) {
        return workloads.stream().anyMatch(StateRaces.class::isInstance);
    }

    public static boolean needState(List<Workload> workloads) {
        return raceState(workloads)
                || workloads.stream()
                        .anyMatch(workload -> workload instanceof Crashes
                                || workload instanceof Identities
                                || workload instanceof UserScenarios);
    }

    /** Whether a pass means something even if no two tool calls overlapped. */
    public static boolean protocolOnly(Set<String> suites) {
        return !suites.isEmpty() && Collections.disjoint(suites, ABOUT_TOOLS);
    }
}
