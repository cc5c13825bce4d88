package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One session's setting does not move another's. Records that go and come back with a value show that it is a setting. */
final class SessionSettingCheck implements Check.OfFrames {

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        if (scenario.oracle() != Oracle.SESSION_SETTING) {
            return Stream.empty();
        }
        return evidence.exchanges(Call.labels(scenario.burst())).stream()
                .flatMap(other -> evidence.exchanges(Call.labels(scenario.reads())).stream()
                        .filter(read -> read.connection() != other.connection()
                                && read.reply().isPresent())
                        .flatMap(read -> moved(other, read, evidence).stream()))
                .limit(1);
    }

    private static Optional<Suspicion> moved(Exchange other, Exchange read, Evidence evidence) {
        List<Exchange> before =
                evidence.exchanges(Call.labels(Step.calls(evidence.scenario().setUp())));
        List<Exchange> settings = before.stream()
                .filter(call -> call.subject().equals(other.subject()))
                .toList();
        List<Exchange> looks = before.stream()
                .filter(call -> call.request().params().equals(read.request().params())
                        && call.reply().isPresent())
                .toList();
        if (settings.isEmpty()
                || looks.isEmpty()
                || looks.get(looks.size() - 1).sentAt()
                        < settings.get(settings.size() - 1).sentAt()) {
            return Optional.empty();
        }
        Exchange last = looks.get(looks.size() - 1);
        boolean declared =
                evidence.profiles().hints().setsPerSession(other.subject()).orElse(false);
        Set<String> gone = shown(last);
        gone.removeAll(shown(read));
        if (!declared) {
            // Only another tool's record counts, and only one that this session has seen go and come back.
            settings.forEach(setting -> gone.removeAll(setting.markers()));
            gone.removeIf(marker -> looks.stream()
                    .dropWhile(look -> !shown(look).contains(marker))
                    .allMatch(look -> shown(look).contains(marker)));
        }
        if (gone.isEmpty()) {
            return Optional.empty();
        }
        Suspicion moved = Suspicion.of(
                Rule.SHARED_SETTING,
                Proof.SERIAL_RUNS,
                "One session called " + other.subject() + ", and another session's " + read.subject()
                        + " no longer shows what it did.",
                read,
                other,
                last,
                settings.get(settings.size() - 1));
        return Optional.of(
                declared
                        ? moved
                        : moved.lowered(
                                Basis.SHOULD,
                                "It acts like a setting. In mcprace.yaml, list it under 'session-settings' to make this an error, or under 'shared-settings' if all sessions are meant to share it."));
    }

    private static Set<String> shown(Exchange read) {
        return Markers.in(read.reply().orElseThrow().body());
    }
}
