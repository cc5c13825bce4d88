package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HintTest {
    @Test
    void aTickThatTwoRepliesShareIsNamed() {
        assertThat(Hint.ofSameTick(List.of("{\"id\":\"t1798898892887\"}", "{\"id\":\"t1798898892887\"}")))
                .get()
                .asString()
                .contains("1798898892887");
        assertThat(Hint.ofSameTick(List.of("[1798898892887, 1798898892887]", "[1798898892888]")))
                .isEmpty();
        assertThat(Hint.ofSameTick(List.of("{\"at\":1798898892}", "{\"at\":1798898892}")))
                .isEmpty();
        assertThat(Hint.ofSameTick(List.of("{\"id\":7}", "{\"id\":7}"))).isEmpty();
    }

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
