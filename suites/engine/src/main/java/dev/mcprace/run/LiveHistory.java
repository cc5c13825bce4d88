package dev.mcprace.run;

import static java.util.Objects.requireNonNull;

import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import dev.mcprace.history.Delivery;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Outcome;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The history of the scenario that is running, with its ledger kept up to date. */
public final class LiveHistory {
    private static final long SLICE_MILLIS = 50;
    private static final int QUICKLY_READ_CHARS = 10_000;

    public final Ledger ledger;
    private final Recorder recorder;
    private final List<Event> events = new ArrayList<>();
    private @Nullable Responder responder;
    private Consumer<Event> reaction = event -> {};
    private boolean exited;
    private int classified;
    private long sleptNanos;

    public LiveHistory(Recorder recorder, Outcome.Classifier classifier) {
        this.ledger = new Ledger(classifier);
        this.recorder = recorder;
    }

    void respondWith(Responder answering) {
        responder = answering;
        reactWith(answering::react);
    }

    public void reactWith(Consumer<Event> reacting) {
        reaction = reacting;
    }

    Responder responder() {
        return requireNonNull(responder);
    }

    /** Takes in what has happened, waiting at most a short slice of the given time for something to happen. */
    public void advance(long millis) {
        if (millis > 0) {
            classifyReplies();
        }
        // A reaction may send, and whoever asks the ledger next must see that request.
        int rounds = 0;
        for (List<Event> taken = recorder.take(Math.min(millis, SLICE_MILLIS));
                !taken.isEmpty();
                taken = rounds++ < 100 ? recorder.take(0) : List.of()) {
            for (Event event : taken) {
                if (event instanceof Event.Ended ended && ended.how() == Event.Ending.LIMIT) {
                    throw new SetupException(ended.detail() + ", which is more than mcprace can take");
                }
                // Left unparsed, it would pass for a reply that never came.
                if (event instanceof Event.Received received
                        && received.frame().json().isMissingNode()
                        && received.frame().beyondLimits()) {
                    throw new SetupException("a frame has an enormous number, or is nested " + Limit.NESTING.passed()
                            + " deep, which is more than mcprace can take");
                }
                events.add(event);
                ledger.accept(event);
                exited |= event instanceof Event.Exited;
                reaction.accept(event);
            }
        }
    }

    /** The checks need each outcome, and the time in which the server works is free. A reply that is waiting goes first. */
    private void classifyReplies() {
        List<Delivery> deliveries = ledger.deliveries();
        for (; classified < deliveries.size() && !recorder.hasUnread(); classified++) {
            Exchange exchange = deliveries.get(classified).exchange();
            if (exchange != null
                    && deliveries.get(classified).event().frame().text().length() < QUICKLY_READ_CHARS) {
                exchange.outcome();
                exchange.markers();
            }
        }
    }

    /** Whether the condition came true before the deadline and before the server exited. */
    public boolean until(BooleanSupplier condition, Deadline deadline) {
        advance(0);
        while (!condition.getAsBoolean()) {
            if (exited || deadline.passed()) {
                return false;
            }
            advance(deadline.millisLeft());
        }
        return true;
    }

    /** A server's exit can be recorded before its last output has been read. */
    void drain() {
        Deadline deadline = clock().in(1000);
        while (!deadline.passed()
                && events.stream().noneMatch(event -> event instanceof Event.Ended ended && ended.stream() == 0)) {
            advance(deadline.millisLeft());
        }
    }

    public void pause(long millis) {
        pauseUnless(() -> false, millis);
    }

    void pauseUnless(BooleanSupplier needless, long millis) {
        long began = now();
        until(needless, clock().in(millis));
        sleptNanos += now() - began;
    }

    /** The requests that it holds, and the time that was slept in it. */
    public Cost cost() {
        return new Cost(0, 0, 0, ledger.exchanges().size(), sleptNanos / 1e9);
    }

    public void record(LongFunction<Event> event) {
        recorder.record(event);
        advance(0);
    }

    /** Whether part of a frame has come within this time. */
    boolean trickling(long withinMillis) {
        return recorder.now() - recorder.lastPartAt() < withinMillis * 1_000_000;
    }

    Recorder recorder() {
        return recorder;
    }

    public Clock clock() {
        return recorder.clock();
    }

    long now() {
        return recorder.now();
    }

    public boolean exited() {
        return exited;
    }

    List<Event> events() {
        return events;
    }

    public History history() {
        return new History(events);
    }
}
