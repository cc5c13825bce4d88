package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceTypeTest {
    /** An empty word stands for a place that the run does not have. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a duration                 | VARIES  | 12     | 11     | 11      | NOISE    | BOOKKEEPING
            a count of retries         | WORDS   | 0      |        | 3       | CONSTANT | BOOKKEEPING
            a field of a lost record   | WORDS   | open   | ''     | ''      | CONSTANT | MISSING_EFFECT
            a sequence that skips      | NUMBERS | note-2 | ''     | note-4  | FRESH_ID | GAP
            the id of a lost record    | NUMBERS | note-2 | ''     | ''      | FRESH_ID | MISSING_EFFECT
            a count that is short      | WORDS   | 5      | 4      | 3       | COUNTER  | SHORT_COUNT
            a count that is ahead      | WORDS   | 5      | 4      | 7       | COUNTER  | GAP
            a sum that lacks an amount | WORDS   | 30     | 10     | 10      | VALUE    | MISSING_EFFECT
            a sum that no order gives  | WORDS   | 30     | 10     | 40      | VALUE    | WRONG_VALUE
            a word of another form     | WORDS   | 30     | 10     | unknown | VALUE    | BOOKKEEPING
            """)
    void theSerialRunsGiveTheTypeAndTheTypeGivesTheHarm(
            String story,
            SerialValues.Field field,
            String expected,
            String withoutOne,
            String seen,
            PlaceType type,
            Harm harm) {
        SerialValues serial =
                new SerialValues(expected, Set.of(expected), withoutOne == null ? Set.of() : Set.of(withoutOne), field);

        assertThat(serial.type()).isEqualTo(type);
        assertThat(type.judge(seen, serial)).isEqualTo(harm);
    }
}
