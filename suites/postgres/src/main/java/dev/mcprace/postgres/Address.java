package dev.mcprace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Hosts;
import java.io.File;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** One database on one server. The query is a URL's, and stays encoded. */
record Address(String host, int port, String name, String user, String password, String query) {

    Address named(String other) {
        return new Address(host, port, other, user, password, query);
    }

    Address as(String otherUser, String itsPassword) {
        return new Address(host, port, name, otherUser, itsPassword, query);
    }

    Address with(String parameter, String value) {
        String others = Stream.of(query.split("&"))
                .filter(pair -> !pair.isEmpty() && !pair.startsWith(parameter + "="))
                .map(pair -> pair + "&")
                .collect(joining());
        return new Address(host, port, name, user, password, others + parameter + "=" + encoded(value));
    }

    /** Each connection to it starts with that setting. */
    Address setting(String setting, String value) {
        String option = "-c " + (setting + "=" + value).replaceAll("[\\\\\\s]", "\\\\$0");
        // The URL's own come last, and so win as they do over a database's.
        return with(
                "options",
                parameters().containsKey("options")
                        ? option + " " + parameters().get("options")
                        : option);
    }

    Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>();
        try {
            Stream.of(query.split("&"))
                    .filter(pair -> !pair.isEmpty())
                    .map(pair -> pair.split("=", 2))
                    .forEach(
                            pair -> parameters.put(pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8)));
        } catch (IllegalArgumentException e) {
            throw new SetupException("--database: write % as %25 in the URL's query");
        }
        return parameters;
    }

    /** In libpq's words, whichever driver's the URL has. */
    String sslMode() {
        Map<String, String> given = parameters();
        String mode = given.getOrDefault("sslmode", given.getOrDefault("ssl", "prefer"))
                .toLowerCase(Locale.ROOT);
        return switch (mode) {
            case "", "true", "1" -> "verify-full";
            case "false", "0" -> "disable";
            case "no-verify" -> "require";
            default -> mode;
        };
    }

    /** Whether clear text takes away nothing that the URL asks for, or that a driver would try for on a network. */
    boolean allowsClearText() {
        Map<String, String> given = parameters();
        return Stream.of("channel_binding", "channelBinding", "gssencmode", "gssEncMode")
                        .noneMatch(demand -> "require".equals(given.get(demand)))
                && !given.containsKey("sslcert")
                && (sslMode().equals("disable")
                        || (Hosts.isLoopback(host) && sslMode().matches("allow|prefer")));
    }

    Map<String, String> parts() {
        return Map.of("host", host, "port", Integer.toString(port), "name", name, "user", user, "password", password);
    }

    String url() {
        return url(host, Integer.toString(port));
    }

    String url(String otherHost, String otherPort) {
        return "postgresql://" + encoded(user) + (password.isEmpty() ? "" : ":" + encoded(password)) + "@"
                + location(otherHost, otherPort) + (query.isEmpty() ? "" : "?" + query);
    }

    String jdbcUrl() {
        return "jdbc:postgresql://" + location(host, Integer.toString(port)) + "?"
                + with("user", user).with("password", password).query;
    }

    private String location(String at, String itsPort) {
        return (at.contains(":") ? "[" + at + "]" : at) + ":" + itsPort + "/" + encoded(name);
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    Properties driverProperties() {
        Properties properties = new Properties();
        properties.putAll(Map.of("ApplicationName", "mcprace", "socketTimeout", "300", "prepareThreshold", "0"));
        properties.putAll(parameters());
        properties.remove("ssl");
        properties.putAll(Map.of("user", user, "password", password, "sslmode", sslMode()));
        boolean systemRoots = properties.remove("sslrootcert", "system")
                || !(properties.containsKey("sslrootcert")
                        || new File(System.getProperty("user.home"), ".postgresql/root.crt").exists());
        if (systemRoots && sslMode().equals("verify-full")) {
            properties.putIfAbsent("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        return properties;
    }

    java.sql.Connection connect() throws SQLException {
        return java.sql.DriverManager.getConnection(
                "jdbc:postgresql://" + location(host, Integer.toString(port)), driverProperties());
    }
}
