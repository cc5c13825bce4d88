package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.check.UserViews;
import dev.mcprace.confirm.Trial;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.fuzz.Mutations;
import dev.mcprace.learn.Brief;
import dev.mcprace.learn.Discovery;
import dev.mcprace.learn.Learner;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.SavedModel;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.run.Access;
import dev.mcprace.run.LeakWatch;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Patience;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.UserScenarios;
import dev.mcprace.workload.Workload;
import dev.mcprace.workload.Workloads;
import dev.mcprace.world.Clock;
import dev.mcprace.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job of {@code mcprace run} or {@code fuzz}: each revision in turn is learned and then searched. */
public final class Campaign {
    private static final double FIRST_REVISION_UNTIL = 0.6;
    private static final double FIRST_REVISION_WITH_STATE_UNTIL = 0.75;
    private static final double DUTIES_UNTIL = 0.95;
    private static final double OTHER_ERA_UNTIL = 0.88;
    private static final double BATCH_SHARE = 0.11;
    private static final double OTHER_REVISION_SHARE = 0.15;
    private static final int MOST_FAILED_OPENINGS = 5;
    private static final int MOST_EARLY_SUSPECTS = 50;

    private final Settings settings;
    private final Cases cases;
    private final ServerRunner runner;
    private final List<Workload> workloads;
    private final Search search;
    private final Optional<Feedback> feedback;
    private final List<Trial> earlySuspects = new ArrayList<>();
    private final List<Schedule> schedules = new ArrayList<>();
    private final UserViews users = new UserViews();
    private @Nullable SavedModel saved;

    private Campaign(
            Settings settings,
            ServerRunner runner,
            List<Workload> workloads,
            Search search,
            Optional<Corpus> corpus,
            Cases cases) {
        this.cases = cases;
        this.settings = settings;
        this.runner = runner;
        this.workloads = workloads;
        this.search = search;
        this.feedback = corpus.map(kept -> new Feedback(kept, search));
    }

    public static CampaignResult run(World world, Settings settings, Progress progress) {
        return run(world, settings, progress, SharedModel.none());
    }

    public static CampaignResult run(World world, Settings settings, Progress progress, SharedModel shared) {
        return run(world, settings, progress, shared, Workloads.in(settings.suites()), Optional.empty());
    }

    /** A run with mutations. Without learning the corpus stays as it is, which is what guidance is measured against. */
    public static CampaignResult fuzz(
            World world, Settings settings, Progress progress, SharedModel shared, Corpus corpus, boolean learning) {
        List<Workload> plain = Workloads.in(settings.suites());
        List<Workload> all = Stream.concat(plain.stream(), Stream.of(new Mutations(corpus, plain)))
                .toList();
        return run(world, settings, progress, shared, all, Optional.of(corpus).filter(kept -> learning));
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
        Workers workers = new Workers(settings.grading());
        try (DataGuard guard = new DataGuard(world, settings, settings.policy().allowWrites());
                ServerRunner runner = guard.runner(settings.watching(stats).andThen(workers::inspect))) {
            workers.watch(runner);
            progress.status("starting the server", stats, 0);
            Discovery discovery = new Discovery(runner, settings.timeouts(), settings.revision());
            try {
                Endpoint first = discovery.first();
                Cases cases = settings.requireOffered(first.catalog());
                Search search = new Search(settings, progress, runner, stats);
                if (settings.target().launched() && settings.target().container() == null) {
                    world.untestable().forEach(search.coverage::note);
                }
                return new Campaign(settings, runner, workloads, search, corpus, cases)
                        .conduct(guard, discovery, first, shared, began);
            } catch (Workers.Lost lost) {

                Endpoint first = discovery.unlisted();
                Search search = new Search(settings, progress, runner, stats);
                search.coverage.revisions.add(first.revision());
                search.lostSessions(lost.trial);
                return search.result(first, began, false, null);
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

    private CampaignResult conduct(
            DataGuard guard, Discovery discovery, Endpoint first, SharedModel shared, long began) {
        boolean interrupted = false;
        try {
            guard.clear(runner, first);
            searchAll(discovery, first, shared);
            PrivateData.account(users, () -> runner.world().hasRowPolicies(settings.target()), search.coverage);
        } catch (Interrupted e) {
            interrupted = true;
        } catch (Workers.Lost lost) {
            search.lostSessions(lost.trial);
        } catch (SetupException e) {
            interrupted = runner.world().exiting();
            // A start that the end of the run has cut short says nothing against the server.
            boolean outOfTime = search.budget.spent() >= 1;
            if (!interrupted
                    && !outOfTime
                    && search.findings.all().isEmpty()
                    && search.stats.overlap() < 2
                    && !(e instanceof LeakWatch.Leak)) {
                throw e;
            }
            search.coverage.doubts.add(Doubt.stoppedEarly(
                    outOfTime && !(e instanceof LeakWatch.Leak)
                            ? "its time ran out; raise --time. The last that went wrong: " + e.getMessage()
                            : e.getMessage()));
        }

        search.coverage.conclude(
                settings,
                workloads,
                first,
                search.stats,
                search.stopped() || interrupted || !search.coverage.doubts.isEmpty());
        return search.result(first, began, interrupted, saved);
    }

    /** The other revisions are probed only after the first has had its share, so that the first finding comes early. */
    private void searchAll(Discovery discovery, Endpoint first, SharedModel shared) {
        Learner.Learned learned = shared.get(earlier ->
                learner(first).learn(earlier, settings.time(), search.budget.at(FIRST_REVISION_WITH_STATE_UNTIL)));
        ServerModel model = learned.model();
        saved = learned.saved();
        search.coverage.notes.addAll(shared.notes);
        search.coverage.checkAsked(settings.state(), model.state());
        search.coverage.checkCases(model, settings, workloads);
        feedback.ifPresent(guide -> guide.seed(UserScenarios.plain(model)));
        runner.use(Access.to(first, model.state().reset()));
        if (!Workloads.protocolOnly(settings.suites())) {
            new ToolDuties(model, settings, racingState()).all().forEach(search.coverage.duties::add);
        }
        Schedule main = schedule(model);
        if (model.state().reset() == StateFacts.Reset.RESTART && runner.allowsSiblings()) {
            main.tester.keepInStep(
                    runner.sibling(settings.watching(search.stats)), runner.sibling(settings.watching(search.stats)));
        }
        try {
            // State is searched in the first revision alone, which then needs more of the time.
            search(
                    main,
                    model.state().writers().isEmpty()
                            ? FIRST_REVISION_UNTIL
                            : settings.untilDone() ? DUTIES_UNTIL : FIRST_REVISION_WITH_STATE_UNTIL,
                    true);
            if (workloads.size() > 1 || !Workloads.raceState(workloads)) {
                visit(() -> discovery.otherEra(first), model, OTHER_ERA_UNTIL);
                visit(() -> discovery.batchRevision(first), model, search.budget.spent() + BATCH_SHARE);
                if (!search.over() && settings.revision() == null) {
                    search.coverage.probedForBatches();
                }
            }
            schedules.forEach(schedule -> search(schedule, 1, true));
            main.admitOptional();
            search(main, 1, true);
            if (!settings.untilDone()) {
                schedules.stream()
                        .skip(1)
                        .forEach(schedule -> search(
                                schedule,
                                search.budget.spent() + (1 - search.budget.spent()) * OTHER_REVISION_SHARE,
                                false));
                search(main, 1, false);
            }
        } finally {
            main.unfinishedOptional()
                    .forEach(
                            name -> search.coverage.note(
                                    "The " + name
                                            + " workload did not finish. Its rules only warn, so it is no duty unless --suite names it or --severity raises it."));
            search.coverage.masked(main.tester.masks());
        }
    }

    private boolean racingState() {
        return settings.policy().allowWrites() && Workloads.raceState(workloads);
    }

    private Learner learner(Endpoint endpoint) {
        StateOptions state = settings.state();
        Brief brief = new Brief(
                settings.policy(),
                state.hints(),
                state.operations(),
                state.verify(),
                settings.policy().allowWrites() && Workloads.needState(workloads),
                cases);
        // What goes wrong one call at a time is a fault too.
        return new Learner(runner, endpoint, brief, settings.seed(), (run, profiles) -> {
            search.status("learning the tools in " + endpoint.revision());
            Trial trial = Trial.of(run, profiles);
            feedback.ifPresent(guide -> guide.takeForGranted(trial));
            if (!run.scenario().workload().equals(Learner.SIZING)
                    && !trial.suspicions().isEmpty()
                    && earlySuspects.size() < MOST_EARLY_SUSPECTS) {
                earlySuspects.add(trial);
            }
        });
    }

    private Schedule schedule(ServerModel model) {
        Schedule schedule = new Schedule(workloads, model, runner, settings, search.coverage.duties);
        schedules.add(schedule);
        search.coverage.learned(model, schedule.workloads());
        earlySuspects.forEach(trial -> search.consider(schedule.tester, trial, Patience.FULL));
        earlySuspects.clear();
        return schedule;
    }

    private void visit(Supplier<Optional<Endpoint>> probe, ServerModel first, double until) {
        if (search.over()) {
            return;
        }
        search.status("probing other revisions");
        try {
            probe.get().ifPresent(endpoint -> {
                double end = Math.max(until, search.budget.spent() + BATCH_SHARE / 2);
                search(schedule(learner(endpoint).carryOver(first, search.budget.at(end))), end, true);
            });
        } catch (LeakWatch.Leak e) {
            throw e;
        } catch (SetupException e) {
            search.coverage.note("Another revision that the server offers could not be tested: " + e.getMessage());
        }
    }

    /** Breadth comes before depth, so the duties go first. When fuzzing, they have every other turn. */
    private void search(Schedule schedule, double until, boolean duties) {
        Clock clock = runner.world().clock();
        int failedOpenings = 0;
        int turns = 0;
        search.postponeUntil((search.budget.spent() + until) / 2);
        while (search.goesOn(until) && (!duties || schedule.owing())) {
            Schedule.Turn turn = schedule.next(duties && (feedback.isEmpty() || turns++ % 2 == 0))
                    .orElse(null);
            if (turn == null) {
                break;
            }
            search.status(turn.workload() + " in " + schedule.model.endpoint().revision());
            schedule.tester.lateExit().ifPresent(trial -> search.consider(schedule.tester, trial, Patience.FULL));
            Scenario scenario = schedule.plan(turn);
            long began = clock.nanos();
            try {
                Trial trial = search.take(schedule, turn, scenario, search.findings.patience());
                users.add(trial.evidence());
                feedback.ifPresent(guide -> guide.learn(schedule.tester, trial, search.budget.at(until)));
                failedOpenings = 0;
            } catch (NotOpened e) {
                if (scenario.start().twoProcesses()) {
                    search.coverage.note(
                            "A second process would not start beside the first, which is one way to be safe.");
                    turn.source.ran(Optional.empty());
                    turn.drop();
                    continue;
                }
                if (++failedOpenings >= MOST_FAILED_OPENINGS) {
                    throw e;
                }
                // A server may limit how fast sessions are opened.
                clock.sleep(Math.min(search.budget.at(until).millisLeft(), 100L << failedOpenings));
                turn.charge(clock.nanos() - began, true);
            }
            search.catchUp();
        }
        search.postponeUntil(0);
        search.catchUp();
    }
}
