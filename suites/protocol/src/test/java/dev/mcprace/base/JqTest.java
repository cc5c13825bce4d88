package dev.mcprace.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JqTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        -1.5 | fabs                                    # 1.5
        1.2 | ceil                                     # 2
        isempty(empty), isempty(1)                     # true, false
        2 | IN(1, 2), IN(3)                            # true, false
        IN(1, 2; 2, 3)                                 # true
        [{"id": 7}] | INDEX(.id) | keys                # ["7"]
        "1970-01-02T00:00:00Z" | fromdate              # 86400
        86400 | todate                                 # "1970-01-02T00:00:00Z"
        """)
    void hasWhatTheLibraryLacksOfVersion16(String expression, String expected) {
        Jq.requireValid(expression);

        assertThat(Jq.apply(expression, Json.object())).hasToString("[" + expected + "]");
    }
}
