package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.confirm.HitRate;
import dev.mcprace.confirm.Holds;
import dev.mcprace.confirm.SoloTraces;
import dev.mcprace.confirm.Tester;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Transport;
import dev.mcprace.learn.Discovery;
import dev.mcprace.learn.SoloReplies;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.DrivenClient;
import dev.mcprace.run.LeakWatch;
import dev.mcprace.run.Runner;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a saved scenario again. One try decides a schedule that a hook forces, if the fault shows. If it does not, an edit may
 * only have moved the lines, so every schedule of the pair is tried. What no hook can force is sampled.
 */
public final class Replay {
    /**
     * What is replayed.
     *
     * @param transport that of a client; a server's is found anew
     * @param foreign whether this user has neither saved it nor vouched for it
     */
    public record Case(
            Suspicion kind,
            boolean serial,
            Scenario scenario,
            Profiles profiles,
            Transport transport,
            @Nullable HitRate hitRate,
            boolean foreign) {}

    private final Settings settings;
    private final Case saved;
    private final List<Counterexample> seen = new ArrayList<>();
    private final List<Exchange> raced = new ArrayList<>();
    private final List<Caveat> doubts = new ArrayList<>();
    private Holds.Sweep sweep = Holds.Sweep.NONE;
    private int reached;
    private int runs;

    private Replay(Settings settings, Case saved) {
        this.settings = settings;
        this.saved = saved;
    }

    /** One after the other, as a regression suite. */
    public static CampaignResult all(List<Supplier<CampaignResult>> replays) {
        List<CampaignResult> results = new ArrayList<>();
        for (Supplier<CampaignResult> replay : replays) {
            if (results.stream()
                    .noneMatch(result -> result.interrupted()
                            || (result.settings().failFast() && result.verdict() == Verdict.FAIL))) {
                results.add(replay.get());
            }
        }
        return CampaignResult.join(
                results, results.stream().mapToLong(CampaignResult::millis).sum());
    }

    /** With no number of times, it chooses one. */
    public static CampaignResult run(
            World world,
            DrivenClient.Factory clients,
            Settings settings,
            Case saved,
            @Nullable Integer times,
            Progress progress) {
        Scenario scenario = saved.scenario;
        settings.requireSafeWrites(scenario.writes());
        if (!settings.target().launched() && scenario.steps().stream().anyMatch(Step::needsLaunch)) {
            throw new SetupException(
                    "this finding is about the server's processes, so mcprace has to launch it. Give its command after --.");
        }
        long began = world.clock().nanos();
        Stats stats = new Stats();
        try (DataGuard guard = new DataGuard(world, settings, scenario.writes() && !scenario.testsClient());
                Runner runner = scenario.testsClient()
                        ? clients.open(
                                settings.target(), saved.transport, settings.timeouts(), settings.watching(stats))
                        : guard.runner(settings.watching(stats))) {
            Endpoint endpoint = runner instanceof DrivenClient client
                    ? client.greet(scenario.revision())
                    : endpoint(new Discovery((ServerRunner) runner, settings.timeouts(), scenario.revision()), saved);
            Replay replay = new Replay(settings, saved);
            replay.requireAllowed(endpoint.catalog());
            boolean interrupted = false;
            try {
                if (runner instanceof ServerRunner server) {
                    guard.lookFirst(server, endpoint);
                    guard.check();
                }
                replay.repeat(runner, times, stats, progress);
            } catch (LeakWatch.Leak e) {
                replay.doubts.add(Caveat.stoppedEarly(e.getMessage()));
            } catch (Interrupted e) {
                interrupted = true;
            }
            return new CampaignResult(
                    settings,
                    endpoint.catalog().serverName(),
                    runner.transport(),
                    List.of(scenario.revision()),
                    stats,
                    replay.findings(),
                    replay.doubts,
                    Map.of(),
                    replay.seen.isEmpty()
                            ? List.of(saved.kind.rule().id() + " was reproduced 0 of " + replay.runs
                                    + (replay.runs == 1 ? " time." : " times.") + replay.assurance())
                            : List.of(),
                    List.of(),
                    new Pairs(),
                    new Duties(),
                    world.clock().millisSince(began),
                    interrupted,
                    null);
        }
    }

    private static Endpoint endpoint(Discovery discovery, Case saved) {
        return saved.kind.rule() == Rule.LOST_BETWEEN_WORKERS
                        && saved.scenario.calls().stream()
                                .allMatch(call -> call.method().equals("tools/list"))
                ? discovery.unlisted()
                : discovery.first();
    }

    private void repeat(Runner runner, @Nullable Integer times, Stats stats, Progress progress) {
        Scenario scenario = saved.scenario;
        Profiles profiles =
                saved.profiles.with(saved.profiles.hints().plus(settings.state().hints()));
        Tester tester =
                new Tester(runner, doubts.isEmpty() ? SoloReplies.refreshed(profiles, scenario, runner) : profiles);
        Scenario held = scenario;
        // A fault that costs a timeout each time needs no twenty of them once it has shown.
        Deadline enough = runner.world().clock().in(settings.untilDone() ? Duration.ofMinutes(1) : settings.time());
        for (int wanted = 1;
                runs < wanted && doubts.isEmpty() && (seen.isEmpty() || !(enough.passed() || settings.failFast()));
                runs++) {
            progress.status("replay " + (runs + 1) + " of " + wanted, stats, Math.min(1, seen.size()));
            Optional<Trial> trial = tester.again(
                    held,
                    seen.isEmpty() && saved.kind.rule().family().equals("liveness") ? WaitLimit.FULL : WaitLimit.BRIEF,
                    true);
            if (trial.isEmpty()) {
                if (seen.isEmpty()) {
                    doubts.add(Caveat.of("The server stopped taking connections."));
                }
                break;
            }
            Evidence evidence = trial.get().evidence();
            evidence.unauthorized().stream()
                    .findFirst()
                    .ifPresent(call -> doubts.add(Caveat.of(call.subject() + " was refused with HTTP " + call.status()
                            + ", so the scenario tests nothing.")));
            evidence.history()
                    .all(Event.Checked.class)
                    .filter(checked -> checked.what().equals(Event.Checked.UNEVALUATED + saved.kind.cause()))
                    .findFirst()
                    .ifPresent(checked ->
                            doubts.add(Caveat.of("The invariant could not be checked: " + checked.output())));
            raced.addAll(evidence.exchanges(Call.labels(scenario.burst())).stream()
                    .filter(call -> call.isToolCall() && call.reply().isPresent())
                    .toList());
            shown(trial.get()).or(() -> tester.lateExit().flatMap(this::shown)).ifPresent(found -> {
                seen.add(found);
                // The trace takes another run, and a stop during it must not lose what was seen.
                if (seen.size() == 1) {
                    seen.set(0, SoloTraces.added(tester, seen.get(0)));
                }
            });
            boolean forced = evidence.history().did(Action.HOLD);
            if (!seen.isEmpty()) {
                wanted = times != null ? times : forced ? 0 : HitRate.LEAST_TRIES;
                continue;
            }
            reached += forced && runs > 0 && runs <= sweep.schedules().size() ? 1 : 0;
            sweep = runs == 0 ? Holds.sweep(tester, scenario) : sweep;
            wanted = triesBeforeAPass(times, enough.passed());
            held = afterMiss();
        }
        if (seen.isEmpty()
                && !raced.isEmpty()
                && raced.stream().allMatch(call -> !call.accepted() && profiles.knowsShapeOf(call.request()))) {
            doubts.add(
                    Caveat.of("The server now refuses every call of the race, so the scenario tests nothing. It said: "
                            + Text.clip(raced.get(0).describe(), 200)));
        }
    }

    /** The sweep is never cut short, since a hold or a kill in the wrong place would pass for a fix. */
    private int triesBeforeAPass(@Nullable Integer times, boolean late) {
        int swept = sweep.schedules().size();
        int samples = times != null
                ? times
                : sweep.complete()
                        ? 2
                        : late || saved.hitRate == null || isHeld() ? HitRate.LEAST_TRIES : saved.hitRate.triesNeeded();
        return (isHeld() && !sweep.complete()) || times != null ? Math.max(swept + 1, samples) : swept + samples;
    }

    private boolean isHeld() {
        return saved.scenario.hold().isPresent()
                || saved.scenario.steps().stream().anyMatch(Step.Kill.class::isInstance);
    }

    /** Each schedule in turn, and the calls together. A race that luck has found gets its further tries as it was. */
    private Scenario afterMiss() {
        List<Scenario> schedules = sweep.schedules();
        int turn = isHeld() ? runs % (schedules.size() + 1) : runs;
        return turn < schedules.size() ? schedules.get(turn) : saved.scenario.holding(null);
    }

    /** What a replay that showed nothing is worth. */
    private String assurance() {
        if (!doubts.isEmpty()) {
            return "";
        }
        if (sweep.complete() && runs > sweep.schedules().size()) {
            return sweep.schedules().isEmpty()
                    ? " Neither call waits for anything now."
                    : " Those tries cover every single preemption of its calls, of which there are " + reached + ".";
        }
        if (saved.scenario.hold().isPresent()) {
            return reached > 0
                    ? " A call was held at " + reached + " points. The rest was left to timing."
                    : " It was found with a hold, and no hook could hold a call now, so this pass proves little.";
        }
        HitRate rate = saved.hitRate;
        if (rate == null || isHeld()) {
            return "";
        }
        if (rate.hits() == 0) {
            return " It was seen in the search and never repeated, so this pass proves little.";
        }
        long percent = (long)
                Math.floor(100 * (1 - rate.chanceToHide(runs - sweep.schedules().size())));
        return " It showed in " + rate.hits() + " of " + rate.tries()
                + " tries when it was found, so these would have shown it" + " with a chance of "
                + Math.min(99, percent) + "%.";
    }

    private List<Finding> findings() {
        return seen.stream()
                .max(Comparator.comparing(found -> found.suspicion().severity()))
                .filter(found ->
                        !settings.grading().off().contains(found.suspicion().rule()))
                .map(found -> new Finding(found, found, saved.serial, seen.size(), runs, List.of()))
                .stream()
                .toList();
    }

    /** What a foreign file says of its tools is not believed: the server's own list decides, as it does in a run. */
    private void requireAllowed(Catalog catalog) {
        if (saved.scenario.testsClient()) {
            return;
        }
        Policy given = settings.policy();
        Stream.concat(
                        Stream.concat(
                                settings.target().setup().calls().stream(),
                                saved.scenario.steps().stream()
                                        .flatMap(step -> step instanceof Step.Invariant invariant
                                                ? Stream.ofNullable(invariant.read())
                                                : Stream.empty())),
                        saved.scenario.calls().stream().filter(Call::callsTool).map(Call::params))
                .filter(params -> Markers.in(params.path("name")).isEmpty()
                        || catalog.tool(params.path("name").asText()).isPresent())
                .forEach(params -> {
                    // One that is listed only later can be judged by its name alone.
                    Optional<Tool> listed = catalog.tool(params.path("name").asText());
                    Tool tool = Actions.called(listed.map(Tool::json).orElse(params), params);
                    Set<String> named = saved.foreign || !given.only().isEmpty() ? given.only() : Set.of(tool.name());
                    new Policy(
                                    true,
                                    given.realState() || !settings.target().throwaway(),
                                    named,
                                    given.skipped(),
                                    given.allowed(),
                                    Set.of(),
                                    Set.of())
                            .filtered(given.filter())
                            .objection(tool)
                            .ifPresent(why -> {
                                throw new SetupException(
                                        "this finding calls '" + tool.label() + "', which may not be called: " + why);
                            });
                    settings.requireSafeWrites(saved.foreign && listed.isPresent() && given.writes(tool));
                });
        saved.profiles.tools().keySet().stream()
                .filter(tool ->
                        catalog.tool(tool).isEmpty() && !saved.scenario.start().cold())
                .forEach(tool -> doubts.add(Caveat.of(
                        "The server no longer lists the tool '" + tool + "', so the scenario tests nothing.")));
    }

    /** The saved fault, or else any other error: a scenario that now fails in another way has not been fixed. */
    private Optional<Counterexample> shown(Trial trial) {
        Rule rule = saved.kind.rule();
        return trial.suspicions().stream()
                .map(found ->
                        rule == Rule.SLOW_CALL && found.proof() == Proof.TIMING ? found.as(Rule.SLOW_CALL) : found)
                .filter(found -> found.rule() == rule
                        || (found.severity() == Severity.ERROR
                                && (found.proof() == Proof.FRAMES || found.proof() == Proof.SERIAL_RUNS)))
                .min(Comparator.comparing(found -> found.rule() != rule))
                .map(found -> new Counterexample(found, trial.evidence()));
    }
}
