package dev.mcprace.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlStatementTest {
    private static final Map<String, Set<String>> TABLES = Map.of(
            "orders",
            Set.of("orders"),
            "Stock",
            Set.of("Stock"),
            "audit.log",
            Set.of("audit.log"),
            "open_orders",
            Set.of("orders"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT * FROM orders o JOIN "Stock" s ON s.id = o.id FOR UPDATE OF orders | [orders, Stock] | []
            update public.ORDERS set note = 'delete from log' where id = $1           | []              | [orders]
            INSERT INTO audit.log(a) SELECT 1 FROM orders ON CONFLICT DO UPDATE SET a = 1 | [orders]    | [audit.log]
            WITH gone AS (DELETE FROM ONLY "Stock" RETURNING *) SELECT * FROM gone    | []              | [Stock]
            DELETE FROM open_orders                                                   | []              | [orders]
            BEGIN /* update orders */                                                 | []              | []
            """)
    void tellsReadsFromWrites(String sql, String read, String written) {
        assertThat(SqlStatement.of(sql, TABLES).read()).hasToString(read);
        assertThat(SqlStatement.of(sql, TABLES).written()).hasToString(written);
    }

    @Test
    void hasOneFormWhateverItsValues() {
        assertThat(SqlStatement.of("UPDATE orders SET a = 'it''s' WHERE id = 12", TABLES)
                        .form())
                .isEqualTo(SqlStatement.of("UPDATE orders SET a = 'x' WHERE id = 7", TABLES)
                        .form());
    }
}
