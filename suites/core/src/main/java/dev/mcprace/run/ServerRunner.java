package dev.mcprace.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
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
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a target up between scenarios, and renews its process, its state or its connections when a scenario needs that. */
public final class ServerRunner implements Runner {
    private final World world;
    private final TargetSpec spec;
    private final Random answers = new Random(1);
    private final Target target;
    private final Timeouts timeouts;
    private final Processes processes;
    private final Clients clients;
    private Deadline runEnds;
    private String probeMethod = "ping";
    private boolean manySessions;
    private boolean restoresFiles;
    private boolean careful;
    private boolean everOpened;
    private long slowestOpeningMillis;
    private @Nullable Run last;
    private boolean setUp;
    private boolean processSpoiled;
    private boolean connectionsSpoiled;

    public ServerRunner(World world, TargetSpec spec, Transport transport, Timeouts timeouts) {
        this.world = world;
        this.spec = spec;
        this.runEnds = world.clock().in(Duration.ofDays(3650));
        this.target = world.target(spec);
        this.timeouts = timeouts;
        this.processes = new Processes(target, spec);
        this.clients = new Clients(processes, spec, transport);
    }

    @Override
    public Transport transport() {
        return clients.transport;
    }

    @Override
    public TargetSpec spec() {
        return spec;
    }

    public void use(Transport other) {
        closeConnections();
        clients.transport = other;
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

    /** Says that putting its files back resets the server, which spares a restart. */
    public void restoresFiles(boolean proved) {
        restoresFiles = proved;
    }

    /** While careful, every reset is a new process and every settling time is long. */
    @Override
    public void careful(boolean wanted) {
        careful = wanted;
    }

    /** Opens connection 0 anew, and gives the result of its handshake. */
    public JsonNode greet(Revision revision, Duration patience) {
        connectionsSpoiled = true;
        Scenario nothing = Scenario.of("handshake", revision);
        prepare(nothing);
        open(nothing, live(Profiles.of(List.of())), patience);
        return clients.get(0).greeting;
    }

    /** Opens a second session beside the first, and closes it again. */
    public boolean admitsAnotherClient(Revision revision) {
        try {
            clients.open(
                    1,
                    processes.current(),
                    Scenario.of("handshake", revision),
                    live(Profiles.of(List.of())),
                    Duration.ofSeconds(3));
            return true;
        } catch (NotOpened e) {
            return false;
        } finally {
            clients.close(1);
            processes.current().recorder().discardFrames();
        }
    }

    /** A failure to test the server, with the end of its stderr. */
    public SetupException failure(String what) {
        return processes.running().map(instance -> instance.failure(what)).orElse(new SetupException(what));
    }

    /** Whether connection 0 has a session of its own on the server. */
    public boolean hasSession() {
        return clients.get(0).link.hasSession();
    }

    @Override
    public Run run(Scenario scenario, Profiles profiles, Patience patience) {
        try {
            return attempt(scenario, profiles, patience);
        } catch (NotOpened e) {
            // A server that holds a lock or a fixed port cannot start while its predecessor is up.
            if (e.reason() != NotOpened.Reason.REFUSED
                    && !scenario.has(Need.TWO_PROCESSES)
                    && !runEnds.passed()
                    && target.oneAtATime()) {
                return attempt(scenario, profiles, patience);
            }
            throw e;
        }
    }

    private Run attempt(Scenario scenario, Profiles profiles, Patience patience) {
        prepare(scenario);
        LiveHistory live = live(profiles);
        Instance instance = processes.current();
        instance.recorder().record(at -> new Event.Began(at, instance.store().location()));
        Duration opening = Duration.ofMillis(Math.min(openingMillis(scenario), runEnds.millisLeft() + 1000));
        open(scenario, live, opening);
        Map<String, Long> solo = new HashMap<>();
        scenario.calls().forEach(call -> solo.put(call.label(), call.solo().millis()));
        Waiter waiter = new Waiter(
                live, patience, timeouts.call(), runEnds, label -> solo.getOrDefault(Labels.origin(label), 0L));
        Execution execution = new Execution(
                scenario,
                processes,
                clients,
                live,
                waiter,
                profiles,
                new Execution.Manner(probeMethod, manySessions, careful, !spec().throwaway(), opening));
        if (!setUp
                && Openings.ownedBy(scenario).isEmpty()
                && scenario.calls().stream()
                        .anyMatch(call -> call.method().equals("tools/call") || call.connection() == Call.OPERATIONS)) {
            execution.setUp(spec().setup().calls(), timeouts.call());
            processes.rememberFiles();
            setUp = true;
        }
        execution.perform();
        takeStock(live, waiter);
        last = new Run(
                scenario,
                live.history(),
                live.ledger,
                instance.store().location(),
                waiter.complete(),
                execution.snapshots());
        return last;
    }

    /** A second process may wait for ever for the first one's lock, so it gets only a few times the usual start. */
    private long openingMillis(Scenario scenario) {
        if (scenario.has(Need.TWO_PROCESSES) && everOpened) {
            return Math.min(timeouts.start().toMillis(), 3000 + 4 * slowestOpeningMillis);
        }
        return (last == null ? timeouts.start() : timeouts.call()).toMillis();
    }

    private LiveHistory live(Profiles profiles) {
        LiveHistory live = new LiveHistory(processes.current().recorder());
        live.respondWith(new Responder(
                live.ledger,
                clients.byNumber,
                profiles,
                processes.current().store().location(),
                answers));
        return live;
    }

    private void takeStock(LiveHistory live, Waiter waiter) {
        Ledger ledger = live.ledger;
        if (ledger.exchanges().stream()
                .anyMatch(exchange ->
                        exchange.state() == Exchange.State.BROKEN || exchange.state() == Exchange.State.CUT_SHORT)) {
            processes.current().awaitExit(transport() == Transport.STDIO ? 1000 : 100);
            connectionsSpoiled = true;
        }
        live.advance(0);
        boolean unanswered = ledger.exchanges().stream()
                .anyMatch(exchange -> exchange.owed()
                        && (Labels.isProbe(exchange.call())
                                || !(ledger.breached(exchange.connection()) || ledger.hungUp(exchange.connection()))));
        processSpoiled |= live.exited()
                || processes.shared()
                || (unanswered
                        && live.history().all(Event.Overdue.class).findAny().isPresent())
                || live.history().all(Event.Checked.class).anyMatch(checked -> !checked.passed());
        // A subscription that is still open would speak into the next scenario.
        connectionsSpoiled |= ledger.withMethod("subscriptions/listen").stream()
                .anyMatch(exchange -> !exchange.abandoned() && exchange.reply().isEmpty());
        connectionsSpoiled |= !waiter.complete() || ledger.anyBreach() || ledger.connectionsHungUp();
        for (Exchange exchange : ledger.exchanges()) {
            Connection connection = exchange.reply().isEmpty() ? clients.byNumber.get(exchange.connection()) : null;
            if (connection != null) {
                connection.leftovers.add(exchange.id());
            }
        }
    }

    /** The last run with its aftermath, if the server has exited since that run ended. */
    public Optional<Run> lateExit() {
        Instance current = processes.running().orElse(null);
        Run previous = last;
        if (current == null
                || previous == null
                || processSpoiled
                || current.alive()
                || previous.ledger().connectionsHungUp()) {
            return Optional.empty();
        }
        processSpoiled = true;
        current.awaitExit(1000);
        History whole =
                new History(Stream.concat(previous.history().events().stream(), current.recorder().take(0).stream())
                        .toList());
        return Optional.of(new Run(previous.scenario(), whole, Ledger.of(whole), previous.dir(), false, List.of()));
    }

    /** The next scenario gets new connections, where that needs no new process. */
    @Override
    public void renewSessions() {
        connectionsSpoiled |= manySessions;
    }

    private void prepare(Scenario scenario) {
        boolean reusable = !connectionsSpoiled && clients.suit(scenario);
        boolean used = last != null || !clients.byNumber.isEmpty();
        String resetCommand = scenario.has(Need.PRISTINE) ? spec().setup().reset() : null;
        boolean restart = spec().launched()
                && processes.running().isPresent()
                && (processSpoiled
                        || !processes.current().alive()
                        || (used && scenario.has(Need.COLD))
                        || (!reusable && !manySessions && !clients.byNumber.isEmpty())
                        || (setUp
                                && scenario.has(Need.PRISTINE)
                                && (careful
                                        || (resetCommand == null && !(restoresFiles && processes.restoreFiles())))));
        if (restart) {
            retire();
        } else if (!reusable && (spec().launched() || manySessions || !everOpened)) {
            // The only session that a running server grants is kept, whatever has happened to it.
            closeConnections();
        }
        processSpoiled = false;
        connectionsSpoiled = false;
        processes.current().beginScenario();
        if (resetCommand != null) {
            reset(resetCommand);
        }
    }

    private void reset(String command) {
        processes.current().awaitListening(timeouts.start());
        Instance.Finished finished = processes.current().run(processes.current().fill(command));
        if (finished.code() != 0) {
            throw new SetupException(
                    "the reset command exited with code " + finished.code() + ": " + Text.clip(finished.output(), 300));
        }
        setUp = false;
    }

    private void open(Scenario scenario, LiveHistory live, Duration patience) {
        clients.announce();
        long began = world.clock().nanos();
        try {
            clients.open(scenario, live, patience);
        } catch (SetupException e) {
            connectionsSpoiled = true;
            processSpoiled = transport() == Transport.STDIO || everOpened;
            if (transport() != Transport.STDIO) {
                closeConnections();
            }
            throw e;
        }
        everOpened = true;
        slowestOpeningMillis = Math.max(slowestOpeningMillis, (world.clock().nanos() - began) / 1_000_000);
        target.startAhead(scenario.has(Need.PRISTINE) && (careful || !restoresFiles) ? 2 : 1);
    }

    private void closeConnections() {
        clients.closeAll();
        processes.running().ifPresent(instance -> instance.recorder().discardFrames());
    }

    private void retire() {
        closeConnections();
        processes.retire();
        last = null;
        setUp = false;
    }

    @Override
    public void close() {
        retire();
        target.close();
    }

    @Override
    public World world() {
        return world;
    }
}
