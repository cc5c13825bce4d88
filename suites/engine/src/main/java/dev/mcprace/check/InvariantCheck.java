package dev.mcprace.check;

import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.List;
import java.util.stream.Stream;

/** The user's rules hold after the overlap. One that was broken before it, by what an earlier scenario left, says nothing. */
final class InvariantCheck implements Check {

    @Override
    public Judgement judge(Evidence evidence) {
        return evidence.history()
                .all(Event.Checked.class)
                .filter(checked -> checked.what().startsWith(Event.Checked.UNEVALUATED))
                .map(checked -> Judgement.unknown(
                        "the invariant '" + checked.what().substring(Event.Checked.UNEVALUATED.length())
                                + "' could not be checked: " + checked.output()))
                .reduce(Judgement.of(violations(evidence)), Judgement::and);
    }

    private static Stream<Suspicion> violations(Evidence evidence) {
        List<Exchange> burst =
                evidence.exchanges(Call.labels(evidence.scenario().burst()));
        return evidence.scenario().observation().stream()
                .filter(Step.Invariant.class::isInstance)
                .map(Step.Invariant.class::cast)
                .flatMap(invariant -> {
                    List<Event.Checked> checks = evidence.history()
                            .all(Event.Checked.class)
                            .filter(checked -> checked.what().equals(Event.Checked.INVARIANT + invariant.name()))
                            .toList();
                    boolean heldBefore = evidence.scenario().start().pristine()
                            || (checks.size() == 2 && checks.get(0).passed());
                    return checks.stream()
                            .skip(Math.max(0, checks.size() - 1))
                            .filter(last -> heldBefore && !last.passed())
                            .map(last -> broken(invariant, last.output(), burst, evidence.scenario()));
                });
    }

    private static Suspicion broken(Step.Invariant invariant, String seen, List<Exchange> burst, Scenario scenario) {
        List<String> calls = burst.stream()
                .limit(4)
                .map(call -> call.subject() + " (" + scenario.nameOf(call.call()) + ")")
                .toList();
        String source = invariant.read() != null ? invariant.read().path("name").asText() + " gave " : "It gave ";
        return new Suspicion(
                Rule.BROKEN_INVARIANT,
                Proof.FRAMES,
                "The invariant '" + invariant.name() + "' is broken"
                        + (calls.isEmpty()
                                ? "."
                                : " after " + String.join(" and ", calls)
                                        + (scenario.alreadySerial() ? "." : " overlapped.")),
                burst.stream().map(Exchange::call).toList(),
                List.of(
                        "It says: " + Text.clip(invariant.text(), 140),
                        source
                                + Text.clip(
                                        Json.embedded(seen).isMissingNode() ? seen : ShortJson.of(Json.embedded(seen)),
                                        200)),
                invariant.name());
    }
}
