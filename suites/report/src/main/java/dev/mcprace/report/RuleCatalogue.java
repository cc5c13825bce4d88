package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.check.Rule;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** The rules as text, for {@code mcprace rules} and for the generated page in the docs. */
public final class RuleCatalogue {
    private RuleCatalogue() {}

    public static String list() {
        Lines lines = new Lines(UnaryOperator.identity());
        for (Rule rule : Rule.values()) {
            lines.exact(String.format("%-36s %-8s %s", rule.id(), rule.severity(), rule.basis()))
                    .wrapped(4, rule.statement());
        }
        return lines.toString();
    }

    public static String explain(Rule rule) {
        Lines lines = new Lines(UnaryOperator.identity())
                .exact(rule.id() + ": " + rule.severity() + " (" + rule.basis() + ")")
                .blank()
                .wrapped(2, rule.statement())
                .wrapped(2, rule.advice());
        return (rule.clause().isEmpty() ? lines : lines.wrapped(2, "Spec: " + rule.clause())).toString();
    }

    public static String markdown() {
        return """
                # Rules

                <!-- Generated from rules.json. To update: UPDATE_DOCS=1 scripts/test -->

                A rule's basis fixes its severity. `mcprace rules ID` explains one rule.

                | Basis | Meaning | Severity |
                |---|---|---|
                | `must` | The specification says MUST. | error |
                | `safety` | The traffic was legal and the specification is silent, but a user is harmed. | error |
                | `should` | The specification says SHOULD, or the case is doubtful. | warning |
                | `hardening` | mcprace broke the protocol on purpose and got a wrong result, a hang or a crash. A clean refusal passes. | warning |

                | Rule | Basis | Holds when | Specification |
                |---|---|---|---|
                """
                + Arrays.stream(Rule.values())
                        .map(rule -> "| `" + rule.id() + "` | " + rule.basis() + " | " + rule.statement() + " | "
                                + rule.clause() + " |\n")
                        .collect(joining());
    }
}
