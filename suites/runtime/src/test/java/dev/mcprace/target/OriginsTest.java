package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mcprace.backend.Attachments;
import dev.mcprace.base.Platform;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Recorder;
import dev.mcprace.world.TargetSpec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real processes that answer each line with how many they have had, in memory and in a file of {dir}. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OriginsTest {
    private static final String PYTHON = """
            import asyncio, os, pathlib, sqlite3, subprocess, sys, threading
            file = pathlib.Path(sys.argv[1], "count")
            file.write_text("")
            lines = []
            %s
            async def main():
                for line in sys.stdin:
                    if line == "exit\\n": os._exit(7)
                    if line == "spawn\\n": subprocess.Popen(["sleep", "60"], start_new_session=True)
                    lines.append(line)
                    file.write_text(file.read_text() + "x")
                    print(len(lines), len(file.read_text()), flush=True)
            asyncio.run(main())
            """;
    /** More than the rest of its start. */
    private static final String WORK = "sum(range(2 * 10**7))";

    private static final String NODE = """
            const fs = process.getBuiltinModule("fs");
            const file = process.argv[2] + "/count";
            %s
            if (isMain) process.getBuiltinModule("readline").createInterface({ input: process.stdin }).on("line", (line) => {
              if (line === "exit") process.exit(7);
              fs.appendFileSync(file, "x");
              console.log(`${++state.count} ${fs.statSync(file).size}`);
            });
            """;
    private static final String ES_MODULE = """
            import state from "./state.mjs";
            const isMain = import.meta.url === `file://${process.argv[1]}`;
            """;

    private final List<RealInstance> launched = new ArrayList<>();
    private Path home;
    private TargetSpec spec;
    private Origins origins;

    /** Each reset seems to take 7 s, and a start 20. */
    private long nanos;

    @BeforeEach
    void writeModules(@TempDir Path temporary) throws IOException {
        assumeTrue(Platform.HAS_PROC);
        home = temporary.toRealPath();
        Files.writeString(home.resolve("state.mjs"), "export default { count: 0 };");
        Files.writeString(home.resolve("state.cjs"), "exports.count = 0;");
        Files.createDirectory(home.resolve("node_modules"));
        Files.writeString(
                home.resolve("node_modules/ticker.cjs"), "exports.start = () => setInterval(() => {}, 9000);");
    }

    @AfterEach
    void leavesNothingRunning() {
        List<ProcessHandle> running = launched.stream()
                .flatMap(instance -> instance.child().processes().stream())
                .toList();
        Optional.ofNullable(origins).ifPresent(all -> all.giveUp(""));
        launched.forEach(RealInstance::close);
        assertThat(running).allMatch(process -> process.info().command().isEmpty());
    }

    @Test
    void eachForkStartsAnewAndItsChildrenEndWithIt() throws IOException {
        prepare("server.py", PYTHON.formatted("log = open(file.with_name('log'), 'a')"), "python3");
        assertThat(talk("a", "spawn")).containsExactly("1 1", "2 2");
        assertThat(talk("a")).containsExactly("1 1");
        assertThat(launched.get(1).running()).hasSize(1);
        assertExitIsSeen();
        assertThat(talk("a")).containsExactly("1 1");
        assertThat(launched).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"server.py, python3", "server.mjs, node"})
    void onceResetsHaveCostAStartTwoOriginsTakeTurns(String file, String program) throws IOException {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        prepare(file, program.equals("node") ? NODE.formatted(ES_MODULE) : PYTHON.formatted(""), program);
        origins.expectMany();
        List<Path> folders = new ArrayList<>();
        List<Integer> started = new ArrayList<>();
        List<Boolean> hadEnded = new CopyOnWriteArrayList<>();
        for (int inTurns = 0; inTurns < 6; inTurns += Set.copyOf(folders).size() - 1) {
            RealInstance next = (RealInstance) origins.next().orElseThrow(() -> new AssertionError(origins.hazard()));
            assertThat(talk(next, "a", "b")).containsExactly("1 1", "2 2");
            folders.add(next.dir());
            started.add(launched.size());
            origins.retire(next, () -> hadEnded.add(next.child().exitCode().isDone()));
        }
        // The last two may still be ending.
        assertThat(hadEnded).hasSizeGreaterThanOrEqualTo(folders.size() - 2).containsOnly(true);
        assertThat(started).startsWith(2, 2, 3).endsWith(3);
        assertThat(folders.get(folders.size() - 1))
                .isNotEqualTo(folders.get(folders.size() - 2))
                .isEqualTo(folders.get(folders.size() - 3));
    }

    @Test
    void esModulesAreEvaluatedAgainAndTheirTimersStop() throws IOException {
        String leftBehind = "setInterval(() => state.count > 1 && fs.appendFileSync(file, ''), 1);";
        prepare("server.mjs", NODE.formatted(ES_MODULE + leftBehind), "node");
        for (int life = 0; life < 3; life++) {
            assertThat(talk("a", "b")).containsExactly("1 1", "2 2");
        }
        try (Instance idle = origins.next().orElseThrow(() -> new AssertionError(origins.hazard()))) {
            Threads.sleep(20);
            assertThat(idle.store().snapshot().files()).isEmpty();
        }
        assertThat(launched).hasSize(2);
        assertExitIsSeen();
        assertThat(talk("a")).containsExactly("1 1");
        assertThat(launched).hasSize(3);
    }

    @Test
    void aFileOfTheStateMayStayOpenAndTheNextLifeGetsAnother() throws IOException {
        prepare("server.mjs", NODE.formatted(ES_MODULE + "fs.openSync(file, 'a');"), "node");
        for (int life = 0; life < 3; life++) {
            assertThat(talk("a", "b")).containsExactly("1 1", "2 2");
        }
        assertThat(launched).hasSize(2);
    }

    @Test
    void commonJsIsEvaluatedAgainBehindAWrapperWhoseFilesStay() throws IOException {
        Files.writeString(home.resolve("wrapper.cjs"), """
                require("fs").writeFileSync(process.argv[3] + "/count", "xxx");
                require("child_process").spawn("node", process.argv.slice(2), { stdio: "inherit" });
                """);
        String commonJs = "const state = require('./state.cjs'), isMain = require.main === module;";
        prepare("server.cjs", NODE.formatted(commonJs), "node", "wrapper.cjs");
        assertThat(talk("a", "b")).containsExactly("1 4", "2 5");
        assertThat(talk("a")).containsExactly("1 4");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a thread | threading.Thread(target=threading.Event().wait, daemon=True).start()",
                "a child | child = subprocess.Popen(['sleep', '60'])",
                "a.db open | db = sqlite3.connect(file.with_name('a.db')); db.execute('CREATE TABLE t (a)')"
            })
    void whatAForkWouldLoseOrShareForbidsIt(String hazard, String atImport) throws IOException {
        prepare("server.py", PYTHON.formatted(atImport + "; " + WORK), "python3");
        assertThat(origins.next()).isEmpty();
        assertThat(origins.possible()).isFalse();
        assertThat(origins.hazard()).contains(hazard);
    }

    @Test
    void whatComesLateInTheStartIsMadeAnewInEachFork() throws IOException {
        String late = WORK + "; import colorsys; file.write_text(''); db = sqlite3.connect(file.with_name('a.db'));"
                + " db.execute('CREATE TABLE t (a)')";
        prepare("server.py", PYTHON.formatted(late), "python3");
        assertThat(talk("a", "b")).containsExactly("1 1", "2 2");
        assertThat(talk("a")).containsExactly("1 1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a thread | new (process.getBuiltinModule('worker_threads').Worker)('setInterval(() => {}, 9000)', { eval: true }).unref();",
                "node open | fs.openSync(process.execPath);",
                "a child | process.getBuiltinModule('child_process').spawn('sleep', ['60'], { stdio: 'ignore' }).unref();",
                "a timer | (await import('./node_modules/ticker.cjs')).start();",
                "keptByTheServer | globalThis.keptByTheServer ??= [];"
            })
    void whatAReloadWouldKeepForbidsIt(String hazard, String atImport) throws IOException {
        prepare("server.mjs", NODE.formatted(ES_MODULE + atImport), "node");
        // A global is put down to the server only when a life has shown which modules are its own.
        origins.next().ifPresent(Instance::close);
        assertThat(origins.next()).isEmpty();
        assertThat(origins.possible()).isFalse();
        assertThat(origins.hazard()).contains(hazard);
    }

    @Test
    void aWrapperThatRelaysTheInputForbidsAFork() throws IOException {
        prepare("server.py", PYTHON.formatted(""), "sh", "-c", "cat | python3 \"$@\"", "sh");
        assertThat(origins.next()).isEmpty();
        assertThat(origins.hazard()).contains("a wrapper");
    }

    private void prepare(String name, String source, String... program) throws IOException {
        assumeTrue(Programs.find(program[0]).isPresent());
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(List.of(Files.writeString(home.resolve(name), source).toString(), TargetSpec.DIR));
        spec = new TargetSpec(command, null, Map.of(), Map.of(), home.toString());
        RealInstance cold = launch(hooks -> {});
        assertThat(talk(cold, "a")).singleElement().asString().startsWith("1 ");
        origins = new Origins(spec, this::launch, () -> nanos += 7_000_000_000L);
        origins.prepare(cold, 20_000);
        cold.close();
    }

    private RealInstance launch(Consumer<Path> beforeLaunch) {
        Recorder recorder = new Recorder(SystemClock.INSTANCE);
        Attachments none = new Attachments(spec, BackendHost.acquire(Backends.NONE), recorder);
        launched.add(new RealInstance(spec, RealTarget.scratchFolder(), true, none, recorder, beforeLaunch));
        return launched.get(launched.size() - 1);
    }

    private List<String> talk(String... lines) throws IOException {
        try (RealInstance next =
                (RealInstance) origins.next().orElseThrow(() -> new AssertionError(origins.hazard()))) {
            return talk(next, lines);
        }
    }

    private static List<String> talk(RealInstance server, String... lines) throws IOException {
        BufferedReader out =
                new BufferedReader(new InputStreamReader(server.child().stdout(), UTF_8));
        List<String> answers = new ArrayList<>();
        for (String line : lines) {
            server.child().stdin().write((line + "\n").getBytes(UTF_8));
            server.child().stdin().flush();
            answers.add(out.readLine());
        }
        return answers;
    }

    private void assertExitIsSeen() throws IOException {
        try (RealInstance next =
                (RealInstance) origins.next().orElseThrow(() -> new AssertionError(origins.hazard()))) {
            assertThat(talk(next, "exit")).containsOnlyNulls();
            assertThat(Threads.result(next.child().exitCode())).isEqualTo(7);
        }
    }
}
