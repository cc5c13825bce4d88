package dev.mcprace.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Folders;
import dev.mcprace.target.ScratchFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.json  | {"a":1}              | JSON       | {"a":1}}
            a.jsonl | {"a":1}~{"a":2}      | JSON Lines | {"a":1}~a":2}
            store   | {"a":1}              | JSON Lines | {"a":1}x
            a.yaml  | a: [1]               | YAML       | a: [1~b: 2
            a.toml  | a = 1                | TOML       | a = 1 = 2
            a.xml   | <a><b/></a>          | XML        | <a><b/></a>/a>
            """)
    void aWholeFileParsesAndATornOneSaysWhy(String name, String whole, String format, String torn) {
        assertThat(Content.of(name, whole.replace('~', '\n').getBytes(UTF_8)).format())
                .isEqualTo(format);
        assertThat(Content.of(name, torn.replace('~', '\n').getBytes(UTF_8)).problem())
                .isNotEmpty();
    }

    @Test
    void aTextThatOnlyGrewLosesItsOldLinesAndNoOtherFileDoes() {
        String old = "an old line\n".repeat(1000);
        Function<String, Snapshot> look = news -> Snapshot.of(
                Map.of(
                        "log", (old + news).getBytes(UTF_8),
                        "journal", ("\0" + old + news).getBytes(UTF_8),
                        "rewritten", (news + old).getBytes(UTF_8)),
                List.of());

        List<Snapshot> recent = Snapshot.withoutOldLines(List.of(look.apply(""), look.apply("new\n")));

        String before = new String(recent.get(0).files().get("log"), UTF_8);
        assertThat(before).startsWith("an old line\n").hasSizeLessThan(1100);
        assertThat(recent.get(1).files().get("log")).asString(UTF_8).isEqualTo(before + "new\n");
        assertThat(recent.get(1).files().get("journal")).hasSize(old.length() + 5);
        assertThat(recent.get(1).files().get("rewritten")).hasSize(old.length() + 4);
    }

    @Test
    void anArchiveIsComparedByItsMembersAndMustEndInItsDirectory() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("a.json"));
            zip.write("{\"a\": 1}".getBytes(UTF_8));
        }
        byte[] whole = bytes.toByteArray();

        assertThat(Archive.read(whole).value()).hasToString("{\"a.json\":{\"a\":1}}");
        assertThat(Archive.read(Arrays.copyOf(whole, whole.length - 1)).problem())
                .isNotEmpty();
        assertThat(Archive.read(Arrays.copyOf(whole, whole.length + 1)).problem())
                .isNotEmpty();
    }

    @Test
    void aLinkIsNotFollowed(@TempDir Path outside) throws IOException {
        Path secret = Files.writeString(outside.resolve("secret"), "mine");
        Files.createSymbolicLink(dir.resolve("out"), outside);

        assertThat(new ScratchFolder(dir, () -> {}).snapshot().contents()).containsOnlyKeys("out");
        Folders.empty(dir);
        assertThat(secret).exists();
    }

    @Test
    void databasesAreComparedByRowsAndCheckedForIntegrity() throws Exception {
        try (java.sql.Connection one = DriverManager.getConnection("jdbc:sqlite:" + dir.resolve("one"));
                java.sql.Connection two = DriverManager.getConnection("jdbc:sqlite:" + dir.resolve("two"))) {
            one.createStatement()
                    .executeUpdate("PRAGMA journal_mode=WAL; CREATE TABLE t(v); INSERT INTO t VALUES ('a'), ('b')");
            two.createStatement()
                    .executeUpdate(
                            "CREATE TABLE t(v); INSERT INTO t VALUES ('b'), ('x'), ('a'); DELETE FROM t WHERE v = 'x'");
            Snapshot snapshot = new ScratchFolder(dir, () -> {}).snapshot();
            byte[] torn = snapshot.files().get("two").clone();
            Arrays.fill(torn, 4096, 4200, (byte) 7);

            assertThat(snapshot.contents()).containsOnlyKeys("one", "two");
            assertThat(snapshot.contents().get("one"))
                    .isEqualTo(snapshot.contents().get("two"));
            assertThat(snapshot.contents().get("one").value().path("t")).hasSize(2);
            assertThat(Sqlite.dump(torn, null).problem()).isNotEmpty();
        }
    }

    @Test
    void xmlIsComparedAsParsedContent() {
        Function<String, JsonNode> parsed =
                text -> Content.of("a.xml", text.getBytes(UTF_8)).value();
        JsonNode plain = parsed.apply("<a x='1' y='2'><b>&amp;</b><c/></a>");

        assertThat(parsed.apply("<?xml version=\"1.0\"?>\n<a y=\"2\" x=\"1\">\n  <b>&#38;</b>\n  <c></c>\n</a>"))
                .isEqualTo(plain);
        assertThat(parsed.apply("<a x='1' y='3'><b>&amp;</b><c/></a>")).isNotEqualTo(plain);
        assertThat(parsed.apply("<a x='1' y='2'><b>&amp;</b></a>")).isNotEqualTo(plain);
    }
}
