package dev.mcprace.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Deadline;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.compare.Observation;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.target.Shell;
import dev.mcprace.target.TargetSpec;
import dev.mcprace.wire.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One run of one scenario, on connections that are already open. */
final class Execution {
    private static final long CAREFUL_SETTLING_MILLIS = 150;
    private static final int NOT_RUNNABLE = 126;
    private static final int NEWCOMER = 99;

    /** What the stage has decided for all its scenarios. */
    record Manner(String probeMethod, boolean manySessions, boolean careful, boolean realState, Duration opening) {}

    private final Scenario scenario;
    private final Processes processes;
    private final Clients clients;
    private final Journal journal;
    private final Waiter waiter;
    private final Manner manner;
    private final Sender sender;
    private final Mischief mischief;
    private final List<Snapshot> snapshots = new ArrayList<>();
    private boolean down;

    Execution(
            Scenario scenario,
            Processes processes,
            Clients clients,
            Journal journal,
            Waiter waiter,
            Profiles profiles,
            Manner manner) {
        this.scenario = scenario;
        this.processes = processes;
        this.clients = clients;
        this.journal = journal;
        this.waiter = waiter;
        this.manner = manner;
        this.sender = new Sender(
                clients, journal, profiles, new Binder(processes.current().dir(), manner.realState));
        this.mischief = new Mischief(processes, clients, journal, sender);
    }

    List<Snapshot> snapshots() {
        return snapshots;
    }

    void setUp(List<ObjectNode> calls, Duration limit) {
        for (ObjectNode params : calls) {
            sender.send(Step.Send.of(Call.plain("~setup", 0, "tools/call", params)));
            journal.advance(0);
            Exchange exchange = journal.ledger.find("~setup").orElseThrow();
            journal.until(() -> !exchange.owed(), Deadline.in(limit));
            if (exchange.reply().filter(reply -> !Payload.flaggedAsError(reply)).isEmpty()) {
                throw new SetupException(
                        "the set-up call to " + exchange.subject() + " gave " + Text.clip(exchange.outcome(), 300));
            }
        }
    }

    void perform() {
        // Once a reply is overdue, later steps would only wait again.
        scenario.steps().stream()
                .takeWhile(step -> !down && !waiter.over() && waiter.complete())
                .forEach(this::perform);
        if (down) {
            return;
        }
        mischief.relent();
        waiter.await(exchange -> true);
        mischief.noteBackPressure();
        mischief.awaitExit();
        probe();
        if (clients.transport != Transport.STDIO
                && manner.manySessions
                && waiter.complete()
                && !journal.exited()
                && (scenario.steps().stream().anyMatch(Step::disturbs)
                        || !Openings.ownedBy(scenario).isEmpty())) {
            admitNewcomer();
        }
        // A detector's report is on another pipe than the replies, and a cold process gets no second look.
        if (scenario.has(Need.COLD)) {
            journal.pause(15);
        }
        if (journal.exited() && clients.transport == Transport.STDIO) {
            journal.drain();
        }
    }

    /** A server that limits its sessions has not broken down, so "not now" passes and a refusal is tried again. */
    private void admitNewcomer() {
        for (int attempt = 1; !waiter.over(); attempt++) {
            try {
                clients.open(NEWCOMER, processes.current(), scenario, journal, manner.opening);
                return;
            } catch (NotOpened e) {
                if (e.busy() || waiter.over()) {
                    return;
                }
                if (attempt == 3 || e.reason() == NotOpened.Reason.SILENT) {
                    journal.record(at ->
                            new Event.Checked(at, Event.Checked.NEW_SESSION, false, String.valueOf(e.getMessage())));
                    return;
                }
                journal.pause(100);
            } finally {
                clients.close(NEWCOMER);
            }
        }
    }

    private void perform(Step step) {
        if (step instanceof Step.Send send
                && send.lead() != Step.Lead.NONE
                && !send.calls().isEmpty()) {
            raceHandshake(send);
        } else if (step instanceof Step.Send send) {
            sender.send(send);
        } else if (step instanceof Step.Await && mischief.stalling()) {
            mischief.awaitOthers(waiter::soloMillis);
        } else if (step instanceof Step.Await) {
            mischief.relent();
            waiter.await(exchange -> true);
        } else if (step instanceof Step.AwaitFirst) {
            awaitFirst();
        } else if (step instanceof Step.AwaitBlocked) {
            mischief.awaitBlocked();
        } else if (step instanceof Step.Act act) {
            mischief.act(act.action(), act.connection());
        } else if (step instanceof Step.Freeze freeze) {
            mischief.freeze(freeze.millis());
        } else if (step instanceof Step.Answer answer) {
            mischief.answer(answer);
        } else if (step instanceof Step.Reconnect reconnect) {
            sender.pending(reconnect.call()).ifPresent(link -> link.reconnect(reconnect.call()));
        } else if (step instanceof Step.AwaitNotice) {
            awaitNotice();
        } else if (step instanceof Step.Pause pause) {
            journal.pause(pause.millis());
        } else if (step instanceof Step.Settle settle) {
            journal.pause(manner.careful ? 2 * settle.millis() + CAREFUL_SETTLING_MILLIS : settle.millis());
        } else if (step instanceof Step.Fence) {
            probe();
        } else if (step instanceof Step.Cancel cancel) {
            sender.cancel(cancel);
        } else if (step instanceof Step.Drop drop) {
            sender.pending(drop.call()).ifPresent(link -> link.drop(drop.call()));
        } else if (step instanceof Step.Look) {
            snapshots.add(Snapshot.atRest(processes.current()::files));
        } else if (step instanceof Step.Verify verify) {
            verify(verify.command());
        } else if (step instanceof Step.Restart) {
            restart();
        }
    }

    private void raceHandshake(Step.Send send) {
        try {
            Openings.send(
                    send,
                    clients.handshake(journal, manner.opening),
                    clients.get(send.calls().get(0).connection()),
                    sender);
        } catch (NotOpened e) {
            // A refusal is within the server's rights, and an exit is in the history.
            down = true;
            waiter.abandon();
        }
    }

    private void awaitFirst() {
        int before = journal.ledger.deliveries().size();
        waiter.awaitUnless(exchange -> true, () -> journal.ledger.deliveries().size() > before);
    }

    private void awaitNotice() {
        journal.advance(0);
        int from = journal.events().size();
        waiter.awaitUnless(
                exchange -> true,
                () -> journal.events().stream()
                        .skip(from)
                        .anyMatch(event -> event instanceof Event.Received received
                                && received.frame().messages().stream()
                                        .anyMatch(message -> message.method().endsWith("/list_changed"))));
    }

    private void verify(String command) {
        Shell.Finished finished = Shell.run(
                command.contains(TargetSpec.DIR)
                        ? processes
                                .current()
                                .fill(command.replace(
                                        TargetSpec.DIR,
                                        processes.current().files().toString()))
                        : processes.current().fill(command));
        if (finished.code() == NOT_RUNNABLE || finished.code() == NOT_RUNNABLE + 1) {
            throw new SetupException("the --verify command cannot be run: " + finished.output());
        }
        journal.record(at -> new Event.Checked(
                at,
                Observation.VERIFY,
                finished.code() == 0,
                Text.clip("exit " + finished.code() + ": " + finished.output(), 2000)));
    }

    private void restart() {
        processes.relaunch(clients::closeAll);
        try {
            clients.open(scenario, journal, manner.opening);
        } catch (SetupException e) {
            down = true;
            // Running out of our own time is no failure to start.
            if (waiter.over() && !journal.exited()) {
                waiter.abandon();
            }
            journal.record(at -> new Event.Checked(at, Observation.RESTART, false, String.valueOf(e.getMessage())));
        }
    }

    /** Asks each connection for a sign of life. That also fences off late frames and tells a lost reply from a hang. */
    private void probe() {
        if (waiter.over()) {
            waiter.abandon();
            return;
        }
        for (Connection connection : clients.all()) {
            if (!journal.ledger.hungUp(connection.number) && !connection.greeting.isMissingNode()) {
                connection.send(
                        connection.request(
                                null,
                                connection.revision.stateless() ? "server/discover" : manner.probeMethod,
                                Json.object()),
                        Labels.probe(connection.number));
            }
        }
        waiter.await(exchange -> Labels.isProbe(exchange.call()));
    }
}
