package dev.mcprace.campaign;

import static java.util.Objects.requireNonNull;

import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Trial;
import dev.mcprace.learn.Learner;
import dev.mcprace.learn.LearningOptions;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.SavedModel;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.Traces;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.workload.UserScenarios;
import dev.mcprace.workload.Workload;
import dev.mcprace.workload.Workloads;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The learning of one campaign: it races early what works early, and keeps what went wrong one call at a time. */
final class Learning {
    /** Learning has to leave time to race. */
    private static final double SHARE = 0.75;

    private static final double EARLY_SHARE = 0.25;

    private static final int MOST_EARLY_SUSPECTS = 50;

    /** The early races have found all that the run is wanted for, so learning need not go on. */
    static final class Satisfied extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Settings settings;
    private final Cases cases;
    private final ServerRunner runner;
    private final List<Workload> workloads;
    private final Search search;
    private final Optional<Feedback> feedback;
    private final List<Trial> earlySuspects = new ArrayList<>();
    private Duties earlyDuties = new Duties();
    private @Nullable SavedModel saved;

    Learning(
            Settings settings,
            Cases cases,
            ServerRunner runner,
            List<Workload> workloads,
            Search search,
            Optional<Feedback> feedback) {
        this.settings = settings;
        this.cases = cases;
        this.runner = runner;
        this.workloads = workloads;
        this.search = search;
        this.feedback = feedback;
    }

    /** What is kept for later runs. */
    @Nullable
    SavedModel saved() {
        return saved;
    }

    /** With all of the time, if nothing is to be raced. */
    ServerModel learn(Endpoint first, SharedModel shared) {
        search.turnTo(Costs.LEARNING);
        Deadline deadline = search.budget.searchEnds().share(workloads.isEmpty() ? 1 : SHARE);
        Learner.Learned learned = shared.get(earlier -> learner(first)
                .learn(earlier, settings.time(), deadline, earlyWorkloads().isEmpty() ? null : this::raceEarly));
        search.coverage.notes.addAll(shared.notes);
        return adopt(learned);
    }

    boolean wasCutShort() {
        return saved != null && saved.cutShortAtMillis() > 0;
    }

    /** Learns the tools that are still gaps. */
    ServerModel goOn(Endpoint endpoint) {
        return adopt(learner(endpoint)
                .goOn(
                        requireNonNull(saved),
                        settings.time(),
                        search.budget.searchEnds().share(SHARE)));
    }

    private ServerModel adopt(Learner.Learned learned) {
        saved = learned.saved();
        Traces traces = learned.model().state().traces();
        search.stats.profiled(
                traces.byTool().keySet().stream().collect(Collectors.toMap(tool -> tool, traces::classOf)), 0);
        return learned.model();
    }

    /** An early try counts for no duty, so the protocol gets one only in a run that may end before its turn. */
    private List<Workload> earlyWorkloads() {
        return mayEndEarly() ? workloads : Workloads.aboutTools(workloads);
    }

    private boolean mayEndEarly() {
        return !settings.untilDone() || settings.failFast();
    }

    /**
     * Gives each write a first try while learning goes on. Only what that finds is kept, since the model is not whole.
     *
     * @param millis what learning has taken since the last such round
     */
    private void raceEarly(ServerModel model, long millis) {
        // A probe that has had its try in an earlier round gets no other.
        earlyDuties = Duties.of(Stream.concat(
                        new ToolDuties(model, settings, racingState()).all().stream(),
                        earlyDuties.all().stream().filter(duty -> duty.kind() == Duty.Kind.PROBE))
                .toList());
        Experiments queue = new Experiments(earlyWorkloads(), model, runner, settings, earlyDuties, false);
        search.work(
                queue,
                Experiments.Depth.FIRST_TRIES,
                search.budget.searchEnds().share(EARLY_SHARE).within(mayEndEarly() ? 2 * millis : millis / 2));
        if (search.stopped()) {
            search.coverage.learned(model, queue.workloads());
            throw new Satisfied();
        }
        search.turnTo(Costs.LEARNING);
    }

    /** Whether the writes that are learned will be raced. */
    boolean racingState() {
        return settings.policy().allowWrites() && Workloads.raceState(workloads);
    }

    Learner learner(Endpoint endpoint) {
        StateOptions state = settings.state();
        LearningOptions brief = new LearningOptions(
                settings.policy(),
                state.hints(),
                state.operations(),
                state.verify(),
                settings.policy().allowWrites() && (workloads.isEmpty() || Workloads.needState(workloads)),
                cases,
                !workloads.isEmpty() && workloads.stream().allMatch(UserScenarios.class::isInstance));
        // What goes wrong one call at a time is a fault too.
        return new Learner(runner, endpoint, brief, settings.seed(), (run, profiles) -> {
            search.status("learning the tools in " + endpoint.revision());
            Trial trial = Trial.of(run, profiles);
            feedback.ifPresent(guide -> guide.markAsSeen(trial));
            if (!run.scenario().workload().equals(Learner.UNJUDGED)
                    && !trial.suspicions().isEmpty()
                    && earlySuspects.stream()
                                    .filter(kept -> gravest(kept) == gravest(trial))
                                    .count()
                            < MOST_EARLY_SUSPECTS) {
                earlySuspects.add(trial);
            }
        });
    }

    private static Severity gravest(Trial trial) {
        return trial.suspicions().stream()
                .map(Suspicion::severity)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    void considerEarlySuspects(Experiments queue) {
        earlySuspects.forEach(trial -> search.consider(queue.tester, trial));
        earlySuspects.clear();
    }
}
