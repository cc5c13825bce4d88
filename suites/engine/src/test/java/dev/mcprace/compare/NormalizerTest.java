package dev.mcprace.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.Json;
import dev.mcprace.model.Hints;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NormalizerTest {
    @ParameterizedTest
    @ValueSource(strings = {"just now", "one second ago", "a few seconds ago", "2 minutes ago"})
    void aRelativeTimeIsAClock(String when) {
        assertThat(new Normalizer("/scratch", Hints.NONE).text("created " + when))
                .isEqualTo("created <time>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"iVBOR/w0K+", "iVBOR_w0K-"})
    void aLineOfBase64KeepsOnlyTheMarkersThatWereSent(String letters) {
        Normalizer normalizer = new Normalizer(
                "/scratch", Hints.NONE, List.of(Call.plain("a", 0, "tools/call", Json.object("text", "zqbbbbbb"))));
        String line = letters.repeat(3) + "zqgvfvGt" + letters.repeat(3) + "\n";

        assertThat(Markers.in(normalizer.text(line + line.replace("zqgvfvGt", "zqbbbbbb"))))
                .containsExactly("zqbbbbbb");
    }

    @Test
    void aLongQueryKeepsTheMarkersOfEarlierCalls() {
        assertThat(Markers.in(new Normalizer("/scratch", Hints.NONE).text("zqgvfvgt+".repeat(40))))
                .containsExactly("zqgvfvgt");
    }

    @Test
    void aRenewedTokenIsNoChange() {
        Normalizer normalizer = new Normalizer("/scratch", Hints.NONE);

        assertThat(normalizer.text("you are " + IssuedSecrets.add("Kq_first.token")))
                .isEqualTo(normalizer.text("you are " + IssuedSecrets.add("Zr-second.token")));
    }

    @Test
    void aHashIsOneIdThoughPartOfItReadsAsAClock() {
        assertThat(new Normalizer("/d", Hints.NONE).text("at f1735689600abc09f3e2d1c0b9a8f7e6d5c4b3a2"))
                .isEqualTo("at <id>");
    }

    @Test
    void theFolderOfAHashIsPartOfIt() {
        Normalizer normalizer = new Normalizer("/d", Hints.NONE);

        assertThat(normalizer.fileName("objects/ed/09f3e2d1c0b9a8f7e6d5c4b3a2")).isEqualTo("objects/<id>");
        assertThat(normalizer.fileName("notes/12/plan.txt")).isEqualTo("notes/12/plan.txt");
    }
}
