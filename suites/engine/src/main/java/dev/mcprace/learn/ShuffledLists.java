package dev.mcprace.learn;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.compare.Noise;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.wire.Markers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/**
 * A link names a value by its place in a reply. In a list that comes in any order, as a hash map's does, that is another
 * record in each run, and all that the call changes would be taken for noise. So such a value is named as it is.
 */
final class ShuffledLists {
    /** A list of two shows itself in 15 cases of 16. */
    private static final int LOOKS = 5;

    private final SoloCalls soloCalls;
    private final Map<String, List<JsonNode>> seen = new HashMap<>();
    private final Map<String, Optional<Attempt>> atStart = new HashMap<>();

    ShuffledLists(SoloCalls soloCalls) {
        this.soloCalls = soloCalls;
    }

    /** Empty if it takes nothing from such a list. */
    Optional<CallTemplate> pinned(CallTemplate guess) {
        Map<String, CallTemplate.Source> kept = new LinkedHashMap<>(guess.sources());
        kept.values().removeIf(source -> soloCalls.onOwnState() && isShuffled(source));
        JsonNode params = Json.mapLeaves(
                guess.params(),
                (at, own) -> guess.sources().containsKey(at) && !kept.containsKey(at)
                        ? ReplyValues.convert(
                                        offered(requireNonNull(guess.sources().get(at))), own)
                                .orElse(own)
                        : own);
        return Optional.of(CallTemplate.draft(
                        guess.method(), (ObjectNode) params, kept, guess.solo().writes()))
                .filter(pinned -> kept.size() < guess.sources().size());
    }

    private boolean isShuffled(CallTemplate.Source source) {
        CallTemplate list = source.template();
        JsonNode value = offered(source);
        if (!source.inReply()
                || !list.keyless()
                || list.millis() >= TriedCalls.SLOW_MILLIS
                || value.isMissingNode()
                || !Markers.in(value).isEmpty()
                || list.offers().size() < 2) {
            return false;
        }
        // A value that is gone at the next look was minted, and further calls could use up a quota.
        List<JsonNode> atItsPlace = seen.computeIfAbsent(
                Linker.identity(list) + source.selector(),
                key -> Stream.generate(() -> soloCalls.perform(list).filter(look -> shows(look, value)))
                        .limit(LOOKS)
                        .takeWhile(Optional::isPresent)
                        .flatMap(Optional::stream)
                        .map(look ->
                                look.template().offers().getOrDefault(source.selector(), MissingNode.getInstance()))
                        .toList());
        return atItsPlace.size() == LOOKS
                && Set.copyOf(atItsPlace).size() > 1
                && atStart.computeIfAbsent(Linker.identity(list), key -> onNewStore(list))
                        .filter(look -> shows(look, value))
                        .isPresent();
    }

    /** An id that the server makes up at its start, or that an earlier call has left, is gone after a reset. */
    private Optional<Attempt> onNewStore(CallTemplate list) {
        boolean before = soloCalls.startsAnew();
        soloCalls.startAnew(true);
        Optional<Attempt> look = soloCalls.perform(list);
        soloCalls.startAnew(before);
        return look;
    }

    /** Only the first few words of a text are on offer, so all of them are searched. */
    private static boolean shows(Attempt look, JsonNode value) {
        return look.exchange().reply().stream()
                .flatMap(reply -> Json.leaves(reply.payload()).values().stream())
                .anyMatch(leaf -> leaf.equals(value)
                        || Noise.WORD
                                .matcher(leaf.asText())
                                .results()
                                .map(MatchResult::group)
                                .anyMatch(value.asText()::equals));
    }

    private static JsonNode offered(CallTemplate.Source source) {
        return source.template().offers().getOrDefault(source.selector(), MissingNode.getInstance());
    }
}
