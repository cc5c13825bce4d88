"""The hooks in real Node.js and Python processes, and strace."""

import json
import re
import shutil
import sys

import pytest
from hook_driver import line_with
from support import MCPRACE, ROOT, program, rules, run

REAL = ROOT / "fixtures/real"
RACE = ["run", "--allow-writes", "--suite", "state", "--fail-fast", "--seed", "1"]
SERVERS = {
    "node": (["node", "narrow.js", "{dir}"], "// reads", "// writes"),
    "python-file": ([sys.executable, "narrow.py", "file", "{dir}"], "# reads the file", "# writes the file"),
    "python-memory": ([sys.executable, "narrow.py", "memory", "{dir}"], "# reads the memory", "# writes the memory"),
}


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / 'a "folder" with spaces'
    folder.mkdir()
    for name in ("narrow.js", "narrow.py"):
        shutil.copy(REAL / name, folder)
    (folder / "package.json").write_text('{"type": "module"}')
    return folder


def mcprace(home, *words):
    # The hooks lie in the temporary folder, so its name has to survive NODE_OPTIONS.
    return run(MCPRACE[0], f"-Djava.io.tmpdir={home}", *MCPRACE[1:], *words, cwd=home)


def prose(result):
    return " ".join(result.stdout.split())


@pytest.mark.parametrize("server", ["node", pytest.param("python-file", marks=pytest.mark.slow), "python-memory"])
def test_a_narrow_race_is_held_and_its_lines_are_named(home, server):
    command, reads, writes = SERVERS[server]
    source = command[1]
    read, write = line_with(home / source, reads), line_with(home / source, writes)
    result = mcprace(home, *RACE, "--out", "out", "--", *command)

    assert result.returncode == 1, result.stdout
    assert re.search(f" at {source}:{read}[;,] ", prose(result))
    assert f"Source: {source}:{write}" in result.stdout
    assert f"> {source}:{write} {' '.join((home / source).read_text().splitlines()[write - 1].split())}" in prose(result)
    if server != "python-memory":
        assert f"{source}:{read}, for the call at {source}:{line_with(home / source, 'loads')}; " in prose(result)
    assert f"{source}:{write}<pre>" in (home / "out/report.html").read_text()
    [found] = json.loads(next(home.glob("out/*.sarif")).read_text())["runs"][0]["results"]
    assert found["locations"][0]["physicalLocation"] == {"artifactLocation": {"uri": source}, "region": {"startLine": write}}
    assert not list(home.glob("mcprace-*"))

    # An edit moves the lines, and must not pass for a fix.
    (home / source).write_text("\n" + (home / source).read_text())
    again = mcprace(home, "replay", "out", "--times", "20", "--fail-fast")
    assert again.returncode == 1, again.stdout
    assert re.search(f" at {source}:{read + 1}[;,] ", prose(again))


@pytest.mark.slow
@pytest.mark.parametrize("server", SERVERS)
def test_its_locked_twin_is_clean_and_survives_a_kill(home, server):
    result = mcprace(home, *RACE, "--suite", "crash", "--out", "out", "--", *SERVERS[server][0], "locked")

    # Its lock is of one process only.
    assert (result.returncode, set(rules(home / "out")) - {"state/two-processes"}) == (0, set()), result.stdout
    assert "No hook saw" not in result.stdout


@pytest.mark.parametrize(
    ("server", "variable", "file", "code"),
    [
        (
            "node",
            "NODE_OPTIONS=--require ./own/own.cjs",
            "own.cjs",
            "require('fs').writeFileSync('loaded', process.env.MCPRACE_HOOK)",
        ),
        (
            "python-file",
            "PYTHONPATH=own",
            "sitecustomize.py",
            "import os; open('loaded', 'w').write(os.environ['MCPRACE_HOOK'])",
        ),
    ],
)
def test_what_the_user_preloads_is_still_loaded_behind_a_wrapper(home, server, variable, file, code):
    (home / "own").mkdir()
    (home / "own" / file).write_text(code)
    result = mcprace(home, "plan", "--env", variable, "--", "sh", "-c", '"$@"; exit', "sh", *SERVERS[server][0])

    assert result.returncode == 0, result.stdout
    assert (home / "loaded").read_text().endswith("channel")


def test_no_hooks_leaves_the_environment_alone_and_says_so(home):
    wrapper = ["sh", "-c", 'env >seen; exec "$@"', "sh"]
    result = mcprace(home, *RACE, "--no-hooks", "--time", "6s", "--", *wrapper, *SERVERS["node"][0], "locked")

    assert "Hooks were off, so races were left to timing" in prose(result)
    assert not {"NODE_OPTIONS", "PYTHONPATH"} & {line.partition("=")[0] for line in (home / "seen").read_text().splitlines()}


def test_a_kill_names_the_source_of_a_file_that_is_written_in_place(home):
    source = (home / "narrow.js").read_text()
    in_place = source.replace("writeFile(draft,", "writeFile(file,").replace("await rename(draft, file);", "")
    # Each line of the map points at the next line of the source.
    mappings = "AAAA" + ";AACA" * len(source.splitlines())
    (home / "narrow.js").write_text(in_place + "//# sourceMappingURL=narrow.map\n")
    (home / "narrow.map").write_text(
        json.dumps({"version": 3, "sources": ["src/store.ts"], "names": [], "mappings": mappings})
    )
    result = mcprace(home, "run", "--allow-writes", "--suite", "crash", "--out", "out", "--", *SERVERS["node"][0], "locked")

    assert rules(home / "out") == ["crash/lost-write"], result.stdout
    line = line_with(home / "narrow.js", "JSON.stringify(notes));")
    assert f"Source: src/store.ts:{line}" in result.stdout

    (home / "narrow.js").write_text("\n" + in_place)
    assert f"Source: narrow.js:{line + 1}" in mcprace(home, "replay", "out", "--times", "4").stdout


@pytest.mark.slow
def test_a_child_that_outlives_the_server_is_named(home):
    wrapper = ["sh", "-c", 'setsid sleep 600 <&- >&- 2>&- & exec "$@"', "sh"]
    result = mcprace(home, "run", "--suite", "lifecycle", "--out", "out", "--", *wrapper, *SERVERS["node"][0])

    assert rules(home / "out") == ["lifecycle/orphan"], result.stdout
    assert "the server had exited and left sleep running" in prose(result)


@pytest.mark.slow
def test_strace_holds_a_call_of_a_process_that_has_no_hook(home):
    program("strace")
    result = mcprace(home, *RACE, "--out", "out", "--", sys.executable, "-I", "narrow.py", "file", "{dir}")

    assert re.search(r"\(we hold [A-Z] inside the server\)", result.stdout)
    assert "Source:" not in result.stdout
    assert result.returncode == 1
