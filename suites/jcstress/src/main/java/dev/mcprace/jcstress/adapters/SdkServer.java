package dev.mcprace.jcstress.adapters;

import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpTransport;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** The SDK's stdio server transport. */
public final class SdkServer extends SdkSends {
    private static final McpTransport TRANSPORT = start();

    public SdkServer(OutputStream wire) {
        super(wire, TRANSPORT);
    }

    private static McpTransport start() {
        CompletableFuture<McpTransport> made = new CompletableFuture<>();
        new StdioServerTransportProvider(MAPPER, Switchboard.silence(), OUTPUT).setSessionFactory(transport -> {
            made.complete(transport);
            return new McpServerSession(
                    "stress", Duration.ofMinutes(1), transport, request -> Mono.empty(), Map.of(), Map.of());
        });
        return made.join();
    }
}
