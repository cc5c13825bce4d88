package dev.mcprace.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Threads;
import dev.mcprace.report.Secrets;
import dev.mcprace.transport.HttpListener;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpProxyTest {
    @Test
    void passesOnAHangUp(@TempDir Path folder) throws IOException, InterruptedException {
        CountDownLatch arrived = new CountDownLatch(1);
        CompletableFuture<Boolean> hungUp = new CompletableFuture<>();
        HttpListener silent = new HttpListener(0, request -> {
            request.onHangUp(() -> hungUp.complete(true));
            arrived.countDown();
            Threads.result(hungUp);
        });
        TargetSpec target = new TargetSpec(List.of(), silent.origin() + "/mcp", Map.of(), Map.of(), null);
        try (Tape tape = new Tape(folder.resolve("session.jsonl"), new Secrets(target), false, warning -> {});
                HttpProxy proxy = new HttpProxy(target.url(), 0, tape)) {
            try (Socket editor =
                    new Socket(Hosts.loopback(), Hosts.parse(proxy.url()).port())) {
                editor.getOutputStream()
                        .write("POST /mcp?user=auth0|1 HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 2\r\n\r\n{}"
                                .getBytes(UTF_8));
                assertThat(arrived.await(30, TimeUnit.SECONDS)).isTrue();
            }

            assertThat(hungUp).succeedsWithin(Duration.ofSeconds(30));
        } finally {
            silent.close();
        }
    }
}
