package dev.mcprace.client;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Deadline;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Transport;
import dev.mcprace.run.Journal;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.run.Runner;
import dev.mcprace.run.Timeouts;
import dev.mcprace.run.Waiter;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.serve.StdioFront;
import dev.mcprace.target.Cleanup;
import dev.mcprace.target.Instance;
import dev.mcprace.target.Target;
import dev.mcprace.target.TargetSpec;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Lane;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a driver connected between scenarios. A driver connects once, so a new connection is a new process. */
public final class ClientStage implements Runner {
    private static final String CONNECT = "~connect";
    private static final String WARM_UP = "~warm-up";

    /** The driver is sound, but its client would not talk to us in this revision. */
    public static final class Refused extends SetupException {
        private static final long serialVersionUID = 1L;

        Refused(SetupException cause) {
            super(String.valueOf(cause.getMessage()), cause);
        }
    }

    private record Session(Instance instance, Driver driver, StandIn server) {}

    private final Target target;
    private final Transport transport;
    private final Timeouts timeouts;
    private Deadline runEnds = Deadline.in(Duration.ofDays(3650));
    private @Nullable Session session;
    private boolean spoiled;

    public ClientStage(Target target, Transport transport, Timeouts timeouts) {
        this.target = target;
        this.transport = transport;
        this.timeouts = timeouts;
    }

    @Override
    public TargetSpec spec() {
        return target.spec();
    }

    @Override
    public Transport transport() {
        return transport;
    }

    public void endAt(Deadline deadline) {
        runEnds = deadline;
    }

    /** Connects a new client, and tells what it turned out to speak. */
    public Lane greet(Revision newest) {
        StandIn server = start(newest).server;
        connect(journal());
        Catalog catalog = new Catalog(
                Json.object(
                        "serverInfo",
                        server.clientInfo.isObject() ? server.clientInfo : Json.object("name", "unnamed client"),
                        "capabilities",
                        server.capabilities.isObject() ? server.capabilities : Json.object()),
                List.of(),
                List.of(),
                List.of(),
                List.of());
        return new Lane(server.revision, transport, catalog, true, false, true, false, false);
    }

    @Override
    public Run run(Scenario scenario, Profiles profiles, Patience patience) {
        Session last = session;
        boolean reusable = last != null
                && !spoiled
                && last.server.revision == scenario.revision()
                && !scenario.has(Need.COLD)
                && scenario.calls().stream().map(Call::id).noneMatch(last.server::hasUsed);
        Session current = reusable ? requireNonNull(last) : start(scenario.revision());
        Journal journal = journal();
        if (!reusable) {
            connect(journal);
        }
        spoiled = true;
        Map<String, Long> solo = new HashMap<>();
        scenario.calls().forEach(call -> solo.put(call.label(), call.solo().millis()));
        Waiter waiter = new Waiter(journal, patience, timeouts.call(), runEnds, label -> solo.getOrDefault(label, 0L));
        new Performance(current.server, current.driver, current.instance.child(), journal, waiter).perform(scenario);
        History history = new History(journal.history().events().stream()
                .filter(event ->
                        !(event instanceof Event.Stderr stderr && stderr.text().contains(StdioFront.LOG_LINE)))
                .toList());
        boolean closed =
                scenario.calls().stream().anyMatch(call -> call.method().equals(ClientCalls.CLOSE));
        if (!closed && !Cleanup.exiting()) {
            current.driver.requireSound("in a scenario of the " + scenario.workload() + " workload");
        }
        spoiled = closed
                || !waiter.complete()
                || history.all(Event.Acted.class).findAny().isPresent()
                || journal.ledger.exchanges().stream()
                        .anyMatch(exchange -> exchange.reply().isEmpty()
                                || !exchange.id().wellTyped()
                                // Its own reply is then still about, and would reach a caller of the next scenario.
                                || (exchange.isToolCall() && exchange.gotOnlyOthersMarkers()));
        return new Run(scenario, history, journal.ledger, current.instance.dir(), waiter.complete(), List.of());
    }

    private Session start(Revision revision) {
        retire();
        Instance instance = target.fresh();
        session = new Session(instance, new Driver(instance), new StandIn(transport, revision, instance.recorder()));
        return session;
    }

    private Journal journal() {
        Session current = requireNonNull(session);
        current.instance.beginScenario();
        current.server.begin();
        // Both are recorded as one shared stream: a client's answers do not come back on the stream that asked.
        Stream.of(Call.CALLERS, Call.WIRE)
                .forEach(connection -> current.instance
                        .recorder()
                        .prepend(at ->
                                new Event.Opened(at, connection, Transport.STDIO, current.server.revision, List.of())));
        Journal journal = new Journal(current.instance.recorder());
        journal.reactWith(current.server::react);
        return journal;
    }

    /** One plain call follows, so that a driver which cannot report a result is not mistaken for a faulty client. */
    private void connect(Journal journal) {
        Session current = requireNonNull(session);
        spoiled = true;
        current.server.eager(true);
        require(
                journal,
                Call.plain(
                        CONNECT,
                        Call.CALLERS,
                        "connect",
                        current.server.front.address().put("revision", current.server.revision.toString())),
                "connect");
        require(journal, ClientCalls.echo(WARM_UP, ThreadLocalRandom.current()), "a first call");
        current.server.eager(false);
        spoiled = false;
        target.startAhead(1);
    }

    private void require(Journal journal, Call call, String what) {
        Session current = requireNonNull(session);
        current.server.expect(call);
        current.driver.send(List.of(call));
        journal.advance(0);
        Exchange exchange = journal.ledger.find(call.label()).orElseThrow();
        journal.until(() -> !exchange.owed(), Deadline.in(timeouts.start()));
        current.driver.requireSound("before it answered " + what);
        String wire =
                journal.history().all(Event.Received.class).anyMatch(received -> received.connection() == Call.WIRE)
                        ? ""
                        : " The client never reached our " + transport.title() + " server.";
        if (exchange.owed()) {
            throw current.instance.failure("the driver did not answer " + what + " in "
                    + Text.seconds(timeouts.start().toMillis()) + "." + wire
                    + " If it is only slow to start, raise --start-timeout.");
        }
        if (exchange.reply().orElseThrow().isError()
                || (exchange.isToolCall() && !Markers.in(exchange.result()).containsAll(exchange.markers()))) {
            throw new Refused(current.instance.failure(
                    "the driver answered " + what + " with " + Text.clip(exchange.outcome(), 300) + "." + wire));
        }
    }

    private void retire() {
        if (session != null) {
            session.instance.expectExit();
            session.server.front.close();
            target.retire(session.instance);
        }
        session = null;
    }

    @Override
    public void close() {
        retire();
        target.close();
    }
}
