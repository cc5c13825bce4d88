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
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.target.Shell;
import dev.mcprace.wire.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One run of one scenario, on connections that are already open. */
final class Execution {
    private static final long CAREFUL_SETTLING_MILLIS = 150;
    private static final int NOT_RUNNABLE = 126;

    /** What the stage has decided for all its scenarios. */
    record Manner(String probeMethod, boolean careful, Duration opening) {}

    private final Scenario scenario;
    private final Processes processes;
    private final Clients clients;
    private final Journal journal;
    private final Waiter waiter;
    private final Manner manner;
    private final Sender sender;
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
        this.sender = new Sender(clients, journal, profiles, processes.current().dir());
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
        waiter.await(exchange -> true);
        probe();
    }

    private void perform(Step step) {
        if (step instanceof Step.Send send) {
            sender.send(send);
        } else if (step instanceof Step.Await) {
            waiter.await(exchange -> true);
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
            snapshots.add(Snapshot.atRest(processes.current().dir()));
        } else if (step instanceof Step.Verify verify) {
            verify(verify.command());
        } else if (step instanceof Step.Restart) {
            restart();
        }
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
        Shell.Finished finished = Shell.run(processes.current().fill(command));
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
            if (!journal.ledger.hungUp(connection.number)) {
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
