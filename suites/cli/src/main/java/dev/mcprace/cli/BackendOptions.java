package dev.mcprace.cli;

import dev.mcprace.backend.Databases;
import dev.mcprace.base.SetupException;
import dev.mcprace.world.Backends;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what stands behind the server. */
final class BackendOptions {
    @Option(
            names = "--database",
            paramLabel = "KIND|URL",
            description =
                    "A throwaway postgres, mysql or redis, or copies of the database at this URL. The server gets it as {database}, and a second as {database:KIND}.")
    List<String> databases = new ArrayList<>();

    @Option(names = "--database-image", paramLabel = "IMAGE", description = "The same in a container of this image.")
    List<String> images = new ArrayList<>();

    @Option(
            names = "--migrate",
            paramLabel = "COMMAND",
            description = "Makes the schema in {database}, once, before the server starts.")
    @Nullable
    String migrate;

    @Option(
            names = "--upstream",
            paramLabel = "NAME=URL|FILE",
            description =
                    "A test double of an API, or an OpenAPI file to make one from. The server gets a relay to it as {upstream:NAME}.")
    List<String> upstreams = new ArrayList<>();

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Processes that share the state, with calls spread over them (default: 1).")
    int replicas = 1;

    /** The keys of a file that a database on the command line makes void. */
    Set<String> displaced() {
        return databases.isEmpty() && images.isEmpty() ? Set.of() : Set.of("database", "database-image");
    }

    Backends backends() {
        Map<String, String> byName = new LinkedHashMap<>();
        for (String upstream : upstreams) {
            Map.Entry<String, String> parts =
                    Assignments.split(upstream, "=", "--upstream needs NAME=URL or NAME=FILE");
            if (!parts.getKey().matches("[\\w-]+") || byName.put(parts.getKey(), parts.getValue()) != null) {
                throw new SetupException("each --upstream needs a name of its own, of letters, digits, - and _");
            }
        }
        return new Backends(Databases.of(databases, images, migrate), byName, replicas);
    }
}
