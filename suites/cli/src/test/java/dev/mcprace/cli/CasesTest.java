package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.report.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The user's own examples, scenarios and invariants, in the simulated world. */
class CasesTest {
    private static final String TWO_NOTES = """
        scenarios:
          two-notes:
            together:
              - {tool: add_note, arguments: {title: "{marker}", body: x}}
              - {tool: add_note, arguments: {title: "{marker}", body: x}}
            then:
              - {tool: list_notes}
        """;

    @TempDir
    Path dir;

    private Fixtures.Result run(String yaml, String fixture, String suite) throws IOException {
        return Fixtures.mcprace(
                "run",
                "--seed",
                1,
                "--out",
                dir.resolve("out"),
                "--allow-writes",
                "--suite",
                suite,
                "--settings",
                Files.writeString(dir.resolve("mcprace.yaml"), yaml),
                Fixtures.words(fixture));
    }

    @Test
    void aScenarioNeedsNoAssertion() throws IOException {
        Fixtures.Result faulty = run(TWO_NOTES, "--fault lost-update", "scenarios");
        Fixtures.Result twin = run(TWO_NOTES, "--twin lost-update", "scenarios");

        assertThat(faulty.out()).contains("ERROR state/lost-update");
        assertThat(twin.code()).as(twin.out()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "lost-update, state",
        "check-then-insert, state",
        "unlocked-sum, state",
        "shared-serializer, mixed",
        "crash-after-cancel, cancel"
    })
    void aFindingsShortFormIsARegressionTest(String fault, String suite) throws IOException {
        run("fail-fast: true", "--fault " + fault, suite);
        JsonNode finding = Fixtures.report(dir.resolve("out")).at("/findings/0");
        String yaml = Stored.text(
                dir.resolve("out").resolve(finding.path("file").asText().replace(".json", ".yaml")));

        assertThat(run(yaml, "--fault " + fault, "scenarios").out())
                .as(yaml)
                .contains("ERROR " + finding.path("rule").asText());
        assertThat(run(yaml, "--twin " + fault, "scenarios").code()).as(yaml).isZero();
    }

    @Test
    void anInvariantThatFailsSeriallyIsCalledThat() throws IOException {
        Fixtures.Result result = run(
                "invariants: {one-note: {read: list_notes, holds: '[.. | strings] | length < 2'}}",
                "--twin lost-update",
                "state");

        assertThat(result.out()).contains("ERROR invariant/broken", "no race");
    }

    @Test
    void anInvariantThatCannotBeEvaluatedIsNoPass() throws IOException {
        Fixtures.Result result =
                run("invariants: {count: {read: list_notes, holds: length}}", "--twin lost-update", "state");

        assertThat(result.out()).contains("invariant count: it was never checked");
        assertThat(result.code()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        together:             | togther:                  | 3 | Did you mean 'together'?
        tool: list_notes      | tool: list_nots           | 7 | Did you mean 'list_notes'?
        {title:               | {titel:                   | 4 | Did you mean 'title'?
        "{marker}"            | "{note.id}"               | 4 | is named 'note'
        {tool: list_notes}    | {fault: restrat}          | 7 | Did you mean 'restart'?
        {tool: list_notes}    | {tool: list_notes, by: x} | 7 | identit
        `title: "{marker}", ` | ``                        | 4 | title
        """)
    void aMistakeGetsItsLineAndTheNearestName(String right, String wrong, int line, String hint) throws IOException {
        Fixtures.Result result = run(TWO_NOTES.replace(right, wrong), "--twin lost-update", "scenarios");

        assertThat(result.err()).contains("mcprace.yaml:" + line + ":", hint);
        assertThat(result.code()).isEqualTo(2);
    }

    @Test
    void aReferenceToWhatAReplyLacksIsNamedAndIsNoPass() throws IOException {
        String yaml = """
                scenarios:
                  edits:
                    setup:
                      - {tool: add_letter, arguments: {text: "{marker}"}, as: letter}
                    together:
                      - {tool: edit_letter, arguments: {id: "{letter.key}", text: "{marker}"}}
                      - {tool: edit_letter, arguments: {id: "{letter.key}", text: "{marker}"}}
                """;
        Fixtures.Result result = run(yaml, "--twin ownerless-read", "scenarios");

        assertThat(result.out().replaceAll("\\s+", " "))
                .contains("The reply of add_letter had no .key; it had .id", "scenario edits");
        assertThat(result.code()).as(result.out()).isEqualTo(3);
    }

    @Test
    void aSlipInJqGetsItsLine() throws IOException {
        assertThat(run("invariants:\n  a:\n    read: list_notes\n    holds: 'all(.[]; '", "--twin lost-update", "state")
                        .err())
                .contains("mcprace.yaml:4:");
    }
}
