package dev.mcprace.cli;

import dev.mcprace.world.Route;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how HTTP reaches a host. */
final class RouteOptions {
    @Option(names = "--ca-file", paramLabel = "FILE", description = "Also trust the certificates of this PEM file.")
    @Nullable
    Path caFile;

    @Option(names = "--proxy", paramLabel = "URL", description = "Send HTTP through this proxy.")
    @Nullable
    String proxy;

    void apply(boolean allowRemote) {
        Route.use(caFile, proxy, allowRemote);
    }
}
