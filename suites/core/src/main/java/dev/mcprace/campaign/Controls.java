package dev.mcprace.campaign;

import dev.mcprace.catalog.Shapes;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.FailedReads;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Exchange;
import dev.mcprace.wire.Payload;
import java.util.Optional;
import java.util.Set;

/** Reads the result of a serial control. */
final class Controls {
    private Controls() {}

    /**
     * Whether what was suspected under overlap also shows here. Evidence from content needs overlap to be raised at all,
     * so its serial likeness is looked for directly.
     */
    static Optional<Counterexample> showsAlone(Suspicion kind, Set<String> suspects, Trial serial) {
        Evidence evidence = serial.evidence();
        boolean alike = switch (kind.proof()) {
            case MARKER ->
                evidence.scenario().calls().stream()
                        .filter(call ->
                                suspects.contains(call.label()) && call.solo().reflects())
                        .flatMap(call -> evidence.ledger().find(call.label()).stream())
                        .anyMatch(Exchange::gotOnlyOthersMarkers);
            case INFERRED ->
                switch (kind.rule()) {
                    case WRONG_CALLER ->
                        evidence.exchanges(suspects).stream().anyMatch(exchange -> hasNewShape(exchange, evidence));
                    // "Already cancelled" goes to whichever call comes second.
                    case CANCEL_CROSSED ->
                        evidence.ledger().exchanges().stream()
                                .anyMatch(exchange -> exchange.reply()
                                        .filter(Payload::saysCancelled)
                                        .isPresent());
                    case ERROR_UNDER_OVERLAP ->
                        evidence.exchanges(suspects).stream()
                                .anyMatch(exchange -> FailedReads.failed(exchange, evidence.profiles()));
                    default -> false;
                };
            default -> false;
        };
        evidence.ledger()
                .exchanges()
                .forEach(exchange -> exchange.reply()
                        .filter(reply -> evidence.neighbours(exchange).findAny().isEmpty())
                        .ifPresent(reply -> evidence.profiles().learn(exchange.request(), reply)));
        return serial.shows(kind)
                .or(() -> Optional.of(kind).filter(same -> alike))
                .map(found -> new Counterexample(found, evidence));
    }

    private static boolean hasNewShape(Exchange exchange, Evidence evidence) {
        return exchange.reply()
                .flatMap(Shapes::of)
                .filter(shape -> !evidence.profiles().fits(exchange.request(), shape))
                .isPresent();
    }
}
