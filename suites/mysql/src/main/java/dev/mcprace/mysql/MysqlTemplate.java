package dev.mcprace.mysql;

import dev.mcprace.backend.DatabaseEngine;
import dev.mcprace.backend.MigrationVariables;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The database that a migration runs on. Once it is sealed, only its dump is kept. */
final class MysqlTemplate implements DatabaseEngine.Template {
    private static final String PREFIX = "mcprace_";
    /** With a driver's name or not, as in mysql+pymysql:// and jdbc:mariadb://. */
    private static final Pattern URL = Pattern.compile("(?i)((?:\\w+[:+])?(?:mysql2?|mariadb|trilogy)(?:\\+\\w+)?)://");

    private final Session admin;
    private final AtomicInteger copies = new AtomicInteger();
    private final MysqlCopy first;
    private final String ownConnections;
    private Dump dump;

    MysqlTemplate(Session admin, Dump given) {
        this.admin = admin;
        this.dump = given;
        admin.attempt("cannot set up the database server", () -> {

            // With a binary log, as an image has, only an administrator could make a trigger.
            admin.execute("SET GLOBAL log_bin_trust_function_creators = 1");
            return true;
        });
        this.first = copy();
        this.ownConnections = connections();
    }

    private String connections() {
        return admin.attempt(
                "cannot read the database",
                () -> admin.query("SHOW GLOBAL STATUS LIKE 'Connections'")
                        .get(0)
                        .get(1));
    }

    @Override
    public Map<String, String> parts() {
        return first.parts();
    }

    @Override
    public String url(String host, String port) {
        return first.url(host, port);
    }

    @Override
    public void redirect(MigrationVariables variables) {
        Address to = first.address();
        variables
                .environment()
                .putAll(Map.of(
                        "DATABASE_URL",
                        url(),
                        "MYSQL_HOST",
                        to.host(),
                        "MYSQL_TCP_PORT",
                        Integer.toString(to.port()),
                        "MYSQL_PWD",
                        to.password()));
        variables.redirect(parts(), MigrationVariables.ANY_SQL + "|MYSQL|MARIADB", value -> inNotationOf(value, to));
    }

    /** A URL, the DSN of Go's driver, or .NET's. */
    private Optional<String> inNotationOf(String value, Address to) {
        Matcher url = URL.matcher(value);
        String place = to.host() + ":" + to.port();
        if (url.lookingAt()) {
            return Optional.of(
                    url.group(1).startsWith("jdbc:")
                            ? url.group() + place + "/" + to.name() + "?user=" + to.user() + "&password="
                                    + to.password()
                            : url().replaceFirst("^\\w+", url.group(1)));
        }
        return value.matches(".*\\b(tcp|unix)\\(.*\\)/.*")
                ? Optional.of(to.user() + ":" + to.password() + "@tcp(" + place + ")/" + to.name()
                        + value.replaceFirst(".*\\)/[^?]*", ""))
                : MigrationVariables.asConnectionString(parts(), value);
    }

    @Override
    public boolean visited() {
        return !connections().equals(ownConnections);
    }

    @Override
    public void seal() {
        dump = first.dump();
        first.drop();
    }

    @Override
    public MysqlCopy copy() {
        return new MysqlCopy(admin, PREFIX + copies.incrementAndGet(), dump);
    }

    /** The server ends with the run, and takes all with it. */
    @Override
    public void drop() {
        admin.close();
    }
}
