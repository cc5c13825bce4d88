package dev.mcprace.jcstress.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpTransport;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** The SDK's stdio client transport. It can only talk to a process, so its frames come back through {@code cat}. */
public final class SdkClient extends SdkSends {
    private static final McpTransport TRANSPORT = start();

    public SdkClient(OutputStream wire) {
        super(wire, TRANSPORT);
    }

    private static McpTransport start() {
        StdioClientTransport transport =
                new StdioClientTransport(ServerParameters.builder("cat").build(), MAPPER);
        transport.connect(incoming -> incoming.doOnNext(SdkClient::cameBack)).block();
        return transport;
    }

    private static void cameBack(McpSchema.JSONRPCMessage message) {
        try {
            OUTPUT.write((MAPPER.writeValueAsString(message) + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
