package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each user was told while calls came one at a time. What two users are both told is shared, and so is legal. */
final class SoloViews {
    /* A word that a coin picks is in all of one user's replies, and in none of the other's, once in a thousand scenarios. */
    private static final int LEAST_SAMPLES = 4;
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    /* True and false say something only with their field. */
    private static final Pattern FLAG = Pattern.compile("\\b\\w{1,64}(?=\\W{0,3}[:=] ?(true|false)\\b)");

    private final List<Exchange> alone;
    private final IdentityHashMap<Exchange, Set<String>> replies = new IdentityHashMap<>();
    private final Map<Integer, Set<String>> known = new HashMap<>();

    SoloViews(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        this.alone = evidence.exchanges(
                Call.labels(Stream.concat(Step.calls(scenario.setUp()).stream(), scenario.reads().stream())
                        .toList()));
        for (Exchange call : alone) {
            Set<String> words = known.computeIfAbsent(call.connection(), connection -> new HashSet<>());
            words.addAll(words(call.request().params()));
            words.addAll(wordsOfReply(call));
        }
    }

    private Set<String> wordsOfReply(Exchange call) {
        return replies.computeIfAbsent(
                call, same -> call.reply().map(reply -> words(reply.body())).orElse(Set.of()));
    }

    static Set<String> words(JsonNode value) {
        // JSON within a text is escaped, and the n of a line break is no part of the next word.
        String text = value.toString().replaceAll("\\\\+[nrt]", " ");
        return Stream.concat(
                        WORD.matcher(text).results().map(MatchResult::group),
                        FLAG.matcher(text).results().map(flag -> flag.group() + "=" + flag.group(1)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** That user's answered calls of this kind, if there are enough to go by. */
    List<Exchange> samples(int connection, Exchange like) {
        List<Exchange> samples = alone.stream()
                .filter(call -> call.connection() == connection
                        && call.reply().isPresent()
                        && Profiles.key(call.request()).equals(Profiles.key(like.request())))
                .toList();
        return samples.size() < LEAST_SAMPLES ? List.of() : samples;
    }

    /** The words that the owner always gets from such a call, and that the other has never sent or been sent. */
    Set<String> own(int owner, int other, Exchange like) {
        List<Exchange> samples = samples(owner, like);
        if (samples.isEmpty() || samples(other, like).isEmpty()) {
            return new LinkedHashSet<>();
        }
        Set<String> words = new LinkedHashSet<>(wordsOfReply(samples.get(0)));
        samples.forEach(sample -> words.retainAll(wordsOfReply(sample)));
        words.removeAll(known(other));
        return words;
    }

    Set<String> known(int connection) {
        return known.getOrDefault(connection, Set.of());
    }

    /** The connections of all users but this one's. */
    Stream<Integer> others(int connection) {
        return known.keySet().stream()
                .filter(other ->
                        Connections.isUsers(other) && Connections.userOf(other) != Connections.userOf(connection))
                .sorted();
    }
}
