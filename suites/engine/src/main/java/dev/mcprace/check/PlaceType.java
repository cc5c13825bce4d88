package dev.mcprace.check;

/**
 * The kinds of place in a reply or a file, each with the one law that a race has to keep there. Markers and logs need no
 * type of their own: a marker has to be in place whatever stands around it, and a log is judged by its markers alone.
 */
enum PlaceType {
    /** It differs between equal serial runs, so it may be anything. */
    NOISE,
    /** No write changes it. It has to be there; another word is bookkeeping, as a count of retries is. */
    CONSTANT,
    /** Each record gets a number of its own, which may be higher than any serial run's. */
    FRESH_ID,
    /** Each write adds one, so it may not fall short. */
    COUNTER,
    /** The writes set it, so it has to be what some order leaves. */
    VALUE;

    /** The harm of a word that no serial run has at this place. */
    Harm judge(String seen, SerialValues serial) {
        boolean asIfUnwritten = serial.withoutOne().contains(seen);
        double excess = SerialValues.difference(seen, serial.expected());
        Harm wrong = serial.hasFormOf(seen) ? Harm.WRONG_VALUE : Harm.BOOKKEEPING;
        return switch (this) {
            case NOISE -> Harm.BOOKKEEPING;
            case CONSTANT -> asIfUnwritten ? Harm.MISSING_EFFECT : Harm.BOOKKEEPING;
            case FRESH_ID -> asIfUnwritten ? Harm.MISSING_EFFECT : excess > 0 ? Harm.GAP : Harm.BOOKKEEPING;
            case COUNTER -> asIfUnwritten || excess < 0 ? Harm.SHORT_COUNT : excess > 0 ? Harm.GAP : wrong;
            case VALUE -> asIfUnwritten ? Harm.MISSING_EFFECT : wrong;
        };
    }
}
