/**
 * Runs a scenario against a client. A driver stands for its callers and we stand in for its server; both sides go into
 * one history, as two connections.
 */
package dev.mcprace.client;
