package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.check.UserViews;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.fuzz.Mutations;
import dev.mcprace.learn.Discovery;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.run.Access;
import dev.mcprace.run.LeakWatch;
import dev.mcprace.run.Runner;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.workload.LastPlaces;
import dev.mcprace.workload.UserScenarios;
import dev.mcprace.workload.Workload;
import dev.mcprace.workload.Workloads;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One job of {@code mcprace run} or {@code fuzz}: each revision in turn is learned and then searched. */
public final class Campaign {
    /** Revisions share most of their code, so each further one gets this share of the spare time. */
    private static final double OTHER_REVISION_SHARE = 0.15;

    private static final int WAITS_IN_A_RACE = 4;
    private static final long OPTIONAL_MILLIS = 10_000;
    private static final int OPTIONAL_STARTS = 4;
    private static final long LEAST_LEARNING_MILLIS = 5000;

    private final Settings settings;
    private final ServerRunner runner;
    private final List<Workload> workloads;
    private final Search search;
    private final Optional<Feedback> feedback;
    private final Learning learning;
    private final List<Runner> siblings = new ArrayList<>();
    private final UserViews users = new UserViews();

    private Campaign(
            Settings settings,
            ServerRunner runner,
            List<Workload> workloads,
            Search search,
            Optional<Corpus> corpus,
            Cases cases) {
        this.settings = settings;
        this.runner = runner;
        this.workloads = workloads;
        this.search = search;
        this.feedback = corpus.map(kept -> new Feedback(kept, search));
        this.learning = new Learning(settings, cases, runner, workloads, search, feedback);
        search.tell((tester, trial) -> {
            users.add(trial.evidence());
            feedback.ifPresent(guide -> guide.learn(tester, trial, search.budget.searchEnds()));
        });
    }

    public static CampaignResult run(World world, Settings settings, Progress progress) {
        return run(world, settings, progress, SharedModel.none());
    }

    public static CampaignResult run(World world, Settings settings, Progress progress, SharedModel shared) {
        return run(world, settings, progress, shared, Workloads.in(settings.suites()), Optional.empty());
    }

    /** Finds the calls that work, and races nothing. Its duties are those of single tools. */
    public static CampaignResult learn(World world, Settings settings, Progress progress, SharedModel shared) {
        return run(world, settings, progress, shared, List.of(), Optional.empty());
    }

    /** A run with mutations. Unguided, the corpus stays as it is, which is what guidance is measured against. */
    public static CampaignResult fuzz(
            World world, Settings settings, Progress progress, SharedModel shared, Corpus corpus, boolean guided) {
        List<Workload> plain = Workloads.in(settings.suites());
        List<Workload> all = Stream.concat(plain.stream(), Stream.of(new Mutations(corpus, plain)))
                .toList();
        return run(world, settings, progress, shared, all, Optional.of(corpus).filter(kept -> guided));
    }

    private static CampaignResult run(
            World world,
            Settings settings,
            Progress progress,
            SharedModel shared,
            List<Workload> workloads,
            Optional<Corpus> corpus) {
        settings.requireSafeWrites(settings.policy().allowWrites());
        long began = world.clock().nanos();
        Stats stats = new Stats();
        LostSessions workers = new LostSessions(settings.grading());
        try (DataGuard guard = new DataGuard(world, settings, settings.policy().allowWrites());
                ServerRunner runner = guard.runner(settings.watching(stats).andThen(workers::inspect))) {
            workers.watch(runner);
            progress.status("starting the server", stats, 0);
            Discovery discovery = new Discovery(runner, settings.timeouts(), settings.revision());
            try {
                Endpoint first = discovery.first();
                Cases cases = settings.requireOffered(first.catalog());
                guard.lookFirst(runner, first);
                Search search = new Search(settings, progress, runner, stats, began);
                if (settings.target().launched() && settings.target().container() == null) {
                    world.untestable().forEach(search.coverage::note);
                }
                return new Campaign(settings, runner, workloads, search, corpus, cases)
                        .conduct(guard, discovery, first, shared);
            } catch (LostSessions.Lost lost) {

                Endpoint first = discovery.unlisted();
                Search search = new Search(settings, progress, runner, stats, began);
                search.coverage.revisions.add(first.revision());
                search.lostSessions(lost.trial);
                return search.result(first, false, null);
            }
        }
    }

    /** The eras that a run would visit. Calls no tool. The visitor has each at once, and so works while the next server starts. */
    public static List<Endpoint> endpoints(World world, Settings settings, Consumer<Endpoint> visitor) {
        try (ServerRunner runner = new ServerRunner(world, settings.target(), settings.timeouts(), run -> {})) {
            Discovery discovery = new Discovery(runner, settings.timeouts(), settings.revision());
            Endpoint first = discovery.first();
            settings.requireOffered(first.catalog());
            runner.startNoneAhead();
            visitor.accept(first);
            Optional<Endpoint> other = discovery.otherEra(first);
            other.ifPresent(visitor);
            return Stream.concat(Stream.of(first), other.stream()).toList();
        }
    }

    private CampaignResult conduct(DataGuard guard, Discovery discovery, Endpoint first, SharedModel shared) {
        boolean interrupted = false;
        try {
            guard.check();
            if (workloads.isEmpty()) {
                learnOnly(first, shared);
            } else {
                searchAll(guard, discovery, first, shared);
            }
            guard.check();
            PrivateData.account(users, () -> runner.world().hasRowPolicies(settings.target()), search.coverage);
        } catch (Learning.Satisfied e) {
            // The result says that it stopped early.
        } catch (Interrupted e) {
            interrupted = true;
        } catch (LostSessions.Lost lost) {
            search.lostSessions(lost.trial);
        } catch (SetupException e) {
            interrupted = runner.world().exiting();
            // A start that the end of the run has cut short says nothing against the server.
            boolean outOfTime = search.budget.searchEnds().passed();
            if (!interrupted
                    && !outOfTime
                    && search.findings.all().isEmpty()
                    && search.stats.overlap() < 2
                    && !(e instanceof LeakWatch.Leak)) {
                throw e;
            }
            search.coverage.doubts.add(Caveat.stoppedEarly(
                    outOfTime && !(e instanceof LeakWatch.Leak)
                            ? "its time ran out; raise --time. The last that went wrong: " + e.getMessage()
                            : e.getMessage()));
        }

        if (!workloads.isEmpty()) {
            search.coverage.conclude(
                    settings,
                    workloads,
                    first,
                    search.stats,
                    search.stopped() || interrupted || !search.coverage.doubts.isEmpty());
        }
        return search.result(first, interrupted, learning.saved());
    }

    private void learnOnly(Endpoint first, SharedModel shared) {
        ServerModel model = learning.learn(first, shared);
        search.coverage.learned(model, Set.of());
        new ToolDuties(model, settings, settings.policy().allowWrites())
                .all().stream()
                        .filter(duty -> duty.kind() != Duty.Kind.PAIR && duty.kind() != Duty.Kind.PROBE)
                        .forEach(search.coverage.duties::add);
    }

    private void searchAll(DataGuard guard, Discovery discovery, Endpoint first, SharedModel shared) {
        ServerModel model = learning.learn(first, shared);
        search.coverage.checkAsked(settings.state(), model.state());
        search.coverage.checkCases(model, settings, workloads);
        feedback.ifPresent(guide -> guide.seed(UserScenarios.plain(model)));
        Experiments main = mainQueue(model, guard);
        search.findings.handOver(main.tester);
        try {
            work(main, Experiments.Depth.FIRST_TRIES);
            // A change of revision may cost a start, so the others wait unless the first would then leave them no time.
            boolean inOneGo = 2 * main.millisLeft() < search.budget.searchEnds().millisLeft();
            if (inOneGo) {
                finish(main);
            }
            if (!Workloads.needOneRevision(workloads)) {
                visit(() -> discovery.otherEra(first), model);
                visit(() -> discovery.batchRevision(first), model);
                if (search.goesOn() && settings.revision() == null) {
                    search.coverage.probedForBatches();
                }
            }
            if (inOneGo) {
                work(main, Experiments.Depth.DUTIES);
            } else {
                finish(main);
            }
            while (hasMoreToLearn(main.model)) {
                main = resumed(main, guard);
                finish(main);
            }
            Experiments last = main;
            search.followWaiting(seen -> !last.isOptional(seen.scenario().workload()));
            Deadline optionalEnds = optionalEnds();
            search.followWaiting(seen -> !settings.untilDone() || !optionalEnds.passed());
            if (!settings.untilDone()) {
                search.queues.stream()
                        .skip(1)
                        .forEach(other -> search.work(
                                other,
                                Experiments.Depth.SPARE,
                                search.budget.searchEnds().share(OTHER_REVISION_SHARE)));
                work(main, Experiments.Depth.SPARE);
                search.followWaiting();
            }
        } finally {
            UnreachedVariants.note(main.model)
                    .filter(note -> learning.racingState())
                    .ifPresent(search.coverage::note);
            main.unfinishedOptional()
                    .forEach(
                            name -> search.coverage.note(
                                    "The " + name
                                            + " workload did not finish. It only warns, so a pass needs it only if --suite names it or --severity raises it."));
            search.coverage.masked(main.tester.masks());
        }
    }

    private Experiments mainQueue(ServerModel model, DataGuard guard) {
        runner.use(Access.to(model.endpoint(), model.state().reset()));
        runner.expectManyResets();
        if (!Workloads.protocolOnly(settings.suites())) {
            search.coverage.duties.renewTools(new ToolDuties(model, settings, learning.racingState()).all());
        }
        Experiments main = queue(model, false);
        // Catching up repeats every wait, which with lag costs more than the starts that it spares.
        if (model.state().reset() == StateFacts.Reset.RESTART
                && runner.allowsSiblings()
                && WAITS_IN_A_RACE * model.state().settleMillis() <= runner.startMillis()) {
            while (siblings.size() < 2) {
                siblings.add(runner.sibling(guard.before(settings.watching(search.stats))));
            }
            main.tester.keepInStep(siblings.get(0), siblings.get(1));
        }
        return main;
    }

    /** Learning made way for the races, and those have left time. Shards must all keep to one model. */
    private boolean hasMoreToLearn(ServerModel model) {
        return learning.wasCutShort()
                && settings.shard().count() == 1
                && model.tools().late().isEmpty()
                && search.goesOn()
                && search.budget.searchEnds().millisLeft()
                        > LEAST_LEARNING_MILLIS + OPTIONAL_STARTS * runner.startMillis()
                && search.coverage.duties.all().stream()
                        .anyMatch(duty ->
                                duty.kind() != Duty.Kind.PAIR && duty.aboutTools() && duty.open(settings.shard()));
    }

    /** Learns the tools that are still gaps, and gives the queue that takes the place of this one. */
    private Experiments resumed(Experiments done, DataGuard guard) {
        search.followWaiting(seen -> false);
        search.turnTo(Costs.LEARNING);
        search.coverage.forget(done.model);
        runner.use(Access.to(done.model.endpoint(), StateFacts.Reset.NONE));
        ServerModel model = learning.goOn(done.model.endpoint());
        Experiments next = mainQueue(model, guard);
        search.queues.remove(next);
        search.queues.set(0, next);
        return next;
    }

    private Experiments queue(ServerModel model, boolean further) {
        Experiments queue = new Experiments(workloads, model, runner, settings, search.coverage.duties, further);
        search.queues.add(queue);
        search.coverage.learned(model, queue.workloads());
        learning.considerEarlySuspects(queue);
        return queue;
    }

    /** Its duties, and then the workloads that only warn. Those cannot change the verdict, so they may not hold it up for long. */
    private void finish(Experiments queue) {
        work(queue, Experiments.Depth.DUTIES);
        if (learning.racingState() && queue.model.state().resettable()) {
            queue.model.tools().limitsUnknown().forEach(tool -> raceAtLimits(queue, tool));
        }
        if (!hasMoreToLearn(queue.model)) {
            search.work(queue, Experiments.Depth.OPTIONAL, optionalEnds());
        }
    }

    private void raceAtLimits(Experiments queue, String tool) {
        if (!search.goesOn()) {
            return;
        }
        search.turnTo(Costs.LEARNING);
        learning.learner(queue.model.endpoint())
                .limitsOf(tool, queue.model, search.budget.searchEnds())
                .ifPresent(scarce -> {
                    search.coverage.duties.change(Duty.Kind.PROBE, ToolDuties.limitsOf(tool), Duty::closed);
                    if (!scarce.isEmpty()) {
                        queue.add(LastPlaces.generator(queue.model, scarce), search.coverage.duties);
                    }
                });
        learning.considerEarlySuspects(queue);
        work(queue, Experiments.Depth.DUTIES);
    }

    private Deadline optionalEnds() {
        return settings.untilDone()
                ? search.budget.runEnds().within(OPTIONAL_MILLIS + OPTIONAL_STARTS * runner.startMillis())
                : search.budget.runEnds();
    }

    private void work(Experiments queue, Experiments.Depth depth) {
        search.work(queue, depth, search.budget.searchEnds());
    }

    private void visit(Supplier<Optional<Endpoint>> probe, ServerModel first) {
        if (!search.goesOn()) {
            return;
        }
        search.turnTo(Costs.LEARNING);
        search.status("probing other revisions");
        try {
            probe.get()
                    .ifPresent(endpoint -> work(
                            queue(
                                    learning.learner(endpoint)
                                            .carryOver(
                                                    first,
                                                    search.budget.searchEnds().share(OTHER_REVISION_SHARE)),
                                    true),
                            Experiments.Depth.DUTIES));
        } catch (LeakWatch.Leak e) {
            throw e;
        } catch (SetupException e) {
            search.coverage.note("Another revision that the server offers could not be tested: " + e.getMessage());
            learning.considerEarlySuspects(search.queues.get(0));
        }
    }
}
