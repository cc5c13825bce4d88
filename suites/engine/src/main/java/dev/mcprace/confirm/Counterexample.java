package dev.mcprace.confirm;

import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.Optional;

/** A suspicion together with the run that raised it. */
public record Counterexample(Suspicion suspicion, Evidence evidence) {
    public Scenario scenario() {
        return evidence.scenario();
    }

    /** The first wait that ran out in it. */
    public Optional<Event.Overdue> overdue() {
        return evidence.history().all(Event.Overdue.class).findFirst();
    }

    public List<String> tools() {
        // The reads that merely showed a broken state are not what broke it.
        boolean compared = evidence.comparison() != null && suspicion.proof() == Proof.SERIAL_RUNS;
        return evidence.subjects(compared ? Call.labels(scenario().burst()) : suspicion.calls());
    }

    /** Those of {@link #tools} that are tools, and not methods of the protocol. */
    public List<String> realTools() {
        return tools().stream().filter(subject -> !Exchange.isProtocol(subject)).toList();
    }

    /** Whether the server showed it with no call to any of its tools, which leaves its SDK or its transport code. */
    public boolean needsNoTool() {
        return mayNeedNoTool(suspicion, scenario())
                && !scenario().calls().isEmpty()
                && scenario().calls().stream()
                        .allMatch(call -> call.method().matches("ping|initialize|server/discover|.*/list"));
    }

    static boolean mayNeedNoTool(Suspicion suspicion, Scenario scenario) {
        return suspicion.rule().family().matches("reply|frame|session|liveness")
                && !scenario.testsClient()
                && suspicion.rule() != Rule.STRAY_OUTPUT
                && suspicion.rule() != Rule.LOST_BETWEEN_WORKERS;
    }

    /** Whether it is about the transport or the process, so that whichever tool a seed picks would have shown it. */
    public boolean withAnyTool() {
        return !suspicion.rule().family().matches("state|artifact|identity|invariant")
                && (realTools().isEmpty()
                        || !suspicion.cause().isEmpty()
                        || scenario().testsClient()
                        || suspicion.rule().family().equals("frame")
                        || scenario().disturbs()
                        || scenario().calls().stream().anyMatch(call -> call.id() != null));
    }

    /** Whether it is the silence of a tool call, in a scenario whose ids are all ordinary. */
    public boolean awaitsATool() {
        return (suspicion.rule() == Rule.LOST_REPLY || suspicion.rule() == Rule.HANG)
                && !scenario().testsClient()
                && scenario().calls().stream().allMatch(call -> call.id() == null)
                && evidence.exchanges(suspicion.calls()).stream()
                        .anyMatch(exchange -> exchange.isToolCall() && exchange.owed());
    }
}
