package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.compare.Noise;
import dev.mcprace.compare.Normalizer;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Heard;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A finished write is seen by the next read. The same read is made on one connection before the write, right after it,
 * and twice when all has settled. It is stale if it is still the first answer, and not yet the last two.
 *
 * <p>A tool that only starts a job looks the same. So it is an error only with a witness that the write was complete.
 */
final class StaleReadCheck implements Check {
    private static final long CLOCK_TICK_NANOS = 1_050_000_000L;

    /** One read at its moments, with what it gave. */
    private record Series(List<Exchange> calls, List<JsonNode> seen) {
        Exchange prompt() {
            return calls.get(1);
        }

        /** The last of the prompt reads, which follows the look at the files. */
        int lastPrompt() {
            return calls.size() - 3;
        }

        JsonNode settled() {
            return seen.get(seen.size() - 1);
        }

        boolean oldAt(int index) {
            return seen.get(0).equals(seen.get(index));
        }

        boolean settledAt(int index) {
            return seen.get(index).equals(settled());
        }
    }

    @Override
    public Judgement judge(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        if (scenario.oracle() != Oracle.READ_AFTER_WRITE) {
            return Judgement.HOLDS;
        }
        Map<List<Object>, List<String>> sameRead = new LinkedHashMap<>();
        scenario.calls().stream()
                .filter(call -> !call.solo().writes())
                .forEach(call -> sameRead.computeIfAbsent(
                                List.of(call.connection(), call.method(), call.params(), call.references()),
                                key -> new ArrayList<>())
                        .add(call.label()));
        Normalizer normalizer = new Normalizer(
                "{dir}", evidence.profiles().hints(), evidence.scenario().calls());
        List<Series> reads = sameRead.values().stream()
                .map(evidence::exchanges)
                .filter(calls -> calls.size() >= 4
                        && calls.stream()
                                .allMatch(call -> call.reply().isPresent()
                                        && call.outcome() != Outcome.UNKNOWN
                                        && !evidence.profiles().hints().isBusy(call)))
                .filter(calls -> !turnedAway(calls, evidence.profiles().hints()))
                .map(calls -> series(calls, normalizer, evidence.profiles()))
                .toList();
        List<Exchange> writes = evidence
                .exchanges(Call.labels(scenario.burst().stream()
                        .filter(call -> call.solo().writes())
                        .toList()))
                .stream()
                .filter(Exchange::accepted)
                .toList();
        if (writes.isEmpty()) {
            return Judgement.unknown("its write was refused");
        }
        Judgement all = writes.stream()
                .flatMap(write -> reads.stream().map(read -> stale(write, read, reads, evidence)))
                .reduce(Judgement.HOLDS, Judgement::and);
        return new Judgement(
                all.suspicions().stream().max(Comparator.comparing(Suspicion::severity)).stream()
                        .toList(),
                all.unknown());
    }

    /** A prompt read that shows no marker, in other words than both the first answer and the last, says "not now". */
    private static boolean turnedAway(List<Exchange> calls, Hints hints) {
        List<ReplyKind> kinds = calls.stream()
                .map(call -> ReplyKind.of(call.request(), call.reply().orElseThrow(), hints, true))
                .toList();
        return Markers.in(calls.get(1).reply().orElseThrow().body()).isEmpty()
                && !kinds.get(1).wordedLike(kinds.get(0))
                && !kinds.get(1).wordedLike(kinds.get(kinds.size() - 1));
    }

    /** Where markers come or go they alone are compared, and otherwise all that is not known as noise. */
    private static Series series(List<Exchange> calls, Normalizer normalizer, Profiles profiles) {
        List<JsonNode> values = calls.stream()
                .map(call -> normalizer.value(call.reply().orElseThrow().payload()))
                .toList();
        Set<String> varying =
                profiles.noise().getOrDefault(Profiles.key(calls.get(0).request()), Set.of());
        boolean marked = varying.contains(Profiles.ALL_BUT_MARKERS)
                || values.stream().map(Markers::in).distinct().count() > 1;
        return new Series(
                calls,
                values.stream()
                        .map(value -> Noise.view(value, varying, marked ? Noise.View.MARKERS : Noise.View.UNORDERED))
                        .toList());
    }

    private static Judgement stale(Exchange write, Series read, List<Series> all, Evidence evidence) {
        Exchange prompt = read.prompt();
        int last = read.calls.size() - 1;
        if (!read.oldAt(1)
                || read.settledAt(1)
                || !read.settledAt(last - 1)
                || read.calls.get(0).endedAt() > write.sentAt()
                || prompt.result().path("ttlMs").asLong() > 0) {
            return Judgement.HOLDS;
        }
        // Anything but a marker or a list could be a clock, unless it then stood still for over a second.
        boolean list = prompt.request().method().endsWith("/list");
        Set<String> changed = new HashSet<>(Markers.in(read.seen.get(1), read.settled()));
        changed.removeIf(marker -> Markers.in(read.seen.get(1)).contains(marker)
                && Markers.in(read.settled()).contains(marker));
        boolean byTheWrite = !Collections.disjoint(changed, write.markers())
                || read.calls.get(last).sentAt() - read.calls.get(last - 1).endedAt() > CLOCK_TICK_NANOS
                || (list
                        && Json.leaves(read.seen.get(1)).size()
                                != Json.leaves(read.settled()).size());
        boolean returned = write.endedAt() < prompt.sentAt();
        boolean announced = announced(prompt, evidence);
        if (!returned && !announced) {
            return Judgement.HOLDS;
        }
        if (!byTheWrite) {
            return Judgement.unknown("a value changed late, and may be a clock");
        }
        String where = prompt.connection() == write.connection() || write.connection() == Call.OPERATIONS
                ? ""
                : " on another connection";
        Suspicion stale = Suspicion.of(
                        Rule.STALE_READ,
                        Proof.SERIAL_RUNS,
                        write.subject() + (returned ? " had returned" : " had announced its change") + ", but "
                                + prompt.subject() + where + " still gave the old answer.",
                        Stream.concat(Stream.of(write), read.calls.stream()).toList())
                .explained(
                        List.of("  at once      " + tail(read.seen.get(1)), "  once settled " + tail(read.settled())));
        // A client acts on its list of tools as soon as a call returns, and has no way to wait for a job.
        return Judgement.violated(
                list
                                || announced
                                || (read.lastPrompt() > 1 && read.oldAt(read.lastPrompt()) && witnessed(all, evidence))
                        ? stale
                        : stale.lowered(
                                Basis.SHOULD,
                                "Nothing else showed the write by then, so the tool may only start a job."));
    }

    /** The files or another read had the write at once, and nothing that showed it at once has changed since. */
    private static boolean witnessed(List<Series> reads, Evidence evidence) {
        List<Event.Looked> looks = evidence.history().all(Event.Looked.class).toList();
        boolean filesMovedOn =
                looks.size() == 3 && looks.get(1).digest() != looks.get(2).digest();
        boolean stored = looks.size() == 3
                && looks.get(0).digest() != looks.get(1).digest()
                && !looks.get(1).onlyGrew();
        List<Series> prompt = reads.stream().filter(read -> !read.oldAt(1)).toList();
        boolean shown =
                prompt.stream().anyMatch(read -> !Markers.in(read.seen.get(0)).equals(Markers.in(read.seen.get(1))));
        return (stored || shown) && !filesMovedOn && prompt.stream().allMatch(read -> read.settledAt(1));
    }

    private static String tail(JsonNode value) {
        String text = value.toString();
        return text.length() <= 120 ? text : "..." + text.substring(text.length() - 117);
    }

    static boolean anyAnnounced(Suspicion found, Evidence evidence) {
        return evidence.exchanges(found.calls()).stream().skip(2).limit(1).anyMatch(read -> announced(read, evidence));
    }

    /** Only the last notice counts: an earlier one may have been about another change, or none. */
    private static boolean announced(Exchange read, Evidence evidence) {
        List<Heard> notices = evidence.ledger().heard().stream()
                .filter(heard -> heard.connection() == read.connection()
                        && heard.is("notifications/" + read.request().method() + "_changed"))
                .toList();
        return !notices.isEmpty()
                && notices.stream().allMatch(notice -> notice.event().at() < read.sentAt());
    }
}
