package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Hosts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.HttpUrl;

/** Loopback ports for the servers that we launch. */
final class Ports {
    private static final int FIRST = 12_000;
    private static final int COUNT = 20_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** From below the ephemeral range, where one of our own connections could take it before the server binds it. */
    static int free() {
        for (int tries = 0; tries < 200; tries++) {
            try (ServerSocket socket = new ServerSocket(
                    FIRST + Math.floorMod(NEXT.incrementAndGet(), COUNT), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                // The next one may be free.
            }
        }
        throw new SetupException("no free loopback port for {port}");
    }

    static boolean accepts(String url) {
        HttpUrl parsed = Hosts.parse(url);
        try {
            return Arrays.stream(InetAddress.getAllByName(parsed.host()))
                    .anyMatch(address -> accepts(address, parsed.port()));
        } catch (UnknownHostException e) {
            return false;
        }
    }

    /** An engine's proxy accepts connections before the server behind it does, so only an answer counts. */
    static boolean speaks(String url) {
        HttpUrl parsed = Hosts.parse(url);
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(parsed.host(), parsed.port()), 1000);
            socket.setSoTimeout(2000);
            socket.getOutputStream()
                    .write("OPTIONS /mcprace-ready HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"
                            .getBytes(UTF_8));
            return socket.getInputStream().read() >= 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean accepts(InetAddress address, int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address, port), 1000);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
