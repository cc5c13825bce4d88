package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Finding;
import dev.mcprace.fixtures.generated.Blueprint;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that a checker which reads words or names gets wrong. Each is run in English and in gibberish. */
class AwkwardServersTest {
    private static List<Generated> run(String mode) {
        Blueprint server = Blueprint.awkward(mode);
        return Stream.of(server, server.inGibberish())
                .distinct()
                .map(Generated::run)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "occ:saved",
                "occ:status",
                "occ:held",
                "occ:zh",
                "occecho",
                "rate:err",
                "rate:json",
                "rate",
                "lru",
                "lrucache",
                "paged",
                "trunc",
                "randid",
                "randid:short",
                "randid:page",
                "reltime",
                "behind",
                "ties",
                "audit",
                "gaps",
                "jobs",
                "random"
            })
    void aCorrectOnePasses(String mode) {
        assertThat(run(mode))
                .allSatisfy(run -> assertThat(run.result().verdict())
                        .as(Fixtures.describe(run.result()))
                        .isEqualTo(Verdict.PASS));
    }

    @ParameterizedTest
    @CsvSource({
        "field:attempts, state/",
        "field:duration, state/",
        "field:time, state/",
        "stale, state/stale-read",
        "latelist, state/stale-read",
        "latelist:early, state/stale-read",
        "randracy, state/lost-update",
        "randcross, reply/wrong-caller",
        "deep, state/lost-update",
        "narrow, state/lost-update",
        "zh, state/lost-update",
        "zhcount, state/",
        "declaim, state/",
        "word:failed, state/lost-update",
        "word:error, state/lost-update"
    })
    void aRacyOneFails(String mode, String rule) {
        assertThat(run(mode))
                .allSatisfy(run -> assertThat(run.result().findings())
                        .as(run.toString())
                        .anyMatch(finding -> finding.severity() == Severity.ERROR
                                && finding.rule().id().startsWith(rule)));
    }

    @Test
    void aFailureThatOnlyOverlapBringsIsAWarningWhateverItSays() {
        assertThat(run("sqlite-locked")).allSatisfy(run -> {
            assertThat(run.result().findings()).extracting(Finding::rule).contains(Rule.ERROR_UNDER_OVERLAP);
            assertThat(run.result().verdict()).isEqualTo(Verdict.PASS);
        });
    }
}
