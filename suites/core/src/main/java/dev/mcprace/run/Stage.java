package dev.mcprace.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Deadline;
import dev.mcprace.base.SetupException;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.target.Instance;
import dev.mcprace.target.Target;
import dev.mcprace.target.TargetSpec;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a target up between scenarios, and renews its process or its connections when a scenario needs that. */
public final class Stage implements AutoCloseable {
    private final Target target;
    private final Timeouts timeouts;
    private final Map<Integer, Connection> connections = new TreeMap<>();
    private Transport transport;
    private Deadline runEnds = Deadline.in(Duration.ofDays(3650));
    private String probeMethod = "ping";
    private boolean manySessions;
    private boolean everOpened;
    private @Nullable Instance instance;
    private @Nullable Run last;
    private boolean instanceSpoiled;
    private boolean connectionsSpoiled;

    public Stage(Target target, Transport transport, Timeouts timeouts) {
        this.target = target;
        this.transport = transport;
        this.timeouts = timeouts;
    }

    public Transport transport() {
        return transport;
    }

    public TargetSpec spec() {
        return target.spec();
    }

    public void use(Transport other) {
        closeConnections();
        transport = other;
    }

    /** No wait lasts beyond this. */
    public void endAt(Deadline deadline) {
        runEnds = deadline;
    }

    /** For a server that does not answer {@code ping}. */
    public void probeWith(String method) {
        probeMethod = method;
    }

    public String probeMethod() {
        return probeMethod;
    }

    /** Says that a new session needs no new process. */
    public void manySessions(boolean possible) {
        manySessions = possible;
    }

    public boolean manySessions() {
        return manySessions;
    }

    /** Opens connection 0 anew, and gives the result of its handshake. */
    public JsonNode greet(Revision revision, Duration patience) {
        connectionsSpoiled = true;
        Scenario nothing = Scenario.of("handshake", revision);
        Instance ready = prepare(nothing);
        Journal journal = new Journal(ready.recorder());
        journal.onEvent(new Responder(journal.ledger, connections, Profiles.of(List.of()), ready.dir())::react);
        open(nothing, ready, journal, patience);
        // What a server prints as it starts belongs in the first history that is checked.
        journal.history()
                .all(Event.Received.class)
                .filter(received -> received.frame().messages().stream().noneMatch(Message::isResponse)
                        && received.frame().messages().stream().noneMatch(Message::isRequest))
                .forEach(early -> ready.recorder()
                        .record(at -> new Event.Received(at, early.connection(), early.stream(), early.frame(), null)));
        return requireNonNull(connections.get(0)).greeting;
    }

    /** Opens a second session beside the first, and closes it again. */
    public boolean admitsAnotherClient(Revision revision) {
        Instance ready = requireNonNull(instance);
        Handshake handshake = new Handshake(ready, transport, new Journal(ready.recorder()), Duration.ofSeconds(3));
        try {
            Connection second = handshake.connect(1, revision, false);
            try {
                handshake.perform(second);
            } finally {
                second.link.close();
                ready.recorder().discardFrames();
            }
            return true;
        } catch (NotOpened e) {
            return false;
        }
    }

    /** A failure to test the server, with the end of its stderr. */
    public SetupException failure(String what) {
        return instance == null ? new SetupException(what) : instance.failure(what);
    }

    /** Whether connection 0 has a session of its own on the server. */
    public boolean hasSession() {
        return connections.values().stream().anyMatch(connection -> connection.link.hasSession());
    }

    public Run run(Scenario scenario, Profiles profiles, Patience patience) {
        try {
            return attempt(scenario, profiles, patience);
        } catch (NotOpened e) {
            // A server that holds a lock or a fixed port cannot start while its predecessor is up.
            if (e.reason() != NotOpened.Reason.REFUSED && !runEnds.passed() && target.oneAtATime()) {
                return attempt(scenario, profiles, patience);
            }
            throw e;
        }
    }

    private Run attempt(Scenario scenario, Profiles profiles, Patience patience) {
        Instance ready = prepare(scenario);
        Journal journal = new Journal(ready.recorder());
        journal.onEvent(new Responder(journal.ledger, connections, profiles, ready.dir())::react);
        ready.recorder().record(at -> new Event.Began(at, ready.dir().toString()));
        open(
                scenario,
                ready,
                journal,
                Duration.ofMillis(Math.min(
                        (last == null ? timeouts.start() : timeouts.call()).toMillis(), runEnds.millisLeft() + 1000)));
        Map<String, Long> solo = new HashMap<>();
        scenario.calls().forEach(call -> solo.put(call.label(), call.solo().millis()));
        Waiter waiter = new Waiter(journal, patience, timeouts.call(), runEnds, label -> solo.getOrDefault(label, 0L));
        Execution execution = new Execution(scenario, ready, connections, journal, waiter, profiles, probeMethod);
        execution.perform();
        execution.probe();
        if (journal.ledger.exchanges().stream()
                .anyMatch(exchange ->
                        exchange.state() == Exchange.State.BROKEN || exchange.state() == Exchange.State.CUT_SHORT)) {
            ready.awaitExit(transport == Transport.STDIO ? 1000 : 100);
            instanceSpoiled = transport == Transport.STDIO;
            connectionsSpoiled = true;
        }
        journal.advance(0);
        takeStock(journal, waiter);
        last = new Run(scenario, journal.history(), journal.ledger, ready.dir(), waiter.complete());
        return last;
    }

    private void takeStock(Journal journal, Waiter waiter) {
        Ledger ledger = journal.ledger;
        boolean unanswered = ledger.exchanges().stream()
                .anyMatch(exchange -> exchange.owed()
                        && (Labels.isProbe(exchange.call()) || !ledger.breached(exchange.connection())));
        instanceSpoiled |= journal.exited()
                || (unanswered
                        && journal.history().all(Event.Overdue.class).findAny().isPresent());
        connectionsSpoiled |= !waiter.complete()
                || ledger.anyBreach()
                || connections.keySet().stream().anyMatch(ledger::hungUp);
        for (Exchange exchange : ledger.exchanges()) {
            Connection connection = connections.get(exchange.connection());
            if (connection != null && exchange.reply().isEmpty()) {
                connection.leftovers.add(exchange.id());
            }
        }
    }

    /** The last run with its aftermath, if the server has exited since that run ended. */
    public Optional<Run> lateExit() {
        Instance current = instance;
        Run previous = last;
        if (current == null
                || previous == null
                || instanceSpoiled
                || current.alive()
                || previous.ledger().connectionsHungUp()) {
            return Optional.empty();
        }
        instanceSpoiled = true;
        current.awaitExit(1000);
        History whole =
                new History(Stream.concat(previous.history().events().stream(), current.recorder().take(0).stream())
                        .toList());
        return Optional.of(new Run(previous.scenario(), whole, Ledger.of(whole), previous.dir(), false));
    }

    /** The next scenario gets new connections, where that needs no new process. */
    public void renewSessions() {
        connectionsSpoiled |= manySessions;
    }

    private Instance prepare(Scenario scenario) {
        boolean reusable = !connectionsSpoiled
                && scenario.connections().containsAll(connections.keySet())
                && connections.values().stream()
                        .allMatch(connection -> connection.revision == scenario.revision()
                                && connection.canSend(scenario.calls().stream()
                                        .filter(call -> call.connection() == connection.number)
                                        .map(Call::id)
                                        .filter(Objects::nonNull)));
        Instance current = instance;
        boolean restart = current != null
                && spec().launched()
                && (instanceSpoiled
                        || !current.alive()
                        || (scenario.has(Need.COLD) && (last != null || !connections.isEmpty()))
                        || (!reusable && !manySessions && !connections.isEmpty()));
        if (restart) {
            retire();
        } else if (!reusable) {
            closeConnections();
        }
        instanceSpoiled = false;
        connectionsSpoiled = false;
        if (instance == null) {
            instance = target.fresh();
        }
        instance.beginScenario();
        return instance;
    }

    private void open(Scenario scenario, Instance ready, Journal journal, Duration patience) {
        Handshake handshake = new Handshake(ready, transport, journal, patience);
        for (Connection connection : connections.values()) {
            ready.recorder().prepend(connection.opened());
        }
        try {
            for (int number : scenario.connections()) {
                if (!connections.containsKey(number)) {
                    Connection connection = handshake.connect(number, scenario.revision(), false);
                    connections.put(number, connection);
                    handshake.perform(connection);
                }
            }
        } catch (SetupException e) {
            connectionsSpoiled = true;
            instanceSpoiled = transport == Transport.STDIO || everOpened;
            throw e;
        }
        everOpened = true;
        target.startAhead(1);
    }

    private void closeConnections() {
        connections.values().forEach(connection -> connection.link.close());
        connections.clear();
        if (instance != null) {
            instance.recorder().discardFrames();
        }
    }

    private void retire() {
        Instance current = instance;
        closeConnections();
        instance = null;
        last = null;
        if (current != null) {
            target.retire(current);
        }
    }

    @Override
    public void close() {
        retire();
        target.close();
    }
}
