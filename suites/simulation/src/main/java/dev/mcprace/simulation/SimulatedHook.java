package dev.mcprace.simulation;

import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Kind;
import dev.mcprace.world.Hook;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The hook of a simulated process. It schedules as the one for Node.js does: the first call is parked at the point, the
 * others are parked at the release until the first has rested, and no timer overtakes one that is due before it.
 */
final class SimulatedHook implements Hook {
    private static final int MOST_STEPS = 500;
    private static final int MOST_ENTRIES = 2000;

    /** What a call waits for. */
    enum Wait {
        TIMER,
        /** Another system, which may take any time. */
        REPLY,
        /** A later turn of the loop that nothing outside decides, and so is no point. */
        TICK,
        /** The same, in the code that carries the messages. */
        PLUMBING
    }

    private static final class Call {
        final String label;
        final long horizonNanos;
        final List<Event> pending = new ArrayList<>();
        final Map<Wait, Integer> occurrences = new HashMap<>();
        long since;
        int steps;
        boolean began;
        boolean arrived;

        Call(String label, long horizonNanos, long since) {
            this.label = label;
            this.horizonNanos = horizonNanos;
            this.since = since;
        }
    }

    /** {@code due} is on a clock that only timers move. */
    private record Event(Call call, Wait kind, long due, String point, Runnable task) {
        boolean precedes(Event later) {
            return kind == Wait.TIMER && later.kind == Wait.TIMER && due <= later.due;
        }
    }

    private final Consumer<Runnable> nextTurn;
    private final BooleanSupplier atRest;
    private final List<Call> calls = new ArrayList<>();
    private final List<Event> queue = new ArrayList<>();
    private final List<Seen> seen = new ArrayList<>();
    private List<Call> parked = List.of();
    private @Nullable Call running;
    private String point = "";
    private boolean arriving;
    private boolean released;
    private long clock;
    private int entries;

    SimulatedHook(Consumer<Runnable> nextTurn, BooleanSupplier atRest) {
        this.nextTurn = nextTurn;
        this.atRest = atRest;
    }

    @Override
    public boolean begin(String wanted, boolean truncated, long millis) {
        end();
        seen.clear();
        point = wanted;
        released = false;
        entries = 0;
        return true;
    }

    @Override
    public boolean inside() {
        return true;
    }

    @Override
    public void admit(String call, long horizonMillis) {
        calls.add(new Call(call, horizonMillis * 1_000_000, clock));
    }

    /** Hands the server something from the client. It is {@code whole} if it ends a message. */
    void arrive(boolean whole, Runnable delivery) {
        Call call = calls.isEmpty() ? null : calls.get(calls.size() - 1);
        if (call != null) {
            if (call.arrived) {
                report(call, Kind.UNGATED, "an answer of the client", "", false);
            } else if (!call.began) {
                report(call, Kind.BEGAN, "", "", false);
                if (atRest.getAsBoolean()) {
                    report(call, Kind.AT_REST, "", "", false);
                }
            }
            call.began = true;
            call.arrived |= whole;
        }
        arriving = true;
        try {
            runAs(call, delivery);
        } finally {
            arriving = false;
        }
    }

    /** Notes that the running code begins to wait, and gives what has to run in place of the task when the wait is over. */
    Runnable gate(Wait kind, long nanos, Runnable task) {
        Call call = running;
        if (call == null || !calls.contains(call)) {
            return task;
        }
        if (kind == Wait.TICK && !arriving) {
            report(call, Kind.TICK, "", "", false);
        }
        String name = kind == Wait.TIMER || kind == Wait.REPLY
                ? kind + " " + call.occurrences.merge(kind, 1, Integer::sum)
                : "";
        Event event = new Event(call, kind, clock + nanos, name, task);
        call.pending.add(event);
        return () -> offer(event);
    }

    void accessed(Kind kind, String path) {
        if (running != null && calls.contains(running)) {
            report(running, kind, path, "", false);
        }
    }

    private void offer(Event event) {
        Call call = event.call;
        call.pending.remove(event);
        if (!calls.contains(call)) {
            event.task.run();
            return;
        }
        if (!event.point.isEmpty()) {
            boolean held = !released && call.equals(calls.get(0)) && event.point.equals(point);
            parked = held ? List.of(call) : parked;
            report(call, Kind.WAIT, event.kind == Wait.TIMER ? "timer" : "reply", event.point, held);
        }
        if (event.point.isEmpty()) {
            runAs(call, event.task);
        } else {
            queue.add(event);
        }
        drain();
    }

    /** Runs the oldest event of a call that is not parked, or else what has to come before that, until there is none. */
    private void drain() {
        for (Optional<Event> next = next(); next.isPresent(); next = next()) {
            Event event = next.get();
            queue.remove(event);
            clock = event.kind == Wait.TIMER ? Math.max(clock, event.due) : clock;
            event.call.steps++;
            runAs(event.call, event.task);
        }
    }

    private Optional<Event> next() {
        if (released && !calls.isEmpty() && activity(calls.get(0)) != Activity.BUSY) {
            parked = List.of();
        }
        return queue.stream()
                .filter(event -> !parked.contains(event.call))
                .findFirst()
                .map(this::earliestBefore);
    }

    private Event earliestBefore(Event later) {
        return queue.stream()
                .takeWhile(event -> !event.equals(later))
                .filter(event -> event.precedes(later))
                .findFirst()
                .map(this::earliestBefore)
                .orElse(later);
    }

    private void runAs(@Nullable Call call, Runnable task) {
        running = call;
        try {
            task.run();
        } finally {
            running = null;
        }
    }

    private void report(Call call, Kind kind, String what, String at, boolean held) {
        if (entries++ < MOST_ENTRIES || held) {
            seen.add(new Seen(call.label, TraceEntry.access(kind, what, at, held)));
        }
    }

    @Override
    public List<Seen> take() {
        List<Seen> taken = List.copyOf(seen);
        seen.clear();
        return taken;
    }

    @Override
    public Activity activity() {
        return calls.stream()
                .skip(released ? 0 : Math.max(0, calls.size() - 1))
                .map(this::activity)
                .min(Comparator.naturalOrder())
                .orElse(Activity.UNSEEN);
    }

    private Activity activity(Call call) {
        if (!call.arrived) {
            return Activity.EXPECTING;
        }
        boolean busy = queue.stream().anyMatch(event -> event.call.equals(call))
                || call.pending.stream()
                        .anyMatch(event -> event.kind != Wait.TIMER || event.due - call.since <= call.horizonNanos);
        return !busy ? Activity.IDLE : call.steps > MOST_STEPS ? Activity.WAITING : Activity.BUSY;
    }

    @Override
    public void release() {
        if (!released && parked.isEmpty()) {
            calls.stream()
                    .filter(call -> !call.pending.isEmpty())
                    .forEach(call -> report(call, Kind.UNGATED, "a timer that outlasts the call", "", false));
        } else if (!released) {
            parked = List.copyOf(calls.subList(1, calls.size()));
            for (Call call : calls) {
                call.since = clock;
                call.steps = 0;
            }
        }
        released = true;
        nextTurn.accept(this::drain);
    }

    @Override
    public void end() {
        queue.forEach(event -> nextTurn.accept(event.task));
        queue.clear();
        calls.clear();
        parked = List.of();
    }
}
