package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Database;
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
            paramLabel = "postgres|URL",
            description = "A throwaway PostgreSQL, or copies of this template. The server gets it as {database}.")
    @Nullable
    String database;

    @Option(names = "--database-image", paramLabel = "IMAGE", description = "The same in a container of this image.")
    @Nullable
    String image;

    @Option(
            names = "--migrate",
            paramLabel = "COMMAND",
            description = "Makes the schema in {database}, once, before the server starts.")
    @Nullable
    String migrate;

    @Option(
            names = "--upstream",
            paramLabel = "NAME=URL",
            description = "A test double of an API. The server gets a relay to it as {upstream:NAME}.")
    List<String> upstreams = new ArrayList<>();

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Processes that share the state, with calls spread over them (default: 1).")
    int replicas = 1;

    /** The keys of a file that a database on the command line makes void. */
    Set<String> displaced() {
        return database == null && image == null ? Set.of() : Set.of("database", "database-image");
    }

    Backends backends() {
        Map<String, String> byName = new LinkedHashMap<>();
        for (String upstream : upstreams) {
            Map.Entry<String, String> parts = Assignments.split(upstream, "=", "--upstream needs NAME=URL");
            if (!parts.getKey().matches("[\\w-]+") || byName.put(parts.getKey(), parts.getValue()) != null) {
                throw new SetupException("each --upstream needs a name of its own, of letters, digits, - and _");
            }
        }
        return new Backends(Database.of(database, image, migrate), byName, replicas);
    }
}
