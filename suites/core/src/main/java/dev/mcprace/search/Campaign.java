package dev.mcprace.search;

import dev.mcprace.base.Deadline;
import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.check.Proof;
import dev.mcprace.fuzz.Corpus;
import dev.mcprace.fuzz.Mutations;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.run.Stage;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.survey.Discovery;
import dev.mcprace.survey.StateSurvey;
import dev.mcprace.survey.Survey;
import dev.mcprace.target.Cleanup;
import dev.mcprace.target.Target;
import dev.mcprace.workload.Lane;
import dev.mcprace.workload.Recipe;
import dev.mcprace.workload.Repertoire;
import dev.mcprace.workload.Workload;
import dev.mcprace.workload.Workloads;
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

    private final Stage stage;
    private final List<Workload> workloads;
    private final Search search;
    private @Nullable Guide guide;

    private Campaign(Settings settings, Progress progress, Stage stage, List<Workload> workloads) {
        this.settings = settings;

        this.stage = stage;
        this.workloads = workloads;
        this.search = new Search(settings, progress, stage);
    }

    public static Outcome run(Settings settings, Progress progress) {
        return run(settings, progress, Workloads.in(settings.suites()), null);
    }

    /** A run with mutations. Without learning the corpus stays as it is, which is what guidance is measured against. */
    public static Outcome fuzz(Settings settings, Progress progress, Corpus corpus, boolean learning) {
        List<Workload> plain = Workloads.in(settings.suites());
        return run(
                settings,
                progress,
                Stream.concat(plain.stream(), Stream.of(new Mutations(corpus, plain)))
                        .toList(),
                learning ? corpus : null);
    }

    private static Outcome run(
            Settings settings, Progress progress, List<Workload> workloads, @Nullable Corpus corpus) {
        settings.requireSafeWrites(settings.policy().allowWrites());
        long began = System.nanoTime();
        try (Stage stage = new Stage(new Target(settings.target()), settings.firstTransport(), settings.timeouts())) {
            progress.status("starting the server", new Stats(), 0);
            Discovery discovery = new Discovery(stage, settings.timeouts(), settings.revision());
            Lane first = discovery.first();
            settings.requireOffered(first.catalog());
            Campaign campaign = new Campaign(settings, progress, stage, workloads);
            campaign.guide = corpus == null ? null : new Guide(corpus, campaign::tryAgain);
            return campaign.conduct(discovery, first, began);
        }
    }

    /** The revisions that a run would visit. Calls no tool. */
    public static List<Lane> lanes(Settings settings) {
        try (Stage stage = new Stage(new Target(settings.target()), settings.firstTransport(), settings.timeouts())) {
            Discovery discovery = new Discovery(stage, settings.timeouts(), settings.revision());
            Lane first = discovery.first();
            settings.requireOffered(first.catalog());
            return Stream.of(Optional.of(first), discovery.otherEra(first), discovery.batchRevision(first))
                    .flatMap(Optional::stream)
                    .toList();
        }
    }

    private Outcome conduct(Discovery discovery, Lane first, long began) {
        stage.endAt(search.budget.runEnds());
        boolean interrupted = false;
        try {
            searchAll(discovery, first);
        } catch (Interrupted e) {
            interrupted = true;
        } catch (SetupException e) {
            interrupted = Cleanup.exiting();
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
        return search.outcome(first, began, interrupted);
    }

    /** The other revisions are probed only after the first has had its share, so that the first finding comes early. */
    private void searchAll(Discovery discovery, Lane first) {
        Schedule main = survey(first, List.of(), true, FIRST_LANE_UNTIL);
        List<Recipe> known = main.repertoire()
                .where(recipe -> recipe.method().equals("tools/call") && recipe.callsTool() && recipe.accepted());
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

    private void visit(Supplier<Optional<Lane>> probe, List<Recipe> known, double until) {
        if (search.over()) {
            return;
        }
        search.status("probing other revisions");
        try {
            probe.get().ifPresent(lane -> {
                double end = Math.max(until, search.budget.spent() + BATCH_SHARE / 2);
                search(survey(lane, known, false, end), end);
            });
        } catch (LeakWatch.Leak e) {
            throw e;
        } catch (SetupException e) {
            search.coverage.note("Another revision that the server offers could not be tested: " + e.getMessage());
        }
    }

    private Schedule survey(Lane lane, List<Recipe> known, boolean first, double until) {
        Profiles profiles =
                Profiles.of(lane.catalog().tools()).with(settings.state().hints());
        search.examiner.use(profiles);
        List<Trial> suspect = new ArrayList<>();
        Function<Scenario, Run> runner = scenario -> {
            search.status("learning the tools in " + lane.revision());
            Run run = stage.run(scenario, profiles, Patience.FULL);
            Trial judged = search.examiner.judge(run);
            if (guide != null) {
                guide.takeForGranted(judged);
            }
            Optional.of(judged)
                    .filter(trial -> !scenario.workload().equals(Survey.SIZING)
                            && !trial.suspicions().isEmpty()
                            && suspect.size() < 50)
                    .ifPresent(suspect::add);
            return run;
        };
        Survey survey = new Survey(lane, settings.policy(), settings.target(), profiles, runner, settings.seed());
        Deadline laneEnds = search.budget.at(until);
        Repertoire repertoire = survey.perform(
                stage.probeMethod(),
                known,
                first ? settings.state().operations() : List.of(),
                laneEnds.share(first ? 0.5 : 0.25),
                laneEnds.share(0.8),
                this::looksBroken);
        if (first && racesState()) {
            repertoire = repertoire.with(new StateSurvey(
                            stage, runner, repertoire, settings.policy(), search.coverage::note, settings.seed())
                    .perform(settings.state().verify(), laneEnds.share(0.3)));
        }
        if (first) {
            search.coverage.checkAsked(settings.state(), repertoire.state());
        }
        suspect.forEach(search::consider);
        Schedule schedule = new Schedule(workloads, repertoire, settings);
        search.coverage.surveyed(lane, survey.untested(), schedule.workloads());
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
        Optional<Sighting> loss = looks.stream()
                .filter(look -> racesState())
                .map(look -> search.examiner.examine(look, Patience.Level.BRIEF))
                .flatMap(trial -> trial.suspicions().stream()
                        .filter(found -> found.proof() == Proof.SERIAL_RUNS)
                        .map(found -> new Sighting(found, trial.evidence())))
                .findFirst();
        loss.ifPresent(search::suspected);
        return settings.failFast()
                && loss.filter(sighting -> !settings.grading().baseline().knows(sighting))
                        .isPresent();
    }

    private void search(Schedule schedule, double until) {
        search.examiner.use(schedule.repertoire().profiles());
        int failedOpenings = 0;
        while (search.goesOn(until) && schedule.next().isPresent()) {
            Schedule.Turn turn = schedule.next().orElseThrow();
            search.status(
                    turn.workload() + " in " + schedule.repertoire().lane().revision());
            stage.lateExit().map(search.examiner::judge).ifPresent(search::consider);
            Scenario scenario = schedule.plan(turn);
            long began = System.nanoTime();
            int signsOfLag = search.casebook.signsOfLag();
            try {
                Trial trial = search.take(
                        turn, scenario, search.casebook.knowsSilence() ? Patience.Level.BRIEF : Patience.Level.FULL);
                // Read-after-write is what proves a lag, and more such inquiries could take the time before its next
                // turn.
                if (search.casebook.signsOfLag() > signsOfLag) {
                    schedule.repeatEarlyArms(turn.workload());
                }
                if (guide != null) {
                    guide.learn(trial, search.budget.at(until));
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
                Threads.sleep(Math.min(search.budget.at(until).millisLeft(), 100L << failedOpenings));
                turn.charge(System.nanoTime() - began, true);
            }
        }
    }

    private Optional<Trial> tryAgain(Scenario scenario) {
        search.status("minimizing a new behaviour");
        Optional<Trial> trial =
                search.stopped() ? Optional.empty() : search.examiner.again(scenario, Patience.Level.BRIEF);
        trial.ifPresent(search::consider);
        return trial;
    }
}
