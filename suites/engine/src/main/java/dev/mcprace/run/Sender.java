package dev.mcprace.run;

import dev.mcprace.base.Json;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns a scenario's calls and cancellations into frames, and releases them. */
final class Sender {
    private final Clients clients;
    private final LiveHistory live;
    final Profiles profiles;
    final Binder binder;

    Sender(Clients clients, LiveHistory live, Profiles profiles, Binder binder) {
        this.clients = clients;
        this.live = live;
        this.profiles = profiles;
        this.binder = binder;
    }

    void send(Step.Send send) {
        send(send, List.of());
    }

    /** Those ahead go first, in the same write, on the first call's connection. */
    void send(Step.Send send, List<Outgoing> ahead) {
        Map<Connection, List<Outgoing>> frames = new LinkedHashMap<>();
        for (int i = 0; i < send.calls().size(); i++) {
            Call call = send.calls().get(i);
            boolean cut = send.cutAt() > 0 && i == send.calls().size() - 1;
            long delayMicros = send.staggerMicros() * (send.cutAt() == 0 ? i : cut ? 1 : 0);
            frames.computeIfAbsent(clients.get(call.connection()), key -> new ArrayList<>())
                    .add(frame(call, delayMicros, cut ? send.cutAt() : 0));
        }
        Map<Link, List<Outgoing>> byLink = new LinkedHashMap<>();
        frames.forEach((connection, own) -> byLink.put(
                connection.link,
                Stream.concat(
                                ahead.stream(),
                                send.packing() == Step.Packing.ARRAY ? Stream.of(batch(own)) : own.stream())
                        .toList()));
        clients.sendTogether(byLink);
    }

    private Outgoing frame(Call call, long delayMicros, double cutAt) {
        Connection connection = clients.get(call.connection());
        Message request = connection.request(call.id(), call.method(), binder.params(call, live.ledger));
        return connection.frame(request, call.label(), profiles.toolOf(request).inputSchema(), delayMicros, cutAt);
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

    /** A real client does not cancel a call whose reply it has read, so that is done only on purpose. */
    void cancel(Step.Cancel cancel, boolean evenIfAnswered) {
        live.advance(0);
        Optional<RequestId> id = cancel.call() == null
                ? Optional.ofNullable(cancel.id())
                : live.ledger
                        .find(cancel.call())
                        .filter(call -> evenIfAnswered || call.state() == Exchange.State.PENDING)
                        .map(Exchange::id);
        id.ifPresent(target -> clients.get(cancel.connection())
                .send(
                        Message.notification("notifications/cancelled", Json.object("requestId", target.json())),
                        "~cancel"));
    }

    /** The link of a call that is still unanswered. */
    Optional<Link> pending(String call) {
        live.advance(0);
        return live.ledger
                .find(call)
                .filter(exchange -> exchange.state() == Exchange.State.PENDING)
                .map(exchange -> clients.get(exchange.connection()).link);
    }
}
