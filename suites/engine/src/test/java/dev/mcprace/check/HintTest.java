package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HintTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Unexpected non-whitespace character after JSON at position 71 | true
            Extra data: line 9 column 2 (char 118)                        | true
            invalid_grant: the refresh token has been used                | false
            the store is locked                                           | false
            """)
    void aFailureToParseIsBlamedOnAFile(String said, boolean blamed) {
        assertThat(Hint.ofLastingFailure(said).isPresent()).isEqualTo(blamed);
    }
}
