/** {@code mcprace record}: passes a real client's traffic on unchanged, and writes a copy down. Nothing that fails here may reach the client. */
package dev.mcprace.recording;
