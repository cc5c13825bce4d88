/**
 * Runs a scenario against a target and returns its history. One thread steps through the scenario and reacts to the
 * events that the transports' threads record. It judges nothing.
 */
package dev.mcprace.run;
