/**
 * Everything outside mcprace, as small interfaces: the clock, the target and its instances, their links, their state
 * store and the nemesis. {@code target} and {@code transport} are the real side, and the simulation module is the
 * other. The engine reads the time and touches the system only through these.
 */
package dev.mcprace.world;
