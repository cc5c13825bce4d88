package dev.mcprace.run;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Instance;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The steps that ask whether a server's processes end, and start, when they should. */
record Lifetimes(Processes processes, Clients clients, LiveHistory live, Waiter waiter) {
    // What the official clients allow before they send SIGTERM.
    private static final long ENDING_MILLIS = 2000;
    private static final long STARTING_MILLIS = 3000;
    private static final long LEAVING_MILLIS = 300;
    private static final int SECOND = 98;

    void leave() {
        if (clients.access.transport() != Transport.STDIO) {
            return;
        }
        Instance instance = processes.current();
        long allowed = ENDING_MILLIS + Math.min(ENDING_MILLIS, clients.slowestOpeningMillis);
        Deadline enough = live.clock().in(allowed);
        processes.spoiled = true;
        live.record(at -> new Event.Acted(at, 0, Action.CLOSE_INPUT));
        clients.get(0).link.perform(Action.CLOSE_INPUT);
        instance.awaitExit(allowed);
        while (!instance.running().isEmpty() && !enough.passed()) {
            live.clock().sleep(20);
        }
        List<String> left = instance.running();
        String what = (instance.alive()
                ? "the server was still running"
                : "the server had exited and left " + String.join(", ", left) + " running");
        live.record(at -> new Event.Checked(
                at,
                Event.Checked.ENDS_WITH_INPUT,
                left.isEmpty(),
                Text.seconds(allowed) + " after its stdin had closed, " + what));
    }

    /** A child that is on its way out is given the time to go. */
    void countChildren() {
        Optional<String> twice = repeatedChild();
        for (Deadline enough = live.clock().in(LEAVING_MILLIS);
                twice.isPresent() && !enough.passed();
                twice = repeatedChild()) {
            live.pause(20);
        }
        twice.ifPresent(what -> live.record(at -> new Event.Checked(at, Event.Checked.ONE_OF_EACH_CHILD, false, what)));
    }

    private Optional<String> repeatedChild() {
        List<String> children = processes.current().children();
        return children.stream()
                .filter(child -> Collections.frequency(children, child) > 1)
                .findFirst()
                .map(child -> Collections.frequency(children, child) + " processes of '" + Text.clip(child, 80) + "'");
    }

    void startSecond(Scenario scenario, Profiles profiles) {
        Instance second = processes.second();
        second.expectExit();
        // It may wait for ever for the first one's lock, so it gets only a few times the usual start.
        Duration patience = Duration.ofMillis(STARTING_MILLIS + 4 * clients.slowestOpeningMillis);
        try {
            // In the scenario's own history, a handshake that fails would be a lost reply.
            clients.open(SECOND, second, scenario, new LiveHistory(second.recorder(), profiles), patience);
        } catch (SetupException e) {
            if (waiter.over()) {
                waiter.abandon();
            } else {
                live.record(at ->
                        new Event.Checked(at, Event.Checked.SECOND_INSTANCE, false, String.valueOf(e.getMessage())));
            }
        } finally {
            clients.close(SECOND);
        }
    }
}
