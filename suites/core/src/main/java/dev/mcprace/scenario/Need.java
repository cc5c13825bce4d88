package dev.mcprace.scenario;

/** What a scenario asks of its surroundings. */
public enum Need {
    /** A process that has served nothing yet. */
    COLD
}
