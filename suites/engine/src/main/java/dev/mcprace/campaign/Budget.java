package dev.mcprace.campaign;

import dev.mcprace.check.Severity;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Deadline;

/** The time of a run. The search ends with {@code --time}, and a suspected error has a short grace after that. */
final class Budget {
    private static final long LONGEST_GRACE_MILLIS = 30_000;

    /** What one stage of confirming an error may take: a fifth of the time, within these bounds. */
    private static final long USUAL_ALLOWANCE_MILLIS = 12_000;

    private static final long LONGEST_ALLOWANCE_MILLIS = 120_000;
    private static final long WARNING_ALLOWANCE_MILLIS = 2000;

    private final Clock clock;
    private final long began;
    private final long allowanceMillis;
    private final Deadline searchEnds;
    private final Deadline runEnds;

    Budget(Clock clock, Settings settings) {
        this.clock = clock;
        began = clock.nanos();
        long millis = settings.time().toMillis();
        long grace = Math.min(LONGEST_GRACE_MILLIS, millis / 2);
        // With no --time, the grace is within the five minutes.
        searchEnds = clock.in(settings.untilDone() ? millis - grace : millis);
        runEnds = clock.in(searchEnds.millisLeft() + grace);
        allowanceMillis =
                settings.untilDone() ? USUAL_ALLOWANCE_MILLIS : Math.min(LONGEST_ALLOWANCE_MILLIS, millis / 5);
    }

    long millisSpent() {
        return clock.millisSince(began);
    }

    Deadline searchEnds() {
        return searchEnds;
    }

    Deadline runEnds() {
        return runEnds;
    }

    long allowanceMillis(Severity severity) {
        return severity == Severity.ERROR ? allowanceMillis : Math.min(allowanceMillis, WARNING_ALLOWANCE_MILLIS);
    }
}
