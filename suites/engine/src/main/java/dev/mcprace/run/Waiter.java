package dev.mcprace.run;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Waits for replies, and decides when one is overdue. The deadline grows with the solo times of all outstanding calls,
 * since a server may run them one by one. It counts only quiet time: any reply restarts it, and our own stalls and the waits that the server asks for are left out.
 */
public final class Waiter {

    private static final int SOLO_FACTOR = 3;

    /** A server that takes calls in turn answers some before it has run this many. Else a crowd would never be overdue. */
    private static final int MOST_BEFORE_A_REPLY = 64;

    /** Long enough for one sample of the server's work, which extends the wait if it is busy. */
    private static final long UNSAFE_ID_MILLIS = 180;

    private static final long LONGEST_HONEST_SLICE_MILLIS = 150;

    /** A server that uses a tenth of a core over this time is at work. Its clock counts in hundredths of a second. */
    private static final long CPU_SAMPLE_MILLIS = LONGEST_HONEST_SLICE_MILLIS;

    /** One that is at work gets this many times its deadline. Beyond that it is taken to spin. */
    private static final int BUSY_FACTOR = 6;

    /** A guess may ask for work that never ends, such as to copy a folder into itself. */
    private static final int UNTIMED_BUSY_FACTOR = 2;

    /** In haste, a call that was never timed is taken to need this long. What haste shows is tested again without it. */
    private static final long HURRIED_GUESS_MILLIS = 100;

    private final LiveHistory live;
    private final Supplier<OptionalLong> cpuMillis;
    private final WaitLimit patience;
    private final long timeoutMillis;
    private final Deadline runEnds;
    private final Map<String, Long> soloMillis = new HashMap<>();
    private final Set<Exchange> givenUp = new HashSet<>();
    private boolean complete = true;
    private boolean stopped;

    public Waiter(
            LiveHistory live,
            WaitLimit patience,
            Duration timeout,
            Deadline runEnds,
            Scenario scenario,
            Supplier<OptionalLong> cpuMillis) {
        this.live = live;
        this.cpuMillis = cpuMillis;
        this.patience = patience;
        this.timeoutMillis = timeout.toMillis();
        this.runEnds = runEnds;
        scenario.calls()
                .forEach(call -> soloMillis.put(
                        call.label(),
                        patience == WaitLimit.HURRIED && call.solo().millis() == Integer.MAX_VALUE
                                ? HURRIED_GUESS_MILLIS
                                : call.solo().millis()));
    }

    /** Whether every wait ended with its replies. */
    public boolean complete() {
        return complete;
    }

    /** Whether there is no point in going on with the scenario. */
    public boolean over() {
        return stopped || live.exited() || runEnds.passed();
    }

    long soloMillis(String call) {
        return soloMillis.getOrDefault(Labels.origin(call), 0L);
    }

    /** How long a server is given to recover. All of the timeout is spent only on confirming. */
    long recoveryMillis(boolean careful) {
        return careful && patience.waitsForTimeout() ? timeoutMillis : Math.min(timeoutMillis, patience.baseMillis);
    }

    /** Notes that the scenario was not run to its end. */
    public void abandon() {
        complete = false;
    }

    public void await(Predicate<Exchange> wanted) {
        awaitUnless(wanted, () -> false);
    }

    void awaitUnless(Predicate<Exchange> wanted, BooleanSupplier enough) {
        live.advance(0);
        long quiet = 0;
        long excused = 0;

        List<Exchange> owed = owed(wanted);
        while (!owed.isEmpty() && !enough.getAsBoolean()) {
            // Many SDKs drop a request whose id no double can hold, and that is only a warning.
            long base = owed.stream().allMatch(exchange -> exchange.id().unsafeInteger())
                    ? UNSAFE_ID_MILLIS
                    : patience.baseMillis;
            long allowed = base
                    + SOLO_FACTOR
                            * owed.stream()
                                    .map(exchange -> soloMillis(exchange.call()))
                                    .sorted(Comparator.reverseOrder())
                                    .limit(MOST_BEFORE_A_REPLY)
                                    .mapToLong(Long::longValue)
                                    .sum();

            boolean patient = patience.waitsForTimeout()
                    && givenUp.isEmpty()
                    && owed.stream().anyMatch(this::bindsServer);
            long limit = patient
                    ? timeoutMillis * (patience == WaitLimit.PROLONGED ? 2 : 1)
                    : Math.min(allowed, timeoutMillis);
            // Its work is sampled over the end of the wait.
            OptionalLong used = quiet + CPU_SAMPLE_MILLIS >= limit
                            && givenUp.isEmpty()
                            && quiet < (untimed(owed) ? UNTIMED_BUSY_FACTOR : BUSY_FACTOR) * limit
                    ? cpuMillis.get()
                    : OptionalLong.empty();
            if (over() || (quiet >= limit && used.isEmpty())) {
                // Solo times are of all cores, so on one core only a server that is seen to rest is overdue.
                boolean slowedByUs =
                        live.history().did(Action.ONE_CORE) && cpuMillis.get().isPresent();
                giveUp(owed, quiet, slowedByUs ? Long.MAX_VALUE : allowed, patient);
                return;
            }
            long before = live.now();
            Deadline slice = live.clock().in(used.isPresent() ? CPU_SAMPLE_MILLIS : 40);
            List<Exchange> waitingFor = owed;
            // The last is looked at first, so that a long list is not walked again for every reply.
            live.until(
                    () -> enough.getAsBoolean()
                            || (!waitingFor.get(waitingFor.size() - 1).owed()
                                    && waitingFor.stream().noneMatch(Exchange::owed)),
                    slice);
            long waited = Math.min(LONGEST_HONEST_SLICE_MILLIS, (live.now() - before) / 1_000_000);
            if (waitingFor.stream().anyMatch(exchange -> !exchange.owed())) {
                quiet = 0;
                excused = 0;
            } else if (excused < live.recorder().excusedMillis()) {
                excused += waited;
            } else if (used.isPresent()
                    && quiet + waited >= limit
                    && !enough.getAsBoolean()
                    && cpuMillis.get().orElse(0) - used.orElse(0) < CPU_SAMPLE_MILLIS / 10) {
                giveUp(owed, quiet + waited, allowed, patient);
                return;
            } else {
                quiet += waited;
            }
            owed = owed(wanted);
        }
    }

    /** A miss that can only be a warning is not worth the long wait. */
    private boolean bindsServer(Exchange exchange) {
        Ledger ledger = live.ledger;
        return !exchange.request().method().equals("tasks/result")
                && !ledger.breached(exchange.connection())
                && !ledger.hungUp(exchange.connection())
                && !exchange.id().unsafeInteger()
                && exchange.id().wellTyped()
                && ledger.exchanges().stream()
                        .noneMatch(other -> other.abandoned()
                                && other.connection() == exchange.connection()
                                && !other.id().equals(exchange.id())
                                && other.id().confusableWith(exchange.id()));
    }

    private boolean untimed(List<Exchange> owed) {
        return owed.stream().anyMatch(exchange -> soloMillis(exchange.call()) == Integer.MAX_VALUE);
    }

    private void giveUp(List<Exchange> owed, long quiet, long allowed, boolean patient) {
        complete = false;
        givenUp.addAll(owed);
        // A call that has never been timed has only --timeout to go by.
        long due = untimed(owed) ? timeoutMillis : allowed;
        if (!over() && quiet >= due && !stillWorking(due)) {
            live.record(at ->
                    new Event.Overdue(at, owed.stream().map(Exchange::call).toList(), quiet, patient));
        } else {
            // A server that is still at work on a slow call may rightly answer nothing else.
            stopped = true;
        }
    }

    /** A call that reports progress, or whose reply is on its way, is slow, not stuck. */
    private boolean stillWorking(long withinMillis) {
        long now = live.now();
        return live.trickling(withinMillis / 2)
                || live.history()
                        .all(Event.Received.class)
                        .anyMatch(received -> now - received.at() < withinMillis * 500_000
                                && received.frame().text().contains("notifications/progress"));
    }

    private List<Exchange> owed(Predicate<Exchange> wanted) {
        return live.ledger.pending().stream()
                .filter(exchange -> exchange.owed() && !givenUp.contains(exchange) && wanted.test(exchange))
                .toList();
    }
}
