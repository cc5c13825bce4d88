package dev.mcprace.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Hints;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Instance;
import dev.mcprace.world.TargetSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of one scenario, on connections that are already open. */
final class Execution {
    private static final long CAREFUL_SETTLING_MILLIS = 150;
    private static final long DETECTOR_MILLIS = 15;
    private static final long SLOW_STEP_MILLIS = 50;
    private static final int MOST_DOUBLINGS = 4;
    private static final int NEWCOMER = 99;
    private static final Duration KNOCKING = Duration.ofMillis(500);
    private static final long EXITING_MILLIS = 300;

    private final Scenario scenario;
    private final Processes processes;
    private final Clients clients;
    private final LiveHistory live;
    private final Waiter waiter;
    private final boolean careful;
    private final Duration opening;
    private final Sender sender;
    private final FaultInjector faults;
    private final List<Snapshot> snapshots = new ArrayList<>();
    private @Nullable Step duringNextSend;
    private boolean down;
    private long slowestStepMillis;
    private int doublings;

    Execution(
            Scenario scenario,
            Processes processes,
            Clients clients,
            LiveHistory live,
            Waiter waiter,
            Sender sender,
            boolean careful,
            Duration opening) {
        this.scenario = scenario;
        this.processes = processes;
        this.clients = clients;
        this.live = live;
        this.waiter = waiter;
        this.careful = careful;
        this.opening = opening;
        this.sender = sender;
        this.faults = new FaultInjector(processes, clients, live, sender);
    }

    List<Snapshot> snapshots() {
        return snapshots;
    }

    void setUp(List<ObjectNode> calls, Duration limit, Hints hints) {
        for (ObjectNode params : calls) {
            sender.send(Step.Send.of(Call.plain("~setup", 0, "tools/call", params)));
            live.advance(0);
            Exchange exchange = live.ledger.find("~setup").orElseThrow();
            live.until(() -> !exchange.owed(), live.clock().in(limit));
            if (exchange.reply().filter(reply -> !hints.isFailure(reply)).isEmpty()) {
                throw new SetupException(
                        "the set-up call to " + exchange.subject() + " gave " + Text.clip(exchange.describe(), 300));
            }
        }
    }

    /**
     * No step is begun once the others have taken so long, or have kept doubling their time. The slowest is left out, since a first call may have much to load.
     */
    void perform(long allowedMillis) {
        long began = live.clock().nanos();
        for (List<Step> part : scenario.parts()) {
            // Once a reply is overdue, later steps would only wait again.
            part.stream()
                    .takeWhile(step -> !down && !waiter.over() && waiter.complete())
                    .forEach(step -> {
                        if (live.clock().millisSince(began) - slowestStepMillis > allowedMillis
                                || (doublings >= MOST_DOUBLINGS && allowedMillis < Long.MAX_VALUE)) {
                            waiter.abandon();
                        } else {
                            long before = live.clock().nanos();
                            perform(step);
                            long millis = live.clock().millisSince(before);
                            doublings += millis > Math.max(SLOW_STEP_MILLIS, slowestStepMillis * 3 / 2) ? 1 : 0;
                            slowestStepMillis = Math.max(slowestStepMillis, millis);
                        }
                    });
            duringNextSend = null;
            if (down) {
                return;
            }
            faults.relent();
            waiter.await(exchange -> true);
            faults.restore();
        }
        faults.noteBackPressure();
        faults.awaitExit();
        probe();
        // A detector's report is on another pipe than the replies, and a cold process gets no second look.
        if (scenario.start().cold()) {
            live.pause(processes.cheap ? 0 : DETECTOR_MILLIS);
            if (!scenario.burst().isEmpty() && !scenario.start().twoProcesses() && waiter.complete()) {
                new Lifetimes(processes, clients, live, waiter).countChildren();
            }
        }
        if (live.exited() && clients.access.transport() == Transport.STDIO) {
            live.drain();
        }
    }

    /** A server that limits its sessions has not broken down, so "not now" passes and a refusal is tried again. */
    private void admitNewcomer() {
        if (!clients.access.manySessions() && scenario.overlap().contains(new Step.Connect())) {
            knock();
            return;
        }
        // If it has stopped answering altogether, that is the fault.
        probe();
        if (!clients.access.manySessions() || !waiter.complete()) {
            return;
        }
        for (int attempt = 1; !waiter.over(); attempt++) {
            try {
                clients.open(NEWCOMER, processes.current(), scenario, live, opening);
                return;
            } catch (NotOpened e) {
                if (Set.of(401, 403, 429, 503).contains(e.status()) || waiter.over()) {
                    return;
                }
                if (attempt == 3 || e.reason() == NotOpened.Reason.SILENT) {
                    live.record(at ->
                            new Event.Checked(at, Event.Checked.NEW_SESSION, false, String.valueOf(e.getMessage())));
                    return;
                }
                live.pause(100);
            } finally {
                clients.close(NEWCOMER);
            }
        }
    }

    /** A server may serve only one client. It may refuse another, but has to outlive that. */
    private void knock() {
        try {
            clients.open(NEWCOMER, processes.current(), scenario, live, KNOCKING);
        } catch (SetupException refused) {
            processes.current().awaitExit(EXITING_MILLIS);
        } finally {
            clients.close(NEWCOMER);
            clients.spoiled = true;
        }
    }

    private void perform(Step step) {
        if (step instanceof Step.Send send
                && send.lead() != Step.Lead.NONE
                && !send.calls().isEmpty()) {
            raceHandshake(send);
        } else if (step instanceof Step.Hold || step instanceof Step.Kill) {
            duringNextSend = step;
        } else if (step instanceof Step.Send send) {
            send(send);
        } else if (step instanceof Step.Leave) {
            new Lifetimes(processes, clients, live, waiter).leave();
        } else if (step instanceof Step.StartSecond) {
            new Lifetimes(processes, clients, live, waiter).startSecond(scenario, sender.profiles);
        } else if (step instanceof Step.Churn churn) {
            Event.Checked result = new SessionChurn(
                            processes, clients, waiter, sender.profiles, sender.binder, scenario, opening)
                    .measure(churn.abandoning(), live);
            live.record(at -> result);
        } else if (step instanceof Step.Await && faults.stalling()) {
            faults.awaitOthers(waiter::soloMillis);
        } else if (step instanceof Step.Await) {
            faults.relent();
            waiter.await(exchange -> true);
        } else if (step instanceof Step.AwaitFirst) {
            awaitFirst();
        } else if (step instanceof Step.AwaitBlocked) {
            faults.awaitBlocked();
        } else if (step instanceof Step.Act act) {
            faults.act(act.action(), act.connection());
        } else if (step instanceof Step.Freeze freeze) {
            faults.freeze(freeze.millis());
        } else if (step instanceof Step.Answer answer) {
            faults.answer(answer, waiter);
        } else if (step instanceof Step.Reconnect reconnect) {
            sender.pending(reconnect.call()).ifPresent(link -> link.reconnect(reconnect.call()));
        } else if (step instanceof Step.SpeakAs speak) {
            faults.speakAs(speak);
        } else if (step instanceof Step.ResumeOthers resume) {
            faults.resumeOthers(resume);
        } else if (step instanceof Step.AwaitNotice) {
            awaitNotice();
        } else if (step instanceof Step.Pause pause) {
            live.pauseUnless(() -> pause.forCancelled() && cancelledCallsAreOver(), pause.millis());
        } else if (step instanceof Step.Settle settle) {
            live.pause(careful ? 2 * settle.millis() + CAREFUL_SETTLING_MILLIS : settle.millis());
        } else if (step instanceof Step.Fence) {
            probe();
        } else if (step instanceof Step.Cancel cancel) {
            sender.cancel(cancel, scenario.cancelsOutOfTurn());
        } else if (step instanceof Step.Drop drop) {
            sender.pending(drop.call()).ifPresent(link -> link.drop(drop.call()));
        } else if (step instanceof Step.Look) {
            look();
        } else if (step instanceof Step.Connect) {
            admitNewcomer();
        } else if (step instanceof Step.Verify verify) {
            verify(verify.command());
        } else if (step instanceof Step.Invariant invariant) {
            new Invariants(processes.current(), live, waiter, sender).check(invariant);
        } else if (step instanceof Step.Restart) {
            restart();
        }
    }

    /** A result shows that a call has ended. In one pipe, the closing probe then comes after whatever its cancellation set off. */
    private boolean cancelledCallsAreOver() {
        return clients.access.transport() == Transport.STDIO
                && live.ledger.exchanges().stream().filter(Exchange::abandoned).allMatch(Exchange::accepted);
    }

    private void send(Step.Send send) {
        Step during = send.calls().isEmpty() ? null : duringNextSend;
        duringNextSend = null;
        HookedSends hooked = new HookedSends(processes.current(), clients, live, waiter, sender, careful);
        if (during instanceof Step.Hold hold) {
            hooked.hold(hold, send);
        } else if (during instanceof Step.Kill kill) {
            processes.spoiled = true;
            hooked.kill(kill, send);
        } else {
            sender.send(send);
        }
    }

    private void raceHandshake(Step.Send send) {
        try {
            Openings.send(
                    send,
                    clients.handshake(live, opening),
                    clients.get(send.calls().get(0).connection()),
                    sender);
        } catch (NotOpened e) {
            // A refusal is within the server's rights, and an exit is in the history.
            down = true;
            waiter.abandon();
        }
    }

    private void look() {
        Snapshot now = processes.current().store().snapshot();
        Snapshot before = snapshots.isEmpty() ? now : snapshots.get(snapshots.size() - 1);
        boolean onlyGrew = !before.files().isEmpty()
                && before.files().keySet().stream().allMatch(name -> now.extendsFileOf(before, name));
        snapshots.add(now);
        live.record(at -> new Event.Looked(at, now.digest(), onlyGrew));
    }

    private void awaitFirst() {
        // No reply is due while we hold back what the server needs for it.
        if (faults.stalling() || live.responder().holding()) {
            live.pause(5);
            return;
        }
        int before = live.ledger.deliveries().size();
        waiter.awaitUnless(exchange -> true, () -> live.ledger.deliveries().size() > before);
    }

    private void awaitNotice() {
        live.advance(0);
        int from = live.events().size();
        waiter.awaitUnless(
                exchange -> true,
                () -> live.events().stream()
                        .skip(from)
                        .anyMatch(event -> event instanceof Event.Received received
                                && received.frame().messages().stream()
                                        .anyMatch(message -> message.method().endsWith("/list_changed"))));
    }

    private void verify(String command) {
        Instance instance = processes.current();
        if (command.contains(TargetSpec.DIR)) {
            // A container's files reach the folder only when they are looked at.
            instance.store().snapshot();
        }
        Instance.Finished finished = instance.run(instance.fill(command));
        if (finished.neverRan()) {
            throw new SetupException("the --verify command cannot be run: " + finished.output());
        }
        live.record(at -> new Event.Checked(
                at,
                Observation.VERIFY,
                finished.code() == 0,
                Text.clip("exit " + finished.code() + ": " + finished.output(), 2000)));
    }

    private void restart() {
        processes.relaunch(clients::closeAll);
        try {
            clients.open(scenario, live, opening);
        } catch (SetupException e) {
            down = true;
            // Running out of our own time is no failure to start.
            if (waiter.over() && !live.exited()) {
                waiter.abandon();
            }
            live.record(at -> new Event.Checked(at, Observation.RESTART, false, String.valueOf(e.getMessage())));
        }
    }

    /** Asks each connection for a sign of life. That also fences off late frames and tells a lost reply from a hang. */
    private void probe() {
        if (waiter.over()) {
            waiter.abandon();
            return;
        }
        for (Connection connection : clients.all()) {
            if (!live.ledger.hungUp(connection.number) && !connection.greeting.isMissingNode()) {
                connection.send(
                        connection.request(
                                null,
                                connection.revision.stateless() ? "server/discover" : clients.access.probeMethod(),
                                Json.object()),
                        Labels.probe(connection.number));
            }
        }
        waiter.await(exchange -> Labels.isProbe(exchange.call()));
    }
}
