/**
 * MCP as bytes: revisions, ids, frames and their framing. It is our own because an SDK hides the frames that we must
 * see. Depends on no other package of ours but {@code base}.
 */
package dev.mcprace.wire;
