package dev.mcprace.run;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Json;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.target.Instance;
import dev.mcprace.transport.Gate;
import dev.mcprace.transport.Outgoing;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run of one scenario, on connections that are already open. */
final class Execution {
    private final Scenario scenario;
    private final Instance instance;
    private final Map<Integer, Connection> connections;
    private final Journal journal;
    private final Waiter waiter;
    private final Profiles profiles;
    private final String probeMethod;

    Execution(
            Scenario scenario,
            Instance instance,
            Map<Integer, Connection> connections,
            Journal journal,
            Waiter waiter,
            Profiles profiles,
            String probeMethod) {
        this.probeMethod = probeMethod;
        this.scenario = scenario;
        this.instance = instance;
        this.connections = connections;
        this.journal = journal;
        this.waiter = waiter;
        this.profiles = profiles;
    }

    void perform() {
        for (Step step : scenario.steps()) {
            if (waiter.over()) {
                return;
            }
            perform(step);
        }
        waiter.await(exchange -> true);
    }

    private void perform(Step step) {
        if (step instanceof Step.Send send) {
            send(send);
        } else if (step instanceof Step.Await) {
            waiter.await(exchange -> true);
        } else if (step instanceof Step.Pause pause) {
            journal.pause(pause.millis());
        } else if (step instanceof Step.Fence) {
            probe();
        } else if (step instanceof Step.Cancel cancel) {
            cancel(cancel);
        } else if (step instanceof Step.Drop drop) {
            journal.advance(0);
            journal.ledger
                    .find(drop.call())
                    .filter(exchange -> exchange.state() == Exchange.State.PENDING)
                    .ifPresent(
                            exchange -> connection(exchange.connection()).link.drop(drop.call()));
        }
    }

    private void cancel(Step.Cancel cancel) {
        journal.advance(0);
        Optional<RequestId> id = cancel.call() == null
                ? Optional.ofNullable(cancel.id())
                : journal.ledger.find(cancel.call()).map(Exchange::id);
        id.ifPresent(target -> connection(cancel.connection())
                .send(
                        Message.notification("notifications/cancelled", Json.object("requestId", target.json())),
                        "~cancel"));
    }

    private void send(Step.Send send) {
        Map<Connection, List<Outgoing>> frames = new LinkedHashMap<>();
        for (int i = 0; i < send.calls().size(); i++) {
            Call call = send.calls().get(i);
            Connection connection = connection(call.connection());
            Message request =
                    connection.request(call.id(), call.method(), Binder.params(call, journal.ledger, instance.dir()));
            frames.computeIfAbsent(connection, key -> new ArrayList<>())
                    .add(connection.frame(
                            request,
                            call.label(),
                            profiles.toolOf(request).inputSchema(),
                            i * send.staggerMicros(),
                            0));
        }
        Gate gate = new Gate();
        frames.forEach((connection, own) ->
                connection.link.send(send.packing() == Step.Packing.ARRAY ? List.of(batch(own)) : own, gate));
        gate.open();
    }

    private static Outgoing batch(List<Outgoing> members) {
        return new Outgoing(
                Frame.batch(members.stream()
                        .flatMap(member -> member.frame().messages().stream())
                        .toList()),
                members.stream().flatMap(member -> member.calls().stream()).toList(),
                Map.of(),
                0,
                0);
    }

    /** Asks each connection for a sign of life. That also fences off late frames and tells a lost reply from a hang. */
    void probe() {
        if (waiter.over()) {
            return;
        }
        for (Connection connection : connections.values()) {
            if (!journal.ledger.hungUp(connection.number)) {
                connection.send(
                        connection.request(
                                null, connection.revision.stateless() ? "server/discover" : probeMethod, Json.object()),
                        Labels.probe(connection.number));
            }
        }
        waiter.await(exchange -> Labels.isProbe(exchange.call()));
    }

    private Connection connection(int number) {
        return requireNonNull(connections.get(number));
    }
}
