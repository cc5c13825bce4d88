package dev.mcprace.client;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.run.LiveHistory;
import dev.mcprace.scenario.ClientCalls;
import dev.mcprace.target.Child;
import dev.mcprace.target.Usage;
import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Sends requests with long ids, which any answer has to repeat. */
final class Floods {
    private static final int ID_BYTES = 8000;
    private static final int SLICE = 200;
    private static final int WAVE = 5000;
    private static final long MOST_NEW_THREADS = 1500;
    private static final long DRAINING_MILLIS = 1000;
    private static final int SLOW_ROUNDS = 5;

    private final MockServer server;
    private final LiveHistory live;
    private final Child driver;
    private final String prefix = MockServer.FLOOD_ID + "w".repeat(ID_BYTES) + System.nanoTime() + "-";
    private long sent;

    Floods(MockServer server, LiveHistory live, Child driver) {
        this.server = server;
        this.live = live;
        this.driver = driver;
    }

    /** False if the client has stopped taking them. */
    boolean send(int requests) {
        List<Frame> frames = Stream.generate(() -> Frame.of(Message.request(
                        RequestId.of(prefix + ++sent),
                        sent % 2 == 0 ? "ping" : ClientCalls.UNKNOWN_METHOD,
                        Json.object())))
                .limit(requests)
                .toList();
        server.streamForRequests().ifPresent(stream -> server.front.write(stream, frames, false));
        return drains();
    }

    private boolean drains() {
        Deadline deadline = live.clock().in(DRAINING_MILLIS);
        while (!server.front.drained() && !deadline.passed()) {
            live.advance(2);
        }
        return server.front.drained();
    }

    /**
     * One wave is read, which grows the heap as far as garbage alone would. Two more are not. A bound that the first of
     * those fills leaves the second flat, so only growth in both counts.
     */
    void siege(Runnable stall) {
        Usage start = driver.usage().orElse(null);
        if (start == null) {
            return;
        }
        boolean warm = wave(start);
        stall.run();
        List<Usage> usages = new ArrayList<>(driver.usage().stream().toList());
        while (usages.size() < 3 && wave(start)) {
            usages.add(driver.usage().orElse(start));
        }
        live.pause(200);
        long threads = driver.usage().orElse(start).threads() - start.threads();
        if (threads > MOST_NEW_THREADS) {
            failed(Event.Checked.THREADS, "it had " + threads + " more threads than before");
        } else if (warm
                && usages.size() == 3
                && grew(usages.get(0), usages.get(1))
                && grew(usages.get(1), usages.get(2))) {
            failed(
                    Event.Checked.MEMORY,
                    "its memory went from "
                            + usages.stream()
                                    .map(usage -> (usage.residentBytes() >> 20) + " MiB")
                                    .collect(joining(" to "))
                            + " over two waves of " + WAVE + " requests");
        }
    }

    private static boolean grew(Usage before, Usage after) {
        return after.residentBytes() - before.residentBytes() > 0.8 * WAVE * ID_BYTES;
    }

    private boolean wave(Usage start) {
        for (int count = 0; count < WAVE; count += SLICE) {
            if (!(send(SLICE) || drainsSlowly())
                    || driver.usage().orElse(start).threads() - start.threads() > MOST_NEW_THREADS + SLICE) {
                return false;
            }
        }
        return true;
    }

    /** A client that is still starting threads has not stopped reading; the machine is only busy. */
    private boolean drainsSlowly() {
        for (int round = 0; round < SLOW_ROUNDS; round++) {
            long before = threads();
            if (drains()) {
                return true;
            }
            if (threads() <= before) {
                break;
            }
        }
        return false;
    }

    private long threads() {
        return driver.usage().map(Usage::threads).orElse(0L);
    }

    private void failed(String what, String how) {
        live.record(at -> new Event.Checked(at, what, false, how));
    }
}
