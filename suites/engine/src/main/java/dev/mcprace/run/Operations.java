package dev.mcprace.run;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Ids;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.ExternalCall;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Link;
import dev.mcprace.world.TargetSpec;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Performs an operation from {@code mcprace.yaml}. Its marker, {dir} and {port} are filled in as it runs. */
final class Operations {
    private Operations() {}

    static Connection connect(Instance instance, TargetSpec spec, Revision revision, Ids ids) {
        Link link = instance.connectOperations(Call.OPERATIONS, params -> {
            // Only a marker of our own making goes into a shell command, never text from the server.
            String marker =
                    Markers.in(params.path("arguments")).stream().findFirst().orElse("");
            UnaryOperator<String> filled =
                    field -> instance.fill(params.path(field).asText("")).replace("{marker}", marker);
            if (params.has("command")) {
                return new ExternalCall.Command(filled.apply("command"));
            }
            String url = filled.apply("url");
            boolean sameHost = spec.url() != null
                    && Hosts.parse(instance.fill(spec.url()))
                            .host()
                            .equals(Hosts.parse(url).host());
            if (!sameHost && !Hosts.isLocal(url)) {
                throw new SetupException("an operation may only address loopback or the target's own host");
            }
            return new ExternalCall.HttpRequest(
                    params.path("method").asText(), url, filled.apply("body"), sameHost ? spec.headers() : Map.of());
        });
        Connection connection = new Connection(Call.OPERATIONS, link, Transport.STDIO, revision, false, ids);
        instance.recorder().prepend(connection.opened());
        return connection;
    }
}
