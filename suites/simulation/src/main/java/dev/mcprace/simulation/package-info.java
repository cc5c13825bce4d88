/**
 * The simulated side of {@code dev.mcprace.world}: the fixture server in memory, on a virtual clock and on the caller's
 * thread. Its links and instances leave the same events as those of {@code transport} and {@code target}.
 */
package dev.mcprace.simulation;
