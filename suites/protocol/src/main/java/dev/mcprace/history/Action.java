package dev.mcprace.history;

/** What an awkward peer can do to a connection besides sending frames. */
public enum Action {
    STALL("stop reading"),
    BLOCKED("the server's output is full"),
    RESUME("read again"),
    STALL_STDERR("stop reading stderr"),
    ONE_CORE("keep the server to one core"),
    FREEZE("freeze the server"),
    THAW("thaw the server"),
    HOLD("hold the first call inside the server"),
    RELEASE("let it go on"),
    KILL("kill the server"),
    TERMINATE("end the server as an editor does: no more input, then SIGTERM"),
    END_SESSION("end the session"),
    CLOSE_INPUT("close the server's stdin"),
    CLOSE_OUTPUT("close our end of its stdout"),
    LISTEN("open another GET stream"),
    HOLD_ANSWERS("hold back our answers"),
    OTHERS_TOKEN("send another user's credentials on this session"),
    NO_TOKEN("send no credentials on this session"),
    RESUME_OTHERS("resume one user's stream as the other user"),
    OTHERS_RECORD("name a record of the other user"),
    OTHERS_STATE("retry with the other user's requestState"),
    RETRY_TWICE("send each retry twice: one in turn, and one at once"),
    ONE_SOCKET("send all that follows on one socket"),
    EXPIRE_TOKEN("let the access token expire"),
    EXIT("exit"),
    END_STREAM("end a call's stream with no reply"),
    FLOOD("send a flood of requests"),
    FLOOD_STDERR("write a megabyte to stderr"),
    BREACH("break the protocol"),
    RESEND("get HTTP 429, wait, and send again");

    private final String description;

    Action(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    public boolean endsServer() {
        return this == KILL || this == TERMINATE;
    }

    /** Whether the server owes the connection nothing afterwards. */
    public boolean hangsUp() {
        return this == END_SESSION || this == CLOSE_INPUT || this == CLOSE_OUTPUT;
    }
}
