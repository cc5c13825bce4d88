package dev.mcprace.confirm;

/** How often a scenario showed its fault while it was being confirmed. */
public record HitRate(int hits, int tries) {
    private static final double ACCEPTED_RISK = 0.01;
    /** Timing differs between machines, so even a fault that always showed gets this many. */
    public static final int LEAST_TRIES = 20;

    public static final int MOST_TRIES = 200;

    public HitRate {
        tries = Math.max(0, tries);
        hits = Math.max(0, Math.min(hits, tries));
    }

    /**
     * The chance that the fault is still there and hides for this many further tries. It goes by Laplace's rule of
     * succession, so a rate from few tries counts for little.
     */
    public double chanceToHide(int further) {
        double chance = 1;
        for (int i = 0; i < further; i++) {
            chance *= (tries - hits + 1.0 + i) / (tries + 2.0 + i);
        }
        return chance;
    }

    public int triesNeeded() {
        int needed = LEAST_TRIES;
        while (needed < MOST_TRIES && chanceToHide(needed) > ACCEPTED_RISK) {
            needed++;
        }
        return needed;
    }
}
