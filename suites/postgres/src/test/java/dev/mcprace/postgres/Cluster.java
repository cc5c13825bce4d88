package dev.mcprace.postgres;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.mcprace.base.SetupException;
import dev.mcprace.target.RealInstance;
import dev.mcprace.target.RealTarget;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Database;
import dev.mcprace.world.TargetSpec;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The one PostgreSQL of these tests, started as by {@code --database postgres}. It also stands for a user's own server. */
final class Cluster {
    static final String TENANTS = """
            CREATE TABLE notes (tenant text, body text);
            INSERT INTO notes VALUES ('a', 'of a'), ('b', 'of b');
            ALTER TABLE notes ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
            CREATE POLICY own ON notes USING (tenant = current_setting('app.tenant', true));
            """;

    /** Only a superuser may create that extension. */
    private static final String MIGRATION = "CREATE EXTENSION pageinspect; CREATE ROLE reader;" + TENANTS
            + "GRANT SELECT ON notes TO reader; CREATE ROLE keeper LOGIN CREATEDB PASSWORD 'keeper-word';"
            + "CREATE ROLE guest LOGIN CREATEDB PASSWORD 'guest-word'";

    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static RealTarget target;
    private static Address admin;

    private Cluster() {}

    /** It ends with the JVM. */
    static synchronized RealTarget own() {
        if (target == null) {
            target = target("postgres", psql() + " {database} -c \"" + MIGRATION + "\"");
        }
        return target;
    }

    static synchronized Address admin() {
        if (admin == null) {
            Address server = addressOf(own().fresh());
            admin = server.named("postgres").as(Roles.ADMIN, server.password());
        }
        return admin;
    }

    static String psql() {
        try {
            return "'" + Installation.find().initdb().resolveSibling("psql") + "' -X -v ON_ERROR_STOP=1";
        } catch (SetupException missing) {
            if (System.getenv("CI") != null) {
                throw missing;
            }
            return abort("SKIPPED: " + missing.getMessage());
        }
    }

    static RealTarget target(String source, String migrate) {
        return new RealTarget(new TargetSpec(List.of("cat"), null, Map.of("URL", Backends.DATABASE), Map.of(), null)
                .withoutHooks()
                .with(new Backends(List.of(new Database(source, null, migrate)), Map.of(), 1)));
    }

    /** What the server under test is told. */
    static Address addressOf(RealInstance instance) {
        return at(instance.fill(Backends.DATABASE));
    }

    static Address at(String url) {
        return Postgres.users(new Database(url, null, null).location(), Map.of());
    }

    /** A new database of a user who is no superuser. */
    static Address usersDatabase(String schema) throws SQLException {
        Address address = admin().named("shop" + DATABASES.incrementAndGet()).as("keeper", "keeper-word");
        run(admin(), "CREATE DATABASE " + address.name() + " OWNER keeper");
        run(address, schema);
        return address;
    }

    static Address asAdmin(Address address) {
        return address.as(admin().user(), admin().password());
    }

    /** In one connection. Gives the rows of the last statement. */
    static List<String> run(Address address, String... statements) throws SQLException {
        Session session = new Session(address, false);
        try {
            List<List<String>> rows = List.of();
            for (String statement : statements) {
                rows = session.query(statement);
            }
            return rows.stream().map(row -> String.join("|", row)).toList();
        } finally {
            session.close();
        }
    }
}
