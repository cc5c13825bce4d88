package dev.mcprace.history;

/** The labels of requests that the runner adds around a scenario's own calls. */
public final class Labels {
    private Labels() {}

    public static String handshake(int connection) {
        return "~hello" + connection;
    }

    public static String probe(int connection) {
        return "~probe" + connection;
    }

    public static boolean isHandshake(String label) {
        return label.startsWith("~hello");
    }

    public static boolean isProbe(String label) {
        return label.startsWith("~probe");
    }

    public static boolean isOurs(String label) {
        return label.startsWith("~");
    }
}
