/**
 * What happened on the wire. A {@code History} is the immutable list of events of one scenario run; a {@code Ledger}
 * pairs its requests with their replies. Knows the wire, and nothing of targets or scenarios.
 */
package dev.mcprace.history;
