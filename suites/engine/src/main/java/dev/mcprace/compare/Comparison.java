package dev.mcprace.compare;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A run with overlap, beside serial runs of the same calls. The server's own serial runs are its specification.
 *
 * @param partial serial runs that each leave out one acknowledged write, which shows what that write does
 * @param masks by item: the places that have varied between equal runs of other scenarios
 */
public record Comparison(
        Observation observed, List<Observation> serial, List<Observation> partial, Map<String, Set<String>> masks) {}
