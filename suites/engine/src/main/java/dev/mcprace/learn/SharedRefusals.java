package dev.mcprace.learn;

import dev.mcprace.history.Exchange;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Tells a refusal that is sent as a success, in any language. Tools share their checks, so several give it in the same
 * words, never with a change to a file, while one of them does change a file when it answers otherwise.
 */
final class SharedRefusals {
    private static final int LEAST_TOOLS = 3;
    private static final int LONGEST = 400;

    private final Map<String, Set<String>> idleTools = new HashMap<>();
    private final Set<String> workingTools = new HashSet<>();
    private final Set<String> successes = new HashSet<>();

    /** Notes an accepted write, and tells whether its reply is one. */
    boolean has(Exchange write, boolean changedFiles) {
        return has(write.subject(), write.reply().orElseThrow().payload().toString(), changedFiles);
    }

    boolean has(String tool, String reply, boolean changedFiles) {
        String words = reply.length() > LONGEST ? "" : Markers.blanked(reply);
        if (changedFiles) {
            workingTools.add(tool);
            successes.add(words);
        }
        if (words.isEmpty() || successes.contains(words)) {
            return false;
        }
        Set<String> tools = idleTools.computeIfAbsent(words, unused -> new HashSet<>());
        tools.add(tool);
        return tools.size() >= LEAST_TOOLS && !Collections.disjoint(tools, workingTools);
    }
}
