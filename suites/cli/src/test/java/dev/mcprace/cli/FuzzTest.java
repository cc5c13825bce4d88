package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.campaign.Shard;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FuzzTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"deep-set-up, reply/malformed, 5", "deep-cancel, liveness/exit, 4"})
    void findsWhatNeedsASetUpAndShrinksItToThat(String fault, String rule, int calls) {
        Fixtures.Result result = Fixtures.mcprace(
                "fuzz",
                "--fail-fast",
                "--time",
                "110s",
                "--seed",
                1,
                "--revision",
                "2025-11-25",
                "--suite",
                "mixed,cancel",
                "--out",
                folder,
                Fixtures.words("--fault " + fault));

        assertThat(Fixtures.report(folder).at("/findings/0/rule").asText())
                .as(result.out())
                .isEqualTo(rule);
        assertThat(Fixtures.report(folder).at("/findings/0/calls").asInt())
                .as(result.out())
                .isEqualTo(calls);
    }

    @Test
    void theTwinPassesAndItsCorpusIsResumed() {
        List<Object> fuzz =
                List.of("fuzz", "--seed", 1, "--suite", "mixed", "--revision", "2025-11-25", "--out", folder);
        Fixtures.Result first = Fixtures.mcprace(fuzz, "--time", "4s", Fixtures.words("--twin deep-set-up"));
        int kept = folder.resolve("corpus").toFile().list().length;
        Fixtures.Result second =
                Fixtures.mcprace(fuzz, "--time", "1s", "--tool", "step_0", Fixtures.words("--twin deep-set-up"));

        assertThat(first.code()).as(first.out()).isZero();
        assertThat(kept).isPositive();
        assertThat(Fixtures.report(folder).path("notes").toString()).contains("resumed with " + kept);
        assertThat(Fixtures.report(folder).at("/stats/tools").fieldNames())
                .toIterable()
                .as(second.out())
                .filteredOn(tool -> tool.startsWith("step_"))
                .containsExactly("step_0");
    }

    @Test
    void mergedShardsReportEachCauseOnce() {
        for (int shard = 1; shard <= 2; shard++) {
            Fixtures.mcprace(
                    "fuzz",
                    "--shard",
                    shard + "/2",
                    "--seed",
                    1,
                    "--fail-fast",
                    "--suite",
                    "state",
                    "--allow-writes",
                    "--tool",
                    "add_note",
                    "--tool",
                    "list_notes",
                    "--out",
                    folder.resolve("s" + shard),
                    Fixtures.words("--fault lost-update"));
        }
        Path out = folder.resolve("all");
        Fixtures.Result merged = Fixtures.mcprace("merge", "--out", out, folder.resolve("s1"), folder.resolve("s2"));
        JsonNode report = Fixtures.report(out);

        assertThat(merged.code()).as(merged.err()).isEqualTo(1);
        assertThat(report.findValuesAsText("rule"))
                .contains("state/lost-update")
                .doesNotHaveDuplicates();
        assertThat(report.at("/stats/calls").asLong())
                .isEqualTo(Stream.of("s1", "s2")
                        .mapToLong(shard -> Fixtures.report(folder.resolve(shard))
                                .at("/stats/calls")
                                .asLong())
                        .sum());
        assertThat(Fixtures.mcprace(
                                "replay",
                                out.resolve(report.at("/findings/0/file").asText()),
                                "--fail-fast")
                        .code())
                .isEqualTo(1);
        assertThat(Fixtures.mcprace("merge", "--out", out, folder.resolve("s1"), folder.resolve("died"))
                        .out())
                .contains("The report of shard 2/2 is missing");
    }

    @Test
    @RealProcesses
    void jobsShareOneReport() {
        Fixtures.Result result = Fixtures.real(
                "run",
                "--jobs",
                2,
                "--fail-fast",
                "--suite",
                "mixed",
                "--out",
                folder,
                Fixtures.words("--fault double-reply"));

        assertThat(result.code()).isEqualTo(1);
        assertThat(Fixtures.report(folder).findValuesAsText("rule")).containsExactly("reply/duplicate");
        assertThat(Fixtures.real("run", "--jobs", 2, "--url", "http://127.0.0.1:1/mcp")
                        .err())
                .contains("--jobs needs instances");
    }

    @Test
    void sharesAreDisjointAndCountFromZeroOrOne() {
        assertThat(Stream.of("1/3", "2/3", "3/3")
                        .map(Shard::parse)
                        .flatMap(shard -> LongStream.range(0, 4).mapToObj(shard::nth)))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 12).boxed().toList());
        assertThat(Shard.parse("0/3")).isEqualTo(Shard.parse("3/3"));
        assertThatThrownBy(() -> Shard.parse("4/3")).hasMessageContaining("I from 1 to N");
    }
}
