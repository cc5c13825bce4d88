/** The server's end of each transport, for testing clients. Like {@code transport}, it moves frames and judges nothing. */
package dev.mcprace.serve;
