package dev.mcprace.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramsTest {
    @Test
    void onWindowsNpxIsItsCmdAndNotTheShellScriptBesideIt(@TempDir Path folder) throws IOException {
        for (String name : List.of("npx", "npx.cmd")) {
            assertThat(Files.createFile(folder.resolve(name)).toFile().setExecutable(true))
                    .isTrue();
        }

        assertThat(Programs.find("npx", folder.toString(), folder, true)).contains(folder.resolve("npx.cmd"));
        assertThat(Programs.find("npx", folder.toString(), folder, false)).contains(folder.resolve("npx"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            npx.cmd  | http://localhost/?a=1&b=2 | "http://localhost/?a=1&b=2"
            node.exe | http://localhost/?a=1&b=2 | http://localhost/?a=1&b=2
            node.exe | {"a":"b c"}               | "{""a"":""b c""}"
            npx.cmd  | C:\\a(1)\\                | "C:\\a(1)\\\\"
            """)
    void onWindowsAWordStaysText(String program, String word, String passed) {
        assertThat(Programs.onWindows(Path.of(program), word)).isEqualTo(passed);
    }
}
