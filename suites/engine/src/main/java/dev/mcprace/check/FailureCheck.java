package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.compare.Comparison;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A tool that works alone does not fail because calls overlap or a neighbour is cancelled, and if it does, it recovers. */
final class FailureCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        Profiles profiles = evidence.profiles();
        List<Exchange> failed = evidence.exchanges(Call.labels(scenario.calls())).stream()
                .filter(profiles::failedThoughItWorks)
                .toList();
        if (failed.isEmpty()) {
            return Stream.empty();
        }
        List<Exchange> novel = failed.stream().filter(profiles::failedInNewWay).toList();
        // Beside a write, a known refusal may be about the state, which only the serial orders can tell.
        return staysBroken(novel, evidence)
                .or(() -> novel.stream()
                        .flatMap(call -> cancelledBeside(call, evidence).stream())
                        .findFirst())
                .or(() -> (scenario.writes() ? novel : failed)
                        .stream()
                                .filter(call -> plain(evidence))
                                .flatMap(call -> underOverlap(call, evidence).stream())
                                .findFirst())
                .stream();
    }

    /** Whether overlap is the only thing that could have made a call fail. */
    private static boolean plain(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        return scenario.oracle() != Oracle.SERIAL_ORDERS
                && scenario.oracle() != Oracle.LIKELY_ORDERS
                && !scenario.disturbs()
                && !scenario.start().twoProcesses()
                && scenario.calls().stream().allMatch(call -> call.id() == null)
                && scenario.steps().stream()
                        .noneMatch(step -> step instanceof Step.Send send && send.packing() == Step.Packing.ARRAY);
    }

    private static Optional<Suspicion> staysBroken(List<Exchange> failed, Evidence evidence) {
        return evidence.history()
                .all(Event.Checked.class)
                .filter(checked -> checked.what().equals(Event.Checked.RECOVERY) && !checked.passed())
                .findFirst()
                .flatMap(checked -> failed.stream()
                        .findFirst()
                        .filter(call -> !failsSerially(call, evidence) && !showsState(call, evidence))
                        .map(call -> Suspicion.of(
                                        Rule.STAYS_BROKEN,
                                        Proof.INFERRED,
                                        "After calls had overlapped, " + call.subject()
                                                + " went on failing even when called alone. On a new process, the same calls made one at a time all work.",
                                        Stream.of(
                                                        List.of(call),
                                                        evidence
                                                                .exchanges(Call.labels(evidence.scenario()
                                                                        .burst()))
                                                                .stream()
                                                                .limit(3)
                                                                .toList(),
                                                        evidence.exchanges(List.of(Labels.retry(call.call()))))
                                                .flatMap(List::stream)
                                                .toList())
                                .explained(List.of(checked.output()))));
    }

    private static boolean failsSerially(Exchange call, Evidence evidence) {
        Comparison comparison = evidence.comparison();
        return comparison != null
                && comparison.serial().stream().anyMatch(run -> run.unknown().contains(call.call()));
    }

    /** A reply of a new kind that is no error and holds what other calls wrote comes from a tool that works. */
    private static boolean showsState(Exchange call, Evidence evidence) {
        return call.reply()
                .filter(reply -> !evidence.profiles().hints().isFailure(reply)
                        && !call.markers().containsAll(Markers.in(reply.body())))
                .isPresent();
    }

    private static Optional<Suspicion> underOverlap(Exchange call, Evidence evidence) {
        // The likeliest partner comes first, since shrinking tries these two alone.
        return evidence.neighbours(call)
                .min(Comparator.comparing((Exchange other) -> !other.subject().equals(call.subject()))
                        .thenComparing(other -> !other.isToolCall()))
                .map(other -> Suspicion.of(
                                Rule.ERROR_UNDER_OVERLAP,
                                Proof.INFERRED,
                                "A call to " + call.subject()
                                        + " failed while calls overlapped. One at a time, in any order, it works.",
                                call,
                                other)
                        .explained(List.of("It gave " + Text.clip(call.describe(), 200))));
    }

    private static Optional<Suspicion> cancelledBeside(Exchange call, Evidence evidence) {
        boolean onlyCancels = evidence.scenario().steps().stream()
                .filter(Step::disturbs)
                .allMatch(step -> step instanceof Step.Cancel || step instanceof Step.Drop);
        return evidence.neighbours(call)
                .filter(other -> onlyCancels && !evidence.ledger().anyBreach() && other.abandonedAt() < call.endedAt())
                .min(Comparator.comparing(other -> !other.id().confusableWith(call.id())))
                .map(cancelled -> Suspicion.of(
                                Rule.CANCEL_CROSSED,
                                Proof.INFERRED,
                                "We cancelled one call, and a call to " + call.subject() + " (id " + call.id()
                                        + ") was cancelled in its place or with it.",
                                call,
                                cancelled)
                        .explained(List.of("It gave " + Text.clip(call.describe(), 200)
                                + ", which it does not without the cancellation.")));
    }
}
