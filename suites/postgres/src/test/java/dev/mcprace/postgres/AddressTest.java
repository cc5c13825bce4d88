package dev.mcprace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.world.Database;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
            127.0.0.1/shop,                            prefer,      true
            127.0.0.1/shop?ssl=false,                  disable,     true
            127.0.0.1/shop?ssl=true,                   verify-full, false
            127.0.0.1/shop?ssl=require,                require,     false
            127.0.0.1/shop?sslmode=no-verify,          require,     false
            127.0.0.1/shop?ssl=true&sslmode=verify-ca, verify-ca,   false
            127.0.0.1/shop?channel_binding=require,    prefer,      false
            db.example/shop,                           prefer,      false
            db.example/shop?sslmode=disable,           disable,     true
            """)
    void theRelayNeverTakesTlsAway(String url, String ourMode, boolean relayed) {
        Address address = Cluster.at("postgresql://" + url);

        assertThat(address.driverProperties()).containsEntry("sslmode", ourMode).doesNotContainKey("ssl");
        assertThat(address.allowsClearText()).isEqualTo(relayed);
    }

    @Test
    void theUsersVariableAsksForTlsToo() {
        Database.Location url = new Database("postgresql://me@127.0.0.1/shop", null, null).location();

        assertThat(Postgres.users(url, Map.of("PGSSLMODE", "require")).url())
                .isEqualTo("postgresql://me@127.0.0.1:5432/shop?sslmode=require");
    }
}
