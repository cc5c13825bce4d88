package dev.mcprace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcprace.backend.MigrationVariables;
import dev.mcprace.target.RealInstance;
import dev.mcprace.target.RealTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ADMIN         | postgres://real/shop           | postgres://u:p@127.0.0.1:7/copy
            ALEMBIC       | postgresql+asyncpg://real/shop | postgresql+asyncpg://u:p@127.0.0.1:7/copy
            FLYWAY_URL    | jdbc:postgresql://real/shop    | jdbc:postgresql://127.0.0.1:7/copy?user=u&password=p
            GOOSE         | host=real dbname=shop          | host=127.0.0.1 port=7 dbname='copy' user='u' password='p'
            Strings__Main | Host=real;Database=shop        | Host=127.0.0.1;Port=7;Database=copy;Username="u";Password="p"
            DB_HOST       | real                           | 127.0.0.1
            APP_DB_PORT   | 5432                           | 7
            POSTGRES_DB   | shop                           | copy
            DB_USERNAME   | me                             | u
            DB_USER_NAME  | me                             | u
            PGHOSTADDR    | 192.0.2.1                      | ``
            PGSERVICE     | real                           |
            REDIS_HOST    | cache                          | cache
            API_URL       | https://api.example            | https://api.example
            """)
    void aVariableKeepsItsNotation(String name, String value, String expected) {
        Map<String, String> environment = new HashMap<>(Map.of(name, value));
        Redirection.apply(
                new Address("127.0.0.1", 7, "copy", "u", "p", ""), new MigrationVariables(List.of(), environment));

        assertThat(environment.get(name)).isEqualTo(expected);
    }

    @Test
    @Tag("process")
    void noVariableLeadsToTheRealDatabase(@TempDir Path project) throws IOException, SQLException {
        Address real = Cluster.usersDatabase("CREATE TABLE seeds (source text)");
        Files.writeString(project.resolve(".env"), "# ours\nexport OWNER_URL=\"" + real.url() + "\"\n");
        Files.writeString(Files.createDirectory(project.resolve("orm")).resolve(".env.local"), "SEED=" + real.url());
        String seed = Cluster.psql() + " -c \"INSERT INTO seeds VALUES ('%s')\" %s";
        // A loader of such files sets only what is not set.
        String migrate = String.join(
                " && ",
                seed.formatted("bare", ""),
                seed.formatted("inherited", "$DIRECT_URL"),
                seed.formatted("file", "${OWNER_URL:-" + real.url() + "}"),
                seed.formatted("nested", "${SEED:-" + real.url() + "}"));
        Map<String, String> inherited = Map.of(
                "DIRECT_URL", real.url(),
                "PGHOST", real.host(),
                "PGPORT", Integer.toString(real.port()),
                "PGDATABASE", real.name(),
                "PGUSER", real.user(),
                "PGPASSWORD", real.password());

        try (OtherRun run = new OtherRun(project, inherited, real.url(), migrate)) {
            assertThat(Cluster.run(run.database, "TABLE seeds")).containsExactly("bare", "inherited", "file", "nested");
        }
        assertThat(Cluster.run(real, "TABLE seeds")).isEmpty();
    }

    @Test
    @Tag("process")
    void aCommandThatWentElsewhereStopsTheRunAndOneWithNothingToDoDoesNot() throws SQLException {
        Address real = Cluster.usersDatabase("CREATE TABLE t (n int)");
        String look = Cluster.psql() + " -c 'TABLE t' ";

        try (RealTarget target = Cluster.target(real.url(), look + real.url())) {
            assertThatThrownBy(target::fresh).hasMessageContaining("never connected");
        }
        try (RealTarget target = Cluster.target(real.url(), look + "{database}");
                RealInstance instance = target.fresh()) {
            assertThat(instance.store().query("TABLE t")).isEmpty();
        }
    }
}
