package dev.mcprace.mysql;

import dev.mcprace.world.Hosts;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** One database on one server. The query is a URL's. */
record Address(String host, int port, String name, String user, String password, String query) {
    Address at(String database, String otherUser) {
        return new Address(host, port, database, otherUser, password, query);
    }

    /** In the driver's words, whichever client's the URL has. */
    String sslMode() {
        String mode = Stream.of(query.toLowerCase(Locale.ROOT).split("&"))
                .filter(pair -> pair.matches("(ssl[-_]?mode|ssl|tls|usessl|sslaccept)=.*"))
                .map(pair -> pair.replaceFirst(".*?=", ""))
                .findFirst()
                .orElse(Hosts.isLoopback(host) ? "disable" : "trust");
        return switch (mode) {
            case "disable", "disabled", "false", "0" -> "disable";
            case "trust", "required", "preferred", "skip-verify", "accept_invalid_certs" -> "trust";
            default -> "verify-full";
        };
    }

    java.sql.Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "user",
                user,
                "password",
                password,
                "database",
                name,
                "sslMode",
                sslMode(),
                "allowPublicKeyRetrieval",
                "true",
                "allowLocalInfile",
                "false",
                "tinyInt1isBit",
                "false",
                "socketTimeout",
                "300000"));
        return new org.mariadb.jdbc.Driver()
                .connect(
                        "jdbc:mariadb://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port + "/",
                        properties);
    }
}
