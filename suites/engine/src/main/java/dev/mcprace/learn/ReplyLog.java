package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.Replies;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.scenario.Call;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Sorts the replies that tools gave alone into successes, refusals and the rest, by what came of the calls. */
final class ReplyLog {
    private static final int MOST_SHAPES = 40;
    private static final int MOST_KEPT = 60;
    private static final int FREE_FORM_KINDS = 4;

    enum Effect {
        /** It was only seen. */
        NONE,
        /** The same call got it again and again, between calls that worked, and changed nothing. */
        REFUSED,
        /** A read or a file changed. */
        CHANGED,
        /** A marker of its own arrived in the store. */
        STORED
    }

    private record Seen(
            ReplyKind detailed,
            ReplyKind outline,
            Optional<JsonNode> shape,
            boolean failure,
            boolean marked,
            Effect effect,
            Set<String> readers,
            boolean filesChanged) {}

    private final Hints hints;
    private final Map<String, Set<Seen>> byTool = new LinkedHashMap<>();
    private final Set<String> tools = new HashSet<>();

    /** For each tool, the readers that some call of it left as they were. */
    private final Map<String, Set<String>> unmoved = new HashMap<>();

    ReplyLog(Hints hints) {
        this.hints = hints;
    }

    void saw(Exchange call) {
        saw(call, Effect.NONE);
    }

    void saw(Exchange call, Effect effect) {
        saw(call, effect, Set.of(), false);
    }

    void saw(Watcher.StateView sight) {
        unmoved.computeIfAbsent(Profiles.key(sight.call().request()), unused -> new HashSet<>())
                .addAll(keys(sight.unmoved()));
        saw(sight.call(), sight.effect(), keys(sight.readers()), !sight.files().isEmpty());
    }

    private static Set<String> keys(List<Call> reads) {
        return reads.stream()
                .map(read -> Profiles.key(read.method(), read.params()))
                .collect(Collectors.toSet());
    }

    private void saw(Exchange call, Effect effect, Set<String> readers, boolean filesChanged) {
        call.reply().filter(reply -> !reply.interim(call.request())).ifPresent(reply -> {
            String key = Profiles.key(call.request());
            Set<Seen> seen = byTool.computeIfAbsent(key, unused -> new LinkedHashSet<>());
            if (seen.size() < MOST_KEPT || effect != Effect.NONE) {
                seen.add(new Seen(
                        ReplyKind.of(call.request(), reply, hints, true),
                        ReplyKind.of(call.request(), reply, hints, false),
                        Profiles.NONE.with(hints).shapeOf(reply),
                        hints.isFailure(reply),
                        !call.markers().isEmpty(),
                        effect,
                        readers,
                        filesChanged));
            }
            if (call.isToolCall()) {
                tools.add(key);
            }
        });
    }

    boolean isSuccess(Exchange call) {
        return isLikeASuccess(call, ReplyKind::covers);
    }

    boolean isLikeASuccess(Exchange call, BiPredicate<ReplyKind, ReplyKind> alike) {
        return call.reply()
                .map(reply -> ReplyKind.of(call.request(), reply, hints, true))
                .filter(kind -> successes(Profiles.key(call.request())).stream()
                        .anyMatch(success -> alike.test(success.detailed, kind)))
                .isPresent();
    }

    /** Whether this tool has given a reply that is neither flagged as a failure nor like one of its successes. */
    boolean hasOddReply(String key) {
        List<Seen> successes = successes(key);
        return byTool.getOrDefault(key, Set.of()).stream()
                .anyMatch(one ->
                        !one.failure && successes.stream().noneMatch(success -> success.detailed.covers(one.detailed)));
    }

    /** Whether its reply has turned out to be the way in which its tool refuses. */
    boolean isRefusal(Exchange call) {
        return !isSuccess(call)
                && call.reply()
                        .map(reply -> ReplyKind.of(call.request(), reply, hints, true))
                        .filter(kind -> byTool.getOrDefault(Profiles.key(call.request()), Set.of()).stream()
                                .anyMatch(one -> one.effect == Effect.REFUSED && one.detailed.covers(kind)))
                        .isPresent();
    }

    /** The profiles with what has been seen. A tool that is not among the writers is taken to read. */
    Profiles profiles(Profiles base, Predicate<String> writes) {
        Map<String, Set<JsonNode>> shapes = new LinkedHashMap<>();
        Map<String, Replies> replies = new LinkedHashMap<>();
        // What one tool says when it refuses is no success of another, as with a limiter's reply.
        Set<ReplyKind> refusing = new HashSet<>();
        byTool.forEach((key, seen) -> {
            List<Seen> successes = successes(key);
            seen.stream()
                    .filter(one -> successes.stream().noneMatch(success -> success.detailed.covers(one.detailed)))
                    .forEach(one -> refusing.add(one.detailed));
        });
        byTool.forEach((key, seen) -> {
            List<Seen> successes = successes(key).stream()
                    .filter(one -> one.effect != Effect.NONE || !refusing.contains(one.detailed))
                    .toList();
            successes.stream()
                    .flatMap(one -> one.shape.stream())
                    .distinct()
                    .limit(MOST_SHAPES)
                    .forEach(shape -> shapes.computeIfAbsent(key, unused -> new LinkedHashSet<>())
                            .add(shape));
            if (tools.contains(key) && !successes.isEmpty()) {
                replies.put(key, replies(seen, successes, writes.test(key)));
            }
        });
        return new Profiles(base.tools(), shapes, replies, base.noise(), hints);
    }

    /** Those with the best evidence that there is for this tool. */
    private List<Seen> successes(String key) {
        Set<Seen> seen = byTool.getOrDefault(key, Set.of());
        // Where its writes show in a file, a read that changes alone may have broken a tie another way.
        boolean inFiles = seen.stream().anyMatch(one -> one.effect.compareTo(Effect.CHANGED) >= 0 && one.filesChanged);
        List<Seen> changing = seen.stream()
                .filter(one ->
                        one.effect == Effect.STORED || (one.effect == Effect.CHANGED && (one.filesChanged || !inFiles)))
                .toList();
        // A reader that every call moves may be a log, which notes refused calls too.
        Predicate<Seen> telling = one -> !Collections.disjoint(one.readers, unmoved.getOrDefault(key, Set.of()));
        List<Seen> effective = changing.stream().anyMatch(telling)
                ? changing.stream()
                        .filter(one -> one.readers.isEmpty() || telling.test(one))
                        .toList()
                : changing;
        List<Seen> refused =
                seen.stream().filter(one -> one.effect == Effect.REFUSED).toList();
        List<Seen> storing =
                effective.stream().filter(one -> one.effect == Effect.STORED).toList();
        return (effective.isEmpty() ? seen.stream() : effective.stream())
                .filter(one -> !one.failure && one.effect != Effect.REFUSED)
                // A call with fewer fields may store no marker of its own, and then gets the same reply with fewer
                // echoes.
                .filter(one -> storing.isEmpty()
                        || !one.marked
                        || storing.stream().anyMatch(stored -> stored.detailed.equalsButForEchoes(one.detailed)))
                .filter(one -> one.effect == Effect.STORED
                        || refused.stream().noneMatch(refusal -> refusal.detailed.covers(one.detailed)))
                .toList();
    }

    private static Replies replies(Set<Seen> seen, List<Seen> successes, boolean writes) {
        Function<Seen, ReplyKind> kind = one -> writes ? one.detailed : one.outline;
        Replies replies = Replies.none(writes);
        for (Seen success : successes) {
            replies = replies.withSuccess(kind.apply(success));
        }
        if (!writes && replies.successes().size() >= FREE_FORM_KINDS) {
            replies = replies.freeForm();
        }
        for (Seen one : seen.stream()
                .sorted(Comparator.comparing(any -> any.effect != Effect.REFUSED))
                .toList()) {
            replies = one.effect == Effect.REFUSED
                    ? replies.withRefusal(kind.apply(one))
                    : replies.withOther(kind.apply(one));
        }
        return replies;
    }
}
