package dev.mcprace.model;

import dev.mcprace.scenario.Call;
import java.util.List;

/**
 * How far the search came with a tool that does not work, alone or in its races.
 *
 * @param calls those that it needed first, and then the tool's own
 * @param reply all that the server said to that
 * @param field the argument that the reply is about; empty if that is not known
 */
public record FurthestAttempt(List<Call> calls, String reply, String field) {
    public static final int LONGEST_REPLY = 4000;
}
