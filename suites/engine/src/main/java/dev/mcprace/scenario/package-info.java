/** A test as plain data. It is saved as JSON, so every finding replays and shrinks in the same way. */
package dev.mcprace.scenario;
