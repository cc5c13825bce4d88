package dev.mcprace.check;

import dev.mcprace.history.Event;
import dev.mcprace.scenario.Call;
import java.util.List;
import java.util.stream.Stream;

/** What outlives a client, and what keeps a second server from starting. */
final class LifecycleCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        return evidence.history()
                .all(Event.Checked.class)
                .filter(checked -> !checked.passed())
                .flatMap(checked -> switch (checked.what()) {
                    case Event.Checked.ENDS_WITH_INPUT -> suspect(Rule.ORPHAN, checked.output() + ".", List.of());
                    case Event.Checked.SECOND_INSTANCE ->
                        suspect(
                                Rule.SECOND_INSTANCE,
                                "While the server was running, a second one on the same folder did not start.",
                                checked.output()
                                        .lines()
                                        .filter(line -> !line.isBlank() && !line.matches("\\s+at .*"))
                                        .limit(8)
                                        .toList());
                    case Event.Checked.ONE_OF_EACH_CHILD ->
                        Stream.of(Suspicion.of(
                                Rule.STARTED_TWICE,
                                Proof.INFERRED,
                                "The first calls left " + checked.output() + " running. One at a time, they leave one.",
                                evidence.exchanges(
                                        Call.labels(evidence.scenario().burst()))));
                    case Event.Checked.ENDED_SESSIONS -> leak(checked, "ended");
                    case Event.Checked.ABANDONED_SESSIONS -> leak(checked, "left without a DELETE");
                    default -> Stream.empty();
                });
    }

    private static Stream<Suspicion> leak(Event.Checked checked, String how) {
        return suspect(
                Rule.SESSION_LEAK,
                "For each session that we " + how + ", the server kept " + checked.output() + ".",
                List.of("It grew in every round of sessions, and far less for the same calls on one session."));
    }

    private static Stream<Suspicion> suspect(Rule rule, String summary, List<String> details) {
        return Stream.of(Suspicion.of(rule, Proof.TIMING, summary).explained(details));
    }
}
