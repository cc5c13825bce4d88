package dev.mcprace.check;

import dev.mcprace.history.Action;
import java.util.List;

/** The checks for a history in which we played the server. */
final class ClientChecks {
    static final List<Check> ALL = List.of(
            new FrameCheck(),
            new DeliveryCheck(),
            new CallerCheck(),
            new ClientFrameCheck(),
            new ClientLivenessCheck(),
            new CallbackCheck(),
            new DetectorCheck(),
            new RefreshCheck());

    private ClientChecks() {}

    static List<Suspicion> inspect(Evidence evidence) {
        if (evidence.history().did(Action.EXPIRE_TOKEN)) {
            return new RefreshCheck().inspect(evidence).toList();
        }
        List<Suspicion> found = ALL.stream()
                .flatMap(check -> check.judge(evidence).suspicions().stream())
                .toList();
        boolean astray = found.stream().anyMatch(Checks::explainsSilence);
        return found.stream()
                .filter(suspicion -> !astray || !suspicion.rule().family().equals("liveness"))
                .map(suspicion -> weigh(suspicion, evidence))
                .toList();
    }

    /** An invalid frame is the client's own breach, whatever provoked it. */
    private static Suspicion weigh(Suspicion suspicion, Evidence evidence) {
        boolean breach = evidence.history().did(Action.BREACH)
                || evidence.ledger().exchanges().stream()
                        .anyMatch(exchange -> !exchange.id().wellTyped());
        if (suspicion.rule().family().matches("frame|race")) {
            return suspicion;
        }
        return breach ? suspicion.as(Rule.AFTER_BREACH) : TrafficLegality.weigh(suspicion, evidence);
    }
}
