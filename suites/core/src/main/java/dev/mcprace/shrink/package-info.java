/** Makes a failing scenario smaller. It knows scenarios, and is told whether one still fails. */
package dev.mcprace.shrink;
