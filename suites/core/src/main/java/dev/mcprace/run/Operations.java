package dev.mcprace.run;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Call;
import dev.mcprace.target.Instance;
import dev.mcprace.target.Shell;
import dev.mcprace.target.TargetSpec;
import dev.mcprace.transport.Hosts;
import dev.mcprace.transport.Http;
import dev.mcprace.transport.Link;
import dev.mcprace.transport.OperationLink;
import dev.mcprace.transport.Tap;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Performs an operation from {@code mcprace.yaml}. Its marker, {dir} and {port} are filled in as it runs. */
final class Operations {
    private Operations() {}

    static Connection connect(Instance instance, TargetSpec spec, Revision revision) {
        Link link = new OperationLink(new Tap(instance.recorder(), Call.OPERATIONS), params -> {
            // Only a marker of our own making goes into a shell command, never text from the server.
            String marker =
                    Markers.in(params.path("arguments")).stream().findFirst().orElse("");
            UnaryOperator<String> filled =
                    field -> instance.fill(params.path(field).asText("")).replace("{marker}", marker);
            if (params.has("command")) {
                Shell.Finished finished = Shell.run(filled.apply("command"));
                return new OperationLink.Reply(finished.code() == 0, finished.output());
            }
            String url = filled.apply("url");
            boolean sameHost = spec.url() != null
                    && Http.parse(instance.fill(spec.url()))
                            .host()
                            .equals(Http.parse(url).host());
            if (!sameHost && !Hosts.isLocal(url)) {
                throw new SetupException("an operation may only address loopback or the target's own host");
            }
            return OperationLink.request(
                    params.path("method").asText(), url, filled.apply("body"), sameHost ? spec.headers() : Map.of());
        });
        Connection connection = new Connection(Call.OPERATIONS, link, Transport.STDIO, revision, false);
        instance.recorder().prepend(connection.opened());
        return connection;
    }
}
