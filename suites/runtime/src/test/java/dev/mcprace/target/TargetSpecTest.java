package dev.mcprace.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcprace.world.Hosts;
import dev.mcprace.world.TargetSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The remote-host guard is tested on its decision: nothing here connects. */
class TargetSpecTest {
    private static TargetSpec at(String url) {
        return new TargetSpec(List.of(), url, Map.of(), Map.of(), null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://example.invalid/mcp",
                "http://127.0.0.1.example.invalid/",
                "http://127.0.0.1@example.invalid/",
                "http://localhost.example.invalid/",
                "http://192.0.2.1/"
            })
    void aRemoteHostNeedsTheFlag(String url) {
        assertThatThrownBy(() -> at(url).validate(false)).hasMessageContaining("--allow-remote");
        at(url).validate(true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://127.0.0.1:3000/mcp",
                "http://LOCALHOST/",
                "https://[0:0:0:0:0:0:0:1]:8/",
                "http://127.9.9.9:{port}/"
            })
    void loopbackIsLocal(String url) {
        assertThat(Hosts.isLocal(url)).isTrue();
    }
}
