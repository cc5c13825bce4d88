package dev.mcprace.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Bad period 'x'. Use a form such as '2031-W07' or '10:00'. | 2031-W07 10:00
            No shelf 'x'. Available shelves: 'top'.                  | top
            The mode must be one of fast, slow or off                | fast slow off
            No shelf 'x' was found.                                  | ``
            """)
    void aRefusalOffersWhatItListsAndNotWhatItQuotes(String refusal, String choices) {
        assertThat(String.join(" ", Text.choices(refusal))).isEqualTo(choices);
    }
}
