package dev.mcprace.backend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefreshTokensTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "grant_type=refresh_token&refresh_token=old%2B1%2F%3D&scope=a",
                "{\"grant_type\": \"refresh_token\", \"refreshToken\": \"old+1\\/=\"}"
            })
    void aTokenKeepsItsSignsInEitherEncoding(String body) {
        assertThat(RefreshTokens.in(body)).contains("old+1/=");
        assertThat(RefreshTokens.in(RefreshTokens.replaced(body, "new+&\"2"))).contains("new+&\"2");
    }
}
