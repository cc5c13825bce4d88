package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import dev.mcprace.history.Heard;
import dev.mcprace.history.Ledger;
import dev.mcprace.wire.Envelope;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A 2026-07-28 subscription is acknowledged first, gets only what it asked for, and only under its own id. */
final class SubscriptionCheck implements Check.OfFrames {
    private static final String ACKNOWLEDGED = "notifications/subscriptions/acknowledged";
    private static final Map<String, String> FILTER = Map.of(
            "notifications/tools/list_changed",
            "toolsListChanged",
            "notifications/prompts/list_changed",
            "promptsListChanged",
            "notifications/resources/list_changed",
            "resourcesListChanged",
            "notifications/resources/updated",
            "resourceSubscriptions");

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Ledger ledger = evidence.ledger();
        List<Exchange> listens = ledger.withMethod("subscriptions/listen");
        Set<Exchange> acknowledged = new HashSet<>();
        List<Suspicion> found = new ArrayList<>();
        for (Heard heard :
                listens.isEmpty() ? List.<Heard>of() : evidence.ledger().heard()) {
            RequestId tag = RequestId.of(heard.message().params().path("_meta").path(Envelope.META + "subscriptionId"));
            Optional<Exchange> host =
                    heard.hosts(ledger).stream().filter(listens::contains).findFirst();
            Exchange listen = host.or(() -> listens.stream()
                            .filter(candidate -> candidate.id().equals(tag))
                            .findFirst())
                    .orElse(null);
            if (listen == null || heard.is("notifications/cancelled")) {
                continue;
            }
            String method = heard.message().method();
            String problem = !listen.id().equals(tag)
                    ? "bears the id of another subscription, or none"
                    : heard.is(ACKNOWLEDGED)
                            ? ""
                            : !acknowledged.contains(listen)
                                    ? "came before its subscription was acknowledged"
                                    : FILTER.containsKey(method)
                                                    && !listen.request()
                                                            .params()
                                                            .path("notifications")
                                                            .has(FILTER.get(method))
                                            ? "was sent to a subscription that did not ask for it"
                                            : "";
            if (heard.is(ACKNOWLEDGED)) {
                acknowledged.add(listen);
            }
            if (!problem.isEmpty()) {
                found.add(Suspicion.of(Rule.SUBSCRIPTION, Proof.FRAMES, "A " + method + " " + problem + ".", listens));
            }
        }
        return found.stream().limit(1);
    }
}
