package dev.mcprace.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SingleCallTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"notes":[1,2],"tags":[1]} | {"notes":[1,2,2],"tags":[1]} | {"notes":[]} | {"notes":[2]}
            {"a":{"b":1,"c":1}}        | {"a":{"b":2,"c":1},"d":1}    | {"a":{"b":1}} | {"a":{"b":2},"d":1}
            [1,2]                      | [2,1]                        | [1,2]        | [2,1]
            """)
    void aChangeLeavesOutWhatHasStayed(String before, String after, String gone, String come) {
        assertThat(SingleCall.Change.narrowed("store", Json.parse(before), Json.parse(after)))
                .isEqualTo(new SingleCall.Change("store", Json.parse(gone), Json.parse(come)));
    }
}
