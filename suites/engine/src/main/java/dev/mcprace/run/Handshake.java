package dev.mcprace.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Connections;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.Ids;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Identity;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.Users;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Opens a connection: {@code initialize} and {@code initialized}, or {@code server/discover} when stateless. */
final class Handshake {
    static final String INITIALIZED = "~initialized";

    private final Instance instance;
    private final Transport transport;
    private final LiveHistory live;
    private final Duration patience;
    private final Ids ids;
    private final Users users;

    Handshake(Instance instance, Transport transport, LiveHistory live, Duration patience, Ids ids, Users users) {
        this.users = users;
        this.ids = ids;
        this.instance = instance;
        this.transport = transport;
        this.live = live;
        this.patience = patience;
    }

    Connection connect(int number, Revision revision, boolean roots) {
        instance.awaitListening(patience);
        Connection connection;
        try {
            connection = new Connection(
                    number,
                    instance.connect(
                            transport, number, Connections.userOf(number), Math.min(patience.toMillis(), 10_000)),
                    transport,
                    revision,
                    roots,
                    ids);
        } catch (Link.NoCredentials e) {
            throw e;
        } catch (SetupException e) {
            int status = e instanceof Link.Refused refusal ? refusal.status : 0;
            throw failure(NotOpened.Reason.REFUSED, status, String.valueOf(e.getMessage()));
        }
        if (revision.stateless()) {
            connection.link.negotiated(revision);
        }
        connection.user = users.find(Connections.userOf(number))
                .filter(user -> Connections.isUsers(number))
                .map(Identity::name)
                .orElse(null);
        // The link's reader may have recorded a banner already.
        instance.recorder().prepend(connection.opened());
        return connection;
    }

    static Message hello(Connection connection) {
        return connection.revision.stateless()
                ? connection.request(null, "server/discover", Json.object())
                : connection.request(
                        null, "initialize", Envelope.initialize(connection.revision, connection.capabilities()));
    }

    static Message initialized() {
        return Message.notification("notifications/initialized", Json.object());
    }

    void perform(Connection connection) {
        connection.send(hello(connection), Labels.handshake(connection.number));
        awaitGreeting(connection);
        if (!connection.revision.stateless()) {
            connection.send(initialized(), INITIALIZED);
            finish(connection);
        }
    }

    void awaitGreeting(Connection connection) {
        live.advance(0);
        Exchange hello = live.ledger.find(Labels.handshake(connection.number)).orElseThrow();
        String method = hello.request().method();
        live.until(() -> hello.state() != Exchange.State.PENDING, live.clock().in(patience));
        JsonNode greeting = hello.result();
        if (hello.reply().isEmpty()) {
            throw unanswered(hello, method);
        }
        if (connection.revision.stateless()) {
            if (Json.elements(greeting.path("supportedVersions"))
                    .noneMatch(version -> version.asText().equals(connection.revision.toString()))) {
                throw failure(
                        NotOpened.Reason.REFUSED,
                        hello.status(),
                        "the server does not speak " + connection.revision + ": " + method + " gave "
                                + Text.clip(hello.describe(), 300));
            }
        } else {
            connection.revision = Revision.find(greeting.path("protocolVersion").asText())
                    .filter(revision -> !revision.stateless())
                    .orElseThrow(() -> failure(
                            NotOpened.Reason.REFUSED,
                            hello.status(),
                            method + " gave no protocol version that mcprace speaks: "
                                    + Text.clip(hello.describe(), 300)));
            connection.link.negotiated(connection.revision);
        }
        connection.greeting = greeting;
    }

    /** On HTTP a request could overtake {@code initialized}, and a server may then refuse it. */
    void finish(Connection connection) {
        if (transport == Transport.STDIO) {
            return;
        }
        live.advance(0);
        int stream = live
                .history()
                .all(Event.Sent.class)
                .filter(sent -> sent.connection() == connection.number
                        && sent.frame().text().contains("notifications/initialized"))
                .findFirst()
                .orElseThrow()
                .stream();
        Supplier<Optional<Event.Status>> status = () -> live.history()
                .all(Event.Status.class)
                .filter(candidate -> candidate.connection() == connection.number && candidate.stream() == stream)
                .findFirst();
        live.until(() -> status.get().isPresent(), live.clock().in(Math.min(patience.toMillis(), 3000)));
        // After a 404 the requests that follow tell whether the session is gone, or only unknown to one worker.
        status.get()
                .filter(reply -> reply.code() >= 400
                        && !(reply.code() == 404 && transport == Transport.HTTP && connection.link.hasSession()))
                .ifPresent(reply -> {
                    throw failure(
                            NotOpened.Reason.REFUSED,
                            reply.code(),
                            "the server accepted initialize, then refused notifications/initialized with HTTP "
                                    + reply.code() + " " + Text.clip(reply.detail(), 300));
                });
        if (transport == Transport.HTTP && connection.link.hasSession()) {
            connection.link.perform(Action.LISTEN);
        }
    }

    private NotOpened unanswered(Exchange hello, String method) {
        if (hello.state() != Exchange.State.PENDING && hello.status() == 0) {
            instance.awaitExit(500);
        }
        if (!instance.alive()) {
            return failure(
                    NotOpened.Reason.EXITED,
                    0,
                    "the server ended before it answered " + method + "." + otherOutput(hello));
        }
        return switch (hello.state()) {
            case PENDING ->
                failure(
                        NotOpened.Reason.SILENT,
                        hello.status(),
                        "the server stayed silent: no answer to " + method + " in "
                                + Text.seconds(patience.toMillis())
                                + ". If it is only slow to start, raise --start-timeout"
                                + (transport == Transport.STDIO ? "; if it speaks HTTP, add --url." : ".")
                                + otherOutput(hello));
            case BROKEN -> failure(NotOpened.Reason.UNREACHABLE, 0, hello.describe());
            default ->
                failure(
                        NotOpened.Reason.REFUSED,
                        hello.status(),
                        method
                                + users.find(Connections.userOf(hello.connection()))
                                        .map(user -> ", as " + user.name() + ",")
                                        .orElse("")
                                + " gave " + Text.clip(hello.describe(), 300) + otherOutput(hello));
        };
    }

    private String otherOutput(Exchange hello) {
        // A banner comes before our hello, and the replies of an earlier process or session come before that.
        long since = live.ledger.exchanges().stream()
                .filter(earlier -> earlier.endedAt() < hello.sentAt())
                .mapToLong(Exchange::endedAt)
                .max()
                .orElse(-1);
        return live.history()
                .all(Event.Received.class)
                .filter(received -> received.at() > since)
                .map(received -> received.frame().text().strip())
                .filter(text -> !text.isEmpty())
                .findFirst()
                .map(text ->
                        "\nIt sent this, which is not an MCP reply: " + Text.clip(text.replaceAll("\\s+", " "), 160))
                .orElse("");
    }

    private NotOpened failure(NotOpened.Reason reason, int status, String what) {
        return new NotOpened(
                reason, status, String.valueOf(instance.failure(what).getMessage()));
    }
}
