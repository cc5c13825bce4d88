package dev.mcprace.run;

import java.time.Duration;

/** The limits for one call, and for a server to start and answer its first request. */
public record Timeouts(Duration call, Duration start) {}
