package dev.mcprace.world;

import dev.mcprace.base.SetupException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Decides whether a host is this machine, from its text alone: no name is looked up and nothing is contacted. */
public final class Hosts {
    private static final Pattern LOOPBACK =
            Pattern.compile("localhost\\.?|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|::1");

    private Hosts() {}

    /** Takes a host in the canonical form that {@link HttpUrl#host} gives. */
    public static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    public static boolean isLocal(String url) {
        return isLoopback(parse(url.replace("{port}", "1")).host());
    }

    public static HttpUrl parse(String url) {
        HttpUrl parsed = HttpUrl.parse(url);
        if (parsed == null) {
            throw new SetupException("'" + url.replaceFirst("[^/]*@", "").replaceFirst("\\?.*", "")
                    + "' is not an http:// or https:// URL");
        }
        return parsed;
    }

    public static void requireAllowed(String host, boolean allowRemote) {
        if (!allowRemote && !isLoopback(host)) {
            throw new SetupException(
                    host
                            + " is not a loopback address. mcprace sends heavy and malformed traffic; add --allow-remote if that server is yours to test.");
        }
    }

    static void requireValid(Map<String, String> headers) {
        headers.forEach((name, value) -> {
            if (!name.matches("[!#$%&'*+.^_`|~0-9A-Za-z-]+") || !value.matches("[\\t -~]*")) {
                throw new SetupException("the header '" + name + "' has a character that HTTP does not allow");
            }
        });
    }

    /** 127.0.0.1, even where the system prefers IPv6. */
    public static InetAddress loopback() throws UnknownHostException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }
}
