package dev.mcprace.campaign;

import dev.mcprace.check.Cast;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.List;

/** A suspicion together with the run that raised it. */
public record Counterexample(Suspicion suspicion, Evidence evidence) {
    public Scenario scenario() {
        return evidence.scenario();
    }

    public List<String> tools() {
        // The reads that merely showed a broken state are not what broke it.
        boolean compared = evidence.comparison() != null && suspicion.proof() == Proof.SERIAL_RUNS;
        return evidence.subjects(compared ? Cast.labels(Cast.of(scenario()).burst()) : suspicion.calls());
    }

    /** Those of {@link #tools} that are tools, and not methods of the protocol. */
    public List<String> realTools() {
        return tools().stream().filter(subject -> !Exchange.isProtocol(subject)).toList();
    }

    /** Whether it is about the transport or the process, so that whichever tool a seed picks would have shown it. */
    public boolean withAnyTool() {
        return !suspicion.rule().family().matches("state|artifact")
                && (realTools().isEmpty()
                        || !suspicion.cause().isEmpty()
                        || scenario().has(Need.CLIENT)
                        || suspicion.rule().family().equals("frame")
                        || scenario().steps().stream()
                                .anyMatch(step -> step.disturbs() || (step instanceof Step.Send send && send.awkward()))
                        || scenario().calls().stream().anyMatch(call -> call.id() != null));
    }

    /** Whether it rests on a wait that was cut short to save time. */
    boolean hasty() {
        return suspicion.proof() == Proof.TIMING
                && evidence.history()
                        .all(Event.Overdue.class)
                        .findFirst()
                        .filter(overdue -> !overdue.patient())
                        .isPresent();
    }
}
