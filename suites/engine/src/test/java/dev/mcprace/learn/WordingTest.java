package dev.mcprace.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.model.CallTemplate;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordingTest {
    @ParameterizedTest
    @CsvSource({
        "manage_notes, find, true",
        "edit_note, find_replace, false",
        "search_and_replace, '', false",
        "find_and_purge, '', false"
    })
    void whatLooksForAThingToChangeIsNoRead(String tool, String action, boolean reads) {
        CallTemplate call = CallTemplate.draft(
                "tools/call", Json.object("name", tool, "arguments", Json.object("operation", action)), Map.of(), true);

        assertThat(Wording.seemsToRead(call, new Policy(true, false, Set.of(), Set.of())))
                .isEqualTo(reads);
    }
}
