package dev.mcprace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.backend.Databases;
import dev.mcprace.backend.MigrationVariables;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.target.RealInstance;
import dev.mcprace.target.RealTarget;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Database;
import dev.mcprace.world.Hook;
import dev.mcprace.world.TargetSpec;
import java.net.URI;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** What every engine owes, seen as a server under test sees it: through its placeholders and its relay. */
@Tag("process")
class StoreContractTest {
    enum Engine {
        POSTGRES("CREATE TABLE stock (id serial PRIMARY KEY, item text)"),
        MYSQL(
                "CREATE TABLE stock (id INT AUTO_INCREMENT PRIMARY KEY, item TEXT, raw BLOB DEFAULT x'ff00', flag BIT DEFAULT 1);"
                        + "CREATE VIEW b AS SELECT * FROM stock; CREATE VIEW a AS SELECT * FROM b;"
                        + "CREATE TRIGGER marks BEFORE INSERT ON stock FOR EACH ROW SET NEW.item = CONCAT(NEW.item, '!')"),
        REDIS("");

        private final String schema;

        Engine(String schema) {
            this.schema = schema;
        }

        void run(RealInstance at, String sql, Consumer<Jedis> commands) {
            if (this == REDIS) {
                try (Jedis client = new Jedis(URI.create(at.fill("{database}")))) {
                    commands.accept(client);
                }
                return;
            }
            try (java.sql.Connection connection = DriverManager.getConnection(
                            at.fill("jdbc:" + (this == MYSQL ? "mariadb" : "postgresql")
                                    + "://{database:host}:{database:port}/{database:name}?allowMultiQueries=true&useServerPrepStmts="
                                    + !sql.contains(";")),
                            at.fill("{database:user}"),
                            at.fill("{database:password}"));
                    java.sql.PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.execute();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        void add(RealInstance at, String item) {
            run(
                    at,
                    "INSERT INTO stock (item) VALUES ('" + item.replace("'", "''") + "')",
                    client -> client.set("stock:" + client.incr("last"), item));
        }
    }

    private static RealTarget target(String source, String migrate) {
        return new RealTarget(new TargetSpec(List.of("cat"), null, Map.of("URL", Backends.DATABASE), Map.of(), null)
                .withoutHooks()
                .with(new Backends(List.of(new Database(source, null, migrate)), Map.of(), 1)));
    }

    private static RealInstance start(RealTarget target) {
        try {
            return target.fresh();
        } catch (SetupException e) {
            if (System.getenv("CI") != null || !e.getMessage().contains("was found")) {
                throw e;
            }
            return abort("SKIPPED: " + e.getMessage());
        }
    }

    private static JsonNode stock(RealInstance instance) {
        return instance.store().snapshot().files().entrySet().stream()
                .filter(file -> file.getKey().endsWith("/stock.json"))
                .findFirst()
                .map(file -> Json.parse(new String(file.getValue(), UTF_8)))
                .orElse(Json.array());
    }

    /** One test for each engine, since each server takes seconds to start. */
    @ParameterizedTest
    @EnumSource(Engine.class)
    void keepsTheContract(Engine engine) throws SQLException {
        try (RealTarget target = target(engine.name().toLowerCase(Locale.ROOT), null);
                RealInstance one = start(target);
                RealInstance other = start(target)) {
            engine.run(one, engine.schema, client -> {});
            engine.add(one, "Zoë's lamp");
            assertThat(stock(one).toString()).as("its rows are shown").contains("Zoë's lamp");
            assertThat(stock(other)).as("each instance has its own").isEmpty();

            isReset(engine, one);
            if (engine == Engine.MYSQL) {
                assertThat(other.store()
                                .query("SELECT table_name FROM information_schema.tables WHERE table_name = 'stock'"))
                        .as("nor does it see another's")
                        .isEmpty();
                isNotResetUnderAnOpenTransaction(one);
            }
            isTracedAndHeld(engine, one);
            isCopiedAndLeftAlone(engine, one);
            if (engine != Engine.REDIS) {
                assertThat(one.store()
                                .query("SELECT count(*) > 0 AS some, count(*) > 99 AS many FROM stock;")
                                .toString())
                        .isEqualTo("[{\"some\":true,\"many\":false}]");
                assertThatThrownBy(() -> one.store().query("DELETE FROM stock")).isInstanceOf(SetupException.class);
            }
        }
    }

    private static void isReset(Engine engine, RealInstance instance) {
        Snapshot before = instance.store().snapshot();
        BooleanSupplier reset = instance.store().checkpoint();
        engine.add(instance, "desk");
        JsonNode once = stock(instance);
        engine.run(instance, "CREATE TABLE later (n int)", client -> client.rpush("later", "1"));

        assertThat(reset.getAsBoolean()).isTrue();
        assertThat(instance.store().snapshot().sameAs(before))
                .as("all is as it was")
                .isTrue();
        engine.add(instance, "desk");
        assertThat(stock(instance)).as("its counters are, too").isEqualTo(once);
    }

    private static void isNotResetUnderAnOpenTransaction(RealInstance at) throws SQLException {
        BooleanSupplier reset = at.store().checkpoint();
        try (java.sql.Connection connection = DriverManager.getConnection(
                        at.fill("jdbc:mariadb://{database:host}:{database:port}/{database:name}?autocommit=false"),
                        at.fill("{database:user}"),
                        at.fill("{database:password}"));
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute("SELECT * FROM stock");
            assertThat(reset.getAsBoolean()).isFalse();
        }
    }

    private static void isTracedAndHeld(Engine engine, RealInstance instance) {
        Hook hook = instance.hook();
        hook.begin("", false, 0);
        engine.run(instance, "SELECT item FROM stock", client -> client.get("stock:1"));
        engine.add(instance, "chair");
        List<TraceEntry> trace = hook.take().stream()
                .map(Hook.Seen::entry)
                .filter(entry -> entry.path().endsWith("/stock.json"))
                .toList();
        assertThat(trace).extracting(TraceEntry::kind).containsExactly(TraceEntry.Kind.READ, TraceEntry.Kind.WRITE);

        hook.begin(trace.get(1).point(), false, 60_000);
        CompletableFuture<Boolean> written = Threads.supply(() -> {
            engine.add(instance, "shelf");
            return true;
        });
        while (hook.take().stream().noneMatch(seen -> seen.entry().held())) {
            assertThat(Threads.finishes(written, 5))
                    .as("the write waits at its point")
                    .isFalse();
        }
        assertThat(stock(instance).toString()).doesNotContain("shelf");
        hook.end();
        assertThat(written).succeedsWithin(Duration.ofSeconds(30));
        assertThat(stock(instance).toString()).contains("shelf");
    }

    /** PostgreSQL copies only a database that nobody is connected to, so its own tests do this. */
    private static void isCopiedAndLeftAlone(Engine engine, RealInstance users) {
        if (engine == Engine.POSTGRES) {
            return;
        }
        JsonNode original = stock(users);
        try (RealTarget target = target(users.fill("{database}"), null);
                RealInstance copy = target.fresh()) {
            assertThat(stock(copy)).isEqualTo(original);
            engine.add(copy, "stool");
            assertThat(stock(copy)).hasSize(original.size() + 1);
        }
        assertThat(stock(users)).isEqualTo(original);
    }

    @Test
    void aMigrationSeesBothStoresAndMustVisitOne() {
        String seed =
                "test \"$REDIS_URL\" = {database:redis} && redis-cli -h {database:redis:host} -p {database:redis:port} -a {database:redis:password} SET stock:1 lamp";
        TargetSpec both = new TargetSpec(
                        List.of("cat"), null, Map.of("A", "{database}", "B", "{database:redis}"), Map.of(), null)
                .withoutHooks()
                .with(new Backends(Databases.of(List.of("postgres", "redis"), List.of(), seed), Map.of(), 1));
        both.validate(false);
        try (RealTarget target = new RealTarget(both);
                RealInstance instance = start(target)) {
            assertThat(instance.fill("{database} {database:redis}")).matches("postgresql://\\S+ redis://\\S+");
            assertThat(stock(instance).toString()).contains("lamp");
        }
        // Go and .NET write the address with no scheme.
        Map<String, String> variables =
                new HashMap<>(Map.of("REDIS_ADDR", "localhost:6379", "OTHER_ADDR", "localhost:6379"));
        new MigrationVariables(List.of(), variables).redirectNamed("REDIS", value -> Optional.of("ours"));
        assertThat(variables).isEqualTo(Map.of("REDIS_ADDR", "ours", "OTHER_ADDR", "localhost:6379"));
        try (RealTarget target = target("redis", "true")) {
            assertThatThrownBy(() -> start(target)).hasMessageContaining("never connected");
        }
    }

    @Test
    void anImageServesTheSourceOfItsKind() {
        assertThat(Databases.of(List.of("mysql://127.0.0.1/shop"), List.of("valkey/valkey:8", "percona"), null))
                .containsExactly(
                        new Database("mysql://127.0.0.1/shop", "percona", null),
                        new Database("redis", "valkey/valkey:8", null));
        assertThat(Databases.of(List.of(), List.of("pgvector/pgvector:pg17"), "x"))
                .containsExactly(new Database("postgres", "pgvector/pgvector:pg17", "x"));
        assertThatThrownBy(() -> Databases.of(List.of("mysql", "mariadb"), List.of(), null))
                .hasMessageContaining("only one");
        assertThatThrownBy(() -> Databases.of(List.of("mongodb"), List.of(), null))
                .hasMessageContaining("'mysql', 'postgres', 'redis'");
    }

    @Test
    void theOneDatabaseOfFormatTwoOpens() {
        assertThat(Stream.of("{\"source\": \"postgres\"}", "null")
                        .map(stored -> Json.MAPPER
                                .convertValue(
                                        Json.parse(
                                                "{\"database\": " + stored + ", \"upstreams\": {}, \"replicas\": 1}"),
                                        Backends.class)
                                .databases()))
                .containsExactly(List.of(new Database("postgres", null, null)), List.of());
    }
}
