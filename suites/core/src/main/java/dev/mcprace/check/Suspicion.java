package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import java.util.List;

/**
 * What a check saw in one history.
 *
 * @param calls the labels of the calls involved
 * @param details further lines of explanation
 * @param cause tells apart suspicions of one rule that are known to have different causes; usually empty
 */
public record Suspicion(
        Rule rule, Proof proof, String summary, List<String> calls, List<String> details, String cause) {
    public static Suspicion of(Rule rule, Proof proof, String summary, Exchange... involved) {
        return of(rule, proof, summary, List.of(involved));
    }

    public static Suspicion of(Rule rule, Proof proof, String summary, List<Exchange> involved) {
        return new Suspicion(
                rule,
                proof,
                summary,
                involved.stream().map(Exchange::call).distinct().toList(),
                List.of(),
                "");
    }

    public Suspicion as(Rule other) {
        return new Suspicion(other, proof, summary, calls, details, cause);
    }

    public Suspicion explained(List<String> lines) {
        return new Suspicion(rule, proof, summary, calls, lines, cause);
    }

    public boolean sameKindAs(Suspicion other) {
        return rule == other.rule && cause.equals(other.cause);
    }
}
