/** Spends the budget: surveys, runs scenarios, and confirms, shrinks and groups what the checks suspect. */
package dev.mcprace.campaign;
