package dev.mcprace.confirm;

import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Severity;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Kind;
import dev.mcprace.model.CallClass;
import dev.mcprace.model.Traces;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Gives lines to a race that no hold shows: one of its calls is made alone under the hook, and its steps join the history. */
public final class SoloTraces {
    private SoloTraces() {}

    public static Counterexample added(Tester tester, Counterexample seen) {
        Scenario scenario = seen.scenario();
        if (scenario.hold().isPresent()
                || scenario.burst().size() < 2
                || scenario.alreadySerial()
                || scenario.start().twoProcesses()
                || seen.withAnyTool()
                || (seen.suspicion().severity() != Severity.ERROR
                        && !scenario.oracle().comparesRuns())
                || !tester.runner().hooked()) {
            return seen;
        }
        List<String> suspects = seen.suspicion().calls();
        return scenario.burst().stream()
                .filter(call -> call.callsTool()
                        && scenario.phases().stream().anyMatch(phase -> phase.size() > 1 && phase.contains(call)))
                // A read that suffers is mostly not the cause, unless it was asked the same alone.
                .filter(call -> seen.suspicion().proof() != Proof.SOLO_CALLS || suspects.contains(call.label()))
                .min(Comparator.comparing((Call call) -> !call.solo().writes())
                        .thenComparing(call -> !suspects.contains(call.label())))
                .map(call -> with(seen, call, steps(tester, scenario, call)))
                .orElse(seen);
    }

    /** Its first await if it never leaves one turn of the loop, or else its accesses to files, or else its first and last wait. */
    private static List<TraceEntry> steps(Tester tester, Scenario scenario, Call call) {
        Scenario alone = Slices.withoutOrphans(scenario.overlapping(Step.Send.of(call)));
        List<TraceEntry> trace = trace(tester, alone, Step.Hold.NOWHERE);
        List<TraceEntry> inSource =
                trace.stream().filter(entry -> !entry.file().isEmpty()).toList();
        if (Traces.classOf(trace) == CallClass.ONE_TURN) {
            List<TraceEntry> rest = inSource.stream()
                    .dropWhile(entry -> entry.kind() != Kind.TICK)
                    .toList();
            return Stream.concat(rest.stream().limit(1), rest.stream().filter(entry -> entry.kind() == Kind.WRITE))
                    .toList();
        }
        if (inSource.stream().anyMatch(entry -> entry.kind() == Kind.WRITE)) {
            return inSource.stream().filter(TraceEntry::isAccess).toList();
        }
        List<String> waits = inSource.stream()
                .filter(entry -> entry.canHold() && entry.kind() != Kind.SWITCH)
                .map(TraceEntry::point)
                .toList();
        // Only where it is held does the hook tell which of the server's functions await each other.
        return Stream.concat(waits.stream().limit(1), waits.stream().skip(Math.max(1, waits.size() - 1)))
                .flatMap(point -> trace(tester, alone, Step.Hold.at(point)).stream())
                .filter(TraceEntry::held)
                .map(TraceEntry::released)
                .toList();
    }

    private static List<TraceEntry> trace(Tester tester, Scenario alone, Step.Hold hold) {
        return tester.traced(alone, hold).map(Holds::traceOfFirst).orElse(List.of());
    }

    private static Counterexample with(Counterexample seen, Call call, List<TraceEntry> steps) {
        Evidence evidence = seen.evidence();
        Stream<Event> traced = evidence.ledger().find(call.label()).stream()
                .flatMap(sent -> steps.stream().map(entry -> new Event.Traced(sent.sentAt(), sent.call(), entry)));
        return new Counterexample(
                seen.suspicion(),
                new Evidence(
                        seen.scenario(),
                        new History(Stream.concat(evidence.history().events().stream(), traced)
                                .toList()),
                        evidence.ledger(),
                        evidence.profiles(),
                        evidence.comparison(),
                        evidence.files()));
    }
}
