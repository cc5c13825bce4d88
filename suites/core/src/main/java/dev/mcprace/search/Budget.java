package dev.mcprace.search;

import dev.mcprace.base.Deadline;
import dev.mcprace.check.Severity;
import java.time.Duration;
import java.util.function.Function;

/** The time of a run. Confirming and shrinking stop the search's clock, until they have added half as much again. */
final class Budget {
    // An investigation gains nothing from more than its share of this.
    private static final long LONG_RUN_MILLIS = 600_000;

    private final long totalMillis;
    private final long began = System.nanoTime();
    private final Deadline runEnds;
    private long investigatedMillis;

    Budget(Duration time) {
        totalMillis = time.toMillis();
        runEnds = Deadline.inMillis(totalMillis * 3 / 2);
    }

    long minutesSpent() {
        return (System.nanoTime() - began) / 60_000_000_000L;
    }

    Deadline runEnds() {
        return runEnds;
    }

    /** How much of the search's time has gone, from 0 to 1. The last tenth is kept for a late suspicion. */
    double spent() {
        return (double) ((System.nanoTime() - began) / 1_000_000 - Math.min(investigatedMillis, totalMillis * 2 / 5))
                / totalMillis;
    }

    /** When this much of the search's time will have gone. */
    Deadline at(double fraction) {
        return Deadline.inMillis((long) (Math.max(0, fraction - spent()) * totalMillis));
    }

    <T> T investigate(Severity severity, Function<Deadline, T> investigation) {
        long start = System.nanoTime();
        try {
            return investigation.apply(
                    Deadline.inMillis(Math.min(totalMillis, LONG_RUN_MILLIS) / (severity == Severity.ERROR ? 5 : 25))
                            .earlier(runEnds.share(0.7)));
        } finally {
            investigatedMillis += (System.nanoTime() - start) / 1_000_000;
        }
    }
}
