package dev.mcprace.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotOpenedTest {
    @ParameterizedTest
    @CsvSource({
        "REFUSED, 429, GET gave HTTP 429, true",
        "REFUSED, 503, initialize gave HTTP 503, true",
        "REFUSED, 400, initialize gave HTTP 400 maximum number of sessions reached, true",
        "REFUSED, 500, initialize gave HTTP 500 the task group is closed, false",
        "REFUSED, 500, 'initialize gave HTTP 500\nstderr: session limit is 100', false",
        "SILENT, 0, the server stayed silent, false"
    })
    void aRefusalIsBusyOnlyIfTheServerSaysNotNow(NotOpened.Reason reason, int status, String said, boolean busy) {
        assertThat(new NotOpened(reason, status, said).busy()).isEqualTo(busy);
    }
}
