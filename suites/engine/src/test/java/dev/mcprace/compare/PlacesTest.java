package dev.mcprace.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlacesTest {
    private static Map<Places.Place, String> placesAround(String word) {
        String half = "lorem ipsum ".repeat(200_000);
        return Places.of(Map.of("read", Json.tree("count 7 " + half + word + half)));
    }

    @Test
    void aLineOfMegabytesHasFewPlacesAndStillDiffersWhereItDoes() {
        Map<Places.Place, String> places = placesAround("one");

        assertThat(places.size()).isLessThan(10_000);
        assertThat(places.containsValue("7")).isTrue();
        assertThat(places.equals(placesAround("two"))).isFalse();
    }
}
