package dev.mcprace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.RunStamp;
import dev.mcprace.base.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Any other test that makes a template would be the next run. */
@Isolated
@Tag("process")
@Timeout(120)
class KilledRunTest {
    @TempDir
    Path folder;

    @Test
    void itsPostgresEndsAndTheNextRunRemovesItsFolders() throws IOException, SQLException {
        Address users = Cluster.usersDatabase("SELECT 1");
        // As root, another user runs the database.
        folder.toFile().setExecutable(true, false);
        try (OtherRun killed = new OtherRun(folder, Map.of(), "postgres", "")) {
            Path lock = Path.of(
                    Cluster.run(killed.database, "SET ROLE " + Roles.ADMIN, "SHOW data_directory")
                            .get(0),
                    "postmaster.pid");
            assertThat(lock).exists();
            killed.kill();
            while (Files.exists(lock)) {
                Threads.sleep(50);
            }
        }
        assertThat(folder).isNotEmptyDirectory();

        new OtherRun(folder, Map.of(), users.url(), "").close();

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theNextRunDropsItsCopiesAndNoOthers() throws IOException, SQLException {
        Address users = Cluster.usersDatabase("SELECT 1");
        OtherRun killed = new OtherRun(folder, Map.of(), users.url(), "");
        killed.kill();
        String dead = RunStamp.of(killed.process.pid());
        String ofAnotherUser = "mcprace_" + dead + "_1";
        List<String> kept = List.of(
                "mcprace_" + RunStamp.ours() + "_1",
                "mcprace_" + dead.substring(0, 8) + "00000000_1",
                "mcprace_" + dead + "_1_saved",
                "mcprace_0123456789abcdef");
        for (String name : kept) {
            Cluster.run(users, "CREATE DATABASE " + name);
        }
        Cluster.run(Cluster.admin(), "CREATE DATABASE " + ofAnotherUser + " OWNER guest");
        String copies = "SELECT datname FROM pg_database WHERE datname ~ '^mcprace_" + dead + "_[0-9a-f]{8}$'";
        assertThat(Cluster.run(users, copies)).hasSize(2).contains(killed.database.name());
        while (!Cluster.run(users, "SELECT 1 FROM pg_stat_activity WHERE datname IN (" + copies + ")")
                .isEmpty()) {
            Threads.sleep(50);
        }

        new Template(Cluster.asAdmin(users), false).drop();
        assertThat(Cluster.run(users, copies))
                .as("even a superuser drops only its own")
                .hasSize(2);
        new Template(users, false).drop();

        assertThat(Cluster.run(users, copies)).isEmpty();
        assertThat(Cluster.run(users, "SELECT datname FROM pg_database"))
                .containsAll(kept)
                .contains(ofAnotherUser);
    }
}
