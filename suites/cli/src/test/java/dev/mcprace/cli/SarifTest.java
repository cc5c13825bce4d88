package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.report.Stored;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SarifTest {
    @TempDir
    Path project;

    @Test
    void codeScanningGetsOneAlertForEachFindingThatIsNew() {
        Path out = project.resolve("out");
        List<Object> run = List.of(
                "run",
                "--seed",
                1,
                "--out",
                out,
                "--allow-writes",
                "--suite",
                "state",
                "--baseline",
                project.resolve("known.json"));
        Fixtures.mcprace(run.subList(0, 8), Fixtures.words("--fault lost-update"));
        JsonNode all = Json.parse(Stored.text(out.resolve("report.sarif")));
        Fixtures.mcprace(run, "--update-baseline", Fixtures.words("--fault lost-update"));

        assertThat(all.findValuesAsText("primaryLocationLineHash"))
                .hasSizeGreaterThan(1)
                .doesNotHaveDuplicates();
        assertThat(Json.parse(Stored.text(out.resolve("report.sarif"))).at("/runs/0/results"))
                .hasToString("[]");
    }
}
