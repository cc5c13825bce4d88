package dev.mcprace.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.SetupException;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Message;
import dev.mcprace.world.ExternalCall;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.StateStore;
import java.util.List;
import java.util.function.Function;

/** Carries the user's own operations, plain HTTP requests and commands, and records each as if it were a tool call. */
final class OperationLink implements Link {
    static final long SHELL_MILLIS = 5;

    private final Machine machine;
    private final Tap tap;
    private final Function<JsonNode, ExternalCall> meaning;
    private final StateStore store;

    OperationLink(Machine machine, Tap tap, Function<JsonNode, ExternalCall> meaning, StateStore store) {
        this.machine = machine;
        this.tap = tap;
        this.meaning = meaning;
        this.store = store;
    }

    @Override
    public void send(List<Outgoing> frames) {
        for (Outgoing frame : frames) {
            tap.sent(0, frame);
            for (Message request : frame.frame().messages()) {
                machine.clock.after(frame.delayMicros() * 1000, () -> orFail(request, () -> begin(request)));
            }
        }
    }

    private void begin(Message request) {
        ExternalCall call = meaning.apply(request.params());
        if (call instanceof ExternalCall.HttpRequest http) {
            request(request, http);
            return;
        }
        machine.clock.after(
                SHELL_MILLIS * 1_000_000 + machine.latency(),
                () -> orFail(request, () -> {
                    Instance.Finished finished = machine.shell.run(((ExternalCall.Command) call).line(), store);
                    reply(request, finished.code() == 0, finished.output());
                }));
    }

    private void request(Message request, ExternalCall.HttpRequest wanted) {
        Http http = new Http(machine, wanted.url(), wanted.headers());
        http.call(wanted.method(), http.path, wanted.body()).start(0, new HttpCall.Reader() {
            @Override
            public boolean began(HttpCall call) {
                reply(
                        request,
                        call.succeeded(),
                        (call.succeeded() ? "" : "HTTP " + call.status() + " ") + call.wholeBody());
                return false;
            }

            @Override
            public void failed(Event.Ending how, String why) {
                reply(request, false, why);
            }
        });
    }

    private void orFail(Message request, Runnable step) {
        try {
            step.run();
        } catch (SetupException e) {
            reply(request, false, SetupException.reason(e));
        }
    }

    private void reply(Message request, boolean succeeded, String text) {
        tap.received(0, ExternalCall.reply(request, succeeded, text), null);
    }

    @Override
    public void perform(Action action) {}

    @Override
    public boolean backedUp() {
        return false;
    }

    @Override
    public void close() {
        tap.mute();
    }
}
