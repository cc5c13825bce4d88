package dev.mcprace.check;

import dev.mcprace.base.Json;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Event;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges a real client's session by its frames and replies alone. Nobody knows how long its user waited, so silence is not judged. */
public final class RecordingCheck {
    private RecordingCheck() {}

    public static List<Suspicion> inspect(History history) {
        Ledger ledger = Ledger.of(history, Outcome.Classifier.BY_FLAG);
        List<Tool> tools = ledger.withMethod("tools/list").stream()
                .flatMap(list -> Json.elements(list.result().path("tools")))
                .map(Tool::new)
                .toList();
        Optional<Revision> agreed = ledger.withMethod("initialize").stream()
                .flatMap(hello ->
                        Revision.find(hello.result().path("protocolVersion").asText()).stream())
                .findFirst();
        History known = new History(history.events().stream()
                .map(event -> event instanceof Event.Opened opened && opened.transport() == Transport.STDIO
                        ? new Event.Opened(
                                opened.at(),
                                opened.connection(),
                                opened.transport(),
                                agreed.orElse(Revision.V2026_07_28),
                                List.of())
                        : event)
                .toList());
        Evidence evidence = Evidence.of(
                Scenario.of("recording", agreed.orElse(Revision.V2025_03_26)), known, Profiles.of(tools, Hints.NONE));
        return Stream.of(new FrameCheck(), new DeliveryCheck(), new OwnershipCheck())
                .flatMap(check -> check.judge(evidence).suspicions().stream())
                .map(suspicion -> TrafficLegality.weigh(suspicion, evidence))
                .toList();
    }
}
