package dev.mcprace.learn;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Transport;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.FurthestAttempt;
import dev.mcprace.model.Planner;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Calls everything that the policy allows, one call at a time, until it has found arguments that the server accepts. */
final class CallSearch {

    private static final double VARIANTS_SHARE = 0.15;

    final SoloCalls soloCalls;
    final TriedCalls trials;
    final Map<String, String> untested = new TreeMap<>();
    final Set<String> withheld = new TreeSet<>();
    final List<Tool> late = new ArrayList<>();

    private final Endpoint endpoint;
    private final Policy policy;
    private final TargetSpec target;
    private final StateGuard guard;
    private final Agenda agenda;
    private final Linker linker;
    private final SeedRows seedRows;
    private final BooleanSupplier cheapResets;
    private final Random random;
    private final List<Tool> tools = new ArrayList<>();
    private final List<Tool> heldBack = new ArrayList<>();

    CallSearch(
            Endpoint endpoint,
            LearningOptions brief,
            TargetSpec target,
            Function<Scenario, Run> runner,
            BooleanSupplier cheapResets,
            Random random) {
        this.cheapResets = cheapResets;
        this.endpoint = endpoint;
        this.policy = brief.policy();
        this.target = target;
        this.random = random;
        this.soloCalls = new SoloCalls(
                runner,
                endpoint.revision(),
                brief.hints(),
                policy.realState(),
                target.hasFolder() && target.container() == null && !target.hasBackends(),
                random);
        this.guard = new StateGuard(runner, endpoint.revision(), policy);
        this.trials = new TriedCalls(tools, soloCalls, policy, target.throwaway(), random);

        this.linker = new Linker(trials, soloCalls, policy);
        this.seedRows = new SeedRows(runner, endpoint.revision(), trials);
        this.agenda = new Agenda(
                Proposers.table(
                        trials,
                        soloCalls,
                        linker,
                        new Repairs(trials),
                        new SampleGuesses(target.hasFolder() && !policy.realState(), endpoint.catalog()),
                        tool -> hasSeedRows() ? seedRows.guesses(tool) : Stream.empty(),
                        new Recombination(trials, soloCalls, random),
                        new CommonKeys(policy.callable(endpoint.catalog().tools())),
                        new FailedComparisons(
                                runner,
                                () -> new Planner(random.nextLong(), endpoint.revision()),
                                trials,
                                soloCalls,
                                target.hooked() && target.hasFolder()),
                        String.valueOf(target.cwd()).startsWith(TargetSpec.DIR)
                                || target.sandboxed()
                                || target.container() != null),
                trials,
                soloCalls);
    }

    /**
     * Gives every tool a first try, and on throwaway state proves that it is that before anything may be erased.
     *
     * @param known calls that worked in another revision, which only need to be tried again
     */
    void begin(List<CallTemplate> known, Deadline softDeadline, Deadline last) {
        boolean proving = known.isEmpty() && target.throwaway();
        // A new process is where a banner on stdout shows. The proof takes one anyway.
        boolean banner = endpoint.transport() == Transport.STDIO && known.isEmpty();
        if (banner && !proving) {
            guard.startAnew();
        }
        soloCalls.cautious(proving);
        ProtocolCalls.drafts(endpoint, endpoint.probeMethod(), random)
                .forEach(
                        draft -> soloCalls.perform(draft).map(Attempt::template).ifPresent(trials.templates::add));
        if (trials.templates.isEmpty()) {
            throw new SetupException("the server answered its handshake and then no request in " + endpoint.revision());
        }
        policy.callable(endpoint.catalog().tools()).forEach(tool -> firstTry(tool, known, softDeadline, last));
        if (proving) {
            proveStateIsInFolder(softDeadline);
        }
        if (banner && proving && !soloCalls.wroteMarker()) {
            guard.startAnew();
        }
        soloCalls.cautious(false);
    }

    /** A call that is known to be quick is made however late it is, so that no pass leaves its tool out of a revision. */
    private void firstTry(Tool tool, List<CallTemplate> known, Deadline softDeadline, Deadline last) {
        List<CallTemplate> own =
                known.stream().filter(template -> template.calls(tool)).toList();
        Optional<String> obstacle = policy.objection(tool)
                .or(() -> Optional.of("it was not tested in the first revision")
                        .filter(why -> !known.isEmpty() && policy.writes(tool) && own.isEmpty()))
                .or(() -> last.passed() && own.stream().noneMatch(CallTemplate::quick)
                        ? Optional.of(Obstacles.OUT_OF_TIME)
                        : Obstacles.of(tool, endpoint, policy));
        obstacle.ifPresentOrElse(why -> untested.put(tool.label(), why), () -> {
            tools.add(tool);
            own.stream()
                    .sorted(Comparator.comparingLong(CallTemplate::millis))
                    // A batch array needs only one call of a tool.
                    .filter(template -> !(softDeadline.passed() || endpoint.onlyBatches()) || trials.refused(tool))
                    .forEach(trials::keepIfAccepted);
            if (trials.refused(tool)) {
                trials.attempt(tool);
            }
        });
    }

    /** An unmarked read that names nothing gets no first try, since the state might then have been the user's. */
    void tryWaitingReads() {
        tools.stream()
                .filter(tool -> Wording.namedLikeARead(tool)
                        && trials.refused(tool)
                        && soloCalls.refusals(tool).isEmpty())
                .forEach(trials::attempt);
    }

    /** Takes out the tools that erase, if nothing can be created to prove it with. */
    private void proveStateIsInFolder(Deadline softDeadline) {
        search(
                tool -> policy.writes(tool) && !policy.erasesUnasked(tool) && trials.refused(tool),
                1,
                () -> !soloCalls.wroteMarker() && !softDeadline.passed(),
                softDeadline);
        List<Tool> erasers = tools.stream().filter(policy::erasesUnasked).toList();
        if (soloCalls.wroteMarker()) {
            prove(erasers);
            return;
        }
        erasers.stream().filter(trials::refused).forEach(tool -> {
            untested.put(tool.label(), Policy.ERASES_UNPROVED);
            withheld.add(tool.label());
            tools.remove(tool);
            heldBack.add(tool);
        });
    }

    private void prove(List<Tool> erasers) {
        if (!erasers.isEmpty()
                && target.container() == null
                && !guard.seesWrites(trials.templates, random.nextLong())) {
            erasers.forEach(soloCalls::confine);
        }
        guard.lookForStateElsewhere(trials.templates);
    }

    /** A server may take no write until a call with no marker has set it up. The proof is then made late. */
    private void releaseErasers() {
        if (heldBack.isEmpty() || CallTemplate.creators(trials.templates).isEmpty()) {
            return;
        }
        prove(heldBack);
        tools.stream()
                .filter(policy::writes)
                .flatMap(tool -> trials.accepted(tool).stream().limit(1))
                .toList()
                .forEach(soloCalls::perform);
        for (Tool tool : heldBack) {
            tools.add(tool);
            untested.remove(tool.label());
            withheld.remove(tool.label());
        }
        heldBack.clear();
        agenda.hearNews();
    }

    /** Whether this run's own proof allows a call that an earlier run made. */
    boolean allows(CallTemplate template) {
        return soloCalls.mayCall(template)
                && (!template.method().equals("tools/call")
                        || !template.callsTool()
                        || tools.stream().anyMatch(template::calls))
                && template.sources().values().stream().allMatch(source -> allows(source.template()));
    }

    boolean mayCall(Call call) {
        CallTemplate draft = CallTemplate.draft(
                call.method(), call.params(), Map.of(), call.solo().writes());
        return tools.stream().anyMatch(draft::calls);
    }

    void require(CallTemplate operation) {
        String name = operation.params().path("name").asText();
        if (operation.solo().writes() && !policy.allowWrites()) {
            untested.put(name, Policy.NEEDS_WRITES);
        } else {
            trials.templates.add(soloCalls
                    .perform(operation)
                    .map(Attempt::template)
                    .filter(CallTemplate::accepted)
                    .orElseThrow(() -> new SetupException("the operation '" + name + "' gave "
                            + soloCalls.complaint(operation.key()).orElse("no reply"))));
        }
    }

    void improve(Predicate<Tool> wanted, Deadline softDeadline, Deadline last) {
        improve(wanted, softDeadline, last, () -> false);
    }

    /** The interlude is offered after each guess, unless erasers still wait for their proof, and after the quick ones. It says whether it has used the server, and so lost what they left. */
    void improve(Predicate<Tool> wanted, Deadline softDeadline, Deadline last, BooleanSupplier interlude) {
        Runnable pause = () -> {
            if (interlude.getAsBoolean()) {
                soloCalls.startAnew(true);
                linker.rebuildState(simplestFirst(tools));
            }
        };
        BooleanSupplier goOn = () -> !softDeadline.passed()
                || (!last.passed()
                        && trials.templates.stream()
                                .noneMatch(template -> template.callsTool() && template.accepted()));
        boolean throwaway = target.throwaway() && policy.allowWrites();
        BooleanSupplier racingFirst = () -> {
            // The proof may need a read to see a write through.
            if (trials.templates.stream()
                    .anyMatch(call -> call.callsTool() && call.accepted() && Wording.seemsToRead(call, policy))) {
                releaseErasers();
            }
            if (heldBack.isEmpty()) {
                pause.run();
            }
            return goOn.getAsBoolean();
        };
        search(wanted, Proposers.QUICK, racingFirst, last);
        releaseErasers();
        search(wanted, Proposers.QUICK, racingFirst, last);
        pause.run();
        if (throwaway && goOn.getAsBoolean()) {
            linker.noteLuckyNumbers(among(wanted));
            linker.retryOnNewStore(among(wanted), simplestFirst(tools));
        }
        search(wanted, Proposers.THOROUGH, racingFirst, last);
        among(wanted).stream()
                .takeWhile(tool -> goOn.getAsBoolean())
                .limit(trials.many() ? 0 : Long.MAX_VALUE)
                .forEach(linker::linkPatiently);
        if (throwaway) {
            Prerequisites prerequisites = new Prerequisites(trials, soloCalls, cheapResets.getAsBoolean());
            prerequisites.find(among(wanted), simplestFirst(tools), last);
            if (prerequisites.shrink(last)) {
                linker.rebuildState(simplestFirst(tools));
            }
            // No write is raced before it has been watched, so further variants must leave time for that.
            Deadline variantsEnd = last.share(VARIANTS_SHARE);
            search(
                    wanted.and(tool -> !trials.refused(tool)),
                    Integer.MAX_VALUE,
                    () -> !softDeadline.passed() || !variantsEnd.passed(),
                    last);
        }
        // A reply that only reads like a refusal may be none, so such a tool is watched and raced like any other.
        tools.stream()
                .filter(wanted.and(trials::refused))
                .forEach(tool -> trials.templates.addAll(
                        trials.complaining(tool).stream().limit(4).toList()));
    }

    private boolean hasSeedRows() {
        return target.backends().makesStores() && !policy.realState();
    }

    /** Simple tools go first, since the rest builds on what they get accepted. */
    private List<Tool> among(Predicate<Tool> wanted) {
        return simplestFirst(tools.stream().filter(wanted).toList());
    }

    private void search(Predicate<Tool> wanted, int mostCost, BooleanSupplier goOn, Deadline last) {
        among(wanted).forEach(tool -> splitAsRefused(tool, last));
        agenda.hearNews();
        while (goOn.getAsBoolean()) {
            Optional<Tool> tried = agenda.step(among(wanted), mostCost);
            if (tried.isEmpty()) {
                return;
            }
            splitAsRefused(tried.get(), last);
            if (soloCalls.startsAnew()) {
                linker.rebuildState(simplestFirst(tools));
            }
        }
    }

    /** Where only a refusal lists a tool's actions, they take its place. */
    private void splitAsRefused(Tool tool, Deadline last) {
        Optional<List<Tool>> actions = soloCalls.refusals(tool).stream()
                .filter(refusal -> tool.action().isEmpty() && trials.refused(tool))
                .map(refusal -> refusal.actions(tool))
                .filter(listed -> listed.size() > 1)
                .findFirst();
        actions.ifPresent(listed -> {
            tools.remove(tool);
            for (Tool action : listed) {
                if (policy.erasesUnasked(action)) {
                    soloCalls.confine(action);
                }
                firstTry(action, List.of(), last, last);
            }
        });
    }

    /** Searches for the calls of tools that are listed only after this one. */
    void adopt(List<Tool> listed, CallTemplate bringer, Deadline softDeadline, Deadline last) {
        List<Tool> late = policy.callable(listed);
        for (Tool tool : late) {
            trials.comesAfter(
                    tool,
                    Stream.concat(bringer.prerequisites().stream(), Stream.of(bringer))
                            .toList());
            if (policy.erasesUnasked(tool)) {
                soloCalls.confine(tool);
            }
            firstTry(tool, List.of(), softDeadline, last);
        }
        this.late.addAll(late);
        improve(late::contains, softDeadline, last);
    }

    /** Looks further for the tools that were seen to do nothing. False if that found no new call. */
    boolean relink(Predicate<Tool> wanted, Predicate<String> idle, Deadline deadline) {
        int before = trials.templates.size();
        simplestFirst(tools).stream()
                .filter(tool -> wanted.test(tool)
                        && !deadline.passed()
                        && trials.accepted(tool).stream()
                                .findFirst()
                                .map(CallTemplate::key)
                                .filter(idle)
                                .isPresent())
                .forEach(tool -> {
                    linker.linkIdle(tool, idle);
                    if (hasSeedRows()) {
                        seedRows.guesses(tool).limit(3).toList().forEach(trials::keepIfAccepted);
                    }
                });
        return trials.templates.size() > before;
    }

    private static List<Tool> simplestFirst(List<Tool> tools) {
        return tools.stream()
                .sorted(Comparator.comparingInt(tool -> tool.required().size() - (tool.creates() ? 2 : 0)))
                .toList();
    }

    /** Adds the calls that only some workloads want, and says why the tools that are left were refused. */
    List<CallTemplate> finish(
            Predicate<Tool> wanted, Predicate<String> harmless, Deadline softDeadline, Deadline last) {
        Map<Tool, CallTemplate> plainest = new LinkedHashMap<>();
        tools.stream()
                .filter(wanted)
                .forEach(tool -> trials.plainest(tool)
                        .ifPresent(template -> plainest.put(
                                tool,
                                CallTemplate.draft(
                                        template.method(),
                                        template.params(),
                                        template.sources(),
                                        template.solo().writes()))));
        String remedy = softDeadline.passed() ? Obstacles.SHORT_OF_TIME : "";
        trials.templates.addAll(new SpecialCalls(endpoint, soloCalls, harmless)
                .find(
                        plainest,
                        trials.templates.stream()
                                .filter(template -> plainest.keySet().stream().anyMatch(template::calls))
                                .toList(),
                        softDeadline,
                        last));
        tools.stream().filter(wanted.and(trials::refused)).forEach(tool -> giveUpOn(tool, remedy));
        trials.templates.removeIf(template -> soloCalls.unusable(template.key()));
        return List.copyOf(trials.templates);
    }

    /** A refused call still has a reply that can go astray, so one is kept. */
    private void giveUpOn(Tool tool, String remedy) {
        Optional<CallTemplate> draft = trials.plainest(tool);
        if (draft.filter(call -> !soloCalls.unusable(call.key())
                                && soloCalls.complaint(call.key()).isEmpty())
                        .isPresent()
                && (policy.realState() || policy.erasesUnasked(tool))) {
            withheld.add(tool.label());
        }
        untested.put(
                tool.label(),
                draft.map(CallTemplate::key)
                        .flatMap(key -> soloCalls
                                .complaint(key)
                                .map(said -> soloCalls.unusable(key)
                                        ? Text.clip(said, 120)
                                        : "it refused every call: " + Text.clip(said, 120) + remedy))
                        .orElse(
                                policy.realState()
                                        ? "it could touch state that this run did not create"
                                        : policy.erasesUnasked(tool) && draft.isPresent()
                                                ? Policy.ERASES_UNPROVED
                                                : "no arguments were found that its inputSchema accepts"));
        draft.flatMap(soloCalls::perform).map(Attempt::template).ifPresent(trials.templates::add);
    }

    /** For each tool that was refused, or is among these idle ones. */
    Map<String, FurthestAttempt> furthest(Set<String> idle) {
        Map<String, FurthestAttempt> all = new TreeMap<>();
        tools.stream()
                .filter(tool -> untested.containsKey(tool.label()) || idle.contains(tool.label()))
                .forEach(tool -> soloCalls
                        .furthest(tool, idle.contains(tool.label()))
                        .ifPresent(attempt -> all.put(tool.label(), attempt)));
        return all;
    }

    IdleTools idleTools() {
        return new IdleTools(tools, trials, soloCalls, policy);
    }

    boolean isPrerequisite(CallTemplate call) {
        return trials.templates.stream()
                .flatMap(template -> template.prerequisites().stream())
                .anyMatch(first -> first.key().equals(call.key()));
    }
}
