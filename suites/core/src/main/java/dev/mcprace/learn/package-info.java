/** Finds out what a server speaks and offers, and which calls it accepts when they come one at a time. */
package dev.mcprace.learn;
