package dev.mcprace.backend;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Recorder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One client of the backend. The history hears of what reaches it and what leaves it, by each call's marker. */
final class BackendSession {
    private static final int INVALID_PARAMS = -32602;
    private static final int MOST_CALLS_KEPT = 2000;

    /** A tool call, as its tool sees it. */
    final class Work {
        private final Message request;
        private final Consumer<Message> out;
        private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

        private Work(Message request, Consumer<Message> out) {
            this.request = request;
            this.out = out;
        }

        /** A cancellation cuts it short. */
        void pause(long millis) {
            Threads.finishes(cancelled, millis);
        }

        void progress(int step, int steps) {
            JsonNode token = request.params().at("/_meta/progressToken");
            if (!token.isMissingNode() && !cancelled.isDone()) {
                out.accept(Message.notification(
                        "notifications/progress",
                        Json.object("progressToken", token, "progress", step, "total", steps)));
            }
        }

        /** Empty if the client takes no sampling, or does not answer. */
        String sample(String prompt) {
            if (!samples) {
                return "";
            }
            RequestId id = RequestId.of("backend-" + asked.incrementAndGet());
            CompletableFuture<String> answer = new CompletableFuture<>();
            answers.put(id, answer);
            out.accept(Message.request(
                    id,
                    "sampling/createMessage",
                    Json.object(
                            "maxTokens",
                            10,
                            "messages",
                            Json.array(Json.object(
                                    "role", "user", "content", Json.object("type", "text", "text", prompt))))));
            Threads.result(CompletableFuture.anyOf(answer, cancelled, ended));
            answers.remove(id);
            return answer.getNow("");
        }

        private void note(Event.Passage passage) {
            String marker = Markers.in(request.params().path("arguments")).stream()
                    .findFirst()
                    .orElse("");
            recorder.record(at -> new Event.Behind(at, passage, marker));
        }
    }

    final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final BackendTools tools;
    private final Recorder recorder;
    private final AtomicInteger asked = new AtomicInteger();
    private final Map<RequestId, CompletableFuture<String>> answers = new ConcurrentHashMap<>();
    /** Finished ones too, since a cancellation that comes late was not lost. */
    private final Map<RequestId, Work> calls = new LinkedHashMap<>();

    private volatile Consumer<Message> listener = message -> {};
    private volatile boolean samples;

    BackendSession(BackendTools tools, Recorder recorder) {
        this.tools = tools;
        this.recorder = recorder;
    }

    /** Where messages go that belong to no request. */
    void listen(Consumer<Message> out) {
        listener = out;
    }

    void notify(Message notification) {
        listener.accept(notification);
    }

    /** Runs {@code done} when all that the message causes has been sent. */
    synchronized void receive(Message message, Consumer<Message> out, Runnable done) {
        if (message.isResponse()) {
            Optional.ofNullable(answers.get(message.id()))
                    .ifPresent(answer ->
                            answer.complete(message.result().at("/content/text").asText()));
        } else if (message.method().equals("notifications/cancelled")) {
            Optional.ofNullable(calls.get(RequestId.of(message.params().path("requestId"))))
                    .ifPresent(BackendSession::cancel);
        } else if (message.isRequest()) {
            Work work = new Work(message, out);
            work.note(Event.Passage.RECEIVED);
            if (message.method().equals("tools/call")) {
                calls.put(message.id(), work);
                calls.keySet().stream()
                        .limit(Math.max(0, calls.size() - MOST_CALLS_KEPT))
                        .toList()
                        .forEach(calls::remove);
                Threads.start(() -> {
                    call(work);
                    done.run();
                });
                return;
            }
            out.accept(answer(message));
        }
        done.run();
    }

    private static void cancel(Work work) {
        work.note(Event.Passage.CANCELLED);
        work.cancelled.complete(true);
    }

    private void call(Work work) {
        Message request = work.request;
        Message reply = tools.call(
                        request.params().path("name").asText(), request.params().path("arguments"), work)
                .map(result -> Message.success(request.id(), result))
                .orElse(Message.failure(
                        request.id(),
                        INVALID_PARAMS,
                        "Unknown tool: " + request.params().path("name").asText()));
        if (!work.cancelled.isDone()) {
            work.note(Event.Passage.ANSWERED);
            work.out.accept(reply);
        }
    }

    private Message answer(Message request) {
        return switch (request.method()) {
            case "initialize" -> {
                // A gateway may greet one backend for each of its clients.
                samples = request.params().path("capabilities").has("sampling");
                Revision revision = Revision.find(
                                request.params().path("protocolVersion").asText())
                        .filter(asked -> !asked.stateless())
                        .orElse(Revision.V2025_11_25);
                yield Message.success(
                        request.id(),
                        Json.object(
                                "protocolVersion",
                                revision.toString(),
                                "capabilities",
                                Json.object("tools", Json.object("listChanged", true)),
                                "serverInfo",
                                Json.object("name", "mcprace-backend", "version", dev.mcprace.wire.Envelope.VERSION)));
            }
            case "ping" -> Message.success(request.id(), Json.object());
            case "tools/list" -> Message.success(request.id(), Json.object("tools", tools.list()));
            default -> Message.failure(request.id(), Message.METHOD_NOT_FOUND, "Method not found");
        };
    }

    synchronized void end() {
        ended.complete(true);
        calls.values().stream().filter(work -> !work.cancelled.isDone()).forEach(BackendSession::cancel);
    }
}
