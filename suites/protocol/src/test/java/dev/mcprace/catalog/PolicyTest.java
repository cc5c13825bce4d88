package dev.mcprace.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    private static final Policy WRITES = new Policy(true, false, Set.of(), Set.of());

    private static Tool tool(String name, String field) {
        return new Tool(
                Json.object("name", name, "inputSchema", Json.object("properties", Json.object(field, Json.object()))));
    }

    @ParameterizedTest
    @CsvSource({
        "get-env,x,environment",
        "fetchPage,x,fetches",
        "summarize,sourceUrl,fetches",
        "browser_click,x,fetches",
        "git_push,x,fetches",
        "read_vault,path,secrets",
        "run_tests,x,runs commands",
        "job,command,runs commands",
        "send_email,x,sends messages",
        "chat_post_message,x,sends messages",
        "python_run,x,runs commands",
        "charge_card,x,pays",
        "login,api_key,secrets"
    })
    void skipsWhatReachesOutsideUnlessItIsNamed(String name, String field, String why) {
        assertThat(WRITES.objection(tool(name, field)).orElseThrow()).contains(why);
        assertThat(new Policy(true, false, Set.of(name), Set.of()).objection(tool(name, field)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "echo,message",
        "get_post,id",
        "close_browser,x",
        "push_task,name",
        "list_pull_requests,x",
        "blog_post_create,title",
        "test_run_status,id",
        "trigger-long-running-operation,duration",
        "count_tokens,text",
        "edit_file,dryRun",
        "add_contact,email"
    })
    void callsWhatOnlySoundsAlike(String name, String field) {
        assertThat(WRITES.objection(tool(name, field))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Counts the notes and folders,false", "Counts the secrets,true"})
    void theDescriptionSaysWhatAVaultHolds(String description, boolean withheld) {
        Tool tool = new Tool(Json.object("name", "get_vault_stats", "description", description));

        assertThat(WRITES.objection(tool).isPresent()).isEqualTo(withheld);
    }

    @Test
    void aUrlDefaultOrAnOpenWorldHintIsEnough() {
        assertThat(
                        WRITES.objection(
                                new Tool(
                                        Json.parse(
                                                "{\"name\":\"zip\",\"inputSchema\":{\"properties\":{\"data\":{\"default\":\"https://a.invalid\"}}}}"))))
                .isPresent();
        assertThat(WRITES.objection(
                        new Tool(Json.parse("{\"name\":\"look\",\"annotations\":{\"openWorldHint\":true}}"))))
                .isPresent();
    }

    @Test
    void anUnannotatedToolNeedsAllowWritesEvenIfNamed() {
        assertThat(new Policy(false, false, Set.of("add"), Set.of()).objection(tool("add", "x")))
                .contains(Policy.NEEDS_WRITES);
    }

    @ParameterizedTest
    @CsvSource({
        "{dir}/a,true",
        "note-7,true",
        "/etc/passwd,false",
        "../up,false",
        "{dir}/../up,false",
        "see https://a.invalid,false",
        "C:\\x,false",
        "~/x,false"
    })
    void reusesNoUrlAndNoOutsidePath(String value, boolean allowed) {
        assertThat(Policy.mayReuse(value)).isEqualTo(allowed);
    }

    @Test
    void whatOnlyTouchesThrowawayStateIsWithheldOnRealState() {
        Policy real = new Policy(true, true, Set.of(), Set.of());

        Tool linking = tool("update_task", "link");
        ((ObjectNode) linking.inputSchema().at("/properties/link")).put("format", "uri");

        assertThat(List.of(
                        linking,
                        tool("execute_query", "sql"),
                        tool("add_bookmark", "url"),
                        tool("protect_document", "password")))
                .allMatch(tool ->
                        WRITES.objection(tool).isEmpty() && real.objection(tool).isPresent());
        assertThat(WRITES.objection(
                        new Tool(((ObjectNode) tool("add_page", "url").json())
                                .put("description", "Downloads and stores a page."))))
                .isPresent();
    }

    @Test
    void aToolThatTakesSqlCountsOnceForEachVerbThatItNames() {
        Tool tool =
                new Tool(((ObjectNode) tool("change", "sql").json()).put("description", "Runs an INSERT or a DELETE."));

        assertThat(WRITES.callable(List.of(tool)))
                .extracting(Tool::label)
                .containsExactly("change (delete)", "change (insert)");
    }

    @Test
    void aToolThatIsSaidToReadGetsOnlySelectAndOneThatWritesStaysAWrite() {
        Tool query = tool("query", "sql");
        Policy reading = new Policy(false, false, Set.of(), Set.of(), Set.of(), Set.of("query"), Set.of());

        assertThat(reading.callable(List.of(query))).extracting(Tool::action).containsExactly("select");
        assertThat(WRITES.callable(List.of(query))).hasSize(5).allMatch(WRITES::writes);
    }

    @Test
    void theUsersOwnStatementsTakeThePlaceOfOurs() {
        assertThat(WRITES.supplying(Set.of("query.sql")).callable(List.of(tool("query", "sql"))))
                .extracting(Tool::label)
                .containsExactly("query");
    }

    @Test
    void everyActionCountsAndOneCanBeDeclaredAWrite() {
        Tool notes = tool("notes", "action");
        notes.json().withObject("/annotations").put("readOnlyHint", true);
        notes.json()
                .withObject("/inputSchema/properties/action")
                .set(
                        "enum",
                        Json.tree(IntStream.range(0, 40).mapToObj(i -> "a" + i).toList()));
        Policy policy = new Policy(false, false, Set.of(), Set.of(), Set.of(), Set.of(), Set.of("notes (a39)"));

        assertThat(policy.callable(List.of(notes)))
                .hasSize(40)
                .filteredOn(tool -> policy.objection(tool).isPresent())
                .extracting(Tool::action)
                .containsExactly("a39");
    }

    @Test
    void aToolThatIsListedLaterCanBeSkipped() {
        Policy policy = new Policy(true, false, Set.of(), Set.of("audit (if listed)"));
        policy.requireKnownNames(List.of("load"));

        assertThat(policy.objection(tool("audit", "text"))).contains("named by --skip-tool");
    }

    @Test
    void aDocstringSuppliesAFieldsChoices() {
        Tool tool = new Tool(((ObjectNode) tool("shelve", "action").json())
                .put("description", "Shelves.\n\nArgs:\n    action: One of: lend,\n        shelve."));
        tool.json().withObject("/inputSchema/properties/action").put("type", "string");

        assertThat(WRITES.callable(List.of(tool))).extracting(Tool::action).containsExactly("lend", "shelve");
        assertThat(Text.choices("Bad kind 'x'. Must be 'a', 'b', or 'c'")).containsExactly("a", "b", "c");
        assertThat(Text.choices("{'status':'error','code':'missing'}")).isEmpty();
    }
}
