package dev.mcprace.run;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Start;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.TargetSpec;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each scenario a process, a state and connections that suit it, and keeps those of the last where they do. */
final class Upkeep {
    private final Clock clock;
    private final TargetSpec spec;
    private final Duration startTimeout;
    private final Processes processes;
    private final Clients clients;
    private final Renewals renewals;
    private final Renewals.Alone proof;
    private boolean onlyCold;
    private boolean lastWasCareful;

    /** Until then, a write that was cancelled or dropped may still be at work, and would land in the state that was put back. */
    private Deadline idleFrom;

    /** Whether no process is started ahead, and none for cheap resets. */
    boolean onlyOne;

    /** The latest run on the current process. */
    @Nullable
    Run last;

    Upkeep(
            Clock clock,
            TargetSpec spec,
            Duration startTimeout,
            Processes processes,
            Clients clients,
            Renewals renewals,
            Renewals.Alone proof) {
        this.clock = clock;
        this.spec = spec;
        this.startTimeout = startTimeout;
        this.processes = processes;
        this.clients = clients;
        this.renewals = renewals;
        this.proof = proof;
        this.idleFrom = clock.in(0);
    }

    <T> T cold(Supplier<T> work) {
        boolean before = onlyCold;
        onlyCold = true;
        try {
            return work.get();
        } finally {
            onlyCold = before;
        }
    }

    void prepare(Scenario scenario, boolean careful) {
        Access access = clients.access;
        Start start = scenario.start();
        if (!scenario.usesReplicas() && (scenario.disturbs() || start.twoProcesses())) {
            clients.dismissReplicas();
        }
        boolean reusable = !clients.spoiled && clients.suit(scenario);
        boolean connected = !clients.byNumber.isEmpty();
        String resetCommand = start.pristine() || (processes.spoiled && !spec.launched())
                ? spec.setup().reset()
                : null;
        boolean cold = careful || onlyCold || renewals.needsColdStart(scenario);
        boolean restart = spec.launched()
                && processes.running().isPresent()
                && (processes.spoiled
                        || (cold && processes.cheap)
                        || !processes.alive()
                        || (start.cold() && (last != null || connected))
                        || (!reusable && !access.manySessions() && connected)
                        || ((processes.setUp || processes.calledEarly)
                                && start.pristine()
                                && (careful
                                        || !idleFrom.passed()
                                        || (resetCommand == null
                                                && !(access.restoresFiles() && processes.restoreState())))));
        if (restart) {
            retire();
        } else if (!reusable && (spec.launched() || access.manySessions() || !clients.everOpened())) {
            // The only session that a running server grants is kept, whatever has happened to it.
            closeConnections();
        }
        if (!cold && processes.running().isEmpty() && renewals.allowCheap(proof)) {
            processes.startCheaply(renewals.resets);
        }
        processes.spoiled = false;
        clients.spoiled = false;
        processes.current().beginScenario();
        if (resetCommand != null) {
            processes.reset(resetCommand, startTimeout);
        }
    }

    void open(Scenario scenario, LiveHistory live, Duration patience, boolean careful) {
        clients.announce();
        long began = clock.nanos();
        boolean reset = processes.cheap && clients.byNumber.isEmpty();
        try {
            clients.open(scenario, live, patience);
        } catch (SetupException e) {
            clients.spoiled = true;
            processes.spoiled = clients.access.transport() == Transport.STDIO || clients.everOpened();
            if (clients.access.transport() != Transport.STDIO) {
                closeConnections();
            }
            throw e;
        }
        clients.slowestOpeningMillis = Math.max(clients.slowestOpeningMillis, clock.millisSince(began));
        if (reset) {
            renewals.opened(clock.millisSince(began), clients.slowestOpeningMillis);
        }
        if (onlyOne) {
            return;
        }
        if (!careful) {
            renewals.resets.prepare(processes.current(), clients.slowestOpeningMillis);
        }
        // Beside cheap resets, only a confirmation that is under way uses cold starts in a row.
        boolean inARow = !renewals.resets.possible() || (careful && lastWasCareful);
        lastWasCareful = careful;
        processes.target.startAhead(
                renewals.awaitsProof()
                                || (inARow
                                        && scenario.start().pristine()
                                        && (careful || !clients.access.restoresFiles()))
                        ? 2
                        : 1);
    }

    /** Notes whether the process and the connections are still fit for another scenario. */
    void takeStock(Scenario scenario, LiveHistory live, Waiter waiter) {
        Ledger ledger = live.ledger;
        if (ledger.exchanges().stream()
                .anyMatch(exchange ->
                        exchange.state() == Exchange.State.BROKEN || exchange.state() == Exchange.State.CUT_SHORT)) {
            processes.current().awaitExit(clients.access.transport() == Transport.STDIO ? 1000 : 100);
            clients.spoiled = true;
        }
        live.advance(0);
        boolean unanswered = ledger.exchanges().stream()
                .anyMatch(exchange -> exchange.owed()
                        && (Labels.isProbe(exchange.call())
                                || !(ledger.breached(exchange.connection()) || ledger.hungUp(exchange.connection()))));
        processes.spoiled |= live.exited()
                || live.history().did(Action.EXPIRE_TOKEN)
                || live.events().stream()
                        .anyMatch(event -> (unanswered && event instanceof Event.Overdue)
                                || (event instanceof Event.Checked checked && !checked.passed()));
        // A subscription that is still open would speak into the next scenario.
        clients.spoiled |= !waiter.complete()
                || ledger.anyBreach()
                || ledger.connectionsHungUp()
                || ledger.withMethod("subscriptions/listen").stream()
                        .anyMatch(exchange ->
                                !exchange.abandoned() && exchange.reply().isEmpty());
        for (Exchange exchange : ledger.exchanges()) {
            Connection connection = exchange.reply().isEmpty() ? clients.byNumber.get(exchange.connection()) : null;
            if (connection != null) {
                connection.leftovers.add(exchange.id());
            }
        }
        if (scenario.writes()
                && ledger.exchanges().stream()
                        .anyMatch(call -> call.isToolCall() && call.reply().isEmpty())) {
            idleFrom = clock.in(3 * scenario.expectedMillis(0));
        }
        // A write that raced the handshake came before the starting state could be noted.
        processes.spoiled |= !processes.setUp && scenario.writes() && spec.launched();
        processes.calledEarly |= !processes.setUp && ledger.exchanges().stream().anyMatch(Exchange::isToolCall);
    }

    void closeConnections() {
        clients.closeAll();
        processes.running().ifPresent(instance -> instance.recorder().discardFrames());
    }

    void retire() {
        clients.dismissReplicas();
        closeConnections();
        processes.retire();
        last = null;
    }
}
