package dev.mcprace.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CallTemplateTest {
    private static final String SAMPLE = "{dir}/mcprace-sample.txt";

    private static CallTemplate write(String tool, Object... arguments) {
        return CallTemplate.draft(
                        "tools/call", Json.object("name", tool, "arguments", Json.object(arguments)), Map.of(), true)
                .with(CallTemplate.Trait.ACCEPTED)
                .with(new Call.Solo(1, false, true));
    }

    @Test
    void aCallThatMayTakeTheSampleAwayPreparesNoOther() {
        CallTemplate append = write("append", "path", SAMPLE, "line", "zqbbbbbb");
        CallTemplate create = write("create", "path", "{dir}/zqcccccc");
        CallTemplate rename = write("rename", "from", SAMPLE, "to", "{dir}/zqdddddd");
        CallTemplate delete = write("delete_file", "path", SAMPLE, "reason", "zqffffff");

        assertThat(CallTemplate.creators(List.of(rename, append, delete, create)))
                .containsExactly(append, create);
    }
}
