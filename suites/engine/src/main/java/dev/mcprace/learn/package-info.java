/**
 * Builds the server model: finds what a server speaks and offers, which calls it accepts when they come one at a time,
 * and what they do. Words in names and replies may suggest what to try next, and only what is then observed counts.
 */
package dev.mcprace.learn;
