package dev.mcprace.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.history.Event;
import dev.mcprace.target.SystemClock;
import dev.mcprace.transport.HttpListener;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.Headers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpstreamRelayTest {
    private final List<HttpListener.Request> received = new CopyOnWriteArrayList<>();
    private final Retention retention = new Retention("api");
    private final Recorder recorder = new Recorder(SystemClock.INSTANCE);
    private volatile String answer = "{}";
    private HttpListener behind;
    private UpstreamRelay relay;

    @BeforeEach
    void listen() throws IOException {
        behind = new HttpListener(0, request -> {
            received.add(request);
            request.answer(200, Headers.of("Content-Length", "1234"), answer.getBytes(UTF_8));
        });
        relay = newRelay();
    }

    private UpstreamRelay newRelay() throws IOException {
        return new UpstreamRelay(new RunningDouble(behind.origin(), retention), false, new RelayHook(), recorder);
    }

    @AfterEach
    void close() {
        relay.close();
        behind.close();
    }

    private static String send(UpstreamRelay to, String line, String body) throws IOException {
        try (Socket socket = new Socket(Hosts.loopback(), Hosts.parse(to.url()).port())) {
            socket.getOutputStream()
                    .write((line
                                    + " HTTP/1.1\r\nHost: signed.example\r\nX-Name: Zoë\r\nConnection: close\r\nContent-Length: "
                                    + body.length() + "\r\n\r\n" + body)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/users/auth0|123", "/items?f={a:1}", "/items?q=a^b", "/items?fields=id,owner{name}"})
    void passesOnWhatFetchSendsUnescaped(String target) throws IOException {
        assertThat(send(relay, "GET " + target, "")).startsWith("HTTP/1.1 200");
        HttpListener.Request request = received.get(0);
        assertThat(java.net.URLDecoder.decode(request.path + (request.query == null ? "" : "?" + request.query), UTF_8))
                .isEqualTo(target);
    }

    @Test
    void keepsTheHostOtherLettersAndTheLengthOfAHead() throws IOException {
        assertThat(send(relay, "HEAD /object", "")).contains("Content-Length: 1234");
        assertThat(List.of(received.get(0).header("Host"), received.get(0).header("X-Name")))
                .containsExactly("signed.example", "Zoë");
    }

    @Test
    void saysThatItCannotPassOnTheBodyOfAGet() throws IOException {
        assertThat(send(relay, "GET /search", "{}")).contains("501", "Send it by POST");
        assertThat(received).isEmpty();
    }

    @Test
    void aDoubleIsNamedUntilSomethingComesBack() throws IOException {
        send(relay, "POST /notes", "zqbbbbbb");
        assertThat(retention.complaint()).isEmpty();
        send(relay, "GET /notes", "");
        assertThat(retention.complaint().orElseThrow()).contains("keep no state", "--upstream api=FILE");
        answer = "[\"zqbbbbbb\"]";
        send(relay, "GET /notes", "");
        assertThat(retention.complaint()).isEmpty();
    }

    @Test
    void theTokensOfTwoUpstreamsAreNotOne() throws IOException {
        UpstreamRelay other = newRelay();
        send(relay, "POST /token", "refresh_token=of-the-first");
        send(other, "POST /token", "refresh_token=of-the-second");
        other.close();

        assertThat(recorder.take(0).stream().map(event -> ((Event.Refreshed) event).token()))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }
}
