package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.report.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
    @TempDir
    Path folder;

    private Fixtures.Result check(String model, String events) throws IOException {
        return Fixtures.mcprace(
                "check",
                "--model",
                model,
                Files.writeString(
                        folder.resolve("h.jsonl"), events.replace('\'', '"').replace(" ", "\n")));
    }

    @Test
    void allPublicVerdictsAreRight() {
        Path histories = Fixtures.sharedData("histories");
        List<String[]> rows = Stored.text(histories.resolve("verdicts.tsv"))
                .lines()
                .skip(1)
                .map(line -> line.split("\t", 3))
                .toList();

        assertThat(rows).hasSize(108).allSatisfy(row -> {
            Fixtures.Result result = Fixtures.mcprace("check", "--model", row[1], histories.resolve(row[0]));
            assertThat(result.out().strip()).endsWith(row[0] + ": " + row[2]);
            assertThat(result.code()).isEqualTo(row[2].equals("linearizable") ? 0 : 1);
        });
    }

    @Test
    void aFailedCasHasNoEffect() throws IOException {
        String failedCas =
                "{'process':0,'type':'invoke','f':'write','value':1} {'process':0,'type':'ok','f':'write','value':1} {'process':0,'type':'invoke','f':'cas','value':[1,2]}"
                        + " {'process':0,'type':'fail','f':'cas','value':[1,2]} {'process':0,'type':'invoke','f':'read'} ";

        assertThat(check("register", failedCas + "{'process':0,'type':'ok','f':'read','value':1}")
                        .code())
                .isZero();
        assertThat(check("register", failedCas + "{'process':0,'type':'ok','f':'read','value':2}")
                        .err())
                .contains("cannot follow", "read -> 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'process':0,'type':'invoke','f':'read'} {'process':            | h.jsonl:2: not valid JSON
            {'process':0,'type':'ok','f':'read'}                            | h.jsonl:1: process 0 completes a call that it has not invoked
            {'process':0,'type':'invoke','f':'push'}                        | h.jsonl:1: the model has no operation 'push'
            {'process':0,'type':'invoke','f':'cas','value':1}               | h.jsonl:1: cas needs
            {'type':'invoke','f':'read'}                                    | h.jsonl:1: the event has no 'process'
            {'kind':'history','formatVersion':99}                           | format version 99
            """)
    void aMalformedHistoryNamesItsLineAndCause(String events, String message) throws IOException {
        Fixtures.Result result = check("register", events);

        assertThat(result.code()).isEqualTo(2);
        assertThat(result.err()).contains(message);
    }
}
