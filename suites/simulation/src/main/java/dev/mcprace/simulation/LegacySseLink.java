package dev.mcprace.simulation;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.SseParser;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import java.util.List;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** The HTTP+SSE transport of 2024-11-05: requests are posted, and everything from the server comes on one stream. */
final class LegacySseLink extends HttpLink {
    private @Nullable String endpoint;
    private @Nullable SetupException refusal;

    /** Connects, and waits for the server to say where to post. */
    LegacySseLink(Http http, Tap tap, long patienceMillis) {
        super(http, tap);
        HttpCall call = http.call("GET", http.path, "");
        call.withHeader("Accept", "text/event-stream");
        start(call, 0, new Events());
        clock.await(() -> endpoint != null || refusal != null, patienceMillis);
        if (endpoint == null) {
            SetupException why =
                    refusal == null ? new SetupException("the event stream sent no endpoint event") : refusal;
            close();
            throw why;
        }
    }

    private final class Events extends Response {
        Events() {
            super(0);
        }

        @Override
        @Nullable
        Sink read(HttpCall call) {
            if (!call.succeeded() || !call.isEventStream()) {
                refusal = new Link.Refused(call.status(), call.contentType());
                return null;
            }
            return new SseParser(event -> {
                if (event.name().equals("endpoint")) {
                    endpoint = event.data().text().strip();
                } else if (event.carriesMessage()) {
                    tap.received(0, event.data(), event.id());
                }
            })::feed;
        }

        @Override
        public void failed(Event.Ending how, String why) {
            refuse(why);
            super.failed(how, why);
        }

        @Override
        void over(boolean completed) {
            if (completed) {
                tap.ended(0, Event.Ending.COMPLETE, "");
            }
            refuse("the event stream ended before an endpoint event");
        }
    }

    private void refuse(String why) {
        if (endpoint == null && refusal == null) {
            refusal = new SetupException(why);
        }
    }

    @Override
    public void send(List<Outgoing> frames) {
        for (Outgoing outgoing : frames) {
            HttpCall call =
                    http.call("POST", requireNonNull(endpoint), outgoing.frame().text());
            post(call, outgoing, new Response(http.machine.nextStream()) {
                @Override
                @Nullable
                Sink read(HttpCall answered) {
                    tap.status(
                            stream, "POST", answered.status(), null, answered.succeeded() ? "" : answered.complaint());
                    return null;
                }
            });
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
