/** Spends the budget: has the server learned, chooses the next scenario, and groups what is confirmed. */
package dev.mcprace.campaign;
