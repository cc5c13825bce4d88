package dev.mcprace.transport;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.SseParser;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import okhttp3.HttpUrl;
import okhttp3.Response;

/** The HTTP+SSE transport of 2024-11-05: requests are posted, and everything from the server comes on one stream. */
public final class LegacySseLink extends HttpLink {

    private final CompletableFuture<HttpUrl> endpoint = new CompletableFuture<>();

    /** Connects, and waits for the server to say where to post. */
    public LegacySseLink(Http http, Tap tap, long patienceMillis) {
        super(http, tap);
        okhttp3.Call call = register(0, http.request(http.url()).header("Accept", "text/event-stream"));
        Threads.start(() -> {
            if (execute(0, call, this::readStream)) {
                tap.ended(0, Event.Ending.COMPLETE, "");
            }
            refuse("the event stream ended before an endpoint event");
        });
        if (!Threads.finishes(endpoint, patienceMillis)) {
            refuse("the event stream sent no endpoint event");
        }
        if (endpoint.isCompletedExceptionally()) {
            close();
        }
        Threads.result(endpoint);
    }

    private void refuse(String why) {
        endpoint.completeExceptionally(new SetupException(why));
    }

    @Override
    void failed(int stream, IOException failure) {
        refuse(SetupException.reason(failure));
        super.failed(stream, failure);
    }

    private void readStream(Response response) throws IOException {
        if (!response.isSuccessful() || !Http.isEventStream(response)) {
            endpoint.completeExceptionally(new Link.Refused(response.code(), Http.contentType(response)));
            return;
        }
        pump(response, new SseParser(event -> {
            if (event.name().equals("endpoint")) {
                announce(response.request().url(), event.data().text().strip());
            } else if (event.carriesMessage()) {
                tap.received(0, event.data(), event.id());
            }
        })::feed);
    }

    private void announce(HttpUrl base, String location) {
        HttpUrl target = base.resolve(location);
        // The user's headers go wherever this points, and only the given host has been allowed.
        boolean sameHost = target != null
                && (target.host().equals(base.host())
                        || (Hosts.isLoopback(target.host()) && Hosts.isLoopback(base.host())));
        if (target == null || !sameHost || target.port() != base.port()) {
            refuse("the endpoint event points to another origin: " + location);
        } else {
            endpoint.complete(target);
        }
    }

    @Override
    public void send(List<Outgoing> frames, Gate gate) {
        for (Outgoing outgoing : frames) {
            int stream = nextStream();
            post(
                    stream,
                    http.request(endpoint.join()),
                    outgoing,
                    gate,
                    response -> tap.status(
                            stream,
                            "POST",
                            response.code(),
                            null,
                            response.isSuccessful() ? "" : Http.complaint(response)),
                    completed -> {});
        }
    }

    @Override
    public void perform(Action action) {
        if (action == Action.END_SESSION) {
            tap.ended(0, Event.Ending.DROPPED, "");
            cancel(0);
        } else {
            super.perform(action);
        }
    }
}
