/** Runs a target in containers. Testcontainers finds the engine and its credentials; clean-up is our own and needs no Ryuk. */
package dev.mcprace.container;
