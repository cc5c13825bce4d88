package dev.mcprace.client;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Outcome;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Cost;
import dev.mcprace.run.DrivenClient;
import dev.mcprace.run.LiveHistory;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.Timeouts;
import dev.mcprace.run.Waiter;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.serve.StdioFront;
import dev.mcprace.target.Cleanup;
import dev.mcprace.target.RealInstance;
import dev.mcprace.target.RealTarget;
import dev.mcprace.target.RealWorld;
import dev.mcprace.target.SystemClock;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a driver connected between scenarios. A driver connects once, so a new connection is a new process. */
public final class ClientRunner implements DrivenClient {
    private static final String CONNECT = "~connect";
    private static final String WARM_UP = "~warm-up";
    private static final String OAUTH = "~oauth";
    private static final long ANSWERING_MILLIS = 3000;

    private record Session(RealInstance instance, Driver driver, MockServer server) {}

    private final RealTarget target;
    private final Transport transport;
    private final Timeouts timeouts;
    private final Consumer<Run> listener;
    private Cost spent = Cost.NONE;
    private Deadline runEnds = SystemClock.INSTANCE.in(Duration.ofDays(3650));
    private @Nullable Session session;
    private boolean spoiled;

    public ClientRunner(TargetSpec driver, Transport transport, Timeouts timeouts, Consumer<Run> listener) {
        this.listener = listener;
        this.target = new RealTarget(driver.withoutHooks());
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

    @Override
    public void renewProcess() {
        spoiled = true;
    }

    @Override
    public void endAt(Deadline deadline) {
        runEnds = deadline;
    }

    @Override
    public Endpoint greet(Revision newest) {
        MockServer server = start(newest).server;
        connect(live());
        Catalog catalog = new Catalog(
                Json.object(
                        "serverInfo",
                        server.clientInfo.isObject() ? server.clientInfo : Json.object("name", "unnamed client"),
                        "capabilities",
                        server.capabilities.isObject() ? server.capabilities : Json.object()),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
        return new Endpoint(
                server.revision,
                transport,
                catalog,
                true,
                false,
                true,
                false,
                false,
                "ping",
                false,
                false,
                world().socketBytes(),
                1,
                1,
                transport == Transport.HTTP && logsIn());
    }

    /** A driver that does not know the operation says so, or says nothing. */
    private boolean logsIn() {
        LiveHistory live = live();
        requireNonNull(session).driver.send(List.of(Call.plain(OAUTH, Call.CALLERS, "oauth", Json.object())));
        live.advance(0);
        Exchange exchange = live.ledger.find(OAUTH).orElseThrow();
        spoiled = !live.until(() -> !exchange.owed(), SystemClock.INSTANCE.in(ANSWERING_MILLIS));
        return exchange.accepted();
    }

    @Override
    public Cost spent() {
        return spent.plus(new Cost(0, target.coldStarts(), 0, 0, 0));
    }

    @Override
    public Run run(Scenario scenario, Profiles profiles, Mode mode) {
        Session last = session;
        boolean reusable = last != null
                && !spoiled
                && last.server.revision == scenario.revision()
                && !scenario.start().cold()
                && scenario.calls().stream().map(Call::id).noneMatch(last.server::hasUsed);
        Session current = reusable ? requireNonNull(last) : start(scenario.revision());
        LiveHistory live = live();
        if (scenario.steps().contains(new Step.Act(Action.EXPIRE_TOKEN, Call.WIRE))) {
            current.server.front.protect(current.instance.recorder());
        }
        if (!reusable) {
            connect(live);
        }
        spoiled = true;
        Waiter waiter = new Waiter(live, mode.patience(), timeouts.call(), runEnds, scenario, OptionalLong::empty);
        new ClientExecution(current.server, current.driver, current.instance.child(), live, waiter).perform(scenario);
        History history = new History(live.history().events().stream()
                .filter(event ->
                        !(event instanceof Event.Stderr stderr && stderr.text().contains(StdioFront.LOG_LINE)))
                .toList());
        boolean closed =
                scenario.calls().stream().anyMatch(call -> call.method().equals(ClientCalls.CLOSE));
        if (Cleanup.exiting()) {
            throw new Interrupted(new InterruptedException("the driver was stopped by our own exit"));
        }
        if (!closed) {
            current.driver.requireSound("in a scenario of the " + scenario.workload() + " workload");
        }
        spoiled = closed
                || !waiter.complete()
                || history.all(Event.Acted.class).findAny().isPresent()
                || live.ledger.exchanges().stream()
                        .anyMatch(exchange -> exchange.reply().isEmpty()
                                || !exchange.id().wellTyped()
                                // Its own reply is then still about, and would reach a caller of the next scenario.
                                || (exchange.isToolCall() && exchange.gotOnlyOthersMarkers()));
        spent = spent.plus(live.cost());
        Run run = new Run(
                scenario,
                history,
                live.ledger,
                current.instance.store().location(),
                waiter.complete(),
                List.of(),
                Run.Age.NEW);
        listener.accept(run);
        return run;
    }

    private Session start(Revision revision) {
        retire();
        RealInstance instance = target.fresh();
        session = new Session(instance, new Driver(instance), new MockServer(transport, revision, instance.recorder()));
        return session;
    }

    private LiveHistory live() {
        Session current = requireNonNull(session);
        current.instance.beginScenario();
        current.server.begin();
        // Both are recorded as one shared stream: a client's answers do not come back on the stream that asked.
        Stream.of(Call.CALLERS, Call.WIRE)
                .forEach(connection -> current.instance
                        .recorder()
                        .prepend(at ->
                                new Event.Opened(at, connection, Transport.STDIO, current.server.revision, List.of())));
        LiveHistory live = new LiveHistory(current.instance.recorder(), Outcome.Classifier.BY_FLAG);
        live.reactWith(current.server::react);
        return live;
    }

    /** One plain call follows, so that a driver which cannot report a result is not mistaken for a faulty client. */
    private void connect(LiveHistory live) {
        Session current = requireNonNull(session);
        spoiled = true;
        current.server.eager(true);
        require(
                live,
                Call.plain(
                        CONNECT,
                        Call.CALLERS,
                        "connect",
                        current.server.front.address().put("revision", current.server.revision.toString())),
                "connect");
        require(live, ClientCalls.echo(WARM_UP, ThreadLocalRandom.current()), "a first call");
        current.server.eager(false);
        spoiled = false;
        target.startAhead(1);
    }

    private void require(LiveHistory live, Call call, String what) {
        Session current = requireNonNull(session);
        current.server.expect(call);
        current.driver.send(List.of(call));
        live.advance(0);
        Exchange exchange = live.ledger.find(call.label()).orElseThrow();
        live.until(() -> !exchange.owed(), SystemClock.INSTANCE.in(timeouts.start()));
        current.driver.requireSound("before it answered " + what);
        String wire = live.history().all(Event.Received.class).anyMatch(received -> received.connection() == Call.WIRE)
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
                    "the driver answered " + what + " with " + Text.clip(exchange.describe(), 300) + "." + wire));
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

    @Override
    public World world() {
        return RealWorld.INSTANCE;
    }
}
