package dev.mcprace.campaign;

import dev.mcprace.check.Severity;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;
import java.util.function.Function;

/** The time of a run. Under {@code --time}, confirming and shrinking stop the search's clock, until they have added half as much again. */
final class Budget {
    // An investigation gains nothing from more than its share of this.
    private static final long LONG_RUN_MILLIS = 600_000;

    private static final long USUAL_RUN_MILLIS = 60_000;

    private final long totalMillis;
    private final long creditMillis;
    private final long inquiryMillis;
    private final long began;
    private final Clock clock;
    private final Deadline runEnds;
    private long investigatedMillis;

    Budget(Clock clock, Settings settings) {
        this.clock = clock;
        began = clock.nanos();
        long millis = settings.time().toMillis();
        totalMillis = settings.untilDone() ? millis * 9 / 10 : millis;
        creditMillis = settings.untilDone() ? 0 : millis * 2 / 5;
        inquiryMillis = Math.min(millis, settings.untilDone() ? USUAL_RUN_MILLIS : LONG_RUN_MILLIS);
        runEnds = clock.in(settings.untilDone() ? millis : millis * 3 / 2);
    }

    long minutesSpent() {
        return (clock.nanos() - began) / 60_000_000_000L;
    }

    Deadline runEnds() {
        return runEnds;
    }

    /** How much of the search's time has gone, from 0 to 1. The last tenth is kept for a late suspicion. */
    double spent() {
        return (double) ((clock.nanos() - began) / 1_000_000 - Math.min(investigatedMillis, creditMillis))
                / totalMillis;
    }

    /** When this much of the search's time will have gone. */
    Deadline at(double fraction) {
        return clock.in((long) (Math.max(0, fraction - spent()) * totalMillis));
    }

    <T> T investigate(Severity severity, Function<Deadline, T> investigation) {
        long start = clock.nanos();
        try {
            return investigation.apply(clock.in(inquiryMillis / (severity == Severity.ERROR ? 5 : 25))
                    .earlier(runEnds.share(0.7)));
        } finally {
            investigatedMillis += (clock.nanos() - start) / 1_000_000;
        }
    }
}
