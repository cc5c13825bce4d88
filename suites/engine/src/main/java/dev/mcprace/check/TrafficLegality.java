package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Oracle;
import java.util.List;

/** Lowers a suspicion to a warning when our own traffic was illegal, or is not what real clients send. */
final class TrafficLegality {
    private TrafficLegality() {}

    /** Two processes that only read owe each other nothing but their own replies. */
    static boolean admits(Suspicion suspicion, Evidence evidence) {
        return suspicion.rule() == Rule.WRONG_CALLER || !onlyAboutIds(evidence);
    }

    private static boolean onlyAboutIds(Evidence evidence) {
        return evidence.scenario().start().twoProcesses() && evidence.scenario().oracle() != Oracle.MARKER_SURVIVAL;
    }

    static Suspicion weigh(Suspicion suspicion, Evidence evidence) {
        Suspicion weighed = byBreach(suspicion, evidence);
        if (weighed.rule().family().equals("race")) {
            return weighed;
        }
        if (evidence.scenario().cancelsOutOfTurn()) {
            return weighed.lowered(
                    Basis.HARDENING, "We cancelled an id that was not pending, which a client must not do.");
        }
        return mixesIdTypes(evidence.ledger())
                ? weighed.lowered(
                        Basis.SHOULD,
                        "One connection used an id both as a number and as a string, which real clients do not.")
                : weighed;
    }

    private static boolean mixesIdTypes(Ledger ledger) {
        return ledger.exchanges().stream()
                .filter(one -> one.id().json().isTextual())
                .anyMatch(one -> ledger.exchanges().stream()
                        .anyMatch(other -> other.connection() == one.connection()
                                && other.id().json().isNumber()
                                && other.id().confusableWith(one.id())));
    }

    private static Suspicion byBreach(Suspicion suspicion, Evidence evidence) {
        Rule rule = suspicion.rule();
        if (rule.family().equals("race")) {
            return suspicion;
        }
        Ledger ledger = evidence.ledger();
        if (evidence.scenario().start().twoProcesses()
                && !evidence.profiles().hints().shared()
                && !onlyAboutIds(evidence)) {
            return suspicion.as(Rule.TWO_PROCESSES);
        }
        boolean liveness = rule.family().equals("liveness");
        boolean aboutReplies =
                rule.family().equals("reply") || rule.family().equals("session") || rule == Rule.INVALID_MESSAGE;
        List<Exchange> involved = evidence.exchanges(suspicion.calls());
        if ((aboutReplies || liveness)
                && rule != Rule.EXIT
                && ledger.exchanges().stream()
                        .anyMatch(exchange -> exchange.id().unsafeInteger())) {
            return suspicion.as(Rule.LARGE_ID);
        }
        // Harm to another client, who did nothing wrong, stays an error. A crash is judged by what provoked it.
        boolean provoked = ledger.anyBreach()
                && (rule == Rule.EXIT
                        || involved.stream().allMatch(exchange -> ledger.breached(exchange.connection())));
        if (!provoked || !(aboutReplies || liveness)) {
            return suspicion;
        }
        boolean reusedId = involved.stream().map(Exchange::id).distinct().count() < involved.size();
        if (liveness || !reusedId) {
            return suspicion.as(Rule.AFTER_BREACH);
        }
        return suspicion.as(
                involved.stream().anyMatch(Exchange::abandoned) ? Rule.REUSED_ID_AFTER_DROP : Rule.REUSED_ID);
    }
}
