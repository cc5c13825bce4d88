/** Moves frames over stdio, Streamable HTTP and HTTP+SSE, and records all that it sees. It judges nothing. */
package dev.mcprace.transport;
