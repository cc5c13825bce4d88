package dev.mcprace.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A server model without what a server says of itself at each start, as it is kept between runs.
 *
 * @param fingerprint of the catalogue and the settings that it was learned with
 * @param sensitive names the readers that were seen to show a write
 * @param cutShortAtMillis the time that learning had, if that was not enough; 0 if it was
 */
public record SavedModel(
        String fingerprint,
        long cutShortAtMillis,
        List<CallTemplate> templates,
        Map<String, Set<JsonNode>> shapes,
        Map<String, Replies> replies,
        List<CallTemplate> writers,
        List<CallTemplate> readers,
        Set<String> sensitive,
        ToolFacts tools,
        Map<String, String> untested,
        List<String> notes) {}
