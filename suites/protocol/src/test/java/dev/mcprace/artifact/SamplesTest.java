package dev.mcprace.artifact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplesTest {
    @ParameterizedTest
    @CsvSource({"txt, text", "json, JSON", "docx, ZIP", "xlsx, ZIP", "pptx, ZIP", "zip, ZIP", "ipynb, JSON"})
    void eachParsesAndHoldsItsWord(String extension, String format) {
        String name = Samples.name(extension);
        Content content = Snapshot.of(Samples.files(name), List.of()).contents().get(name);

        assertThat(content.format()).isEqualTo(format);
        assertThat(content.problem()).isEmpty();
        assertThat(content.value().toString()).contains(Samples.WORD);
    }

    @Test
    void aScenarioGetsOnlyThoseThatItNames() {
        assertThat(Samples.namedIn(Json.object("paths", List.of("{dir}/mcprace-sample.pdf", "other.txt"))))
                .containsExactly("mcprace-sample.pdf");
    }

    @Test
    void aCallsOwnFileLiesInASampleFolderAndNowhereElse() {
        String own = "mcprace-sample.repository/" + Samples.ownFile("zqbbbbbb");

        assertThat(Samples.ownFilesIn(Json.array("{dir}/" + own, "{dir}/../" + Samples.ownFile("zqcccccc"))))
                .containsExactly(own);
        assertThat(Samples.files(own)).containsOnlyKeys(own);
    }
}
