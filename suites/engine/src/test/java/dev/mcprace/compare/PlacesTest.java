package dev.mcprace.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlacesTest {
    private static Map<Places.Place, String> placesAround(String word) {
        String half = "lorem ipsum ".repeat(200_000);
        return Places.of(Map.of("read", Json.tree("count 7 " + half + word + half)));
    }

    @Test
    void aSentenceOfAnotherLengthIsComparedOnlyAsFarAsItRunsAlike() {
        Map<Places.Place, String> found = Places.of(Map.of("read", Json.tree("found apple, revision 2")));
        Map<Places.Place, String> older = Places.of(Map.of("read", Json.tree("found apple, revision 1")));
        Map<Places.Place, String> longer = Places.of(Map.of("read", Json.tree("found apple, revision 2, and berry")));
        Map<Places.Place, String> missing = Places.of(Map.of("read", Json.tree("missing, revision 1")));

        assertThat(Places.alignedWith(older, List.of(found))).isEqualTo(older);
        assertThat(Places.alignedWith(missing, List.of(found))).isEmpty();
        assertThat(Places.alignedWith(older, List.of(longer))).isEqualTo(older);
    }

    @Test
    void aLineOfMegabytesHasFewPlacesAndStillDiffersWhereItDoes() {
        Map<Places.Place, String> places = placesAround("one");

        assertThat(places.size()).isLessThan(10_000);
        assertThat(places.containsValue("7")).isTrue();
        assertThat(places.equals(placesAround("two"))).isFalse();
    }
}
