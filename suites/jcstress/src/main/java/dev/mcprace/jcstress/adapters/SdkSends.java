package dev.mcprace.jcstress.adapters;

import dev.mcprace.base.Threads;
import dev.mcprace.jcstress.Adapter;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpTransport;
import java.io.IOException;
import java.io.OutputStream;

/** Concurrent sends on one shared transport of the official Java SDK. */
abstract class SdkSends implements Adapter.Sends {
    static final McpJsonMapper MAPPER = McpJsonDefaults.getMapper();
    static final Switchboard OUTPUT = new Switchboard();

    static {
        // The SDK's threads are no daemons, and would keep a forked JVM alive.
        Thread main = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("main"))
                .findFirst()
                .orElseThrow();
        Threads.start(() -> {
            try {
                main.join();
                System.exit(0);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private final OutputStream wire;
    private final McpTransport transport;

    SdkSends(OutputStream wire, McpTransport transport) {
        this.wire = wire;
        this.transport = transport;
    }

    @Override
    public final boolean send(String frame) {
        OUTPUT.expect(frame, wire);
        try {
            transport
                    .sendMessage(McpSchema.deserializeJsonRpcMessage(MAPPER, frame))
                    .block();
            return true;
        } catch (IOException | RuntimeException refused) {
            return false;
        }
    }
}
