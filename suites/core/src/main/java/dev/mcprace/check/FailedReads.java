package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Payload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Where nothing writes and nothing is disturbed, overlap is the only thing that can make a good call fail. */
public final class FailedReads {
    private FailedReads() {}

    static Optional<Suspicion> inspect(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        boolean plain = scenario.workload().equals("mixed")
                && scenario.steps().stream()
                        .noneMatch(step -> step instanceof Step.Send send && send.packing() == Step.Packing.ARRAY)
                && scenario.calls().stream().noneMatch(call -> call.solo().writes());
        if (!plain) {
            return Optional.empty();
        }
        return evidence.ledger().exchanges().stream()
                .filter(call -> failed(call, evidence.profiles()))
                .flatMap(call -> evidence.neighbours(call)
                        // The likeliest partner comes first, since shrinking tries these two alone.
                        .sorted(Comparator.comparing((Exchange other) -> !failed(other, evidence.profiles()))
                                .thenComparing(other -> !other.subject().equals(call.subject())))
                        .limit(1)
                        .map(other -> Suspicion.of(
                                        Rule.ERROR_UNDER_OVERLAP,
                                        Proof.INFERRED,
                                        "A call to " + call.subject()
                                                + " failed under overlap, and in no serial order.",
                                        call,
                                        other)
                                .explained(List.of("It gave " + Text.clip(call.outcome(), 200)))))
                .findFirst();
    }

    /** A tool that has worked alone gave an error, and did not say "not now". */
    public static boolean failed(Exchange call, Profiles profiles) {
        return call.isToolCall()
                && !call.accepted()
                && profiles.knowsShapeOf(call.request())
                && call.reply()
                        .map(reply -> Payload.flaggedAsError(reply)
                                && !profiles.hints().isBusy(reply))
                        .orElse(call.status() == 500);
    }
}
