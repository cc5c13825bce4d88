package dev.mcprace.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.history.TraceEntry;
import dev.mcprace.history.TraceEntry.Kind;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracesTest {
    private static TraceEntry entry(Kind kind, String point, int rank) {
        return new TraceEntry(kind, "a", "store.js", 1, point, rank, false, false, false, null, null);
    }

    @ParameterizedTest
    @CsvSource({
        "READ, UNKNOWN",
        "WAIT, UNKNOWN",
        "BEGAN READ, ATOMIC",
        "BEGAN TICK, ONE_TURN",
        "BEGAN TICK WAIT, YIELDS",
        "THREAD, THREADS",
        "BEGAN WAIT THREAD, THREADS",
        "BEGAN WAIT UNGATED, UNKNOWN",
        "BEGAN UNGATED, UNKNOWN"
    })
    void aClassFollowsFromWhatWasSeen(String kinds, CallClass expected) {
        List<TraceEntry> trace = Stream.of(kinds.split(" "))
                .map(Kind::valueOf)
                .map(kind -> entry(kind, kind == Kind.WAIT ? "timer" : "", 0))
                .toList();

        assertThat(new Traces(Map.of("add", trace)).classOf("add")).isEqualTo(expected);
    }

    @Test
    void aToolThatWasNotTracedIsUnknown() {
        assertThat(Traces.NONE.classOf("add")).isEqualTo(CallClass.UNKNOWN);
    }

    @Test
    void eachPointOfTheColdAndTheWarmCallIsListedOnceAndWritesComeFirst() {
        List<TraceEntry> warm =
                List.of(entry(Kind.READ, "read", 2), entry(Kind.WAIT, "after read", 0), entry(Kind.WRITE, "write", 0));
        List<TraceEntry> both = Stream.of(List.of(entry(Kind.WAIT, "connect", 0)), warm, warm)
                .flatMap(List::stream)
                .toList();

        assertThat(Traces.holdPoints(both)).containsExactly("write", "connect", "after read", "read");
    }

    @Test
    void aCallWithMoreWaitsThanAreHeldIsUnknown() {
        List<TraceEntry> trace = Stream.concat(
                        Stream.of(entry(Kind.BEGAN, "", 0)),
                        IntStream.range(0, 100).mapToObj(i -> entry(Kind.WAIT, "timer " + i, 0)))
                .toList();

        assertThat(Traces.holdPoints(trace)).hasSize(64);
        assertThat(Traces.classOf(trace)).isEqualTo(CallClass.UNKNOWN);
    }

    @Test
    void theSamePlaceIsAnotherWaitOnceAWriteFollowsIt() {
        TraceEntry wait = entry(Kind.WAIT, "timer a.js:3 1", 0);
        TraceEntry write = entry(Kind.WRITE, "", 0);
        TraceEntry nextCall = entry(Kind.BEGAN, "", 0);

        assertThat(Traces.waits(List.of(write, wait, nextCall, write)))
                .containsExactly(new Traces.Wait("timer a.js:3", false));
        assertThat(Traces.waits(List.of(wait, write)))
                .containsExactlyInAnyOrder(
                        new Traces.Wait("timer a.js:3", false), new Traces.Wait("timer a.js:3", true));
    }

    @Test
    void aWaitIsNoFile() {
        assertThat(new Traces(Map.of("add", List.of(entry(Kind.WRITE, "", 0)), "nap", List.of(entry(Kind.WAIT, "", 0))))
                        .conflict("add", "nap"))
                .isFalse();
    }

    @Test
    void aLoopIsHeldInItsFirstPassesAndItsLast() {
        assertThat(Traces.withoutLoops(
                        List.of("read a.js:3 1", "read a.js:3 2", "read a.js:3 3", "read a.js:3 4", "line a.py:7")))
                .containsExactly("read a.js:3 1", "read a.js:3 2", "read a.js:3 4", "line a.py:7");
    }
}
