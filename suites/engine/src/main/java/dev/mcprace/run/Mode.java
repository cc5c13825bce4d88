package dev.mcprace.run;

/**
 * How a scenario is run.
 *
 * @param careful without our shortcuts: every reset is a new process, and every settling time is long
 * @param newSessions on new connections where that needs no new process, so that the scenario alone explains what happens
 * @param recovery whether a call that fails in a new way is tried again alone, to see if the server recovers
 * @param slackMillis it is given up once it has taken this much more than three times what its calls did alone; 0 for never
 */
public record Mode(Patience patience, boolean careful, boolean newSessions, boolean recovery, long slackMillis) {
    public Mode(Patience patience, boolean careful, boolean newSessions, boolean recovery) {
        this(patience, careful, newSessions, recovery, 0);
    }

    public Mode(Patience patience, boolean careful, boolean newSessions) {
        this(patience, careful, newSessions, true);
    }

    /** For single calls, where a cursor or a setting may live in the session. */
    public static Mode solo(Patience patience) {
        return new Mode(patience, false, false);
    }

    /** For calls in turn, each of which may double the work of the next. */
    public static Mode whileQuick(long slackMillis) {
        return new Mode(Patience.FULL, false, false, true, slackMillis);
    }
}
