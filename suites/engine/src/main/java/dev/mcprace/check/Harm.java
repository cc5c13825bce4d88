package dev.mcprace.check;

/** What a value that no serial order gives comes to, from harmless to harmful. */
enum Harm {
    NONE,
    /** A sequence has skipped numbers or given them in another order, as a database's does. */
    GAP,
    /** A value that the writes do not move differs, as a count of retries or a duration does. */
    BOOKKEEPING,
    /** A count is short, though every write has left its marker. Writes that share one save do that. */
    SHORT_COUNT,
    /** Two records share a value that no two share serially. */
    DUPLICATE,
    /** A value is as if an acknowledged write had not been made. */
    MISSING_EFFECT,
    /** A marker is out of place, or a value that the writes move is wrong. */
    WRONG_VALUE
}
