package dev.mcprace.simulation;

import dev.mcprace.world.Hosts;
import dev.mcprace.world.Users;
import java.util.Map;
import okhttp3.HttpUrl;

/** A server's address, and the user's headers for it. */
final class Http {
    final Machine machine;
    final String path;
    private final int port;
    private final Map<String, String> headers;
    Users users = Users.NONE;
    int user;

    Http(Machine machine, String url, Map<String, String> headers) {
        HttpUrl parsed = Hosts.parse(url);
        this.machine = machine;
        this.path = "/" + String.join("/", parsed.pathSegments());
        this.port = Hosts.isLoopback(parsed.host()) ? parsed.port() : -1;
        this.headers = headers;
    }

    boolean accepts() {
        return machine.listeners.containsKey(port);
    }

    HttpCall call(String method, String to, String body) {
        HttpCall call = new HttpCall(machine, port, method, to, body);
        headers.forEach(call::withHeader);
        users.find(user).ifPresent(identity -> identity.headers().forEach(call::withHeader));
        return call;
    }
}
