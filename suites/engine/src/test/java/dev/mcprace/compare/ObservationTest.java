package dev.mcprace.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.history.History;
import dev.mcprace.history.Ledger;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Revision;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObservationTest {
    private static final String LOW = "11111111-aaaa-4aaa-8aaa-aaaaaaaaaaaa";
    private static final String HIGH = "ffffffff-aaaa-4aaa-8aaa-aaaaaaaaaaaa";

    private static Observation ofMembers(Path dir, String adasId, String bobsId) throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + dir.resolve("db"))) {
            database.createStatement()
                    .executeUpdate("CREATE TABLE members(id, name); INSERT INTO members VALUES ('" + adasId
                            + "', 'Ada'), ('" + bobsId + "', 'Bob')");
        }
        return Observation.of(
                Scenario.of("state", Revision.V2025_11_25),
                new History(List.of()),
                new Ledger(Profiles.NONE),
                List.of(Snapshot.of(dir)),
                dir.toString(),
                Hints.NONE);
    }

    @Test
    void randomIdsDoNotDecideTheOrderOfRows(@TempDir Path one, @TempDir Path other) throws SQLException {
        Observation first = ofMembers(one, LOW, HIGH);

        assertThat(first.item("file:db").path("members")).hasSize(2);
        assertThat(first.items()).isEqualTo(ofMembers(other, HIGH, LOW).items());
    }
}
