package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Text;
import dev.mcprace.compare.Normalizer;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.Hints;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A read whose answer alone is a stable function of its arguments gives that answer under overlap. It needs no marker:
 * each call is made alone before and after, and the words in which two calls' answers differ say whose an answer is.
 */
final class PureReadCheck implements Check.OfFrames {
    private static final int LEAST_SAMPLES = 4;

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        if (evidence.scenario().oracle() != Oracle.PURE_READS) {
            return Stream.empty();
        }
        List<Call> burst = evidence.scenario().burst();
        Normalizer normalizer = new Normalizer(
                "{dir}", evidence.profiles().hints(), evidence.scenario().calls());
        return burst.stream()
                .flatMap(call -> burst.stream()
                        .filter(other -> !sameQuestion(call, other))
                        .flatMap(other -> changed(call, other, evidence, normalizer).stream()))
                .min(Comparator.comparing(found -> found.rule() != Rule.WRONG_CALLER))
                .stream();
    }

    private static Optional<Suspicion> changed(Call call, Call other, Evidence evidence, Normalizer normalizer) {
        List<Exchange> both = evidence.exchanges(List.of(call.label(), other.label()));
        JsonNode own = stableAnswer(call, evidence, normalizer).orElse(null);
        JsonNode theirs = stableAnswer(other, evidence, normalizer).orElse(null);
        JsonNode given =
                both.size() == 2 ? answer(both.get(0), evidence, normalizer).orElse(null) : null;
        if (own == null || theirs == null || given == null || own.equals(theirs)) {
            return Optional.empty();
        }
        Set<String> words = SoloViews.words(given);
        Map<Boolean, List<String>> shared =
                SoloViews.words(own).stream().collect(Collectors.partitioningBy(SoloViews.words(theirs)::contains));
        List<String> frame = shared.getOrDefault(true, List.of());
        if (!given.equals(theirs) && words.containsAll(shared.getOrDefault(false, List.of()))) {
            return Optional.empty();
        }
        List<String> details = List.of(
                evidence.scenario().nameOf(call.label()) + ", " + call.subject() + ", gives:",
                "  alone       " + Text.clip(own.toString(), 120),
                "  overlapped  " + Text.clip(given.toString(), 120));
        if (given.equals(theirs)) {
            return Optional.of(Suspicion.of(
                            Rule.WRONG_CALLER,
                            Proof.SOLO_CALLS,
                            "A call to " + call.subject() + " got the answer to another call's arguments.",
                            both)
                    .explained(details));
        }
        // Without the words that all of its answers have, it may be a refusal that is not marked as one.
        boolean isAnswer = !frame.isEmpty() && words.containsAll(frame);
        Suspicion wrong = Suspicion.of(
                        Rule.CHANGED_ANSWER,
                        Proof.SOLO_CALLS,
                        "A call to " + call.subject() + " got an answer that its arguments never get alone.",
                        both)
                .explained(details);
        return Optional.of(isAnswer ? wrong : wrong.as(Rule.ERROR_UNDER_OVERLAP));
    }

    private static boolean sameQuestion(Call one, Call other) {
        return one.method().equals(other.method())
                && one.params().equals(other.params())
                && one.references().equals(other.references());
    }

    /** The one answer that it got each time that it was alone. */
    private static Optional<JsonNode> stableAnswer(Call call, Evidence evidence, Normalizer normalizer) {
        Scenario scenario = evidence.scenario();
        List<Optional<JsonNode>> answers = evidence
                .exchanges(Stream.concat(Step.calls(scenario.setUp()).stream(), scenario.reads().stream())
                        .filter(alone -> sameQuestion(call, alone))
                        .map(Call::label)
                        .toList())
                .stream()
                .map(exchange -> answer(exchange, evidence, normalizer))
                .toList();
        return answers.size() >= LEAST_SAMPLES && Set.copyOf(answers).size() == 1 ? answers.get(0) : Optional.empty();
    }

    /** Empty for a failure, which other checks judge. */
    private static Optional<JsonNode> answer(Exchange exchange, Evidence evidence, Normalizer normalizer) {
        Hints hints = evidence.profiles().hints();
        return exchange.reply()
                .filter(reply -> !hints.isFailure(reply) && exchange.accepted())
                .map(reply -> normalizer.value(reply.payload()));
    }
}
