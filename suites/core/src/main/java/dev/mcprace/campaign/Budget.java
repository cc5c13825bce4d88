package dev.mcprace.campaign;

import dev.mcprace.check.Severity;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;
import java.time.Duration;
import java.util.function.Function;

/** The time of a run. Confirming and shrinking stop the search's clock, until they have added half as much again. */
final class Budget {
    // An investigation gains nothing from more than its share of this.
    private static final long LONG_RUN_MILLIS = 600_000;

    private final long totalMillis;
    private final long began;
    private final Clock clock;
    private final Deadline runEnds;
    private long investigatedMillis;

    Budget(Clock clock, Duration time) {
        this.clock = clock;
        began = clock.nanos();
        totalMillis = time.toMillis();
        runEnds = clock.in(totalMillis * 3 / 2);
    }

    long minutesSpent() {
        return (clock.nanos() - began) / 60_000_000_000L;
    }

    Deadline runEnds() {
        return runEnds;
    }

    /** How much of the search's time has gone, from 0 to 1. The last tenth is kept for a late suspicion. */
    double spent() {
        return (double) ((clock.nanos() - began) / 1_000_000 - Math.min(investigatedMillis, totalMillis * 2 / 5))
                / totalMillis;
    }

    /** When this much of the search's time will have gone. */
    Deadline at(double fraction) {
        return clock.in((long) (Math.max(0, fraction - spent()) * totalMillis));
    }

    <T> T investigate(Severity severity, Function<Deadline, T> investigation) {
        long start = clock.nanos();
        try {
            return investigation.apply(
                    clock.in(Math.min(totalMillis, LONG_RUN_MILLIS) / (severity == Severity.ERROR ? 5 : 25))
                            .earlier(runEnds.share(0.7)));
        } finally {
            investigatedMillis += (clock.nanos() - start) / 1_000_000;
        }
    }
}
