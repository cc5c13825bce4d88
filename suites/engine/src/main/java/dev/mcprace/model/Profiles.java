package dev.mcprace.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What checks need to know of the tools. A finding keeps its share, for replay. All but {@code tools} are by {@link #key}.
 *
 * @param shapes the forms of each tool's successes, by which a reply that has gone astray is recognised
 * @param noise the places in a reply or a file that differ between equal serial runs
 */
public record Profiles(
        Map<String, JsonNode> tools,
        Map<String, Set<JsonNode>> shapes,
        Map<String, Replies> replies,
        Map<String, Set<String>> noise,
        Hints hints)
        implements Outcome.Classifier {

    /** As a place of noise: all but the markers. */
    public static final String ALL_BUT_MARKERS = "*";

    /** Among the places that vary, this stands for the whole reply, as of a read that picks a record at random. */
    public static final String ALL = "**";

    public static final Profiles NONE = of(List.of(), Hints.NONE);

    public static Profiles of(List<Tool> tools, Hints hints) {
        Map<String, JsonNode> byName = new LinkedHashMap<>();
        tools.forEach(tool -> byName.put(tool.name(), tool.json()));
        return new Profiles(byName, Map.of(), Map.of(), Map.of(), hints);
    }

    public Profiles with(Hints other) {
        return new Profiles(tools, shapes, replies, noise, other);
    }

    public Profiles withReplies(Map<String, Replies> other) {
        return new Profiles(tools, shapes, other, noise, hints);
    }

    /** With the shape of this call's reply as one of its tool's own. */
    public Profiles withShapeOf(Exchange call) {
        Map<String, Set<JsonNode>> more = new LinkedHashMap<>(shapes);
        call.reply()
                .flatMap(this::shapeOf)
                .filter(shape -> !fits(call.request(), shape))
                .ifPresent(shape -> more.computeIfPresent(
                        key(call.request()),
                        (key, own) -> Stream.concat(own.stream(), Stream.of(shape))
                                .collect(Collectors.toCollection(LinkedHashSet::new))));
        return new Profiles(tools, more, replies, noise, hints);
    }

    /** Names one tool or action of a tool, prompt or resource. */
    public static String key(String method, JsonNode params) {
        JsonNode name = params.has("name") ? params.path("name") : params.path("uri");
        String action = Actions.of(params);
        return name.asText("").isEmpty()
                ? method
                : Markers.blanked(method + " " + name.asText() + (action.isEmpty() ? "" : " " + action));
    }

    /** That of the calls with this label. */
    public static String keyOf(String label) {
        String name = Actions.toolOf(label);
        return "tools/call " + name
                + (name.equals(label) ? "" : " " + label.substring(name.length() + 2, label.length() - 1));
    }

    public static String key(Message request) {
        return key(request.method(), request.params());
    }

    /** A tool with no fields if the request calls none that is listed. */
    public Tool toolOf(Message request) {
        JsonNode tool = request.method().equals("tools/call")
                ? tools.get(request.params().path("name").asText())
                : null;
        return new Tool(tool == null ? MissingNode.getInstance() : tool);
    }

    @Override
    public Outcome classify(Message request, Message reply) {
        if (hints.isBusy(reply)) {
            return Outcome.NO_EFFECT;
        }
        boolean failure = hints.isFailure(reply);
        Replies known = replies.get(key(request));
        if (known == null || (!failure && reply.interim(request))) {
            return failure ? Outcome.UNKNOWN : Outcome.OK;
        }
        ReplyKind kind = ReplyKind.of(request, reply, hints, known.writes());
        if (!failure && Replies.covers(known.successes(), kind)) {
            return Outcome.OK;
        }
        // Whatever its form, a read that shows what other calls wrote has worked.
        if (!failure && !known.writes() && !Markers.in(request.params()).containsAll(Markers.in(reply.body()))) {
            return Outcome.OK;
        }
        return Replies.covers(known.refusals(), kind) ? Outcome.NO_EFFECT : Outcome.UNKNOWN;
    }

    /** Whether a tool that works alone has failed, in a way that is not declared normal. */
    public boolean failedThoughItWorks(Exchange call) {
        Replies known = call.failed() ? replies.get(key(call.request())) : null;
        return known != null && !known.successes().isEmpty() && !call.abandoned() && !hints.isBusy(call);
    }

    /** The calls that work, and were turned away for their credentials. Between users, only the set-up has to get through. */
    public List<Exchange> unauthorized(Scenario scenario, Ledger ledger) {
        return (scenario.oracle() == Oracle.IDENTITIES ? Step.calls(scenario.setUp()) : scenario.calls())
                .stream()
                        .flatMap(call -> ledger.find(call.label()).stream())
                        .filter(call -> call.unauthorized() && failedThoughItWorks(call))
                        .toList();
    }

    /** Whether it has failed though it works, and in a way that was never seen alone. */
    public boolean failedInNewWay(Exchange call) {
        return failedThoughItWorks(call)
                && kindOf(call)
                        .filter(requireNonNull(replies.get(key(call.request())))::knows)
                        .isEmpty();
    }

    /** Empty if the call was not answered. */
    public Optional<ReplyKind> kindOf(Exchange call) {
        boolean writes =
                replies.getOrDefault(key(call.request()), Replies.none(true)).writes();
        return call.reply()
                .map(reply -> ReplyKind.of(call.request(), reply, hints, writes))
                .or(() -> Optional.of(new ReplyKind(List.of("HTTP " + call.status())))
                        .filter(kind -> call.state() == Exchange.State.REFUSED));
    }

    /** Empty for a failure or a result with nothing in it, which any tool might give. */
    public Optional<JsonNode> shapeOf(Message reply) {
        return hints.isFailure(reply) ? Optional.empty() : Shapes.of(hints.masked(reply.payload()));
    }

    public boolean knowsShapeOf(Message request) {
        return shapes.containsKey(key(request));
    }

    public boolean fits(Message request, JsonNode shape) {
        return shapes.getOrDefault(key(request), Set.of()).stream().anyMatch(known -> Shapes.compatible(known, shape));
    }

    /** With the noise of files, and otherwise only what these calls need. */
    public Profiles restrictedTo(Set<String> keys) {
        Map<String, JsonNode> someTools = new LinkedHashMap<>(tools);
        someTools
                .keySet()
                .removeIf(name -> keys.stream().noneMatch(key -> (key + " ").startsWith("tools/call " + name + " ")));
        return new Profiles(someTools, only(shapes, keys), only(replies, keys), noise, hints);
    }

    private static <T> Map<String, T> only(Map<String, T> all, Set<String> keys) {
        Map<String, T> some = new LinkedHashMap<>(all);
        some.keySet().retainAll(keys);
        return some;
    }
}
