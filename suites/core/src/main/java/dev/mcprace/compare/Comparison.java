package dev.mcprace.compare;

import java.util.List;

/** A run with overlap, beside serial runs of the same calls. The server's own serial runs are its specification. */
public record Comparison(Observation observed, List<Observation> serial) {}
