package dev.mcprace.run;

/**
 * How a scenario is run.
 *
 * @param careful without our shortcuts: every reset is a new process, and every settling time is long
 * @param newSessions on new connections where that needs no new process, so that the scenario alone explains what happens
 * @param recovery whether a call that fails in a new way is tried again alone, to see if the server recovers
 * @param whileQuick whether it is given up once it has taken much longer than its calls did alone
 */
public record Mode(WaitLimit patience, boolean careful, boolean newSessions, boolean recovery, boolean whileQuick) {
    public Mode(WaitLimit patience, boolean careful, boolean newSessions, boolean recovery) {
        this(patience, careful, newSessions, recovery, false);
    }

    public Mode(WaitLimit patience, boolean careful, boolean newSessions) {
        this(patience, careful, newSessions, true);
    }

    /** For single calls, where a cursor or a setting may live in the session. */
    public static Mode solo(WaitLimit patience) {
        return new Mode(patience, false, false);
    }

    /** For many calls in turn, each of which may double the work of the next. */
    public static Mode repeating() {
        return new Mode(WaitLimit.FULL, false, false, true, true);
    }
}
