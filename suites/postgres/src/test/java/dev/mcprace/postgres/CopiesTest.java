package dev.mcprace.postgres;

import static dev.mcprace.postgres.Cluster.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcprace.target.RealInstance;
import dev.mcprace.target.RealTarget;
import dev.mcprace.target.RealWorld;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a copy shows, and what its reset puts back. */
@Tag("process")
class CopiesTest {
    private PostgresDatabase copy;

    private Address copyOf(Address original) {
        copy = new Template(original, false).database;
        return Cluster.at(copy.url(original.host(), Integer.toString(original.port())));
    }

    private Address copyOf(String schema) throws SQLException {
        return copyOf(Cluster.usersDatabase(schema));
    }

    private Map<String, List<String>> rows() {
        return copy.rows(1 << 20).orElseThrow();
    }

    @AfterEach
    void drop() {
        if (copy != null) {
            copy.drop();
        }
    }

    @Test
    void rowSecurityBindsTheServerAndNotUs() throws SQLException {
        try (RealInstance instance = Cluster.own().fresh()) {
            Address server = Cluster.addressOf(instance);
            BooleanSupplier reset = instance.store().checkpoint();

            assertThat(run(server, "SET app.tenant = 'a'", "SELECT body FROM notes"))
                    .containsExactly("of a");
            assertThat(run(server, "SET ROLE reader; SET app.tenant = 'b'", "SELECT body FROM notes"))
                    .containsExactly("of b");
            run(server, "SET app.tenant = 'a'; DELETE FROM notes");
            assertThat(instance.store().query("SELECT body FROM notes")).hasToString("[{\"body\":\"of b\"}]");
            assertThat(reset.getAsBoolean()).isTrue();
            assertThat(instance.store().query("SELECT body FROM notes")).hasSize(2);
        }
    }

    @Test
    void aServerMayCreateAnyExtensionAndStaysNoSuperuser() throws SQLException {
        try (RealInstance instance = Cluster.own().fresh()) {
            Address server = Cluster.addressOf(instance);

            assertThatThrownBy(() -> run(server, "CREATE EXTENSION missing")).hasMessageContaining("missing");
            assertThat(
                            run(
                                    server,
                                    "BEGIN; CREATE EXTENSION IF NOT EXISTS pageinspect; CREATE EXTENSION pg_buffercache",
                                    "CREATE TABLE own (n int); COMMIT; SET app.tenant = 'a'",
                                    "SELECT body, (SELECT count(*) FROM pg_extension WHERE extname ~ 'inspect|cache') FROM notes"))
                    .containsExactly("of a|2");
        }
    }

    @Test
    void forcedRowSecurityInAUsersDatabaseHidesNothingFromUs() throws SQLException {
        Address server = copyOf(Cluster.TENANTS);
        BooleanSupplier reset = copy.checkpoint();

        assertThat(rows().get("notes")).hasSize(2);
        run(server, "SET app.tenant = 'a'; DELETE FROM notes");
        assertThat(copy.query("SELECT body FROM notes")).containsExactly("{\"body\":\"of b\"}");
        assertThat(reset.getAsBoolean()).isTrue();
        assertThat(rows().get("notes")).hasSize(2);
        assertThat(run(server, "SET app.tenant = 'a'", "SELECT body FROM notes"))
                .containsExactly("of a");
    }

    @Test
    void aPolicyThatWeCannotLiftIsAnError() throws SQLException {
        Address original = Cluster.usersDatabase(Cluster.TENANTS);
        run(Cluster.asAdmin(original), "ALTER TABLE notes OWNER TO guest; GRANT ALL ON notes TO keeper");
        copyOf(original);

        assertThatThrownBy(this::rows).hasMessageContaining("row-level security");
        assertThatThrownBy(() -> copy.query("SELECT * FROM notes")).hasMessageContaining("row-level security");
    }

    @Test
    void policiesAreKnownWhoeverMakesThem() throws SQLException {
        try (RealTarget target =
                        Cluster.target(Cluster.usersDatabase("SELECT 1").url(), null);
                RealInstance instance = target.fresh()) {
            assertThat(RealWorld.INSTANCE.hasRowPolicies(target.spec())).isFalse();
            run(Cluster.addressOf(instance), Cluster.TENANTS);
            instance.store().snapshot();

            assertThat(RealWorld.INSTANCE.hasRowPolicies(target.spec())).isTrue();
            assertThat(RealWorld.INSTANCE.hasRowPolicies(Cluster.own().spec())).isTrue();
        }
    }

    @Test
    void aQueryCannotWrite() throws SQLException {
        copyOf(Cluster.TENANTS + "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM notes RETURNING 1'");

        assertThatThrownBy(() -> copy.query("SELECT wipe()")).hasMessageContaining("read-only");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(id serial PRIMARY KEY); SELECT setval('p_id_seq', 3, false)",
                "(id serial PRIMARY KEY); SELECT setval('p_id_seq', 2)",
                "(id int GENERATED BY DEFAULT AS IDENTITY (CACHE 9) PRIMARY KEY); ALTER TABLE p ALTER id RESTART WITH 3"
            })
    void aResetPutsASequenceBackWhereItWas(String table) throws SQLException {
        Session server = new Session(copyOf("CREATE TABLE p " + table + "; INSERT INTO p VALUES (1), (2)"), false);
        BooleanSupplier reset = copy.checkpoint();

        for (int round = 0; round < 2; round++) {
            assertThat(server.value("INSERT INTO p DEFAULT VALUES RETURNING id"))
                    .isEqualTo("3");
            assertThat(reset.getAsBoolean()).isTrue();
        }
        server.close();
    }

    @Test
    void partitionsAndViewsStandForTheirTables() throws SQLException {
        Address server = copyOf("""
                CREATE TABLE owners (id int PRIMARY KEY, events int); INSERT INTO owners VALUES (1, 0);
                CREATE TABLE events (owner int REFERENCES owners, day int) PARTITION BY RANGE (day);
                CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10);
                CREATE TABLE late PARTITION OF events DEFAULT;
                CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN UPDATE owners SET events = events + 1; RETURN NEW; END';
                CREATE TRIGGER tally AFTER INSERT ON events FOR EACH ROW EXECUTE FUNCTION tally();
                INSERT INTO events VALUES (1, 5);
                CREATE VIEW recent AS SELECT * FROM late; CREATE VIEW shown AS SELECT * FROM recent""");
        Map<String, List<String>> before = rows();
        BooleanSupplier reset = copy.checkpoint();
        run(server, "INSERT INTO events VALUES (1, 50)");

        assertThat(rows()).containsOnlyKeys("owners", "events");
        assertThat(rows().get("events")).hasSize(2);
        assertThat(Stream.of("events", "late", "shown").map(copy.tables()::get)).containsOnly(Set.of("events"));
        assertThat(reset.getAsBoolean()).isTrue();
        assertThat(rows()).isEqualTo(before);
        assertThat(run(server, "INSERT INTO events VALUES (1, 6)", "SELECT events FROM owners"))
                .containsExactly("2");
    }

    @Test
    void aMaterializedViewIsPutBackOrTheResetIsRefused() throws SQLException {
        Address server = copyOf("CREATE TABLE t (n int); CREATE MATERIALIZED VIEW total AS SELECT count(*) FROM t");
        String write = "INSERT INTO t VALUES (1); REFRESH MATERIALIZED VIEW total";
        BooleanSupplier reset = copy.checkpoint();
        run(server, write);

        assertThat(reset.getAsBoolean()).isTrue();
        assertThat(run(server, "TABLE total")).containsExactly("0");

        run(server, "INSERT INTO t VALUES (1)");
        BooleanSupplier toStaleView = copy.checkpoint();
        assertThat(toStaleView.getAsBoolean()).isTrue();
        run(server, write);
        assertThat(toStaleView.getAsBoolean()).isFalse();
    }

    @Test
    void onlyTheOwnerMayCopy() throws SQLException {
        Address original = Cluster.usersDatabase("SELECT 1").as("guest", "guest-word");

        assertThatThrownBy(() -> copyOf(original)).hasMessageContaining("only by its owner");
    }

    @Test
    void settingsThatAnAdministratorMadeReachTheServer() throws SQLException {
        Address original = Cluster.usersDatabase("SELECT 1");
        for (String setting : List.of("app.tenant = 'no one\\'", "search_path = shop, public", "log_statement = ddl")) {
            run(Cluster.admin(), "ALTER DATABASE " + original.name() + " SET " + setting);
        }

        try (RealTarget target = Cluster.target(original.url(), null);
                RealInstance instance = target.fresh()) {
            assertThat(run(
                            Cluster.addressOf(instance),
                            "SELECT current_setting('app.tenant'), current_setting('search_path')"))
                    .containsExactly("no one\\|shop, public");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE EXTENSION postgres_fdw; CREATE SERVER archive FOREIGN DATA WRAPPER postgres_fdw",
                "CREATE EXTENSION dblink; CREATE VIEW archive AS SELECT dblink_exec('name', 'DELETE FROM t')",
                "CREATE EXTENSION dblink; CREATE PROCEDURE archive() LANGUAGE sql AS $$ SELECT dblink_exec('name', '') $$"
            })
    void aDatabaseThatLeadsToAnotherIsRefused(String link) throws SQLException {
        Address original = Cluster.asAdmin(Cluster.usersDatabase("SELECT 1"));
        try (RealTarget target =
                Cluster.target(original.url(), Cluster.psql() + " -c \"" + link.replace("$", "\\$") + "\"")) {
            assertThatThrownBy(target::fresh).hasMessageContainingAll("after --migrate", "archive");
        }
        run(original, link);

        assertThatThrownBy(() -> copyOf(original)).hasMessageContainingAll("archive", "would change real data");
    }

    @Test
    void anExtensionThatNothingUsesLeadsNowhere() throws SQLException {
        Address original = Cluster.usersDatabase("CREATE TABLE t (n int)");
        run(Cluster.asAdmin(original), "CREATE EXTENSION dblink; CREATE EXTENSION postgres_fdw");
        copyOf(original);

        assertThat(rows()).containsOnlyKeys("t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ssl=true", "sslmode=no-verify"})
    void aUrlThatAsksForTlsIsNotServedWithout(String query) {
        assertThatThrownBy(() -> copyOf(Cluster.at(Cluster.admin().url() + "?" + query)))
                .hasMessageContaining("does not support SSL");
    }
}
