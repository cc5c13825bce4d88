package dev.mcprace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** One database on one server. The query is a URL's, and stays encoded. */
record Address(String host, int port, String name, String user, String password, String query) {

    Address named(String other) {
        return new Address(host, port, other, user, password, query);
    }

    String url(String otherHost, String otherPort) {
        return "postgresql://" + encoded(user) + (password.isEmpty() ? "" : ":" + encoded(password)) + "@"
                + location(otherHost, otherPort);
    }

    private String location(String at, String itsPort) {
        return (at.contains(":") ? "[" + at + "]" : at) + ":" + itsPort + "/" + encoded(name)
                + (query.isEmpty() ? "" : "?" + query);
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    java.sql.Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "user",
                user,
                "password",
                password,
                "ApplicationName",
                "mcprace",
                "socketTimeout",
                "300",
                "prepareThreshold",
                "0"));
        return java.sql.DriverManager.getConnection(
                "jdbc:postgresql://" + location(host, Integer.toString(port)), properties);
    }
}
