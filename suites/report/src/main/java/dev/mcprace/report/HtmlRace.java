package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Interleaving;
import dev.mcprace.check.Move;
import dev.mcprace.check.SoloPath;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A race as two lanes of steps: the call that waited, and what ran meanwhile. */
record HtmlRace(Counterexample counterexample, boolean sourceIsHere, Secrets secrets) {
    private static final int LONGEST_TEXT = 400;
    private static final int LONGEST_LINE = 160;

    /** Empty if no call was held or seen to await. */
    Optional<JsonNode> values() {
        Evidence evidence = counterexample.evidence();
        Optional<String> atFault = Interleaving.callAtFault(evidence)
                .map(Call::label)
                .or(() -> SoloPath.firstStep(evidence).map(Event.Traced::call));
        List<Exchange> calls = evidence
                .exchanges(Call.labels(evidence.scenario().burst()))
                .stream()
                .sorted(Comparator.comparing(call -> !atFault.equals(Optional.of(call.call()))))
                .toList();
        return Interleaving.toShow(evidence)
                .filter(story -> calls.size() > 1 && atFault.isPresent())
                .map(story -> Json.object(
                        "first",
                        title(calls.subList(0, 1)),
                        "second",
                        title(calls.subList(1, calls.size())),
                        "steps",
                        steps(story, calls.get(0), calls.subList(1, calls.size()))));
    }

    private String title(List<Exchange> calls) {
        return calls.stream().map(call -> name(call) + " " + call.subject()).collect(Collectors.joining(", "));
    }

    private String name(Exchange call) {
        return counterexample.scenario().nameOf(call.call());
    }

    /** A rival that was blocked returns only after the held call has gone on. */
    private List<JsonNode> steps(Interleaving story, Exchange held, List<Exchange> rivals) {
        long released = counterexample
                .evidence()
                .history()
                .all(Event.Acted.class)
                .filter(acted -> acted.action() == Action.RELEASE)
                .mapToLong(Event.Acted::at)
                // A read that was overtaken waited by itself, and for longer than the write was held.
                .filter(at -> held.call()
                        .equals(counterexample.scenario().burst().get(0).label()))
                .findFirst()
                .orElse(counterexample.evidence().history().did(Action.HOLD) ? Long.MAX_VALUE : 0);
        List<Move> moves = story.moves();
        int turn = (int) moves.stream().takeWhile(move -> !move.byRival()).count();
        return Stream.of(
                        Stream.of(said(held, "calls " + Timeline.request(held), false)),
                        moves.stream().limit(turn).map(move -> step(move, story)),
                        rivals.stream().map(rival -> said(rival, "calls " + Timeline.request(rival), true)),
                        moves.stream()
                                .filter(move -> move.byRival() && !move.what().matches(".* ran (meanwhile|in between)"))
                                .map(move -> step(move, story)),
                        returns(rivals.stream().filter(rival -> rival.endedAt() < released), held),
                        moves.stream()
                                .skip(turn)
                                .filter(move -> !move.byRival())
                                .map(move -> step(move, story)),
                        returns(
                                Stream.concat(
                                        Stream.of(held), rivals.stream().filter(rival -> rival.endedAt() >= released)),
                                held))
                .flatMap(some -> some)
                .toList();
    }

    private Stream<JsonNode> returns(Stream<Exchange> calls, Exchange held) {
        return calls.sorted(Comparator.comparingLong(Exchange::endedAt))
                .map(call -> said(call, "gets " + Timeline.reply(call), !call.equals(held)));
    }

    private JsonNode said(Exchange call, String what, boolean rival) {
        return Json.object(
                "rival",
                rival,
                "text",
                Text.clip(counterexample.evidence().portable(secrets.scrub(name(call) + " " + what)), LONGEST_TEXT));
    }

    private JsonNode step(Move move, Interleaving story) {
        Move shown = move.outer();
        List<ObjectNode> lines = (sourceIsHere
                        ? SourceFiles.around(shown.file(), shown.line())
                        : Map.<Integer, String>of())
                .entrySet().stream()
                        .map(line -> Json.object(
                                "at",
                                line.getKey(),
                                "code",
                                Text.clip(secrets.scrub(line.getValue()), LONGEST_LINE),
                                "here",
                                line.getKey() == shown.line()))
                        .toList();
        return Json.object(
                "rival",
                move.byRival(),
                "text",
                move.toString(),
                "culprit",
                move.equals(story.culprit()) || shown.equals(story.culprit()),
                "source",
                lines.isEmpty() ? List.of() : List.of(Json.object("lines", lines)));
    }
}
