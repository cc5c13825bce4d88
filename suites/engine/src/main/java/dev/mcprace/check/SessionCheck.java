package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sessions begin and end apart from each other. */
final class SessionCheck implements Check.OfFrames {
    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        return Stream.of(
                        sharedId(evidence), crossedHandshake(evidence), changedList(evidence), outlivesItsEnd(evidence))
                .flatMap(Optional::stream);
    }

    private static List<Exchange> withMethod(Evidence evidence, String method) {
        return evidence.ledger().withMethod(method).stream()
                .filter(exchange -> !Labels.isOurs(exchange.call()) && exchange.accepted())
                .toList();
    }

    private static Optional<Suspicion> sharedId(Evidence evidence) {
        Map<String, Exchange> bySession = new HashMap<>();
        return withMethod(evidence, "initialize").stream()
                .flatMap(hello -> evidence.history()
                        .all(Event.Status.class)
                        .filter(status -> status.connection() == hello.connection()
                                && status.stream() == hello.stream()
                                && status.session() != null)
                        .flatMap(status -> Stream.ofNullable(bySession.putIfAbsent(status.session(), hello)))
                        .map(first -> Suspicion.of(
                                Rule.SHARED_SESSION_ID,
                                Proof.FRAMES,
                                "Two clients were given the same session id.",
                                first,
                                hello)))
                .findFirst();
    }

    private static Optional<Suspicion> crossedHandshake(Evidence evidence) {
        List<Exchange> hellos = withMethod(evidence, "initialize");
        Function<Exchange, JsonNode> asked = hello -> hello.request().params().path("protocolVersion");
        Function<Exchange, JsonNode> given = hello -> hello.result().path("protocolVersion");
        return hellos.stream()
                .flatMap(alone -> hellos.stream()
                        .filter(raced -> evidence.neighbours(alone).findAny().isEmpty()
                                && asked.apply(raced).equals(asked.apply(alone))
                                && !given.apply(raced).equals(given.apply(alone)))
                        .flatMap(raced -> evidence.neighbours(raced)
                                .filter(other -> asked.apply(other).equals(given.apply(raced)))
                                .limit(1)
                                .map(other -> Suspicion.of(
                                        Rule.WRONG_CALLER,
                                        Proof.FRAMES,
                                        "An initialize for "
                                                + asked.apply(raced).asText() + " got another client's version, "
                                                + given.apply(raced).asText() + "; alone it gets "
                                                + given.apply(alone).asText() + ".",
                                        raced,
                                        other,
                                        alone))))
                .findFirst();
    }

    private static Optional<Suspicion> changedList(Evidence evidence) {
        return withMethod(evidence, "tools/list").stream()
                .collect(Collectors.groupingBy(
                        list -> list.request().params().path("cursor"), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(lists -> changedPage(lists, evidence).stream())
                .findFirst();
    }

    private static Optional<Suspicion> changedPage(List<Exchange> lists, Evidence evidence) {
        List<Exchange> hellos = withMethod(evidence, "initialize");
        List<Set<String>> names = lists.stream()
                .map(list -> Json.elements(list.result().path("tools"))
                        .map(tool -> tool.path("name").asText())
                        .collect(Collectors.toSet()))
                .toList();
        boolean changed = lists.size() == 3
                && !hellos.isEmpty()
                && names.get(0).equals(names.get(1))
                && !names.get(1).equals(names.get(2))
                && evidence.ledger().heard().stream()
                        .noneMatch(heard -> heard.is("notifications/tools/list_changed") && heard.connection() == 0);
        return changed
                ? Optional.of(Suspicion.of(
                        Rule.LEAK,
                        Proof.TIMING,
                        "A client's tool list changed, unannounced, when other clients connected.",
                        Stream.concat(lists.stream(), Stream.of(hellos.get(hellos.size() - 1)))
                                .toList()))
                : Optional.empty();
    }

    private static Optional<Suspicion> outlivesItsEnd(Evidence evidence) {
        return evidence.history()
                .all(Event.Status.class)
                .filter(status -> status.method().equals("DELETE") && status.code() < 300)
                .flatMap(ended -> evidence.ledger().exchanges().stream()
                        .filter(later -> later.connection() == ended.connection()
                                && later.sentAt() > ended.at()
                                && later.accepted())
                        .map(later -> Suspicion.of(
                                Rule.OUTLIVES_END,
                                Proof.FRAMES,
                                "A session was ended with DELETE, and then still served a request.",
                                later)))
                .findFirst();
    }
}
