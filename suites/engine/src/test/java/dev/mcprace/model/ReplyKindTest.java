package dev.mcprace.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.wire.Message;
import org.junit.jupiter.api.Test;

class ReplyKindTest {
    private static ReplyKind of(String text) {
        Message request =
                new Message(Json.object("id", 1, "method", "tools/call", "params", Json.object("name", "issue")));
        Message reply = new Message(Json.object(
                "id", 1, "result", Json.object("content", Json.array(Json.object("type", "text", "text", text)))));
        return ReplyKind.of(request, reply, Hints.NONE, true);
    }

    @Test
    void aZeroMakesAnotherKindButForZeros() {
        ReplyKind first = of("{\"saved\": true, \"position\": 0}");
        ReplyKind later = of("{\"saved\": true, \"position\": 3}");

        assertThat(later.covers(first)).isFalse();
        assertThat(later.equalsButForZeros(first)).isTrue();
        assertThat(later.equalsButForZeros(of("{\"saved\": false, \"position\": 0}")))
                .isFalse();
    }

    @Test
    void aNumberFillsAZeroOrANullAndNotTheOtherWayRound() {
        ReplyKind quick = of("{\"ms\": 0, \"rate\": null}");
        ReplyKind held = of("{\"ms\": 12, \"rate\": 0.5}");

        assertThat(held.fillsZerosOf(quick)).isTrue();
        assertThat(quick.fillsZerosOf(held)).isFalse();
    }

    @Test
    void aSizeThatHasGrownIntoAnotherUnitIsOfTheSameKind() {
        assertThat(of("{\"size\": \"812 B\"}").covers(of("{\"size\": \"1.11 KB\"}")))
                .isTrue();
        assertThat(of("Wrote 812 bytes").covers(of("Wrote 2 MiB"))).isTrue();
        assertThat(of("{\"size\": \"812 B\"}").covers(of("{\"size\": \"404 missing\"}")))
                .isFalse();
    }

    @Test
    void aRandomIdIsOneWordHoweverManyDashesItHas() {
        assertThat(of("Issued S--x7Qk_9fLm")).isEqualTo(of("Issued Px7Qk-9fLm")).isNotEqualTo(of("Refused Px7Qk-9fLm"));
    }
}
