/**
 * Runs a scenario with the serial runs that its oracle needs, checks it, and takes each suspicion through one procedure
 * of control, reproduction and shrinking. A {@code Strategy} holds the little that depends on the kind of proof.
 */
package dev.mcprace.confirm;
