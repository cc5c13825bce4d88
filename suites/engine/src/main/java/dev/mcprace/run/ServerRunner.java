package dev.mcprace.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.CheapResets;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Hook;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs scenarios on a server, which stays up between them for as long as its {@link Upkeep} allows. */
public final class ServerRunner implements Runner {
    private static final long SLOWED_DOWN_MILLIS = 2000;

    private final World world;
    private final TargetSpec spec;
    private final Timeouts timeouts;
    private final Consumer<Run> listener;
    private final Processes processes;
    private final Clients clients;
    private final Renewals renewals;
    private final Upkeep upkeep;
    private final List<ServerRunner> siblings = new ArrayList<>();
    private final Random random = new Random(1);
    private boolean hooked;
    private Deadline runEnds;

    /** The listener hears of every run, and may stop them all by throwing. */
    public ServerRunner(World world, TargetSpec spec, Timeouts timeouts, Consumer<Run> listener) {
        this(world, world.target(spec), spec, timeouts, listener);
    }

    private ServerRunner(World world, Target target, TargetSpec spec, Timeouts timeouts, Consumer<Run> listener) {
        this(world, target, target.cheapResets(), spec, timeouts, listener);
    }

    private ServerRunner(
            World world,
            Target target,
            CheapResets resets,
            TargetSpec spec,
            Timeouts timeouts,
            Consumer<Run> listener) {
        this.renewals = new Renewals(resets, spec);
        this.world = world;
        this.spec = spec;
        this.timeouts = timeouts;
        this.listener = listener;
        this.runEnds = world.clock().in(Duration.ofDays(3650));
        this.processes = new Processes(target, spec);
        this.clients = new Clients(processes, spec, Access.over(spec.url() == null ? Transport.STDIO : Transport.HTTP));
        this.upkeep = new Upkeep(world.clock(), spec, timeouts.start(), processes, clients, renewals, this::runAlone);
    }

    /** Whether further processes can be up beside this one's, each with a state of its own, and are worth their cold starts. */
    public boolean allowsSiblings() {
        return !resetsCheaply() && spec.isolated() && spec.setup().reset() == null && processes.target.sideBySide();
    }

    @Override
    public boolean resetsCheaply() {
        return renewals.resets.possible();
    }

    /** Whether they have been proved against a cold start with a write of this tool. */
    public boolean resetsCheaplyAfter(String tool) {
        return renewals.provedWith(tool);
    }

    /** What the server has that rules out cheap resets. Empty if nothing is known. */
    public String resetHazard() {
        return renewals.resets.hazard();
    }

    /** Once the cheap resets are proved with all writes. A proof needs each life to follow the last in one process. */
    public void expectManyResets() {
        renewals.resets.expectMany();
    }

    /** For a server that gives other results after a cheap reset than after a cold start. */
    public void distrustCheapResets() {
        stopCheapResets(Renewals.KEPT_STATE);
    }

    private void stopCheapResets(String hazard) {
        if (processes.cheap) {
            upkeep.retire();
        }
        renewals.resets.giveUp(hazard);
    }

    @Override
    public <T> T cold(Supplier<T> work) {
        return upkeep.cold(work);
    }

    /** A runner with a process of its own, which is closed with this one. */
    public Runner sibling(Consumer<Run> itsListener) {
        ServerRunner sibling = new ServerRunner(world, processes.target, CheapResets.NONE, spec, timeouts, itsListener);
        sibling.use(access());
        sibling.endAt(runEnds);
        siblings.add(sibling);
        return sibling;
    }

    @Override
    public World world() {
        return world;
    }

    @Override
    public TargetSpec spec() {
        return spec;
    }

    @Override
    public Transport transport() {
        return clients.access.transport();
    }

    public Access access() {
        return clients.access;
    }

    public void use(Access access) {
        if (access.transport() != transport()) {
            upkeep.closeConnections();
        }
        clients.access = access;
    }

    @Override
    public Cost spent() {
        return siblings.stream()
                .map(sibling -> sibling.processes.spent)
                .reduce(processes.spent, Cost::plus)
                .plus(new Cost(0, processes.target.coldStarts(), 0, 0, 0));
    }

    @Override
    public long startMillis() {
        return spec.launched() ? Math.max(0, clients.slowestOpeningMillis) : 0;
    }

    @Override
    public void endAt(Deadline deadline) {
        runEnds = deadline;
    }

    /** Opens connection 0 anew, and gives the result of its handshake. */
    public JsonNode greet(Revision revision, Duration patience) {
        clients.spoiled = true;
        Scenario nothing = Scenario.of("handshake", revision);
        upkeep.prepare(nothing, false);
        try {
            upkeep.open(nothing, live(Profiles.NONE, false), patience, false);
        } catch (NotOpened e) {
            // Until a cheap server has opened once, its failure may be no answer about this revision.
            if (processes.cheap && !renewals.opened) {
                JsonNode greeting = cold(() -> greet(revision, patience));
                distrustCheapResets();
                return greeting;
            }
            if (!brokeDown(e)) {
                throw e;
            }
            upkeep.prepare(nothing, false);
            upkeep.open(nothing, live(Profiles.NONE, false), patience, false);
        }
        return clients.get(0).greeting;
    }

    /** A process that has served sessions and now fails a new one is replaced. Whatever broke it has scenarios of its own. */
    private boolean brokeDown(NotOpened refusal) {
        return refusal.status() == 500 && spec.launched() && clients.everOpened() && !runEnds.passed();
    }

    /** Opens a second session beside the first, and closes it again. */
    public boolean admitsAnotherClient(Revision revision) {
        try {
            clients.open(
                    1,
                    processes.current(),
                    Scenario.of("handshake", revision),
                    live(Profiles.NONE, false),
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
    public boolean hooked() {
        Hook hook = processes.current().hook();
        hooked = hooked || hook.begin("", false, 0);
        hook.end();
        return hooked;
    }

    public boolean hookedInside() {
        return processes.current().hook().inside();
    }

    /** Why the hooks see less of this server than they could. */
    public List<String> hookExcuses() {
        return processes.current().hook().excuses();
    }

    public boolean canFreeze() {
        return processes.current().nemesis().canFreeze();
    }

    /** The next process is the last, so none is started to follow it. */
    public void startNoneAhead() {
        processes.target.startAhead(0);
    }

    /** For work that needs one process: none is started ahead, and none for cheap resets. */
    public void keepToOneProcess() {
        upkeep.onlyOne = true;
    }

    @Override
    public void renewProcess() {
        processes.spoiled |= upkeep.last != null;
    }

    @Override
    public Run run(Scenario scenario, Profiles profiles, Mode mode) {
        Run run;
        try {
            run = trustedAttempt(scenario, profiles, mode);
        } catch (NotOpened e) {
            // A server that holds a lock or a fixed port cannot start while its predecessor is up.
            if (scenario.start().twoProcesses()
                    || !(brokeDown(e)
                            || (e.reason() != NotOpened.Reason.REFUSED
                                    && !runEnds.passed()
                                    && processes.target.oneAtATime()))) {
                throw e;
            }
            run = attempt(scenario, profiles, mode);
        }
        if (world.exiting()) {
            throw new Interrupted(new InterruptedException("the server was stopped by our own exit"));
        }
        listener.accept(run);
        return run;
    }

    /** What a cheap reset has spoiled is no evidence against the server, so the scenario is then run again. */
    private Run trustedAttempt(Scenario scenario, Profiles profiles, Mode mode) {
        try {
            Run run = attempt(scenario, profiles, mode);
            if (!renewals.remembers(run, profiles, processes.retired, processes.setUp) || !processes.cheap) {
                return run;
            }
            distrustCheapResets();
        } catch (SetupException e) {
            if (!processes.cheap || runEnds.passed() || world.exiting()) {
                throw e;
            }
            stopCheapResets("");
        }
        return attempt(scenario, profiles, mode);
    }

    /** For the proof of cheap resets, whose runs no listener hears of. It leaves no server up. */
    private Run runAlone(Scenario scenario, Profiles profiles, boolean cheaply) {
        Supplier<Run> run = () -> attempt(scenario, profiles, Mode.solo(WaitLimit.FULL));
        try {
            return cheaply ? run.get() : cold(run);
        } finally {
            upkeep.retire();
        }
    }

    private Run attempt(Scenario scenario, Profiles profiles, Mode mode) {
        clients.spoiled |= mode.newSessions() && clients.access.manySessions();
        upkeep.prepare(scenario, mode.careful());
        LiveHistory live = live(profiles, !scenario.observation().isEmpty());
        String dir = processes.current().store().location();
        long began = live.now();
        live.recorder().record(at -> new Event.Began(at, dir));
        Duration opening = Duration.ofMillis(Math.min(openingMillis(scenario), runEnds.millisLeft() + 1000));
        upkeep.open(scenario, live, opening, mode.careful());

        Waiter waiter = new Waiter(
                live,
                mode.patience(),
                timeouts.call(),
                runEnds,
                scenario,
                () -> processes.current().cpuMillis());
        Sender sender = new Sender(clients, live, profiles, new Binder(dir, !spec.throwaway()));
        Execution execution =
                new Execution(scenario, processes, clients, live, waiter, sender, mode.careful(), opening);
        if (!processes.setUp
                && Openings.ownedBy(scenario).isEmpty()
                && scenario.calls().stream()
                        .anyMatch(call -> call.callsTool() || call.connection() == Call.OPERATIONS)) {
            execution.setUp(spec.setup().calls(), timeouts.call(), profiles.hints());
            processes.rememberState();
            processes.setUp = true;
        }
        processes.putSamples(scenario);
        execution.perform(mode.whileQuick() ? SLOWED_DOWN_MILLIS + 3 * scenario.expectedMillis(0) : Long.MAX_VALUE);
        // What another user or session is told was never learned, and a server need not survive a 401.
        if (mode.recovery()
                && scenario.oracle() != Oracle.IDENTITIES
                && scenario.oracle() != Oracle.SESSION_SETTING
                && !live.history().did(Action.EXPIRE_TOKEN)
                && profiles.unauthorized(scenario, live.ledger).isEmpty()) {
            processes.spoiled |= !new Recovery(
                            live, waiter, sender, processes, profiles, random, waiter.recoveryMillis(mode.careful()))
                    .probe(scenario);
        }
        upkeep.takeStock(scenario, live, waiter);
        processes.spent = processes.spent.plus(live.cost());
        Run run = new Run(
                scenario,
                live.history(),
                live.ledger,
                dir,
                waiter.complete(),
                execution.snapshots(),
                processes.aged(scenario, live.ledger.exchanges().size(), began));
        upkeep.last = run;
        return run;
    }

    /** A second process may wait for ever for the first one's lock, so it gets only a few times the usual start. */
    private long openingMillis(Scenario scenario) {
        if (scenario.start().twoProcesses() && clients.everOpened()) {
            return Math.min(timeouts.start().toMillis(), 3000 + 4 * clients.slowestOpeningMillis);
        }
        return (upkeep.last == null ? timeouts.start() : timeouts.call()).toMillis();
    }

    private LiveHistory live(Profiles profiles, boolean observesState) {
        LiveHistory live = new LiveHistory(processes.current().recorder(), profiles);
        live.respondWith(new Responder(
                live.ledger,
                clients.byNumber,
                profiles,
                processes.current().store().location(),
                new Answers(observesState)));
        return live;
    }

    @Override
    public Optional<Run> lateExit(Profiles profiles) {
        Instance current = processes.running().orElse(null);
        Run previous = upkeep.last;
        if (current == null
                || previous == null
                || processes.spoiled
                || current.alive()
                || previous.ledger().connectionsHungUp()) {
            return Optional.empty();
        }
        processes.spoiled = true;
        current.awaitExit(1000);
        History whole =
                new History(Stream.concat(previous.history().events().stream(), current.recorder().take(0).stream())
                        .toList());
        return Optional.of(new Run(
                previous.scenario(),
                whole,
                Ledger.of(whole, profiles),
                previous.dir(),
                false,
                List.of(),
                previous.age()));
    }

    @Override
    public void close() {
        siblings.forEach(sibling -> sibling.upkeep.retire());
        upkeep.retire();
        processes.target.close();
    }
}
