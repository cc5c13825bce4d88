/**
 * What was learned of a server, as immutable values: the calls that work, what they need first, the kinds of reply
 * that they get, and how its state behaves. {@code learn} builds them, and all later stages only read them.
 */
package dev.mcprace.model;
