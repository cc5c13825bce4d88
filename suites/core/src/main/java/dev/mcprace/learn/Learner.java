package dev.mcprace.learn;

import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Style;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.Replies;
import dev.mcprace.model.SavedModel;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.MirroredHeaders;
import dev.mcprace.world.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the model of a server in one revision. One instance learns once. */
public final class Learner {
    /** The workload name of the scenarios that it runs. */
    public static final String NAME = "survey";

    /** That of the scenarios that only find out how large a call may be. */
    public static final String SIZING = "sizing";

    /** Why a tool was not tried at all, and how the reason ends for one that was not tried in every way. */
    public static final String OUT_OF_TIME = "the time ran out first; raise --time";

    public static final String SHORT_OF_TIME = "; more --time may help";

    private static final int MOST_ROUNDS = 4;
    private static final int MOST_NOTES = 12;
    private static final long MOST_RESTARTING_MILLIS = 20_000;

    private final ServerRunner runner;
    private final Endpoint endpoint;
    private final Brief brief;
    private final Profiles bare;
    private final Function<Scenario, Run> solo;
    private final Supplier<Planner> planners;
    private final CallSearch search;
    private final Examples examples;
    private final Watcher watcher;
    private final Effects effects;
    private final GivenValues givenValues;
    private long restartingMillis;

    /** The listener hears of each run, with the profiles that it was made with. */
    public Learner(ServerRunner runner, Endpoint endpoint, Brief brief, long seed, BiConsumer<Run, Profiles> listener) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        this.runner = runner;
        this.endpoint = endpoint;
        this.brief = brief;
        this.bare = Profiles.of(endpoint.catalog().tools(), brief.hints());
        this.givenValues = new GivenValues(brief, endpoint.catalog());
        this.solo = scenario -> {
            Run run = runner.run(
                    needsNewState(scenario) ? scenario.starting(start -> start.pristine(true)) : scenario,
                    bare,
                    Mode.solo(Patience.FULL));
            listener.accept(run, bare);
            givenValues.note(run.scenario());
            return run;
        };
        this.planners = () -> new Planner(random.nextLong(), endpoint.revision());
        this.search = new CallSearch(endpoint, brief, runner.spec(), this::thrifty, random);
        this.examples =
                new Examples(search.trials, search.soloCalls, runner.spec().throwaway());
        this.watcher = new Watcher(this::thrifty, brief.hints(), runner.spec().hasStore());
        this.effects = new Effects(
                this::thrifty,
                watcher,
                search.soloCalls,
                planners,
                brief.policy(),
                runner.spec().throwaway());
    }

    private boolean needsNewState(Scenario scenario) {
        return examples.needsNewState(scenario);
    }

    /** A new process only sharpens the search, so a server that is slow to start gets few of them. */
    private Run thrifty(Scenario scenario) {
        if (!scenario.start().pristine()) {
            return solo.apply(scenario);
        }
        long began = runner.world().clock().nanos();
        Run run = solo.apply(scenario.starting(start -> start.pristine(restartingMillis < MOST_RESTARTING_MILLIS)));
        restartingMillis += runner.world().clock().millisSince(began);
        return run;
    }

    /** Why this tool will not be called, if it will not. It needs no server. */
    public static Optional<String> obstacle(Tool tool, Endpoint endpoint, Policy policy) {
        return policy.objection(tool)
                .or(() -> Optional.of("it can only run as a task")
                        .filter(why -> tool.taskSupport().equals("required")
                                && !endpoint.catalog().capabilities().has("tasks")))
                .or(() -> Optional.of("its x-mcp-header marks are invalid, so a client must drop it")
                        .filter(why -> endpoint.revision().stateless()
                                && endpoint.streamPerCall()
                                && !MirroredHeaders.marksAreValid(tool.inputSchema())))
                .or(() -> Optional.of("no arguments were found that its inputSchema accepts")
                        .filter(why -> Stream.of(Style.BARE, Style.SUGGESTED, Style.VARIED)
                                .allMatch(style -> Arguments.draw(tool.inputSchema(), style, false, 1)
                                        .isEmpty())));
    }

    /** The model, and what is kept of it for later runs. */
    public record Learned(ServerModel model, SavedModel saved) {}

    /** Reuses the saved model if it still holds, and says so if it does not. */
    public Learned learn(Optional<SavedModel> saved, Duration budget, Deadline deadline) {
        Deadline unhurried = deadline.share(0.45);
        Deadline last = deadline.share(0.75);
        search.begin(List.of(), unhurried, last);
        Optional<String> stale = saved.flatMap(
                model -> new Reuse(endpoint, brief, runner.spec(), search, solo, planners).objection(model, budget));
        SavedModel model = saved.filter(unused -> stale.isEmpty()).orElseGet(() -> explore(budget, unhurried, last));
        List<String> notes = new ArrayList<>(model.notes());
        if (saved.isPresent()) {
            notes.add(stale.map(why -> "The saved server model is stale, so the server was learned again: " + why + ".")
                    .orElse("The saved server model was reused."));
        }
        if (saved.isPresent() && stale.isEmpty()) {
            effects.adopt(model);
        }
        // A change in the server's code can change these and leave its catalogue as it was.
        StateProbe.Measured state = new StateProbe(runner, solo, effects, watcher, planners, brief)
                .measure(endpoint, brief.state() ? model.writers() : List.of(), model.templates());
        notes.addAll(state.notes());
        Profiles profiles = new Profiles(bare.tools(), model.shapes(), model.replies(), state.noise(), brief.hints());
        return new Learned(
                new ServerModel(
                        endpoint,
                        model.templates(),
                        profiles,
                        state.facts(),
                        model.tools(),
                        model.untested(),
                        notes,
                        brief.cases()),
                model);
    }

    private SavedModel explore(Duration budget, Deadline unhurried, Deadline last) {
        brief.operations().forEach(search::require);
        examples.learn(
                Stream.concat(
                                brief.cases().examples().stream(),
                                brief.cases().scenarios().stream().flatMap(written -> written.examples().stream()))
                        .toList(),
                example -> !example.recorded() || search.mayCall(example.call()),
                last);
        search.improve(tool -> true, unhurried, last);
        new LateTools(solo, planners, endpoint)
                .find(List.copyOf(search.trials.templates), last)
                .forEach((bringer, tools) -> search.adopt(tools, bringer, unhurried, last));
        effects.lateTools.addAll(search.late);
        boolean watching = brief.state()
                && search.trials.templates.stream()
                        .anyMatch(template -> template.solo().writes());
        if (watching) {
            effects.sort(search.trials.templates, last);
            for (int round = 0; round < MOST_ROUNDS && search.relink(effects::idle, unhurried); round++) {
                effects.sort(search.trials.templates, last);
            }
            effects.dropLinkedAmounts(last);
            effects.watchInOtherStates(search.trials.templates, last);
            effects.watchAfterOthers(
                    search.trials.templates,
                    template -> search.isPrerequisite(template)
                            || search.idleTools().meantToWrite(template),
                    last);
            if (runner.spec().throwaway() && restartingMillis < MOST_RESTARTING_MILLIS) {
                new Amounts(solo, endpoint.catalog(), effects, planners)
                        .find(search.trials.many() ? last.share(0.1) : last);
            }
            new Refusals(solo, effects, search.soloCalls, planners)
                    .provoke(
                            Stream.concat(
                                            effects.effective().stream(),
                                            effects.possibleReaders().stream()
                                                    .filter(reader -> reader.callsTool() && reader.linked()))
                                    .toList(),
                            last);
        }
        boolean cutShort = unhurried.passed();
        List<String> notes = watching ? List.of() : search.idleTools().suspectedRefusals(effects::idle);
        List<CallTemplate> templates =
                search.finish(key -> watching && runner.spec().throwaway() && !effects.writes(key), unhurried, last);
        Set<String> writing = templates.stream()
                .filter(template -> watching && !effects.reads(template))
                .map(CallTemplate::key)
                .collect(Collectors.toSet());
        Profiles profiles = search.soloCalls.log.profiles(bare, writing::contains);
        return new SavedModel(
                Reuse.fingerprint(endpoint, brief, runner.spec()),
                cutShort ? budget.toMillis() : 0,
                // Of a tool that was seen to write, the other calls were refused, whatever they said.
                Stream.concat(
                                templates.stream()
                                        .filter(template -> !template.ordinary()
                                                || !effects.writes(template.key())
                                                || effects.effective().contains(template)),
                                effects.effective().stream()
                                        .filter(template -> templates.stream()
                                                .noneMatch(known -> known.key().equals(template.key())
                                                        && effects.effective().contains(known))))
                        .toList(),
                profiles.shapes(),
                profiles.replies(),
                watching ? effects.writers(templates) : List.of(),
                watching ? effects.possibleReaders() : List.of(),
                watching ? effects.sensitive() : Set.of(),
                new ToolFacts(
                        effects.footprints(),
                        search.late,
                        search.withheld,
                        watching
                                ? search.idleTools().idleWrites(effects.unproved(templates), effects::idle)
                                : Map.of()),
                search.untested,
                Stream.of(
                                notes.stream(),
                                givenValues.unused(),
                                examples.notes.stream().distinct().limit(MOST_NOTES))
                        .flatMap(some -> some)
                        .toList());
    }

    /** The model in another revision. State does not depend on the revision, so it is left to the first. */
    public ServerModel carryOver(ServerModel first, Deadline deadline) {
        Deadline unhurried = deadline.share(0.25);
        Deadline last = deadline.share(0.8);
        List<CallTemplate> known = first.where(template -> template.method().equals("tools/call")
                && template.callsTool()
                && template.accepted()
                && !template.is(CallTemplate.Trait.GIVEN));
        search.begin(known, unhurried, last);
        search.improve(tool -> known.stream().noneMatch(template -> template.calls(tool)), unhurried, last);
        List<CallTemplate> templates = search.finish(key -> false, unhurried, last);
        // Only a whole tool is known to have been accepted in the first revision.
        search.untested.keySet().removeIf(label -> !bare.tools().containsKey(label));
        Profiles own = search.soloCalls.log.profiles(bare, key -> false);
        Map<String, Replies> replies = new LinkedHashMap<>(own.replies());
        first.profiles()
                .replies()
                .forEach((key, kinds) ->
                        replies.merge(key, kinds, (here, there) -> there.writes() ? there : there.plus(here)));
        return new ServerModel(
                endpoint,
                templates,
                own.withReplies(replies),
                StateFacts.NONE,
                ToolFacts.NONE,
                search.untested,
                List.of(),
                Cases.NONE);
    }
}
