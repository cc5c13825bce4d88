package dev.mcprace.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A driver for the official Java SDK. Each operation has a thread, as each caller would. See docs/reference/drivers.md. */
@SuppressWarnings("deprecation") // sampling and HTTP+SSE are still in use
public final class JavaDriver {
    private static final McpJsonMapper JSON = McpJsonDefaults.getMapper();

    /** One line of input. */
    public record Operation(
            long ref,
            String op,
            @Nullable List<String> command,
            String url,
            String transport,
            String revision,
            String tool,
            Map<String, Object> arguments,
            Long timeoutMs) {}

    private volatile @Nullable McpAsyncClient client;

    private JavaDriver() {}

    public static void main(String[] args) throws IOException {
        JavaDriver driver = new JavaDriver();
        Executor threads = Executors.newCachedThreadPool();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Operation operation = JSON.readValue(line, Operation.class);
            threads.execute(() -> driver.answer(operation));
        }
        System.exit(0);
    }

    private static synchronized void print(Object ref, String key, Object value) {
        try {
            System.out.writeBytes(JSON.writeValueAsBytes(Map.of("ref", ref, key, value)));
            System.out.println();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void answer(Operation operation) {
        try {
            Mono<?> work = switch (operation.op) {
                case "connect" -> connect(operation);
                case "call" ->
                    requireNonNull(client)
                            .callTool(new McpSchema.CallToolRequest(
                                    operation.tool, operation.arguments, Map.of("progressToken", operation.ref)))
                            .timeout(Duration.ofMillis(operation.timeoutMs));
                case "tools" -> requireNonNull(client).listTools();
                case "close" -> requireNonNull(client).closeGracefully();
                default -> null;
            };
            if (work == null) {
                print(operation.ref, "unsupported", true);
            } else {
                print(
                        operation.ref,
                        "result",
                        work.cast(Object.class).blockOptional().orElse(Map.of()));
            }
        } catch (RuntimeException e) {
            print(operation.ref, "error", e.toString());
        }
    }

    private Mono<?> connect(Operation operation) {
        McpAsyncClient connecting = McpClient.async(transport(operation))
                .requestTimeout(Duration.ofMinutes(2))
                .capabilities(McpSchema.ClientCapabilities.builder().sampling().build())
                .sampling(JavaDriver::sample)
                .progressConsumer(
                        progress -> Mono.fromRunnable(() -> print(progress.progressToken(), "progress", progress)))
                .build();
        client = connecting;
        return connecting.initialize();
    }

    private static McpClientTransport transport(Operation operation) {
        List<String> command = operation.command;
        if (command != null) {
            return new StdioClientTransport(
                    ServerParameters.builder(command.get(0))
                            .args(command.subList(1, command.size()))
                            .build(),
                    JSON);
        }
        String path = URI.create(operation.url).getPath();
        return operation.transport.equals("sse")
                ? HttpClientSseClientTransport.builder(operation.url)
                        .sseEndpoint(path)
                        .build()
                : HttpClientStreamableHttpTransport.builder(operation.url)
                        .endpoint(path)
                        .build();
    }

    private static Mono<McpSchema.CreateMessageResult> sample(McpSchema.CreateMessageRequest request) {
        long delay = request.metadata().get("delayMs") instanceof Number millis ? millis.longValue() : 0;
        return Mono.delay(Duration.ofMillis(delay))
                .thenReturn(McpSchema.CreateMessageResult.builder(
                                McpSchema.Role.ASSISTANT,
                                request.messages().get(0).content(),
                                "none")
                        .build());
    }
}
