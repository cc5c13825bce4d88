package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a check saw in one history.
 *
 * @param calls the labels of the calls involved, the one that suffered first
 * @param details further lines of explanation
 * @param cause tells apart suspicions of one rule that are known to have different causes; usually empty
 * @param basis its rule's own, unless this case is milder than the rule's usual one
 */
public record Suspicion(
        Rule rule, Proof proof, String summary, List<String> calls, List<String> details, String cause, Basis basis) {
    public Suspicion(Rule rule, Proof proof, String summary, List<String> calls, List<String> details, String cause) {
        this(rule, proof, summary, calls, details, cause, rule.basis());
    }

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

    public Severity severity() {
        return basis.severity();
    }

    public Suspicion as(Rule other) {
        return new Suspicion(other, proof, summary, calls, details, cause);
    }

    public Suspicion explained(List<String> lines) {
        return new Suspicion(rule, proof, summary, calls, lines, cause, basis);
    }

    /** As a warning, with the reason. */
    public Suspicion lowered(Basis milder, String why) {
        return severity() == Severity.WARNING
                ? this
                : new Suspicion(
                        rule,
                        proof,
                        summary,
                        calls,
                        Stream.concat(details.stream(), Stream.of(why)).toList(),
                        cause,
                        milder);
    }

    public boolean sameKindAs(Suspicion other) {
        return rule == other.rule && basis == other.basis && cause.equals(other.cause);
    }
}
