package dev.mcprace.run;

import static java.util.Objects.requireNonNull;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Ids;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.TargetSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;

/** The open connections of a runner, by number. */
final class Clients {
    final Map<Integer, Connection> byNumber = new TreeMap<>();
    private final Processes processes;
    private final TargetSpec spec;
    // One source for all connections, so that ids collide only on purpose.
    private final Ids ids = new Ids();
    Access access;

    /** Whether they must not serve another scenario. */
    boolean spoiled;

    long slowestOpeningMillis = -1;

    Clients(Processes processes, TargetSpec spec, Access access) {
        this.processes = processes;
        this.spec = spec;
        this.access = access;
    }

    boolean everOpened() {
        return slowestOpeningMillis >= 0;
    }

    Connection get(int number) {
        return requireNonNull(byNumber.get(number));
    }

    /** Those that speak MCP. */
    List<Connection> all() {
        return byNumber.values().stream()
                .filter(connection -> connection.number != Call.OPERATIONS)
                .toList();
    }

    /** Whether the scenario can run on these connections as if they were new. */
    boolean suit(Scenario scenario) {
        return (all().isEmpty() || Openings.ownedBy(scenario).isEmpty())
                && all().stream()
                        .allMatch(connection ->
                                connection.roots == scenario.start().roots()
                                        && !connection.greeting.isMissingNode()
                                        && (scenario.connections().contains(connection.number)
                                                || Connections.replicaOf(connection.number) > 0)
                                        && connection.revision == scenario.revision()
                                        && connection.canSend(scenario.calls().stream()
                                                .filter(call -> call.connection() == connection.number)
                                                .map(Call::id)
                                                .filter(Objects::nonNull)));
    }

    void announce() {
        byNumber.values().forEach(connection -> processes.current().recorder().prepend(connection.opened()));
    }

    /** Opens those of the scenario's connections that are not open yet. */
    void open(Scenario scenario, LiveHistory live, Duration patience) {
        Set<Integer> raced = Openings.ownedBy(scenario);
        SortedSet<Integer> numbers = scenario.connections();
        // The raced handshakes are to be the process's first, unless the scenario has a bystander.
        if (!raced.isEmpty() && scenario.calls().stream().noneMatch(call -> call.connection() == 0)) {
            numbers.remove(0);
        }
        for (int number : numbers) {
            if (raced.contains(number)) {
                byNumber.put(number, handshake(live, patience).connect(number, scenario.revision(), false));
            } else if (number == Call.OPERATIONS) {
                byNumber.computeIfAbsent(
                        number, key -> Operations.connect(processes.current(), spec, scenario.revision(), ids));
            } else if (!byNumber.containsKey(number)) {
                open(
                        number,
                        number == 1 && scenario.start().twoProcesses()
                                ? processes.second()
                                : processes.replica(Connections.replicaOf(number)),
                        scenario,
                        live,
                        patience);
            }
        }
    }

    Handshake handshake(LiveHistory live, Duration patience) {
        return new Handshake(processes.current(), access.transport(), live, patience, ids, spec.users());
    }

    Connection open(int number, Instance instance, Scenario scenario, LiveHistory live, Duration patience) {
        Handshake handshake = new Handshake(instance, access.transport(), live, patience, ids, spec.users());
        Connection connection =
                handshake.connect(number, scenario.revision(), scenario.start().roots());
        byNumber.put(number, connection);
        handshake.perform(connection);
        processes.target.opened(instance);
        return connection;
    }

    void close(int number) {
        Optional.ofNullable(byNumber.remove(number)).ifPresent(connection -> connection.link.close());
    }

    /** They would end with their connections, which a fault may close, and that would pass for a crash. */
    void dismissReplicas() {
        List.copyOf(byNumber.keySet()).stream()
                .filter(number -> Connections.replicaOf(number) > 0)
                .forEach(number -> {
                    processes.replica(Connections.replicaOf(number)).expectExit();
                    close(number);
                });
        processes.dismissReplicas();
    }

    void closeAll() {
        List.copyOf(byNumber.keySet()).forEach(this::close);
    }

    void sendTogether(Map<Link, List<Outgoing>> frames) {
        processes.target.sendTogether(frames);
    }
}
