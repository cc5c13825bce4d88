package dev.mcprace.world;

import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** How HTTP gets to a host: through the user's proxy, and trusting the user's certificates. It is the same for a whole run. */
public final class Route {
    private static volatile Route current = new Route(null, null);

    private final @Nullable X509TrustManager trust;
    private final @Nullable HttpUrl proxy;

    private Route(@Nullable X509TrustManager trust, @Nullable HttpUrl proxy) {
        this.trust = trust;
        this.proxy = proxy;
    }

    public static void use(@Nullable Path caFile, @Nullable String proxyUrl, boolean allowRemote) {
        HttpUrl proxy = proxyUrl == null ? null : Hosts.parse(proxyUrl);
        if (proxy != null) {
            if (proxy.isHttps()) {
                throw new SetupException("--proxy needs an http:// URL. HTTPS is tunnelled through it.");
            }
            Hosts.requireAllowed(proxy.host(), allowRemote);
            IssuedSecrets.add(proxy.password());
        }
        current = new Route(caFile == null ? null : trusting(caFile), proxy);
    }

    /** That client, for requests to this URL. */
    public static OkHttpClient to(HttpUrl url, OkHttpClient client) {
        Route route = current;
        OkHttpClient.Builder builder = client.newBuilder();
        if (route.trust != null && url.isHttps()) {
            builder.sslSocketFactory(sockets(route.trust), route.trust);
        }
        HttpUrl proxy = route.proxy;
        // On another machine, loopback would be that machine's own.
        if (proxy != null && (Hosts.isLoopback(proxy.host()) || !Hosts.isLoopback(url.host()))) {
            builder.proxy(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
            if (!proxy.username().isEmpty()) {
                logIn(builder, okhttp3.Credentials.basic(proxy.username(), proxy.password()));
            }
        }
        return builder.build();
    }

    /** Unasked, since a gated body cannot be sent again. Inside a tunnel, the header would reach the server. */
    private static void logIn(OkHttpClient.Builder builder, String login) {
        String header = "Proxy-Authorization";
        builder.proxyAuthenticator((route, response) -> response.request().header(header) != null
                        ? null
                        : response.request().newBuilder().header(header, login).build())
                .addNetworkInterceptor(chain -> chain.proceed(
                        chain.request().isHttps()
                                ? chain.request()
                                : chain.request()
                                        .newBuilder()
                                        .header(header, login)
                                        .build()));
    }

    private static X509TrustManager trusting(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            List<Certificate> all =
                    new ArrayList<>(CertificateFactory.getInstance("X.509").generateCertificates(in));
            if (all.isEmpty()) {
                throw new GeneralSecurityException("it holds no certificate");
            }
            all.addAll(List.of(trustManager(null).getAcceptedIssuers()));
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : all) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
            return trustManager(store);
        } catch (IOException | GeneralSecurityException e) {
            throw new SetupException(
                    "--ca-file " + file + " is no PEM file of certificates: " + SetupException.reason(e), e);
        }
    }

    private static X509TrustManager trustManager(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    private static SSLSocketFactory sockets(X509TrustManager trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {trust}, null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
