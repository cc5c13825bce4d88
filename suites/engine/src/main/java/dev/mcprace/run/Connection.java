package dev.mcprace.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.history.Event;
import dev.mcprace.history.Transport;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Ids;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.MirroredHeaders;
import dev.mcprace.wire.RequestId;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client of the server: a link, the revision spoken on it and the ids used up. It can outlive a scenario. */
final class Connection {
    private final Ids ids;

    final int number;
    final Link link;
    final boolean roots;
    final Set<RequestId> chosenIds = new HashSet<>();
    final Set<RequestId> leftovers = new LinkedHashSet<>();
    private final Transport transport;
    Revision revision;
    JsonNode greeting = MissingNode.getInstance();

    /** The name of its user, where it is one of several. */
    @Nullable
    String user;

    Connection(int number, Link link, Transport transport, Revision revision, boolean roots, Ids ids) {
        this.ids = ids;
        this.number = number;
        this.link = link;
        this.transport = transport;
        this.revision = revision;
        this.roots = roots;
    }

    Message request(@Nullable RequestId chosen, String method, ObjectNode params) {
        if (chosen != null) {
            chosenIds.add(chosen);
        }
        return Message.request(
                chosen != null ? chosen : ids.next(),
                method,
                revision.stateless() ? Envelope.stateless(params, revision, capabilities()) : params);
    }

    ObjectNode capabilities() {
        return Envelope.capabilities(revision, roots);
    }

    Outgoing frame(Message message, String label, JsonNode inputSchema, long delayMicros, double cutAt) {
        boolean mirrored = revision.stateless() && transport == Transport.HTTP && message.isRequest();
        return new Outgoing(
                Frame.of(message),
                List.of(label),
                mirrored ? MirroredHeaders.of(message, inputSchema) : Map.of(),
                delayMicros,
                cutAt);
    }

    void send(Message message, String label) {
        send(frame(message, label, MissingNode.getInstance(), 0, 0));
    }

    void send(Outgoing frame) {
        link.send(List.of(frame));
    }

    java.util.function.LongFunction<Event> opened() {
        return at -> new Event.Opened(at, number, transport, revision, List.copyOf(leftovers), user);
    }

    /** Whether an id that the server picked is surely one that we have not used, and will not. */
    boolean mayChoose(RequestId id) {
        return !chosenIds.contains(id) && ids.neverGives(id);
    }

    /** Whether a scenario's own ids are still free here. */
    boolean canSend(Stream<RequestId> chosen) {
        return chosen.noneMatch(id -> leftovers.contains(id) || (!revision.stateless() && chosenIds.contains(id)));
    }
}
