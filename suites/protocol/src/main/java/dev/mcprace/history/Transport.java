package dev.mcprace.history;

/** How frames travel. */
public enum Transport {
    STDIO("stdio"),
    HTTP("Streamable HTTP"),
    SSE("HTTP+SSE");

    private final String title;

    Transport(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
