package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Heard;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Progress goes to the request that asked for it, on its stream, rising, and ends with it. */
final class ProgressCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Ledger ledger = evidence.ledger();
        Map<JsonNode, Exchange> owners = new HashMap<>();
        Set<JsonNode> severalRounds = new HashSet<>();
        for (Exchange exchange : ledger.heard().isEmpty() ? List.<Exchange>of() : ledger.exchanges()) {
            JsonNode token = exchange.request().params().at("/_meta/progressToken");
            if (!token.isMissingNode() && owners.put(token, exchange) != null) {
                severalRounds.add(token);
            }
        }
        Map<List<Object>, Double> last = new HashMap<>();
        List<Suspicion> found = new ArrayList<>();
        for (Heard heard : evidence.ledger().heard()) {
            JsonNode token = heard.message().params().path("progressToken");
            Exchange owner =
                    heard.is("notifications/progress") && !severalRounds.contains(token) ? owners.get(token) : null;
            if (owner == null || heard.replayed(ledger) || owner.taskId().isPresent() || ledger.ambiguous(owner)) {
                continue;
            }
            double progress = heard.message().params().path("progress").asDouble();
            Double before = last.put(List.of(token, heard.event().stream()), progress);
            misplaced(heard, owner, evidence)
                    .or(() -> disordered(heard, owner, before, progress))
                    .ifPresent(found::add);
        }
        return found.stream().limit(4);
    }

    private static Optional<Suspicion> misplaced(Heard heard, Exchange owner, Evidence evidence) {
        String what = "Progress for a call to " + owner.subject();
        if (heard.connection() != owner.connection()) {
            return Optional.of(Suspicion.of(Rule.LEAK, Proof.FRAMES, what + " went to another client.", owner));
        }
        Event.Opened connection = evidence.ledger().connection(owner.connection());
        // A server that replies in plain JSON has no stream of the request's own to use.
        boolean hadStream = evidence.history()
                .all(Event.Status.class)
                .anyMatch(status -> status.connection() == owner.connection()
                        && status.stream() == owner.stream()
                        && status.detail().startsWith("text/event-stream"));
        if (connection.transport() != Transport.HTTP
                || heard.event().stream() == owner.stream()
                || !hadStream
                || owner.abandoned()) {
            return Optional.empty();
        }
        List<Exchange> hosts = heard.hosts(evidence.ledger());
        return Optional.of(Suspicion.of(
                connection.revision().stateless() ? Rule.LEAK : Rule.PROGRESS_STREAM,
                Proof.FRAMES,
                what + " came on " + (hosts.isEmpty() ? "the GET stream" : "another request's stream")
                        + ", and not on its own.",
                Stream.concat(Stream.of(owner), hosts.stream()).toList()));
    }

    /** Order means something only within one stream. */
    private static Optional<Suspicion> disordered(
            Heard heard, Exchange owner, @Nullable Double before, double progress) {
        if (before != null && progress <= before) {
            return Optional.of(Suspicion.of(
                    Rule.PROGRESS_ORDER,
                    Proof.FRAMES,
                    "Progress for a call to " + owner.subject() + " went from " + before + " to " + progress + ".",
                    owner));
        }
        boolean late = owner.reply().isPresent()
                && !owner.abandoned()
                && heard.event().at() > owner.endedAt()
                && (heard.event().stream() == owner.stream() || heard.event().stream() == 0);
        return late
                ? Optional.of(Suspicion.of(
                        Rule.PROGRESS_ORDER,
                        Proof.FRAMES,
                        "Progress for a call to " + owner.subject() + " came after its reply.",
                        owner))
                : Optional.empty();
    }
}
