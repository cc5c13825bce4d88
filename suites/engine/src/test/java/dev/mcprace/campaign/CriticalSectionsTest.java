package dev.mcprace.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.CriticalSections.Meeting;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.Traces;
import dev.mcprace.workload.Aim;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CriticalSectionsTest {
    private static final List<String> POINTS =
            IntStream.range(0, 7).mapToObj(Integer::toString).toList();

    private final Duties duties = new Duties();
    private final CriticalSections sections = new CriticalSections(
            new Traces(Map.of(
                    "a",
                    POINTS.stream()
                            .map(point -> TraceEntry.access(TraceEntry.Kind.WAIT, "timer", point, false))
                            .toList())),
            duties,
            Shard.WHOLE);

    /**
     * Holds the tool "a" until nothing is owed, and gives the points that were held with these keys. At each point, the
     * rival on another record waits (w) or passes (p), or the call does not come there (n). One that waits enters at the next
     * point where it would pass, or where the call takes the lock again (W).
     */
    private String held(String rival, String meetings, Aim.Keys keys) {
        List<Aim> aims = POINTS.stream()
                .flatMap(point ->
                        Stream.of(Aim.Keys.ONE_RECORD, Aim.Keys.APART).map(shared -> new Aim(shared, false, 0, point)))
                .toList();
        Pair pair = new Pair(List.of("a", rival), aims, false, false);
        duties.add(Duty.of(Duty.Kind.PAIR, pair.tools, aims.size()));
        pair.owe(duties, Shard.WHOLE);
        List<Aim> made = new ArrayList<>();
        while (!pair.owed.isEmpty()) {
            Aim way = sections.next(pair);
            made.add(way);
            pair.paid(way, duties, Shard.WHOLE);
            if (CriticalSections.tells(way)) {
                sections.note(pair, way, meeting(meetings, POINTS.indexOf(way.point())));
            }
        }
        assertThat(duties.gaps(Shard.WHOLE)).isEmpty();
        return String.join(
                "",
                made.stream()
                        .filter(way -> way.keys() == keys)
                        .map(Aim::point)
                        .sorted()
                        .toList());
    }

    private static Meeting meeting(String meetings, int at) {
        int enters = at
                + meetings.substring(at).replaceFirst("^([wW][wn]*)?.*", "$1").length();
        return new Meeting(meetings.charAt(at) != 'n', Set.copyOf(POINTS.subList(at, enters)));
    }

    @ParameterizedTest
    @CsvSource({
        "wwwwwww, 06",
        "wwWwwWw, 012456",
        "pwwwwwp, 0156",
        "wwwpwww, 02346",
        "wwnwwww, 026",
        "wpwpwpw, 0123456",
        "ppppppp, 0123456"
    })
    void onlyTheEndsOfASectionAreHeldOnOneRecord(String meetings, String points) {
        assertThat(held("a", meetings, Aim.Keys.ONE_RECORD)).isEqualTo(points);
    }

    @Test
    void eachPointIsHeldOnceOnTwoRecords() {
        assertThat(held("a", "wwwwwww", Aim.Keys.APART)).isEqualTo("0123456");
    }

    @Test
    void aFurtherRivalThatWaitsMeetsOnlyTheEnds() {
        held("a", "wwwwwww", Aim.Keys.APART);

        assertThat(held("b", "wwwwwww", Aim.Keys.APART)).isEqualTo("06");
    }

    @ParameterizedTest
    @CsvSource({"ppppppp", "wpppppp", "ppppppw", "wwpppww"})
    void oneThatDoesNotWaitFromEndToEndMeetsEveryPoint(String meetings) {
        held("a", "wwwwwww", Aim.Keys.APART);

        assertThat(held("b", meetings, Aim.Keys.ONE_RECORD)).isEqualTo("0123456");
    }
}
