package dev.mcprace.history;

/** What a process can leak. */
public enum Resource {
    MEMORY,
    DESCRIPTORS,
    THREADS
}
