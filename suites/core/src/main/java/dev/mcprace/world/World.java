package dev.mcprace.world;

import java.util.List;

/** All that is outside mcprace. */
public interface World {
    Clock clock();

    /** Each job has a target of its own. */
    Target target(TargetSpec spec);

    /** What a socket holds before its writer blocks. Back-pressure needs a reply that is larger. */
    int socketBytes();

    /** Whether mcprace itself is ending, so that a server's exit is our own doing. */
    boolean exiting();

    /** What cannot be tested on this system, for the report. */
    default List<String> untestable() {
        return List.of();
    }
}
