package dev.mcprace.world;

import org.jspecify.annotations.Nullable;

/**
 * Where a server runs in a container.
 *
 * @param dockerfile built first; the image is then the name that the build gets
 * @param port where it listens inside
 */
public record Container(
        @Nullable String image,
        @Nullable String dockerfile,
        @Nullable Integer port,
        @Nullable String network) {}
