package dev.mcprace.run;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Hook;
import dev.mcprace.world.Instance;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Sends during which the server is held or ended. Calls are let in one after the other, so that a hook knows whose steps it
 * sees. Where it follows them, each wait here ends with an event; only where it does not is there a time.
 */
record HookedSends(
        Instance instance, Clients clients, LiveHistory live, Waiter waiter, Sender sender, boolean careful) {
    private static final long PASSING_MILLIS = 30;
    private static final long CAREFUL_PASSING_MILLIS = 200;
    private static final long LONGEST_HOLD_MILLIS = 1000;
    // Longer timers are mostly timeouts, which a hold should not set off.
    private static final long HORIZON_MILLIS = 100;
    private static final long REACHING_MILLIS = 1500;
    // A write that is not awaited comes a moment after the reply.
    private static final long LINGERING_MILLIS = 10;
    // A reply may be on its way when its call is idle. Nothing depends on it but the order in the timeline.
    private static final long REPLYING_MILLIS = 2;
    private static final long BEFORE_SIGTERM_MILLIS = 50;
    private static final long POLITE_HOLD_MILLIS = 300;
    private static final long GRACE_MILLIS = 2000;

    /** Runs the first call up to the point, then each of the others until it is done or blocked, and then the rest of all. */
    void hold(Step.Hold hold, Step.Send send) {
        Call first = send.calls().get(0);
        List<Call> others = send.calls().subList(1, send.calls().size());
        Hook hook = instance.hook();
        // The hook ends the hold by itself only if we fail to.
        if (!hook.begin(hold.point(), false, (others.size() + 1) * (LONGEST_HOLD_MILLIS + REACHING_MILLIS))) {
            sender.send(send);
            return;
        }
        try {
            admit(first, send);
            boolean held = awaitPoint(first);
            boolean passed = true;
            if (held) {
                note(Action.HOLD);
                for (Call other : others) {
                    admit(other, send);
                    awaitRest(List.of(other), passed ? other.label() : "");
                    passed &= !owed(other);
                }
            }
            hook.release();
            if (held) {
                note(Action.RELEASE);
            } else {
                if (hold.point().isEmpty()) {
                    // The hook now says what the call has left pending.
                    awaitRest(List.of(), first.label());
                }
                hook.end();
                if (!others.isEmpty()) {
                    sender.send(send.with(others));
                }
            }
            // A hook that is not read may block the server.
            String last = passed ? first.label() : "";
            waiter.awaitUnless(exchange -> true, () -> {
                record(last);
                return false;
            });
            if (held) {
                awaitRest(List.of(), last);
            }
        } finally {
            hook.end();
        }
    }

    private static long horizon(Call call) {
        return HORIZON_MILLIS + Math.min(LONGEST_HOLD_MILLIS, 2L * call.solo().millis());
    }

    private void admit(Call call, Step.Send send) {
        instance.hook().admit(call.label(), horizon(call));
        sender.send(send.with(List.of(call)));
    }

    /**
     * Waits until the hook has nothing more to expect. A call that is idle is done, or is blocked by the one that is held.
     * If the hook cannot tell a slow call from a blocked one, it is given a few times its usual time from its last new step.
     * One that only repeats its steps polls for a lock.
     */
    private void awaitRest(List<Call> calls, String atWork) {
        long patience = (careful ? CAREFUL_PASSING_MILLIS : PASSING_MILLIS)
                + 3L * calls.stream().mapToLong(call -> call.solo().millis()).sum();
        Deadline most = live.clock().in(LONGEST_HOLD_MILLIS + (careful ? REACHING_MILLIS : 0));
        Set<List<Object>> steps = new HashSet<>();
        for (long stirred = live.now(); !most.passed() && !waiter.over(); live.advance(1)) {
            List<Hook.Seen> seen = record(atWork);
            boolean stepped = steps.addAll(seen.stream()
                            .map(Hook.Seen::entry)
                            .map(entry -> List.<Object>of(entry.kind(), entry.path(), entry.file(), entry.line()))
                            .toList())
                    || ((careful || calls.isEmpty()) && !seen.isEmpty());
            boolean owed = calls.stream().anyMatch(this::owed);
            Hook.Activity activity = instance.hook().activity();
            if (stepped || activity == Hook.Activity.BUSY || (activity == Hook.Activity.EXPECTING && owed)) {
                stirred = live.now();
            }
            long allowed =
                    activity == Hook.Activity.IDLE ? (owed ? REPLYING_MILLIS : 0) : owed ? patience : LINGERING_MILLIS;
            if (live.now() - stirred >= allowed * 1_000_000) {
                return;
            }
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
                hook.admit(call.label(), horizon(call));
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

    /** False if the call ends without reaching it. What it has left running may still reach it after the reply. */
    private boolean awaitPoint(Call call) {
        Deadline enough = live.clock().in(REACHING_MILLIS + 3L * call.solo().millis());
        for (long stirred = live.now(); !enough.passed() && !waiter.over(); live.advance(1)) {
            // The reply is looked for first, so that all entries that came before it are among these.
            boolean owed = owed(call);
            List<Hook.Seen> seen = record(call.label());
            if (seen.stream().anyMatch(one -> one.entry().held())) {
                return true;
            }
            Hook.Activity activity = instance.hook().activity();
            if (owed || activity == Hook.Activity.BUSY) {
                stirred = live.now();
            } else if (activity == Hook.Activity.IDLE || live.now() - stirred >= LINGERING_MILLIS * 1_000_000) {
                break;
            }
        }
        return false;
    }

    /** Records what the hook has seen. What it cannot put down to a call belongs to the one that is at work. */
    private List<Hook.Seen> record(String atWork) {
        List<Hook.Seen> seen = instance.hook().take();
        for (Hook.Seen one : seen) {
            live.recorder().record(at -> new Event.Traced(at, one.call().isEmpty() ? atWork : one.call(), one.entry()));
        }
        live.advance(0);
        return seen;
    }

    /** On a busy machine, a call that has been handed to its link may not be in the ledger yet. */
    private boolean owed(Call call) {
        return live.ledger.find(call.label()).map(Exchange::owed).orElse(true);
    }

    private void note(Action action) {
        live.record(at -> new Event.Acted(at, 0, action));
    }
}
