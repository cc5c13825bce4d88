package dev.mcprace.learn;

import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import org.jspecify.annotations.Nullable;

/**
 * A call of a tool that is worth building on, though it does not do its work yet.
 *
 * @param refusal null if it was accepted, or has not been made
 * @param progress how many obstacles it has got past
 */
record Lead(Tool tool, CallTemplate draft, @Nullable Refusal refusal, int progress) {}
