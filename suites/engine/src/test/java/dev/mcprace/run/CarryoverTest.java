package dev.mcprace.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.compare.Observation;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CarryoverTest {
    /** Each word is one cheap server, and each letter an item in which it differs from a cold one. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            nothing differs                   | -                           | false
            a count that is kept              | a a a a a a a a a           | true
            a flag that flips                 | a - a - a - a - a           | true
            a new origin on the way           | a a - a a a a a a           | true
            a duration of 0 or 1 ms           | a a - a - -                 | false
            several, never all right together | ab ab a a b b               | false
            noise beside what is kept         | ab b b ab b ab ab b b       | true
            """)
    void whatComesRightTwiceInARowWasNotKept(String name, String runs, boolean kept) {
        Iterator<Set<String>> differing = Stream.of(runs.split(" "))
                .map(run -> run.replace("-", "")
                        .chars()
                        .mapToObj(Character::toString)
                        .collect(Collectors.toSet()))
                .iterator();

        assertThat(Carryover.among(differing.next(), differing::next)).as(name).isEqualTo(kept);
        assertThat(differing).isExhausted();
    }

    private static Observation status(int free, int count) {
        return new Observation(
                List.of("a"),
                Map.of("a", Json.object("free", free, "count", count)),
                Set.of(),
                Set.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                Set.of(),
                Set.of());
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, true"})
    void aValueThatDriftsWasNotKeptAndHidesNoneThatWas(int count, boolean kept) {
        List<Observation> cold = List.of(status(900, 1), status(900, 1));

        assertThat(Carryover.in(status(880, count), cold, () -> status(870, count), () -> status(860, 1)))
                .isEqualTo(kept);
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, true"})
    void aDurationThatFourColdStartsAgreeOnWasNotKeptAndHidesNoneThatWas(int count, boolean kept) {
        List<Observation> cold = List.of(status(4, 1), status(4, 1));
        Iterator<Observation> later =
                Stream.of(4, 4, 7, 4, 5).map(millis -> status(millis, 1)).iterator();

        assertThat(Carryover.in(status(3, count), cold, () -> status(5, count), later::next))
                .isEqualTo(kept);
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, false"})
    void aRestoreIsNotGivenUpForNoiseAndHidesNoCountInMemory(int count, boolean sound) {
        List<Observation> cold = List.of(status(4, 1), status(4, 1));
        Iterator<Observation> later =
                Stream.of(4, 7).map(millis -> status(millis, 1)).iterator();

        assertThat(Carryover.noneAfterRestore(cold, item -> false, () -> Optional.of(status(3, count)), later::next))
                .isEqualTo(sound);
    }

    @Test
    void filesThatCannotBePutBackCostNoFurtherColdStart() {
        Iterator<Observation> later = List.of(status(4, 1)).iterator();

        assertThat(Carryover.noneAfterRestore(
                        List.of(status(4, 1), status(4, 1)), item -> false, Optional::empty, later::next))
                .isFalse();
        assertThat(later).hasNext();
    }

    @Test
    void aCountInTheNameOfAFileWasKept() {
        Iterator<Set<String>> differing = Stream.iterate(2, count -> count + 1)
                .map(count -> Set.of("file:backup-" + count + ".json"))
                .iterator();

        assertThat(Carryover.among(differing.next(), differing::next)).isTrue();
    }
}
