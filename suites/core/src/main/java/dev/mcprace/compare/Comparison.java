package dev.mcprace.compare;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run with overlap, beside serial runs of the same calls. The server's own serial runs are its specification.
 *
 * @param masks by item: the places that have varied between equal runs of other scenarios
 */
public record Comparison(Observation observed, List<Observation> serial, Map<String, Set<String>> masks) {
    public Comparison(Observation observed, List<Observation> serial, @Nullable Map<String, Set<String>> masks) {
        this.observed = observed;
        this.serial = serial;
        this.masks = masks == null ? Map.of() : masks;
    }
}
