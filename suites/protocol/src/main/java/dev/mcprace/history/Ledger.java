package dev.mcprace.history;

import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Pairs requests with replies. The runner feeds it event by event to know what to wait for; checks read the result. */
public final class Ledger {
    private record IdKey(int connection, RequestId id) {}

    private record StreamKey(int connection, int stream) {}

    private final List<Exchange> exchanges = new ArrayList<>();
    private final List<Exchange> pending = new ArrayList<>();
    private final List<Heard> heard = new ArrayList<>();

    private final List<Delivery> deliveries = new ArrayList<>();
    private final Map<String, Exchange> latestByCall = new LinkedHashMap<>();
    private final Map<Integer, Exchange> handshakes = new HashMap<>();
    private final Map<IdKey, List<Exchange>> byId = new HashMap<>();
    private final Map<String, List<Exchange>> byMethod = new HashMap<>();
    private final Map<StreamKey, List<Exchange>> byStream = new HashMap<>();
    private final Map<Integer, Event.Opened> connections = new HashMap<>();
    private final List<Event.Opened> openings = new ArrayList<>();
    private final Set<StreamKey> resumed = new HashSet<>();
    private final Set<Integer> breached = new HashSet<>();
    private final Set<Integer> hungUp = new HashSet<>();
    private final Set<Integer> deaf = new HashSet<>();

    private final Outcome.Classifier classifier;

    public Ledger(Outcome.Classifier classifier) {
        this.classifier = classifier;
    }

    public static Ledger of(History history, Outcome.Classifier classifier) {
        Ledger ledger = new Ledger(classifier);
        history.events().forEach(ledger::accept);
        return ledger;
    }

    public List<Exchange> exchanges() {
        return Collections.unmodifiableList(exchanges);
    }

    /** Those that have not been settled, oldest first. */
    public List<Exchange> pending() {
        pending.removeIf(exchange -> exchange.state != Exchange.State.PENDING);
        return Collections.unmodifiableList(pending);
    }

    public List<Exchange> withMethod(String method) {
        return byMethod.getOrDefault(method, List.of());
    }

    public List<Heard> heard() {
        return Collections.unmodifiableList(heard);
    }

    public List<Delivery> deliveries() {
        return Collections.unmodifiableList(deliveries);
    }

    /** The last round of a call. */
    public Optional<Exchange> find(String call) {
        return Optional.ofNullable(latestByCall.get(call));
    }

    public List<Exchange> onStream(int connection, int stream) {
        return byStream.getOrDefault(new StreamKey(connection, stream), List.of());
    }

    public boolean wasResumed(int connection, int stream) {
        return resumed.contains(new StreamKey(connection, stream));
    }

    /** Whether we broke the protocol on this connection, so that the server owes it less. */
    public boolean breached(int connection) {
        return breached.contains(connection);
    }

    public boolean anyBreach() {
        return !breached.isEmpty();
    }

    public boolean hungUp(int connection) {
        return hungUp.contains(connection);
    }

    public boolean connectionsHungUp() {
        return !hungUp.isEmpty();
    }

    public Event.Opened connection(int number) {
        Event.Opened opened = connections.get(number);
        // A connection whose handshake failed early has frames but no event of its own.
        return opened != null ? opened : connections.values().iterator().next();
    }

    /** Tells apart the sessions that one connection has had, as it does before and after a restart. */
    public Event.Opened sessionOf(Event.Received event) {
        return openings.stream()
                .filter(opened -> opened.connection() == event.connection() && opened.at() <= event.at())
                .reduce((earlier, later) -> later)
                .orElseGet(() -> connection(event.connection()));
    }

    public void accept(Event event) {

        if (event instanceof Event.Opened opened) {
            connections.put(opened.connection(), opened);
            openings.add(opened);
        } else if (event instanceof Event.Sent sent) {
            List<Message> messages = sent.frame().messages();
            for (int i = 0; i < messages.size(); i++) {
                sent(sent, sent.calls().get(i), messages.get(i));
            }
        } else if (event instanceof Event.Received received) {
            for (Message message : received.frame().messages()) {
                if (message.isResponse() && connections.containsKey(received.connection())) {
                    received(received, message);
                } else if (message.json().has("method")) {
                    heard.add(new Heard(received, message));
                }
            }
        } else if (event instanceof Event.Status status) {
            status(status);
        } else if (event instanceof Event.Ended ended) {
            ended(ended);
        } else if (event instanceof Event.Acted acted && acted.action().endsServer()) {
            pending().forEach(exchange -> exchange.abandonedAt = acted.at());
        } else if (event instanceof Event.Acted acted && acted.action().hangsUp()) {
            hungUp.add(acted.connection());
        }
    }

    private void sent(Event.Sent sent, String call, Message message) {
        if (message.method().equals("notifications/cancelled")) {
            withId(sent.connection(), RequestId.of(message.params().path("requestId"))).stream()
                    .filter(exchange -> exchange.state == Exchange.State.PENDING)
                    .forEach(exchange -> exchange.abandonedAt = sent.at());
        }
        if (!message.isRequest()) {
            return;
        }
        boolean stateless = connection(sent.connection()).revision().stateless();
        List<Exchange> sameId =
                byId.computeIfAbsent(new IdKey(sent.connection(), message.id()), key -> new ArrayList<>(1));
        boolean reused = !sameId.isEmpty() && sameId.stream().anyMatch(earlier -> !stateless || earlier.reply == null);
        if (reused || (initializing(sent.connection()) && !message.method().equals("ping"))) {
            breached.add(sent.connection());
        }
        Exchange exchange = new Exchange(call, sent, message, classifier);
        // Nothing can come back on a stream that we have closed.
        exchange.abandonedAt = deaf.contains(sent.connection()) ? sent.at() : Long.MAX_VALUE;
        sameId.add(exchange);
        exchange.sameId = sameId;
        byMethod.computeIfAbsent(message.method(), method -> new ArrayList<>()).add(exchange);
        exchanges.add(exchange);
        pending.add(exchange);
        latestByCall.put(call, exchange);
        if (Labels.isOurs(call) && call.equals(Labels.handshake(sent.connection()))) {
            handshakes.put(sent.connection(), exchange);
        }
        byStream.computeIfAbsent(new StreamKey(sent.connection(), sent.stream()), key -> new ArrayList<>())
                .add(exchange);
    }

    private boolean initializing(int connection) {
        Exchange handshake = handshakes.get(connection);
        return handshake != null
                && handshake.state == Exchange.State.PENDING
                && handshake.request().method().equals("initialize");
    }

    private void received(Event.Received event, Message response) {
        boolean ownStream = connection(event.connection()).transport() == Transport.HTTP;
        List<Exchange> onStream = ownStream ? onStream(event.connection(), event.stream()) : List.of();
        if (!response.hasId()) {
            // An error with no id refuses whatever its POST carried; on a shared stream it names nobody.
            onStream.stream()
                    .filter(exchange -> exchange.reply == null)
                    .forEach(exchange -> deliver(Delivery.Kind.PROPER, event, response, exchange));
            return;
        }
        RequestId id = response.id();
        List<Exchange> sameId = withId(event.connection(), id);
        List<Exchange> expected = ownStream
                ? sameId.stream()
                        .filter(exchange -> exchange.stream() == event.stream())
                        .toList()
                : sameId;
        if (deliverToFirst(Delivery.Kind.PROPER, event, response, expected)) {
            return;
        }
        if (sameId.isEmpty() && connection(event.connection()).leftovers().contains(id)) {
            return;
        }
        List<Exchange> confusable = (ownStream ? onStream : exchanges)
                .stream()
                        .filter(exchange -> exchange.connection() == event.connection()
                                && !exchange.id().equals(id)
                                && exchange.id().confusableWith(id))
                        .toList();
        List<Exchange> elsewhere = exchanges.stream()
                .filter(exchange -> exchange.id().equals(id) && !expected.contains(exchange))
                .toList();
        if (deliverToFirst(Delivery.Kind.ALTERED_ID, event, response, confusable)) {
            return;
        }
        if (!expected.isEmpty()) {
            deliveries.add(new Delivery(Delivery.Kind.REPEATED, event, response, expected.get(0)));
        } else if (elsewhere.isEmpty()) {
            if (onStream.size() != 1 || !deliverToFirst(Delivery.Kind.ALTERED_ID, event, response, onStream)) {
                deliveries.add(new Delivery(Delivery.Kind.STRAY, event, response, null));
            }
        } else if (!deliverToFirst(Delivery.Kind.MISROUTED, event, response, elsewhere)) {
            deliveries.add(new Delivery(Delivery.Kind.MISROUTED, event, response, elsewhere.get(0)));
        }
    }

    /**
     * Among unanswered requests that an id cannot tell apart, a marker decides; then a request that is still wanted
     * goes first; then a refusal is for the newest and a result for the oldest.
     */
    private boolean deliverToFirst(
            Delivery.Kind kind, Event.Received event, Message response, List<Exchange> candidates) {
        if (candidates.size() == 1 && candidates.get(0).reply == null) {
            deliver(kind, event, response, candidates.get(0));
            return true;
        }
        Stream<Exchange> unanswered = candidates.stream().filter(candidate -> candidate.reply == null);
        Set<String> markers = candidates.size() > 1 ? Markers.in(response.json()) : Set.of();
        Optional<Exchange> chosen = unanswered.min(
                Comparator.comparing((Exchange candidate) -> Collections.disjoint(candidate.markers(), markers))
                        .thenComparing(Exchange::abandoned)
                        .thenComparingLong(candidate -> response.isError() ? -candidate.sentAt() : candidate.sentAt()));
        chosen.ifPresent(exchange -> deliver(kind, event, response, exchange));
        return chosen.isPresent();
    }

    /** Whether another request had the same id on the same stream at the same time, so that replies were matched by guess. */
    public boolean ambiguous(Exchange exchange) {

        List<Exchange> sameId = exchange.sameId;
        return sameId.size() > 1
                && sameId.stream()
                        .anyMatch(other -> !other.equals(exchange)
                                && other.overlaps(exchange)
                                && (connection(exchange.connection()).transport() != Transport.HTTP
                                        || other.stream() == exchange.stream()));
    }

    private void deliver(Delivery.Kind kind, Event.Received event, Message response, Exchange exchange) {
        exchange.reply = response;
        exchange.state = Exchange.State.ANSWERED;
        exchange.endedAt = event.at();
        deliveries.add(new Delivery(kind, event, response, exchange));
    }

    private void status(Event.Status status) {
        boolean resumption = status.method().equals("RESUME");
        if (resumption) {
            resumed.add(new StreamKey(status.connection(), status.stream()));
        }
        for (Exchange exchange : onStream(status.connection(), status.stream())) {
            exchange.status = status.code();
            if (status.code() >= 300 && exchange.state == Exchange.State.PENDING) {
                settle(exchange, Exchange.State.REFUSED, status.at(), status.detail());
            }
        }
    }

    private void ended(Event.Ended ended) {
        Event.Opened opened = connections.get(ended.connection());
        if (opened == null) {
            return;
        }
        boolean shared = ended.stream() == 0;
        if (shared && ended.how() == Event.Ending.DROPPED) {
            deaf.add(ended.connection());
        }
        if (opened.transport() == Transport.SSE && !shared && ended.how() == Event.Ending.COMPLETE) {
            return;
        }
        for (Exchange exchange : shared ? exchanges : onStream(ended.connection(), ended.stream())) {
            if (exchange.connection() == ended.connection() && exchange.state == Exchange.State.PENDING) {
                switch (ended.how()) {
                    case DROPPED, LIMIT -> exchange.abandonedAt = ended.at();
                    case COMPLETE -> settle(exchange, Exchange.State.CUT_SHORT, ended.at(), ended.detail());
                    case BROKEN, UNREACHABLE -> settle(exchange, Exchange.State.BROKEN, ended.at(), ended.detail());
                }
            }
        }
    }

    private static void settle(Exchange exchange, Exchange.State state, long at, String detail) {
        exchange.state = state;
        exchange.endedAt = at;
        exchange.detail = detail;
    }

    private List<Exchange> withId(int connection, RequestId id) {
        return byId.getOrDefault(new IdKey(connection, id), List.of());
    }
}
