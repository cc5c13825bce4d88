package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Text;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.wire.Payload;
import java.util.List;
import java.util.stream.Stream;

/** A round's state that a second retry cannot use is not used by two at once either. */
final class RedemptionCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        List<List<Exchange>> retries = evidence.scenario().burst().stream()
                .filter(call ->
                        evidence.ledger().find(Labels.copy(call.label())).isPresent())
                .map(call -> evidence.exchanges(List.of(call.label(), Labels.copy(call.label()))))
                .filter(both -> both.size() == 2)
                .toList();
        return retries.stream()
                .filter(alone -> worked(alone.get(0))
                        && alone.get(1).sentAt() > alone.get(0).endedAt()
                        && alone.get(1).reply().filter(Payload::flaggedAsError).isPresent())
                .flatMap(alone -> retries.stream()
                        .filter(raced -> raced.get(0).overlaps(raced.get(1))
                                && raced.stream()
                                        .allMatch(retry ->
                                                worked(retry) && state(retry).equals(state(raced.get(0)))))
                        .map(raced -> twice(raced, alone.get(1))))
                .limit(1);
    }

    private static JsonNode state(Exchange retry) {
        return retry.request().params().path("requestState");
    }

    private static boolean worked(Exchange retry) {
        return retry.accepted()
                && retry.reply()
                        .filter(reply -> !reply.interim(retry.request()))
                        .isPresent();
    }

    private static Suspicion twice(List<Exchange> raced, Exchange refused) {
        Suspicion twice = Suspicion.of(
                        Rule.REDEEMED_TWICE,
                        Proof.SOLO_CALLS,
                        "Two overlapping retries of " + refused.subject() + " had one requestState, and both worked.",
                        raced)
                .explained(List.of("One after the other, the second gets " + Text.clip(refused.describe(), 80) + "."));
        return raced.get(0).describe().equals(raced.get(1).describe())
                ? twice.lowered(Basis.SHOULD, "Their replies are equal, so they may have shared one execution.")
                : twice;
    }
}
