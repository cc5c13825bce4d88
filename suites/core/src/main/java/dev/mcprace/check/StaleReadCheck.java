package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.compare.Normalizer;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Need;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Payload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A finished write is seen by the next read. The same read is made four times on one connection: before the write, the
 * moment after it, and twice when all has settled. It is stale if the second is still the first and not yet the last two.
 */
final class StaleReadCheck implements Check {
    private static final long CLOCK_TICK_NANOS = 1_050_000_000L;
    private static final Pattern DEFERRED = Pattern.compile(
            "\\b(queued|enqueued|pending|scheduled|started|submitted|processing|in.progress|background)\\b");

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        if (!evidence.scenario().has(Need.READ_AFTER_WRITE)) {
            return Stream.empty();
        }
        Map<List<Object>, List<String>> sameRead = new LinkedHashMap<>();
        evidence.scenario().calls().stream()
                .filter(call -> !call.solo().writes())
                .forEach(call -> sameRead.computeIfAbsent(
                                List.of(call.connection(), call.method(), call.params()), key -> new ArrayList<>())
                        .add(call.label()));
        Optional<Exchange> write = evidence
                .exchanges(evidence.scenario().calls().stream()
                        .filter(call -> call.solo().writes())
                        .map(Call::label)
                        .toList())
                .stream()
                .reduce((earlier, later) -> later);
        return write.filter(Exchange::accepted).stream()
                .flatMap(finished -> sameRead.values().stream()
                        .map(evidence::exchanges)
                        .filter(reads -> reads.size() == 4
                                && reads.stream().allMatch(read -> read.reply().isPresent()))
                        .flatMap(reads -> stale(finished, reads, evidence).stream()))
                .limit(1);
    }

    private static Optional<Suspicion> stale(Exchange write, List<Exchange> reads, Evidence evidence) {
        Normalizer normalizer = new Normalizer("{dir}", evidence.profiles().hints());
        List<JsonNode> seen = reads.stream()
                .map(read -> normalizer.value(Payload.of(read.reply().orElseThrow())))
                .toList();
        Exchange prompt = reads.get(1);
        if (!seen.get(0).equals(seen.get(1))
                || seen.get(1).equals(seen.get(2))
                || !seen.get(2).equals(seen.get(3))
                || reads.get(0).endedAt() > write.sentAt()
                || prompt.result().path("ttlMs").asLong() > 0
                || evidence.profiles().hints().isBusy(prompt.reply().orElseThrow())) {
            return Optional.empty();
        }
        // Anything but a marker or a list could be a clock, unless it then stood still for over a second.
        boolean byTheWrite = !Markers.in(seen.get(1)).equals(Markers.in(seen.get(2)))
                || reads.get(3).sentAt() - reads.get(2).endedAt() > CLOCK_TICK_NANOS
                || (prompt.request().method().endsWith("/list")
                        && Json.leaves(seen.get(1)).size()
                                != Json.leaves(seen.get(2)).size());
        boolean returned = write.endedAt() < prompt.sentAt();
        if (!byTheWrite || !(returned || announced(prompt, evidence)) || onlyBegan(write, seen.get(2))) {
            return Optional.empty();
        }
        String where = prompt.connection() == write.connection() || write.connection() == Call.OPERATIONS
                ? ""
                : " on another connection";
        return Optional.of(Suspicion.of(
                        Rule.STALE_READ,
                        Proof.SERIAL_RUNS,
                        write.subject() + (returned ? " had returned" : " had announced its change") + ", but "
                                + prompt.subject() + where + " still gave the old answer.",
                        write,
                        reads.get(0),
                        prompt,
                        reads.get(2),
                        reads.get(3))
                .explained(List.of("  at once      " + tail(seen.get(1)), "  once settled " + tail(seen.get(2)))));
    }

    /** The write said that its work was still to come. If the settled read says the same, that was just a record's status. */
    private static boolean onlyBegan(Exchange write, JsonNode settled) {
        String later = settled.toString().toLowerCase(Locale.ROOT);
        return DEFERRED.matcher(write.outcome().toLowerCase(Locale.ROOT))
                .results()
                .anyMatch(word -> !later.contains(word.group()));
    }

    private static String tail(JsonNode value) {
        String text = value.toString();
        return text.length() <= 120 ? text : "..." + text.substring(text.length() - 117);
    }

    /** Only the last notice counts: an earlier one may have been about another change, or none. */
    private static boolean announced(Exchange read, Evidence evidence) {
        List<Event.Received> notices = evidence.history()
                .all(Event.Received.class)
                .filter(received -> received.connection() == read.connection()
                        && received.frame().messages().stream()
                                .anyMatch(message -> message.method()
                                        .equals("notifications/"
                                                + read.request().method() + "_changed")))
                .toList();
        return !notices.isEmpty() && notices.stream().allMatch(notice -> notice.at() < read.sentAt());
    }
}
