package dev.mcprace.world;

/** All that is outside mcprace. */
public interface World {
    Clock clock();

    /** Each job has a target of its own. */
    Target target(TargetSpec spec);

    /** Whether mcprace itself is ending, so that a server's exit is our own doing. */
    boolean exiting();
}
