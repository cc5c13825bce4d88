package dev.mcprace.client;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.run.LiveHistory;
import dev.mcprace.run.Waiter;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Cue;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.target.Child;
import dev.mcprace.world.Deadline;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** One run of one scenario against a client that is already connected. */
final class ClientExecution {
    private static final long BLOCKING_MILLIS = 1000;

    private final MockServer server;
    private final Driver driver;
    private final LiveHistory live;
    private final Waiter waiter;
    private final Cues cues;
    private final Floods floods;
    private final Set<String> askedWhileStalled = new HashSet<>();
    private boolean stalled;
    private boolean over;

    ClientExecution(MockServer server, Driver driver, Child process, LiveHistory live, Waiter waiter) {
        this.server = server;
        this.driver = driver;
        this.live = live;
        this.waiter = waiter;
        this.cues = new Cues(server, live);
        this.floods = new Floods(server, live, process);
    }

    void perform(Scenario scenario) {
        scenario.steps().stream()
                .takeWhile(step -> !waiter.over() && waiter.complete())
                .forEach(this::perform);
        if (stalled && !over) {
            act(Action.RESUME);
        }
        if (waiter.complete()) {
            await();
        }
        if (!over && !waiter.over()) {
            // Frames that come late belong to this scenario, and a client that still works has lost a reply, not hung.
            send(List.of(ClientCalls.echo(Labels.FENCE, ThreadLocalRandom.current())));
            await(exchange -> exchange.call().equals(Labels.FENCE));
        }
    }

    private void perform(Step step) {
        if (step instanceof Step.Send send) {
            send(send.calls());
        } else if (step instanceof Step.Await) {
            await();
        } else if (step instanceof Step.Serve serve) {
            cues.play(serve);
        } else if (step instanceof Step.Act act) {
            act(act.action());
        } else if (step instanceof Step.Pause pause) {
            live.pause(pause.millis());
        } else if (step instanceof Step.AwaitBlocked) {
            awaitBriefly(server.front::holdsUpClient);
        } else if (step instanceof Step.Flood flood) {
            note(Action.FLOOD);
            floods.send(flood.requests());
        } else if (step instanceof Step.Siege) {
            note(Action.FLOOD);
            floods.siege(() -> act(Action.STALL));
            over = true;
        }
    }

    private void send(List<Call> calls) {
        for (Call call : calls) {
            if (stalled) {
                askedWhileStalled.add(call.label());
            }
            if (call.connection() == Call.WIRE) {
                server.ask(call, server.streamForRequests());
            } else {
                server.expect(call);
                over |= call.method().equals(ClientCalls.CLOSE);
            }
        }
        driver.send(
                calls.stream().filter(call -> call.connection() == Call.CALLERS).toList());
        live.advance(0);
    }

    private void act(Action action) {
        note(action);
        server.front.perform(action);
        over |= action == Action.EXIT;
        if (action == Action.STALL || action == Action.RESUME) {
            stalled = action == Action.STALL;
            awaitBriefly(server.front::drained);
        }
    }

    /** For what no event announces. */
    private void awaitBriefly(BooleanSupplier condition) {
        for (Deadline enough = live.clock().in(BLOCKING_MILLIS);
                stalled && !condition.getAsBoolean() && !enough.passed(); ) {
            live.advance(2);
        }
    }

    private void note(Action action) {
        live.record(at -> new Event.Acted(at, Call.WIRE, action));
    }

    /** Our own requests first: on HTTP they travel on a call's stream, and its reply would end that. */
    private void await() {
        waiter.await(exchange -> exchange.connection() == Call.WIRE
                && exchange.id().wellTyped()
                && !stalled
                && !over
                && !askedWhileStalled.contains(exchange.call()));
        if (waiter.complete()) {
            await(exchange -> exchange.connection() == Call.CALLERS && canEnd(exchange));
        }
    }

    /** A call that we have not read or will not answer can end only by its own deadline. */
    private boolean canEnd(Exchange exchange) {
        return !exchange.isToolCall()
                || exchange.request().params().has(Cue.TIMEOUT)
                || !(server.withholds(exchange.call())
                        || (stalled && server.arrival(exchange.call()).isEmpty()));
    }

    private void await(Predicate<Exchange> wanted) {
        server.eager(!over);
        waiter.await(wanted);
        server.eager(false);
        if (!waiter.complete() && !server.front.drained()) {
            note(Action.BLOCKED);
        }
    }
}
