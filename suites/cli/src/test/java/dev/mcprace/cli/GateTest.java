package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.report.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Baselines, severities and a folder of findings as a regression suite. */
class GateTest {
    private static final String TWO_FAULTS = "--fault lost-update --fault unlocked-sum";

    @TempDir
    Path folder;

    private Fixtures.Result run(String fixture, Object... options) {
        return Fixtures.mcprace(
                "run",
                "--allow-writes",
                "--suite",
                "state",
                "--seed",
                1,
                "--out",
                folder.resolve("out"),
                "--baseline",
                folder.resolve("known.json"),
                List.of(options),
                Fixtures.words(fixture));
    }

    @Test
    void whatFollowsFromAKnownRaceIsNoNews() {
        run("--fault torn-file", "--update-baseline");
        Fixtures.Result again = run("--fault torn-file", "--time", "60s");

        assertThat(again.out()).contains("KNOWN");
        assertThat(again.code()).as(again.out()).isZero();
    }

    @Test
    void aKnownFindingPassesAndANewOneOfTheSameRuleFails() throws IOException {
        Path baseline = folder.resolve("known.json");

        String entry =
                "{\"formatVersion\":1,\"kind\":\"baseline\",\"entries\":[{\"rule\":\"state/lost-update\",\"cause\":\"\",\"tools\":[\"deposit\"]}]}";
        Files.writeString(baseline, "\uFEFF" + entry);

        Fixtures.Result fresh = run(
                "--fault lost-update",
                "--fail-fast",
                "--severity",
                "state/*=off",
                "--severity",
                "artifact/*=off",
                "--severity",
                "state/lost-update=error");
        assertThat(fresh.code()).as(fresh.out()).isEqualTo(1);
        assertThat(fresh.out()).contains("Notice: state/lost-update with deposit is in the baseline");

        Path findings = folder.resolve("out");
        assertThat(Fixtures.mcprace("replay", findings, "--fail-fast", "--baseline", baseline, "--update-baseline")
                        .code())
                .isZero();
        assertThat(Files.readString(baseline)).contains("deposit", "_note");

        Fixtures.Result known = Fixtures.mcprace("replay", findings, "--times", 2, "--baseline", baseline);
        assertThat(known.code()).as(known.out()).isZero();
        assertThat(known.out()).contains("KNOWN state/lost-update", "1 known");
    }

    @Test
    void aNewFindingBesideAKnownOneFails() {
        List<Object> options = List.of(
                "run",
                "--suite",
                "mixed",
                "--revision",
                "2025-11-25",
                "--out",
                folder,
                "--baseline",
                folder.resolve("known.json"));
        assertThat(Fixtures.mcprace(options, "--fail-fast", "--update-baseline", Fixtures.words("--fault banner"))
                        .code())
                .isZero();

        Fixtures.Result known = Fixtures.mcprace(options, "--time", "4s", Fixtures.words("--fault banner"));
        Fixtures.Result beside =
                Fixtures.mcprace(options, "--fail-fast", Fixtures.words("--fault banner --fault double-reply"));

        assertThat(known.out()).contains("KNOWN frame/stray-output").doesNotContain("FAIL");
        assertThat(beside.code()).isEqualTo(1);
        assertThat(beside.out()).contains("KNOWN frame/stray-output", "ERROR reply/duplicate");
    }

    @Test
    void aReplayWhoseCallsAreAllRefusedIsNoPass() throws IOException {
        Fixtures.mcprace(
                "run",
                "--suite",
                "mixed",
                "--tool",
                "echo",
                "--fail-fast",
                "--out",
                folder,
                Fixtures.words("--fault shared-buffer"));
        Path finding =
                folder.resolve(Fixtures.report(folder).at("/findings/0/file").asText());
        ObjectNode json = (ObjectNode) Json.parse(Stored.text(finding).replace("echo", "gone"));
        json.withObjectProperty("profiles").putObject("tools");
        Files.writeString(finding, json.toString());

        Fixtures.Result result =
                Fixtures.mcprace("replay", finding, "--times", 2, Fixtures.words("--twin shared-buffer"));

        assertThat(result.code()).as(result.out()).isEqualTo(3);
        assertThat(result.out()).contains("refuses every call");
    }

    @Test
    void aRulesSeverityCanBeRaised() {
        Fixtures.Result result = Fixtures.mcprace(
                "run",
                "--suite",
                "ids",
                "--fail-fast",
                "--severity",
                "reply/large-id=error",
                "--out",
                folder,
                Fixtures.words("--fault rounded-ids"));

        assertThat(result.code()).isEqualTo(1);
        assertThat(Fixtures.report(folder).at("/findings/0/severity").asText()).isEqualTo("error");
    }

    @Test
    void mistakesAreNamedBeforeAnythingRuns() {
        assertThat(run(TWO_FAULTS).err()).contains("there is no baseline", "--update-baseline");
        assertThat(run(TWO_FAULTS, "--update-baseline", "--severity", "state/lost-updat=off")
                        .err())
                .contains("Did you mean 'state/lost-update'?");
    }

    @Test
    void aFindingIsNotShrunkToWhatShowedOnlyByAFluke() {
        Fixtures.Result found = Fixtures.mcprace(
                "run",
                "--suite",
                "mixed",
                "--tool",
                "echo",
                "--seed",
                2,
                "--fail-fast",
                "--out",
                folder,
                Fixtures.words("--fault double-reply-with-fluke"));
        Fixtures.Result replay = Fixtures.mcprace(
                "replay", folder.resolve("findings"), "--fail-fast", Fixtures.words("--fault double-reply"));

        assertThat(found.out()).contains("ERROR reply/duplicate").doesNotContain("in none of");
        assertThat(replay.code()).as(found.out() + replay.out()).isEqualTo(1);
    }

    @Test
    @RealProcesses
    void aChangedFindingLaunchesNothingUnasked() throws IOException {
        Fixtures.Result found = Fixtures.real(
                "run", "--suite", "mixed", "--fail-fast", "--out", folder, Fixtures.words("--fault double-reply"));
        Path finding =
                folder.resolve(Fixtures.report(folder).at("/findings/0/file").asText());
        ObjectNode json = (ObjectNode) Json.parse(Stored.text(finding));
        Path proof = folder.resolve("ran");
        json.withObjectProperty("target").set("command", Json.array("touch", proof.toString()));
        Files.writeString(finding, json.toString());

        assertThat(Fixtures.real("replay", finding).err())
                .contains("not saved by this user", "touch " + proof, "--trust");
        assertThat(Fixtures.real("replay", finding, "--fail-fast", Fixtures.words("--fault double-reply"))
                        .code())
                .as(found.out())
                .isEqualTo(1);

        json.withObjectProperty("target")
                .withObjectProperty("env")
                .put("JAVA_TOOL_OPTIONS", "-javaagent:{dir}/../x.jar");
        Files.writeString(finding, json.toString());
        assertThat(Fixtures.real("replay", finding, Fixtures.words("--twin banner"))
                        .err())
                .contains("JAVA_TOOL_OPTIONS", "--trust");
        assertThat(proof).doesNotExist();

        Fixtures.real("replay", finding, "--trust");
        assertThat(proof).exists();
    }
}
