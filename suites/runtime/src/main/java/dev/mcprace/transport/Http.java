package dev.mcprace.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mcprace.auth.Credentials;
import dev.mcprace.base.Threads;
import dev.mcprace.wire.Envelope;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.Outgoing;
import dev.mcprace.world.Route;
import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** OkHttp with every default that would change a test turned off: retries, redirects, timeouts, pooling and gzip. */
public final class Http {
    private static final Pattern HOP_BY_HOP = Pattern.compile(
            "(?i)host|connection|keep-alive|transfer-encoding|content-length|accept-encoding|expect|upgrade|http2-settings");
    private static final MediaType JSON = MediaType.get("application/json");

    private final HttpUrl url;
    private final Map<String, String> headers;
    private final OkHttpClient client;
    private final IntFunction<Credentials> credentials;
    private final AtomicBoolean holdsBackHeaders;
    private final Http root;
    private final Resends resends = new Resends();
    private volatile @Nullable OkHttpClient oneSocket;
    private volatile Credentials user = Credentials.NONE;
    private volatile boolean sharesSocket;

    public Http(String url, Map<String, String> headers) {
        this(url, headers, user -> Credentials.NONE);
    }

    public Http(String url, Map<String, String> headers, IntFunction<Credentials> credentials) {
        this.url = Hosts.parse(url);
        this.headers = headers;
        this.client = clientFor(this.url);
        this.credentials = credentials;
        this.holdsBackHeaders = new AtomicBoolean();
        this.root = this;
    }

    private Http(Http root) {
        this.url = root.url;
        this.headers = root.headers;
        this.client = root.client;
        this.credentials = root.credentials;
        this.holdsBackHeaders = root.holdsBackHeaders;
        this.root = root;
    }

    /** For one link, which speaks as this user. */
    public Http as(int number) {
        Http own = new Http(this);
        own.speakAs(number);
        return own;
    }

    void speakAs(int number) {
        user = credentials.apply(number);
        user.prepare();
    }

    /** From now on it uses a new kept socket, and so do all other links that ask for that before the next request. */
    void shareSocket() {
        sharesSocket = true;
        root.oneSocket = client.newBuilder()
                .connectionPool(new ConnectionPool(1, 1, TimeUnit.SECONDS))
                .build();
    }

    // Holders, because setting up TLS costs most of OkHttp's start-up time.
    private static final class Plain {
        static final OkHttpClient CLIENT =
                builder().connectionSpecs(List.of(ConnectionSpec.CLEARTEXT)).build();
    }

    private static final class Secure {
        static final OkHttpClient CLIENT = builder().build();
    }

    private static OkHttpClient.Builder builder() {
        return new OkHttpClient.Builder()
                .retryOnConnectionFailure(false)
                .followRedirects(false)
                .followSslRedirects(false)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .connectTimeout(Duration.ofSeconds(10))
                .protocols(List.of(Protocol.HTTP_1_1))
                .proxy(Proxy.NO_PROXY)
                // A pooled socket that the server has closed would look like the server's fault.
                .connectionPool(new ConnectionPool(0, 1, TimeUnit.MILLISECONDS))
                .socketFactory(new NoDelaySockets())
                // OkHttp resends on a 503 with this header even when retries are off.
                .addNetworkInterceptor(chain -> {
                    Response response = chain.proceed(chain.request());
                    return response.code() == 503
                            ? response.newBuilder().removeHeader("Retry-After").build()
                            : response;
                });
    }

    private static OkHttpClient clientFor(HttpUrl url) {
        return Route.to(url, url.isHttps() ? Secure.CLIENT : Plain.CLIENT);
    }

    /** For a proxy, which keeps its sockets as the client behind it would. */
    public static OkHttpClient passing(HttpUrl to) {
        OkHttpClient.Builder builder = clientFor(to).newBuilder();
        builder.networkInterceptors().remove(0);
        // Servers close an idle socket after as little as two seconds, and a POST must not be sent twice.
        return builder.connectionPool(new ConnectionPool(8, 1, TimeUnit.SECONDS))
                .build();
    }

    /** Whether a relay sets this header itself, and so does not pass it on. */
    public static boolean isHopByHop(String header) {
        return HOP_BY_HOP.matcher(header).matches();
    }

    HttpUrl url() {
        return url;
    }

    public Request.Builder request(HttpUrl to) {
        Request.Builder request = new Request.Builder()
                .url(to)
                .header("Accept-Encoding", "identity")
                .header("Connection", sharesSocket ? "keep-alive" : "close")
                .header("User-Agent", "mcprace/" + Envelope.VERSION);
        if (!url.username().isEmpty()) {
            request.header("Authorization", okhttp3.Credentials.basic(url.username(), url.password()));
        }
        headers.forEach(request::header);
        return request;
    }

    public okhttp3.Call call(Request.Builder request) {
        return client.newCall(request.build());
    }

    /** As an MCP client sends it: as its user, and again where the server asks for that. */
    okhttp3.Call call(Request.Builder request, Tap tap) {
        return (sharesSocket ? requireNonNull(root.oneSocket) : client)
                .newBuilder()
                .addInterceptor(chain -> root.resends.send(chain, tap))
                .addInterceptor(user)
                .build()
                .newCall(request.build());
    }

    /** Waits for a stream's status line. Some servers send none before the first event; that is learned once. */
    void awaitHeaders(Future<?> headersArrived) {
        if (!Threads.finishes(headersArrived, holdsBackHeaders.get() ? 100 : 2000)) {
            holdsBackHeaders.set(true);
        }
    }

    /** A body that is written up to its last byte, which follows when the gate opens. */
    static RequestBody gated(Outgoing outgoing, Gate gate, Runnable armed) {
        byte[] bytes = outgoing.frame().text().getBytes(UTF_8);
        return new RequestBody() {
            @Override
            public MediaType contentType() {
                return JSON;
            }

            @Override
            public long contentLength() {
                return bytes.length;
            }

            @Override
            public boolean isOneShot() {
                return true;
            }

            @Override
            public void writeTo(BufferedSink sink) throws IOException {
                int ahead = outgoing.cutAt() > 0 ? outgoing.bytesAhead(bytes.length) : bytes.length - 1;
                sink.write(bytes, 0, ahead).flush();
                armed.run();
                gate.pass(outgoing.delayMicros());
                sink.write(bytes, ahead, bytes.length - ahead).flush();
            }
        };
    }

    static boolean isEventStream(Response response) {
        return contentType(response).startsWith("text/event-stream");
    }

    static String contentType(Response response) {
        return Objects.toString(response.header("Content-Type"), "").toLowerCase(Locale.ROOT);
    }

    /** What an error response says about itself. */
    static String complaint(Response response) throws IOException {
        String location = response.header("Location");
        if (response.isRedirect() && location != null) {
            return "(redirect to " + location + ")";
        }
        return isEventStream(response) ? "" : response.peekBody(8192).string().strip();
    }
}
