package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Heard;
import dev.mcprace.history.Labels;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.FurthestAttempt;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Slot;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.TargetSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes one call alone, and turns what happened into a template. */
final class SoloCalls {
    /** Every look at a folder with more is slow, so what a guess has left there is thrown away. */
    private static final int MOST_FILES = 400;

    private final Function<Scenario, Run> runner;
    private final Revision revision;
    private final Hints hints;
    private final boolean realState;
    /** Whether the folder is looked at around each write. */
    private final boolean looking;

    private final ChangedFiles files = new ChangedFiles();

    private final SharedRefusals sharedRefusals = new SharedRefusals();
    private final Random random;
    /** By key, the refusal that got furthest. */
    private final Map<String, Refusal> furthest = new LinkedHashMap<>();

    private final Set<String> everPromising = new HashSet<>();

    private final Map<String, Refusal> lastAccepted = new LinkedHashMap<>();

    private final Map<String, Refusal> refusals = new LinkedHashMap<>();
    private final Set<String> unusable = new HashSet<>();
    private final Set<String> confined = new HashSet<>();
    private boolean cautious;
    private boolean wrote;
    private boolean startAnew;
    private long pauseMillis;
    private int startingFiles = -1;

    /** All that came back, of which the kinds of reply are made. */
    final ReplyLog log;

    SoloCalls(
            Function<Scenario, Run> runner,
            Revision revision,
            Hints hints,
            boolean realState,
            boolean looking,
            Random random) {
        this.runner = runner;
        this.looking = looking;
        this.revision = revision;
        this.hints = hints;
        this.realState = realState;
        this.random = random;
        this.log = new ReplyLog(hints);
    }

    /** While cautious, writes are held to what {@link RealState} allows. */
    void cautious(boolean wanted) {
        cautious = wanted;
    }

    /** Whether the state is known to be ours to throw away. */
    boolean onOwnState() {
        return !realState && !cautious;
    }

    boolean startsAnew() {
        return startAnew;
    }

    /** Whether the next call is made on a new process. */
    void startAnew(boolean wanted) {
        startAnew = wanted;
    }

    /** Between the calls that a call needs, and the call. */
    void pauseBeforeCalls(long millis) {
        pauseMillis = millis;
    }

    /** Holds one tool to that for good. */
    void confine(Tool tool) {
        confined.add(tool.label());
    }

    boolean confines(Tool tool) {
        return confined.contains(tool.label()) || confined.contains(tool.name());
    }

    /** Whether a marker has been written, by which state outside the scratch folder can be found. */
    boolean wroteMarker() {
        return wrote;
    }

    boolean mayCall(CallTemplate draft) {
        return !unusable.contains(draft.key())
                && !((realState
                                || cautious
                                || confined.contains(draft.params().path("name").asText())
                                || confined.contains(draft.tool()))
                        && draft.solo().writes()
                        && !draft.method().equals(Exchange.OPERATION)
                        && !RealState.touchesOnlyOurs(draft, realState ? hints.values() : Map.of()));
    }

    /** Empty if no reply came; the tool is then not tried again. */
    Optional<Attempt> perform(CallTemplate draft) {
        if (!mayCall(draft)) {
            return Optional.empty();
        }
        Planner planner = new Planner(random.nextLong(), revision);
        Call call = planner.call(draft);
        List<Step> look = looking && draft.solo().writes() && draft.ordinary() ? List.of(new Step.Look()) : List.of();
        // Whether a server takes a large request is not our question, so what comes of one is not judged.
        Run run = runner.apply(planner.scenario(
                        draft.is(CallTemplate.Trait.BULK) ? Learner.UNJUDGED : Learner.NAME,
                        Step.Send.of(
                                draft.callsTool()
                                        ? call.withMeta("progressToken", "p" + random.nextInt(1_000_000))
                                        : call))
                .around(pauseMillis == 0 ? look : List.of(new Step.Pause(pauseMillis)), List.of())
                .observing(look)
                .starting(
                        start -> start.roots(draft.is(CallTemplate.Trait.ROOTS)).pristine(startAnew)));
        startAnew = run.snapshots().stream()
                .anyMatch(left ->
                        !left.whole() || left.files().size() + left.folders().size() > MOST_FILES + startingFiles);
        startingFiles = startingFiles < 0
                ? run.snapshots().stream()
                        .mapToInt(
                                first -> first.files().size() + first.folders().size())
                        .min()
                        .orElse(-1)
                : startingFiles;
        Exchange exchange = run.ledger().find(call.label()).orElse(null);
        if (exchange == null || tookScratchFolder(draft, run.snapshots())) {
            startAnew |= exchange != null;
            return Optional.empty();
        }
        boolean worded =
                exchange.accepted() && Wording.complains(exchange.reply().orElseThrow());
        boolean changedFiles = run.snapshots().size() == 2
                && files.between(run.snapshots().get(0), run.snapshots().get(1), !exchange.accepted() || worded);
        boolean complains = worded
                || (exchange.accepted() && run.snapshots().size() == 2 && sharedRefusals.has(exchange, changedFiles));
        boolean promising = exchange.accepted() && !complains;
        wrote |= cautious && promising && draft.solo().writes();
        Refusal said = Refusal.of(draft, exchange, run);
        // A call that was padded to get a large reply is no example for the user to mend.
        if (!draft.is(CallTemplate.Trait.BULK)) {
            note(said, promising);
        }
        if (exchange.state() != Exchange.State.ANSWERED && exchange.state() != Exchange.State.REFUSED) {
            if (draft.ordinary()) {
                unusable.add(draft.key());
                furthest.put(
                        draft.key(), new Refusal(draft, said.calls(), said.words() + " when called alone", List.of()));
            }
            return Optional.empty();
        }
        Exchange last = run.ledger().find(Labels.task(call.label())).orElse(exchange);
        if (last.state() == Exchange.State.PENDING) {
            return Optional.empty();
        }
        log.saw(exchange);
        Exchange first = run.ledger().exchanges().stream()
                .filter(round -> round.call().equals(call.label()))
                .findFirst()
                .orElseThrow();
        boolean reflects = last.reply()
                .filter(reply -> !Collections.disjoint(Markers.in(reply.body()), exchange.markers()))
                .isPresent();
        CallTemplate template = new CallTemplate(
                draft.method(),
                draft.params(),
                draft.sources(),
                new Call.Solo(
                        (last.endedAt() - first.sentAt()) / 1_000_000 + 1,
                        reflects,
                        draft.solo().writes()),
                traits(draft, exchange.accepted(), first, run),
                exchange.reply().map(reply -> Json.write(reply.json()).length()).orElse(0),
                promising ? offers(exchange, run.dir(), draft) : Map.of(),
                Links.arguments(draft).keySet().stream()
                        .filter(pointer -> Field.at(pointer).isKey())
                        .collect(Collectors.toSet()),
                null);
        Slot slot = draft.slot();
        Attempt attempt =
                new Attempt(slot == null ? template : template.withSlot(slot), exchange, complains, said, changedFiles);
        if (attempt.promising()) {
            everPromising.add(template.key());
        }
        return Optional.of(attempt);
    }

    /** Whether each reply of this tool so far was a refusal, or read like one. */
    boolean onlyComplains(String key) {
        return furthest.containsKey(key) && !everPromising.contains(key);
    }

    /** The server may have no other place to work in, so such a call is not kept. */
    private static boolean tookScratchFolder(CallTemplate draft, List<Snapshot> looks) {
        Predicate<Snapshot> empty =
                look -> look.files().isEmpty() && look.folders().isEmpty();
        return looks.size() == 2
                && !empty.test(looks.get(0))
                && empty.test(looks.get(1))
                && !draft.is(CallTemplate.Trait.GIVEN)
                && Json.anyText(draft.params(), TargetSpec.DIR::equals);
    }

    private void note(Refusal said, boolean promising) {
        String key = said.draft().key();
        if (promising) {
            lastAccepted.put(key, said);
        } else if (refusals.putIfAbsent(key + said.kind(), said) == null) {
            furthest.merge(
                    key, said, (known, now) -> now.isFurtherThan(known) || now.linksMoreThan(known) ? now : known);
        }
    }

    private static Set<CallTemplate.Trait> traits(CallTemplate draft, boolean accepted, Exchange first, Run run) {
        List<Message> heard = run.ledger().heard().stream()
                .filter(said -> said.event().at() > first.sentAt())
                .map(Heard::message)
                .toList();
        Map<CallTemplate.Trait, Boolean> shown = Map.of(
                CallTemplate.Trait.ACCEPTED,
                accepted,
                CallTemplate.Trait.ASKS,
                first.result().has("inputRequests")
                        || heard.stream()
                                .anyMatch(message ->
                                        message.isRequest() && !message.method().equals("ping")),
                CallTemplate.Trait.TALKS,
                heard.stream().anyMatch(message -> message.method().matches("notifications/(progress|message)")),
                CallTemplate.Trait.TASK,
                first.taskId().isPresent(),
                CallTemplate.Trait.BULK,
                draft.is(CallTemplate.Trait.BULK),
                CallTemplate.Trait.ROOTS,
                draft.is(CallTemplate.Trait.ROOTS),
                CallTemplate.Trait.GIVEN,
                draft.is(CallTemplate.Trait.GIVEN));
        return shown.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private Map<String, JsonNode> offers(Exchange exchange, String dir, CallTemplate draft) {
        Map<String, JsonNode> offers = new LinkedHashMap<>();
        if (!exchange.isToolCall()) {
            return offers;
        }
        Message reply = exchange.reply().orElseThrow();
        Collection<JsonNode> arguments =
                Json.leaves(exchange.request().params()).values();
        ReplyValues.of(reply).forEach((selector, value) -> {
            JsonNode portable =
                    value.isTextual() ? TextNode.valueOf(value.asText().replace(dir, "{dir}")) : value;
            boolean echoed = value.isTextual() && arguments.contains(value);
            if (!echoed
                    && Policy.mayReuse(portable.asText())
                    && (!realState
                            || !draft.solo().writes()
                            || RealState.minted(selector, reply, exchange.markers()))) {
                offers.put(selector, portable);
            }
        });
        return offers;
    }

    /** One for each reason that the server has given, oldest first. */
    List<Refusal> refusals(Tool tool) {
        return refusals.values().stream()
                .filter(refusal -> refusal.draft().calls(tool))
                .toList();
    }

    /** What the server said to the refused call of this tool that got furthest. */
    Optional<String> complaint(String key) {
        return Optional.ofNullable(furthest.get(key)).map(Refusal::words);
    }

    Optional<CallTemplate> furthestRefused(Tool tool) {
        return furthest.values().stream()
                .map(Refusal::draft)
                .filter(draft -> draft.calls(tool))
                .findFirst();
    }

    /** A call that was accepted got further than any that was not, unless it was by chance and so none was kept. */
    Optional<FurthestAttempt> furthest(Tool tool, boolean someWereKept) {
        return Stream.concat(lastAccepted.values().stream().filter(said -> someWereKept), furthest.values().stream())
                .filter(said -> said.draft().calls(tool))
                .findFirst()
                .map(said -> said.asAttempt(tool));
    }

    boolean unusable(String key) {
        return unusable.contains(key);
    }

    Hints hints() {
        return hints;
    }
}
