/** What a server offers, what its schemas allow, and which of its tools are safe to call. Pure: it calls nothing. */
package dev.mcprace.catalog;
