package dev.mcprace.run;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Hook;
import dev.mcprace.world.Instance;
import java.util.List;

/**
 * Sends during which the server is held or ended. A hook does not know which call it sees, so calls are let in one after
 * the other, and what it reports belongs to the one that is at work.
 */
record HookedSends(
        Instance instance, Clients clients, LiveHistory live, Waiter waiter, Sender sender, boolean careful) {
    private static final long PASSING_MILLIS = 30;
    private static final long CAREFUL_PASSING_MILLIS = 200;
    private static final long LONGEST_HOLD_MILLIS = 1000;
    private static final long REACHING_MILLIS = 1500;
    // A write that is not awaited comes a moment after the reply.
    private static final long LINGERING_MILLIS = 10;
    private static final long BEFORE_SIGTERM_MILLIS = 50;
    private static final long POLITE_HOLD_MILLIS = 300;
    private static final long GRACE_MILLIS = 2000;

    void hold(Step.Hold hold, Step.Send send) {
        Call first = send.calls().get(0);
        List<Call> others = send.calls().subList(1, send.calls().size());
        // Behind a lock the others cannot pass, so the hold ends by itself.
        long millis = Math.min(
                LONGEST_HOLD_MILLIS,
                (careful ? CAREFUL_PASSING_MILLIS : PASSING_MILLIS)
                        + 3
                                * others.stream()
                                        .mapToLong(call -> call.solo().millis())
                                        .sum());
        Hook hook = instance.hook();
        if (!hook.begin(hold.point(), false, 2 * millis)) {
            sender.send(send);
            return;
        }
        try {
            sender.send(send.with(List.of(first)));
            boolean held = awaitPoint(first);
            if (held) {
                note(Action.HOLD);
            }
            if (!others.isEmpty()) {
                sender.send(send.with(others));
            }
            boolean passed = held
                    && live.until(
                            () -> others.stream().noneMatch(this::owed),
                            live.clock().in(millis));
            if (held) {
                trace(others.size() == 1 ? others.get(0).label() : "");
                hook.release();
                note(Action.RELEASE);
            }
            waiter.await(exchange -> true);
            live.pause(held ? LINGERING_MILLIS : 0);
            trace(passed || others.isEmpty() ? first.label() : "");
        } finally {
            hook.end();
        }
    }

    void kill(Step.Kill kill, Step.Send send) {
        Call call = send.calls().get(0);
        Hook hook = instance.hook();
        boolean atPoint = !kill.point().isEmpty()
                && hook.begin(
                        kill.point(),
                        kill.moment() == Step.Moment.TRUNCATED,
                        kill.politely() ? POLITE_HOLD_MILLIS : LONGEST_HOLD_MILLIS);
        instance.expectExit();
        try {
            if (atPoint) {
                sender.send(send);
                awaitPoint(call);
            } else if (kill.moment() == Step.Moment.REPLY) {
                sender.send(send);
                waiter.await(exchange -> true);
            } else {
                instance.nemesis()
                        .killAtChange(
                                () -> sender.send(send),
                                Math.min(
                                        LONGEST_HOLD_MILLIS,
                                        100 + 5L * call.solo().millis()));
            }
            end(kill.politely() && (atPoint || kill.moment() == Step.Moment.REPLY), call);
        } finally {
            hook.end();
        }
    }

    private void end(boolean politely, Call call) {
        if (politely) {
            note(Action.TERMINATE);
            if (clients.access.transport() == Transport.STDIO) {
                clients.get(call.connection()).link.perform(Action.CLOSE_INPUT);
                instance.awaitExit(BEFORE_SIGTERM_MILLIS);
            }
            instance.nemesis().terminate();
            live.clock().sleep(BEFORE_SIGTERM_MILLIS);
            instance.hook().release();
            // A wrapper may end long before the server behind it.
            for (Deadline grace = live.clock().in(GRACE_MILLIS);
                    !instance.running().isEmpty() && !grace.passed(); ) {
                live.clock().sleep(10);
            }
        } else {
            note(Action.KILL);
        }
        instance.nemesis().kill();
        instance.awaitExit(GRACE_MILLIS);
    }

    /** False if the call ends without reaching it. */
    private boolean awaitPoint(Call call) {
        Deadline enough = live.clock().in(REACHING_MILLIS + 3L * call.solo().millis());
        while (!trace(call.label())) {
            if (enough.passed() || waiter.over()) {
                return false;
            }
            enough = owed(call) ? enough : enough.within(LINGERING_MILLIS);
            live.advance(1);
        }
        return true;
    }

    /** Records what the hook has seen. True if something is held. */
    private boolean trace(String call) {
        List<TraceEntry> entries = instance.hook().take();
        entries.forEach(entry -> live.recorder().record(at -> new Event.Traced(at, call, entry)));
        live.advance(0);
        return entries.stream().anyMatch(TraceEntry::held);
    }

    private boolean owed(Call call) {
        return live.ledger.find(call.label()).filter(Exchange::owed).isPresent();
    }

    private void note(Action action) {
        live.record(at -> new Event.Acted(at, 0, action));
    }
}
