/** PostgreSQL as a state store: its server, copies of a template, their rows, and its wire protocol. */
package dev.mcprace.postgres;
