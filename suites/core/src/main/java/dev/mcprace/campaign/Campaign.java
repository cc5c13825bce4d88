package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.check.Proof;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.fuzz.Mutations;
import dev.mcprace.learn.Discovery;
import dev.mcprace.learn.StateSurvey;
import dev.mcprace.learn.Survey;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.workload.CallTemplate;
import dev.mcprace.workload.Endpoint;
import dev.mcprace.workload.ServerModel;
import dev.mcprace.workload.Workload;
import dev.mcprace.workload.Workloads;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@code mcprace run}: each revision in turn is surveyed and then searched. */
public final class Campaign {
    private static final double FIRST_LANE_UNTIL = 0.6;
    private static final double FIRST_LANE_WITH_STATE_UNTIL = 0.75;
    private static final double OTHER_ERA_UNTIL = 0.88;
    private static final double BATCH_SHARE = 0.11;
    private static final int MOST_FAILED_OPENINGS = 5;

    private final Settings settings;

    private final ServerRunner stage;
    private final List<Workload> workloads;
    private final Search search;
    private @Nullable Feedback feedback;

    private Campaign(Settings settings, Progress progress, ServerRunner stage, List<Workload> workloads) {
        this.settings = settings;

        this.stage = stage;
        this.workloads = workloads;
        this.search = new Search(settings, progress, stage);
    }

    public static CampaignResult run(World world, Settings settings, Progress progress) {
        return run(world, settings, progress, Workloads.in(settings.suites()), null);
    }

    /** A run with mutations. Without learning the corpus stays as it is, which is what guidance is measured against. */
    public static CampaignResult fuzz(
            World world, Settings settings, Progress progress, Corpus corpus, boolean learning) {
        List<Workload> plain = Workloads.in(settings.suites());
        return run(
                world,
                settings,
                progress,
                Stream.concat(plain.stream(), Stream.of(new Mutations(corpus, plain)))
                        .toList(),
                learning ? corpus : null);
    }

    private static CampaignResult run(
            World world, Settings settings, Progress progress, List<Workload> workloads, @Nullable Corpus corpus) {
        settings.requireSafeWrites(settings.policy().allowWrites());
        long began = world.clock().nanos();
        try (ServerRunner stage =
                new ServerRunner(world, settings.target(), settings.firstTransport(), settings.timeouts())) {
            progress.status("starting the server", new Stats(), 0);
            Discovery discovery = new Discovery(stage, settings.timeouts(), settings.revision());
            Endpoint first = discovery.first();
            settings.requireOffered(first.catalog());
            Campaign campaign = new Campaign(settings, progress, stage, workloads);
            campaign.feedback = corpus == null ? null : new Feedback(corpus, campaign::tryAgain);
            return campaign.conduct(discovery, first, began);
        }
    }

    /** The revisions that a run would visit. Calls no tool. */
    public static List<Endpoint> endpoints(World world, Settings settings) {
        try (ServerRunner stage =
                new ServerRunner(world, settings.target(), settings.firstTransport(), settings.timeouts())) {
            Discovery discovery = new Discovery(stage, settings.timeouts(), settings.revision());
            Endpoint first = discovery.first();
            settings.requireOffered(first.catalog());
            return Stream.of(Optional.of(first), discovery.otherEra(first), discovery.batchRevision(first))
                    .flatMap(Optional::stream)
                    .toList();
        }
    }

    private CampaignResult conduct(Discovery discovery, Endpoint first, long began) {
        stage.endAt(search.budget.runEnds());
        boolean interrupted = false;
        try {
            searchAll(discovery, first);
        } catch (Interrupted e) {
            interrupted = true;
        } catch (SetupException e) {
            interrupted = stage.world().exiting();
            if (!interrupted
                    && search.casebook.findings().isEmpty()
                    && search.stats.overlap() < 2
                    && !(e instanceof LeakWatch.Leak)) {
                throw e;
            }
            search.coverage.doubt(Coverage.STOPPED_EARLY + e.getMessage());
        }
        search.coverage.conclude(
                settings,
                workloads,
                first,
                search.stats,
                search.stopped() || interrupted || !search.coverage.doubts().isEmpty());
        return search.result(first, began, interrupted);
    }

    /** The other revisions are probed only after the first has had its share, so that the first finding comes early. */
    private void searchAll(Discovery discovery, Endpoint first) {
        Schedule main = survey(first, List.of(), true, FIRST_LANE_UNTIL);
        List<CallTemplate> known = main.model()
                .where(template ->
                        template.method().equals("tools/call") && template.callsTool() && template.accepted());
        // State does not depend on the revision, so it is searched in the first alone, which then needs more of the
        // time.
        boolean state = main.workloads().contains("state");
        search(main, state ? FIRST_LANE_WITH_STATE_UNTIL : FIRST_LANE_UNTIL);
        if (workloads.stream().anyMatch(workload -> !workload.name().equals("state"))) {
            visit(() -> discovery.otherEra(first), known, OTHER_ERA_UNTIL);
            visit(() -> discovery.batchRevision(first), known, search.budget.spent() + BATCH_SHARE);
            if (!search.over() && settings.revision() == null) {
                search.coverage.probedForBatches();
            }
        }
        search(main, 1);
    }

    private void visit(Supplier<Optional<Endpoint>> probe, List<CallTemplate> known, double until) {
        if (search.over()) {
            return;
        }
        search.status("probing other revisions");
        try {
            probe.get().ifPresent(endpoint -> {
                double end = Math.max(until, search.budget.spent() + BATCH_SHARE / 2);
                search(survey(endpoint, known, false, end), end);
            });
        } catch (LeakWatch.Leak e) {
            throw e;
        } catch (SetupException e) {
            search.coverage.note("Another revision that the server offers could not be tested: " + e.getMessage());
        }
    }

    private Schedule survey(Endpoint endpoint, List<CallTemplate> known, boolean first, double until) {
        Profiles profiles =
                Profiles.of(endpoint.catalog().tools()).with(settings.state().hints());
        search.tester.use(profiles);
        List<Trial> suspect = new ArrayList<>();
        Function<Scenario, Run> runner = scenario -> {
            search.status("learning the tools in " + endpoint.revision());
            Run run = stage.run(scenario, profiles, Patience.FULL);
            Trial judged = search.tester.judge(run);
            if (feedback != null) {
                feedback.takeForGranted(judged);
            }
            Optional.of(judged)
                    .filter(trial -> !scenario.workload().equals(Survey.SIZING)
                            && !trial.suspicions().isEmpty()
                            && suspect.size() < 50)
                    .ifPresent(suspect::add);
            return run;
        };
        Survey survey = new Survey(endpoint, settings.policy(), settings.target(), profiles, runner, settings.seed());
        Deadline laneEnds = search.budget.at(until);
        ServerModel model = survey.perform(
                stage.probeMethod(),
                known,
                first ? settings.state().operations() : List.of(),
                laneEnds.share(first ? 0.5 : 0.25),
                laneEnds.share(0.8),
                this::looksBroken);
        if (first && racesState()) {
            model = model.with(
                    new StateSurvey(stage, runner, model, settings.policy(), search.coverage::note, settings.seed())
                            .perform(settings.state().verify(), laneEnds.share(0.3)));
        }
        if (first) {
            search.coverage.checkAsked(settings.state(), model.state());
        }
        suspect.forEach(search::consider);
        Schedule schedule = new Schedule(workloads, model, settings);
        search.coverage.surveyed(endpoint, survey.untested(), schedule.workloads());
        return schedule;
    }

    private boolean racesState() {
        return settings.policy().allowWrites()
                && workloads.stream().anyMatch(workload -> workload.name().equals("state"));
    }

    /**
     * How late writes show is not known yet, so a loss here is only saved and announced, and the search has to find it
     * again. With --fail-fast, the rest of the survey is then cut short.
     */
    private boolean looksBroken(List<Scenario> looks) {
        Optional<Counterexample> loss = looks.stream()
                .filter(look -> racesState())
                .map(look -> search.tester.examine(look, Patience.Level.BRIEF))
                .flatMap(trial -> trial.suspicions().stream()
                        .filter(found -> found.proof() == Proof.SERIAL_RUNS)
                        .map(found -> new Counterexample(found, trial.evidence())))
                .findFirst();
        loss.ifPresent(search::suspected);
        return settings.failFast()
                && loss.filter(counterexample -> !settings.grading().baseline().knows(counterexample))
                        .isPresent();
    }

    private void search(Schedule schedule, double until) {
        search.tester.use(schedule.model().profiles());
        int failedOpenings = 0;
        while (search.goesOn(until) && schedule.next().isPresent()) {
            Schedule.Turn turn = schedule.next().orElseThrow();
            search.status(turn.workload() + " in " + schedule.model().endpoint().revision());
            stage.lateExit().map(search.tester::judge).ifPresent(search::consider);
            Scenario scenario = schedule.plan(turn);
            long began = stage.world().clock().nanos();
            int signsOfLag = search.casebook.signsOfLag();
            try {
                Trial trial = search.take(
                        turn, scenario, search.casebook.knowsSilence() ? Patience.Level.BRIEF : Patience.Level.FULL);
                // Read-after-write is what proves a lag, and more such inquiries could take the time before its next
                // turn.
                if (search.casebook.signsOfLag() > signsOfLag) {
                    schedule.repeatEarlyArms(turn.workload());
                }
                if (feedback != null) {
                    feedback.learn(trial, search.budget.at(until));
                }
                failedOpenings = 0;
            } catch (NotOpened e) {
                if (scenario.has(Need.TWO_PROCESSES)) {
                    search.coverage.note(
                            "A second process would not start beside the first, which is one way to be safe.");
                    turn.drop();
                    continue;
                }
                if (++failedOpenings >= MOST_FAILED_OPENINGS) {
                    throw e;
                }
                // A server may limit how fast sessions are opened.
                stage.world().clock().sleep(Math.min(search.budget.at(until).millisLeft(), 100L << failedOpenings));
                turn.charge(stage.world().clock().nanos() - began, true);
            }
        }
    }

    private Optional<Trial> tryAgain(Scenario scenario) {
        search.status("minimizing a new behaviour");
        Optional<Trial> trial =
                search.stopped() ? Optional.empty() : search.tester.again(scenario, Patience.Level.BRIEF);
        trial.ifPresent(search::consider);
        return trial;
    }
}
