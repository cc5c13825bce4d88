package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.CallTemplate;
import dev.mcprace.workload.Planner;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Makes one call alone, and turns what happened into a recipe. */
final class SoloCalls {
    private final Function<Scenario, Run> runner;
    private final Revision revision;
    private final Profiles profiles;
    private final boolean realState;
    private final Map<String, String> complaints = new HashMap<>();
    private final Map<String, Refusal> refusals = new LinkedHashMap<>();
    private final Set<String> unusable = new HashSet<>();
    private final Set<String> confined = new HashSet<>();
    private long seed;
    private boolean cautious;

    private boolean wrote;

    SoloCalls(Function<Scenario, Run> runner, Revision revision, Profiles profiles, boolean realState, long seed) {
        this.runner = runner;
        this.revision = revision;
        this.profiles = profiles;
        this.realState = realState;
        this.seed = seed;
    }

    /** While cautious, writes are held to what {@link RealState} allows. */
    void cautious(boolean wanted) {
        cautious = wanted;
    }

    /** Holds one tool to that for good. */
    void confine(Tool tool) {
        confined.add(tool.name());
    }

    /** Whether a marker has been written, by which state outside the scratch folder can be found. */
    boolean wroteMarker() {
        return wrote;
    }

    /** Empty if no reply came; the tool is then not tried again. */
    Optional<CallTemplate> perform(CallTemplate draft) {
        if (unusable.contains(draft.key())
                || ((realState
                                || cautious
                                || confined.contains(draft.params().path("name").asText()))
                        && draft.solo().writes()
                        && !draft.method().equals(Exchange.OPERATION)
                        && !RealState.touchesOnlyOurs(draft))) {
            return Optional.empty();
        }
        Planner planner = new Planner(seed++, revision);
        Call call = planner.call(draft);
        // Whether a server takes a large request is not our question, so what comes of one is not judged.
        Scenario scenario = planner.scenario(
                draft.is(CallTemplate.Trait.BULK) ? Survey.SIZING : "survey",
                Step.Send.of(draft.callsTool() ? call.withMeta("progressToken", "p" + seed) : call));
        Run run = runner.apply(draft.is(CallTemplate.Trait.ROOTS) ? scenario.needing(Need.ROOTS) : scenario);
        Optional<Exchange> last = run.ledger().find(call.label());
        if (last.isEmpty()) {
            return Optional.empty();
        }
        Exchange exchange = last.get();
        boolean accepted = exchange.reply()
                .filter(reply -> !profiles.hints().isFailure(reply))
                .isPresent();
        wrote |= cautious && accepted && draft.solo().writes();
        if (!accepted) {
            Refusal refusal = Refusal.of(draft, exchange, run.dir());
            if (refusals.putIfAbsent(draft.key() + refusal.kind(), refusal) == null) {
                complaints.put(draft.key(), refusal.words());
            }
        }
        if (exchange.state() != Exchange.State.ANSWERED && exchange.state() != Exchange.State.REFUSED) {
            if (!draft.ordinary()) {
                return Optional.empty();
            }
            unusable.add(draft.key());
            complaints.put(draft.key(), exchange.outcome() + " when called alone");
            return Optional.empty();
        }
        Exchange outcome = run.ledger().find(Labels.task(call.label())).orElse(exchange);
        if (outcome.state() == Exchange.State.PENDING) {
            return Optional.empty();
        }
        exchange.reply()
                .filter(reply -> exchange.taskId().isEmpty())
                .ifPresent(reply -> profiles.learn(exchange.request(), reply));
        Exchange firstRound = run.ledger().exchanges().stream()
                .filter(round -> round.call().equals(call.label()))
                .findFirst()
                .orElseThrow();
        boolean reflects = outcome.reply()
                .filter(reply -> !Collections.disjoint(Markers.in(reply.outcome()), exchange.markers()))
                .isPresent();
        return Optional.of(new CallTemplate(
                draft.method(),
                draft.params(),
                draft.sources(),
                new Call.Solo(
                        (outcome.endedAt() - firstRound.sentAt()) / 1_000_000 + 1,
                        reflects,
                        draft.solo().writes()),
                traits(draft, accepted, firstRound, run),
                exchange.reply().map(reply -> reply.json().toString().length()).orElse(0),
                offers(exchange, run.dir(), draft)));
    }

    private static Set<CallTemplate.Trait> traits(CallTemplate draft, boolean accepted, Exchange firstRound, Run run) {
        List<Message> heard = run.history()
                .all(Event.Received.class)
                .filter(received -> received.at() > firstRound.sentAt())
                .flatMap(received -> received.frame().messages().stream())
                .toList();
        Map<CallTemplate.Trait, Boolean> shown = Map.of(
                CallTemplate.Trait.ACCEPTED, accepted,
                CallTemplate.Trait.ASKS,
                        firstRound.result().has("inputRequests")
                                || heard.stream()
                                        .anyMatch(message -> message.isRequest()
                                                && !message.method().equals("ping")),
                CallTemplate.Trait.TALKS,
                        heard.stream()
                                .anyMatch(message -> message.method().matches("notifications/(progress|message)")),
                CallTemplate.Trait.TASK, firstRound.taskId().isPresent(),
                CallTemplate.Trait.BULK, draft.is(CallTemplate.Trait.BULK),
                CallTemplate.Trait.ROOTS, draft.is(CallTemplate.Trait.ROOTS));
        return shown.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private Map<String, JsonNode> offers(Exchange exchange, String dir, CallTemplate draft) {
        Map<String, JsonNode> offers = new LinkedHashMap<>();
        if (!exchange.accepted() || !exchange.isToolCall()) {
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

    /** The newest reason that the server has given for refusing this tool. */
    Optional<String> complaint(String key) {
        return Optional.ofNullable(complaints.get(key));
    }

    boolean unusable(String key) {
        return unusable.contains(key);
    }
}
