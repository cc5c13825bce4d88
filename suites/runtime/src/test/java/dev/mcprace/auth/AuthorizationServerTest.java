package dev.mcprace.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcprace.target.SystemClock;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthorizationServerTest {

    @ParameterizedTest
    @CsvSource({
        "https://login.example/token, false",
        "http://login.example/token, true",
        "http://127.0.0.1@login.example/, false"
    })
    void anAddressThatAServerNamesIsGuarded(String url, boolean allowRemote) {
        assertThatThrownBy(() -> AuthorizationServer.allowed(url, allowRemote)).hasMessageContaining("--allow-remote");
    }

    @Test
    void overlappingRefusalsShareOneRenewal() {
        AtomicInteger issued = new AtomicInteger();
        SharedToken token = new SharedToken(() -> Token.of("t" + issued.incrementAndGet(), 0, SystemClock.INSTANCE));
        token.prepare();

        assertThat(token.after401("t1")).as("a token that never worked").isEqualTo("t1");
        token.accepted("t1");
        assertThat(List.of(token.after401("t1"), token.after401("t1"), token.value()))
                .containsOnly("t2");
    }
}
