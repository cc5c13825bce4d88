package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuessableIdsTest {
    @ParameterizedTest
    @CsvSource({
        "s9, s10, true",
        "1798540000123, 1798540000161, true",
        "task-1798540000123-7, task-1798540000131-8, true",
        "s7, s7, false",
        "1798540000123-k3x9fq, 1798540000131-0ab7zz, false",
        "8371946502, 1094827561, false",
        "3f2a9c10-77b1-4e02-a3c4-0d9e5b6f8a21, 91bc04de-5a36-4f78-b290-c1e7d3a4f605, false"
    })
    void onlyACounterOrAClockGivesAwayTheNext(String earlier, String later, boolean guessable) {
        assertThat(GuessableIds.follows(earlier, later)).isEqualTo(guessable);
    }
}
