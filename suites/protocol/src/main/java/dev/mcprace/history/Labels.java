package dev.mcprace.history;

import dev.mcprace.wire.RequestId;

/** The labels of requests that the runner adds around a scenario's own calls. */
public final class Labels {
    /** A caller's last call of a scenario, which shows that the client still works. */
    public static final String FENCE = "~fence";

    private static final String TASK = "~task:";

    private static final String RETRY = "~retry:";

    private Labels() {}

    public static String handshake(int connection) {
        return "~hello" + connection;
    }

    public static String probe(int connection) {
        return "~probe" + connection;
    }

    /** Our request that has the id of one of the server's. */
    public static String sameId(int connection, RequestId id) {
        return "~same" + connection + "/" + id;
    }

    /** A failed call, or one that it needs, made again alone. */
    public static String retry(String call) {
        return RETRY + call;
    }

    public static boolean isRetry(String label) {
        return label.startsWith(RETRY);
    }

    /** A copy of a call's retry, with the same state. */
    public static String copy(String call) {
        return "~copy:" + call;
    }

    /** The requests that fetch the outcome of a call's task. */
    public static String task(String call) {
        return TASK + call;
    }

    /** The scenario's call that a request serves. */
    public static String origin(String label) {
        return label.startsWith(TASK) || label.startsWith(RETRY)
                ? origin(label.substring(label.indexOf(':') + 1))
                : label;
    }

    public static boolean isProbe(String label) {
        return label.startsWith("~probe");
    }

    public static boolean isOurs(String label) {
        return label.startsWith("~");
    }
}
