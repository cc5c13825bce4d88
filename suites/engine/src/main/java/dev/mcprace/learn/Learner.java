package dev.mcprace.learn;

import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.SavedModel;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.run.Access;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the model of a server in one revision. One instance learns once. */
public final class Learner {
    /** The workload name of the scenarios that it runs. */
    public static final String NAME = "survey";

    /** That of the scenarios whose failures say nothing against the server: a padded call, or one that tracing slows down. */
    public static final String UNJUDGED = "unjudged";

    /** Of its time. The search for calls ends at the first, and watching them at the second. The rest is for the state. */
    private static final double SEARCHING_SHARE = 0.45;

    private static final double WATCHING_SHARE = 0.75;
    private static final int MOST_ROUNDS = 4;
    private static final int MOST_NOTES = 12;
    private static final long MOST_RESTARTING_MILLIS = 20_000;

    private final ServerRunner runner;
    private final Endpoint endpoint;
    private final LearningOptions brief;
    private final Profiles bare;
    private final BiFunction<Scenario, Mode, Run> inMode;
    private final Function<Scenario, Run> solo;
    private final Supplier<Planner> planners;
    private final CallSearch search;
    private final Examples examples;
    private final Watcher watcher;
    private final Effects effects;
    private final GivenValues givenValues;
    private final List<String> limitsUnknown = new ArrayList<>();
    private Deadline ends;
    private long restartingMillis;
    private @Nullable ServerModel earlyModel;

    /** The listener hears of each run, with the profiles that it was made with. */
    public Learner(
            ServerRunner runner,
            Endpoint endpoint,
            LearningOptions brief,
            long seed,
            BiConsumer<Run, Profiles> listener) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        this.runner = runner;
        this.endpoint = endpoint;
        this.brief = brief;
        this.ends = runner.world().clock().in(0);
        this.bare = Profiles.of(endpoint.catalog().tools(), brief.hints());
        this.givenValues = new GivenValues(brief, endpoint.catalog());
        this.inMode = (scenario, mode) -> {
            Run run = runner.run(
                    needsNewState(scenario) ? scenario.starting(start -> start.pristine(true)) : scenario, bare, mode);
            listener.accept(run, bare);
            givenValues.note(run.scenario());
            return run;
        };
        this.solo = scenario -> inMode.apply(scenario, Mode.solo(WaitLimit.FULL));
        this.planners = () -> new Planner(random.nextLong(), endpoint.revision());
        this.search =
                new CallSearch(endpoint, brief, runner.spec(), this::withFewStarts, runner::resetsCheaply, random);
        this.examples =
                new Examples(search.trials, search.soloCalls, runner.spec().throwaway());
        this.watcher = newWatcher();
        this.effects = new Effects(
                this::whileQuick,
                watcher,
                search,
                planners,
                brief.policy(),
                runner.spec().throwaway());
    }

    private boolean needsNewState(Scenario scenario) {
        return examples.needsNewState(scenario);
    }

    /** A new process only sharpens the search, so a server that is slow to start gets few of them. */
    private Run withFewStarts(Scenario scenario) {
        return withFewStarts(scenario, Mode.solo(WaitLimit.FULL));
    }

    private Run whileQuick(Scenario scenario) {
        return withFewStarts(scenario, Mode.repeating());
    }

    private Run withFewStarts(Scenario scenario, Mode mode) {
        if (!scenario.start().pristine() || runner.resetsCheaply()) {
            return inMode.apply(scenario, mode);
        }
        long began = runner.world().clock().nanos();
        Run run = inMode.apply(
                scenario.starting(start -> start.pristine(restartingMillis < MOST_RESTARTING_MILLIS)), mode);
        restartingMillis += runner.world().clock().millisSince(began);
        return run;
    }

    /** The model, and what is kept of it for later runs. */
    public record Learned(ServerModel model, @Nullable SavedModel saved) {}

    /**
     * Keeps what still holds of the saved model, and learns the rest.
     *
     * @param early races the calls that work by then, where learning is slow, and is told the milliseconds since its last turn
     */
    public Learned learn(
            Optional<SavedModel> saved,
            Duration budget,
            Deadline deadline,
            @Nullable ObjLongConsumer<ServerModel> early) {
        EarlyRaces rounds = new EarlyRaces(
                search.trials,
                brief,
                endpoint.catalog().tools().size(),
                runner.world().clock());
        ends = deadline;
        Deadline softDeadline = deadline.share(SEARCHING_SHARE);
        Deadline last = deadline.share(WATCHING_SHARE);
        search.begin(List.of(), softDeadline, last);
        Reuse reuse = new Reuse(endpoint, brief, runner.spec(), search, solo, planners);
        Optional<String> stale = saved.flatMap(reuse::objection);
        List<String> notes = new ArrayList<>();
        SavedModel model;
        if (saved.isPresent() && stale.isEmpty()) {
            Set<String> outdated = reuse.outdated(saved.get());
            model = resume(saved.get().without(outdated), outdated, budget, softDeadline, last);
            notes.add("The saved server model was reused"
                    + (outdated.isEmpty()
                            ? "."
                            : ", and these were learned again: " + Text.clip(String.join(", ", outdated), 200) + "."));
        } else {
            stale.ifPresent(
                    why -> notes.add("The saved server model is stale, so the server was learned again: " + why + "."));
            Set<String> named = brief.cases().allExamples().stream()
                    .map(example -> example.call().subject())
                    .collect(Collectors.toSet());
            // The user's scenarios bring their own writes, so the search is for the reads that judge them.
            Predicate<String> searched = label -> !brief.onlyCases()
                    || endpoint.catalog()
                            .tool(Actions.toolOf(label))
                            .filter(tool -> brief.policy().writes(tool) && !Wording.namedLikeARead(tool))
                            .isEmpty();
            model = explore(
                    searched,
                    searched.or(Actions.among(named)),
                    budget,
                    softDeadline,
                    last,
                    () -> early != null && raceEarly(rounds, early, softDeadline));
        }
        // What was learned for the user's scenarios alone must not pass for all that there is to learn.
        return new Learned(measured(model, notes), brief.onlyCases() ? null : model);
    }

    /** Goes on with a model of this same run, whose learning was cut short. */
    public Learned goOn(SavedModel sofar, Duration budget, Deadline deadline) {
        ends = deadline;
        Deadline softDeadline = deadline.share(SEARCHING_SHARE);
        Deadline last = deadline.share(WATCHING_SHARE);
        search.begin(List.of(), softDeadline, last);
        Set<String> listed = brief.policy().callable(endpoint.catalog().tools()).stream()
                .map(Tool::label)
                .collect(Collectors.toSet());
        // Actions that only a refusal lists are found again only with their whole tool.
        Set<String> unfinished = Reuse.unfinished(sofar)
                .map(label -> listed.contains(label) ? label : Actions.toolOf(label))
                .collect(Collectors.toCollection(TreeSet::new));
        SavedModel later = resume(sofar.without(unfinished), unfinished, budget, softDeadline, last);
        // What the time did not reach again stays as it was known.
        Set<String> unreached = Stream.of(later.untested(), later.tools().idle())
                .flatMap(reasons -> reasons.entrySet().stream())
                .filter(reason -> Obstacles.isTime(reason.getValue()))
                .map(Map.Entry::getKey)
                .filter(label -> sofar.templates().stream()
                        .filter(CallTemplate::accepted)
                        .map(CallTemplate::tool)
                        .anyMatch(Actions.among(Set.of(label))))
                .collect(Collectors.toSet());
        SavedModel model =
                unreached.isEmpty() ? later : later.without(unreached).plus(sofar, unreached);
        return new Learned(measured(model, List.of()), model);
    }

    /** A change in the server's code can change its lag, its noise and its reset, and leave its catalogue as it was. */
    private ServerModel measured(SavedModel model, List<String> notes) {
        StateProbe.Measured state = new StateProbe(runner, solo, effects, watcher, planners, brief, ends)
                .measure(endpoint, brief.state() ? model.writers() : List.of(), model.templates(), !brief.onlyCases());
        return withState(model, state, notes);
    }

    private ServerModel withState(SavedModel model, StateProbe.Measured state, List<String> notes) {
        return new ServerModel(
                endpoint,
                model.templates(),
                new Profiles(bare.tools(), model.shapes(), model.replies(), state.noise(), brief.hints()),
                state.facts(),
                model.tools(),
                model.untested(),
                Stream.of(model.notes(), notes, state.notes())
                        .flatMap(List::stream)
                        .toList(),
                brief.cases());
    }

    private SavedModel resume(
            SavedModel kept, Set<String> outdated, Duration budget, Deadline softDeadline, Deadline last) {
        effects.adopt(kept);
        if (outdated.isEmpty()) {
            return kept;
        }
        Predicate<String> again = Actions.among(outdated);
        search.trials.templates.removeIf(template -> template.callsTool() && !again.test(template.tool()));
        kept.templates().stream()
                .filter(template -> template.callsTool() && template.accepted() && template.ordinary())
                .forEach(search.trials.templates::add);
        boolean newReads = brief.policy().callable(endpoint.catalog().tools()).stream()
                .filter(tool -> again.test(tool.label()))
                .anyMatch(tool -> !brief.policy().writes(tool) || Wording.namedLikeARead(tool));
        return kept.plus(
                explore(again, label -> newReads || again.test(label), budget, softDeadline, last, () -> false),
                outdated);
    }

    /** Where learning will take long, calls that work are watched on the side and raced at once. False if none is due. */
    private boolean raceEarly(EarlyRaces rounds, ObjLongConsumer<ServerModel> early, Deadline deadline) {
        if (brief.onlyCases() || !runner.spec().launched() || !runner.spec().throwaway() || !rounds.due()) {
            return false;
        }
        long spent = rounds.millisOfLearning();
        long restarting = restartingMillis;
        // With no read, a lost write would show only as files that differ.
        search.tryWaitingReads();
        List<CallTemplate> templates = rounds.calls();
        Watcher aside = newWatcher();
        Effects sofar = new Effects(this::whileQuick, aside, search, planners, brief.policy(), true);
        if (brief.state()) {
            sofar.sort(templates, deadline.within(spent));
        }
        Access access = runner.access();
        SavedModel known = saved(sofar, !sofar.effective().isEmpty(), templates, Map.of(), List.of(), 0);
        StateProbe probe = new StateProbe(runner, solo, sofar, aside, planners, brief, ends);
        // A write that has shown nothing would have to be waited for.
        List<CallTemplate> proven = known.writers().stream()
                .filter(writer -> !writer.is(CallTemplate.Trait.QUIET))
                .toList();
        ServerModel model = withState(
                known,
                earlyModel != null && earlyModel.state().resettable()
                        ? probe.extend(earlyModel, proven)
                        : probe.measure(endpoint, brief.state() ? proven : List.of(), known.templates(), false),
                List.of());
        earlyModel = model.state().resettable() ? model : earlyModel;
        early.accept(model, spent);
        runner.use(access);
        restartingMillis = restarting;
        rounds.done(templates);
        return true;
    }

    private Watcher newWatcher() {
        return new Watcher(this::withFewStarts, brief.hints(), runner.spec().hasStore(), search.trials::changesFiles);
    }

    /** Searches for the calls of some tools and watches those of some, each by label. */
    private SavedModel explore(
            Predicate<String> searched,
            Predicate<String> watched,
            Duration budget,
            Deadline softDeadline,
            Deadline last,
            BooleanSupplier interlude) {
        Set<String> unmet = new HashSet<>();
        Predicate<Tool> wanted = tool -> searched.test(tool.label()) || unmet.contains(tool.name());
        Supplier<List<CallTemplate>> calls = () -> search.trials.templates.stream()
                .filter(template -> !template.solo().writes() || watched.test(template.tool()))
                .toList();
        brief.operations().forEach(search::require);
        if (brief.onlyCases()
                || brief.cases().allExamples().stream()
                        .anyMatch(example -> searched.test(example.call().tool()))) {
            examples.learn(
                    brief.cases().allExamples(),
                    example -> !example.recorded() || search.mayCall(example.call()),
                    last);
        }
        if (brief.onlyCases()) {
            // A scenario's write may work only beside its rival, and which reads show it has to be learned all the
            // same.
            endpoint.catalog().tools().stream()
                    .filter(tool -> watched.test(tool.name()) && search.trials.refused(tool))
                    .forEach(tool -> unmet.add(tool.name()));
        }
        search.improve(wanted, softDeadline, last, interlude);
        new LateTools(solo, planners, endpoint)
                .find(calls.get(), last)
                .forEach((bringer, tools) -> search.adopt(tools, bringer, softDeadline, last));
        effects.lateTools.addAll(search.late);
        boolean watching = brief.state()
                && search.trials.templates.stream()
                        .anyMatch(template -> template.solo().writes());
        if (watching) {
            watch(calls, wanted, softDeadline, last);
        }
        boolean cutShort = softDeadline.passed();
        List<String> notes = watching ? List.of() : search.idleTools().suspectedRefusals(effects::idle);
        List<CallTemplate> templates = search
                .finish(
                        wanted,
                        key -> watching && runner.spec().throwaway() && !effects.writes(key),
                        softDeadline,
                        last)
                .stream()
                .filter(template -> !template.solo().writes()
                        || watched.test(template.tool())
                        || search.late.stream().anyMatch(template::calls))
                .toList();
        return saved(
                effects,
                watching,
                templates,
                watching
                        ? search.idleTools()
                                .idleWrites(
                                        effects.unproved(templates),
                                        effects::idle,
                                        key -> !last.passed() || effects.wasWatched(key))
                        : Map.of(),
                Stream.of(
                                notes.stream(),
                                givenValues.unused(),
                                examples.notes.stream().distinct().limit(MOST_NOTES))
                        .flatMap(some -> some)
                        .toList(),
                cutShort ? budget.toMillis() : 0);
    }

    private void watch(
            Supplier<List<CallTemplate>> calls, Predicate<Tool> wanted, Deadline softDeadline, Deadline last) {
        effects.sort(calls.get(), last);
        for (int round = 0; round < MOST_ROUNDS && search.relink(wanted, effects::idle, softDeadline); round++) {
            effects.sort(calls.get(), last);
        }
        boolean searchesWrites = runner.spec().throwaway() && !brief.onlyCases();
        if (searchesWrites) {
            // Each write takes a new server, so with cold starts it has to have given cause. A write that fails there
            // would waste all of its races, so this may outlast the rest.
            new HiddenPrerequisites(this::withFewStarts, effects, search.soloCalls.log, planners)
                    .find(write -> runner.resetsCheaply() || search.soloCalls.log.hasOddReply(write.key()), ends);
        }
        QuietWrites quiet = new QuietWrites(
                effects,
                this::withFewStarts,
                watcher,
                search.soloCalls,
                planners,
                runner.spec().throwaway());
        quiet.dropLinkedAmounts(last);
        quiet.watchInOtherStates(calls.get(), runner.resetsCheaply(), last);
        quiet.watchAfterOthers(
                calls.get(),
                template ->
                        search.isPrerequisite(template) || search.idleTools().meantToWrite(template),
                last);
        if (searchesWrites && !brief.policy().realState()) {
            // What this leaves is searched after the races, and is a duty until then.
            Deadline soon = last.share(restartingMillis >= MOST_RESTARTING_MILLIS ? 0 : search.trials.many() ? 0.1 : 1);
            Limits limits = limits(List.copyOf(effects.effective()), search.soloCalls.log::isSuccess);
            CallTemplate.byTool(limits.writes()).stream()
                    .map(own -> own.get(0).tool())
                    .forEach(tool -> limits.of(tool, soon)
                            .ifPresentOrElse(
                                    found -> found.forEach(effects::addEffective), () -> limitsUnknown.add(tool)));
        }
        new ProvokedRefusals(solo, effects, search.soloCalls, planners)
                .provoke(
                        Stream.concat(
                                        effects.effective().stream(),
                                        effects.possibleReaders().stream()
                                                .filter(reader -> reader.callsTool()
                                                        && reader.linked()
                                                        && wanted.test(reader.called())))
                                .toList(),
                        last);
    }

    private Limits limits(List<CallTemplate> writes, Predicate<Exchange> succeeded) {
        return new Limits(
                scenario -> inMode.apply(scenario, Mode.repeating()),
                endpoint.catalog(),
                writes,
                succeeded,
                effects.slowingDown,
                planners,
                runner.resetsCheaply());
    }

    /** The calls of a write that the state allows only once. Empty if the time ran out. */
    public Optional<List<CallTemplate>> limitsOf(String tool, ServerModel model, Deadline deadline) {
        Access access = runner.access();
        // Putting the files back would leave a quota in memory used up.
        runner.use(Access.to(endpoint, StateFacts.Reset.RESTART));
        Optional<List<CallTemplate>> found = limits(
                        model.state().provenWriters(),
                        call -> call.reply()
                                .filter(reply -> model.profiles().classify(call.request(), reply) == Outcome.OK)
                                .isPresent())
                .of(tool, deadline);
        runner.use(access);
        return found;
    }

    private SavedModel saved(
            Effects seen,
            boolean watching,
            List<CallTemplate> templates,
            Map<String, String> idle,
            List<String> notes,
            long cutShortAtMillis) {
        Set<String> writing = templates.stream()
                .filter(template -> watching && !seen.reads(template))
                .map(CallTemplate::key)
                .collect(Collectors.toSet());
        Profiles profiles = search.soloCalls.log.profiles(bare, writing::contains);
        // Of a tool that was seen to write, the other calls were refused, whatever they said.
        List<CallTemplate> kept = templates.stream()
                .filter(template -> !template.ordinary()
                        || !seen.writes(template.key())
                        || seen.effective().contains(template))
                .toList();
        return new SavedModel(
                Reuse.fingerprint(endpoint, brief, runner.spec()),
                cutShortAtMillis,
                // The call that had an effect may be one that only watching found.
                Stream.concat(
                                kept.stream(),
                                seen.effective().stream()
                                        .filter(template -> kept.stream()
                                                .noneMatch(known -> known.ordinary()
                                                        && known.key().equals(template.key()))))
                        .toList(),
                profiles.shapes(),
                profiles.replies(),
                watching ? seen.writers(templates) : List.of(),
                watching ? seen.possibleReaders() : List.of(),
                watching ? seen.sensitive() : Set.of(),
                new ToolFacts(
                        seen.footprints(),
                        List.copyOf(search.late),
                        search.withheld,
                        idle,
                        search.furthest(idle.keySet()),
                        List.copyOf(limitsUnknown)),
                search.untested,
                notes);
    }

    /** The model in another revision. */
    public ServerModel carryOver(ServerModel first, Deadline deadline) {
        return new FurtherRevision(endpoint, search, bare).model(first, deadline);
    }
}
