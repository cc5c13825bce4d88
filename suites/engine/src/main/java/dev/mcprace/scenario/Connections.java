package dev.mcprace.scenario;

/** What a connection's number says of where it leads and whose it is. Any other is the first user's, to the first process. */
public final class Connections {
    private static final int REPLICAS = 200;
    private static final int USERS = 300;
    private static final int SECOND_SESSIONS = 100;

    private Connections() {}

    /** From 1, since the first process needs no number of its own. */
    public static int toReplica(int replica) {
        return REPLICAS + replica;
    }

    public static int replicaOf(int connection) {
        return connection > REPLICAS && connection < USERS ? connection - REPLICAS : 0;
    }

    public static int ofUser(int user) {
        return USERS + user;
    }

    public static int userOf(int connection) {
        return connection >= USERS ? (connection - USERS) % SECOND_SESSIONS : 0;
    }

    /** Another session of the same user. */
    public static int secondOf(int connection) {
        return connection + SECOND_SESSIONS;
    }

    public static boolean isUsers(int connection) {
        return connection >= USERS;
    }
}
