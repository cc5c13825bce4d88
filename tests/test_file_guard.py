"""Each way in which Node.js and Python can change a file, against the hooks' guard."""

import contextlib
import json
import os
import sqlite3
import sys
import time

import pytest
from support import ROOT, run

HOOKS = ROOT / "suites/runtime/src/main/resources/dev/mcprace/target"
RUNTIMES = {
    "node": ["node", "-e", "const fs = require('fs'), cp = require('child_process'), F = 'data/notes.json';"],
    "python": [sys.executable, "-Bc", "import atexit, os, shutil, sqlite3, subprocess; F = 'data/notes.json';"],
}
HARMFUL = [
    ("node", "fs.writeFileSync(F, '')"),
    ("node", "fs.promises.writeFile(require('url').pathToFileURL(F), '')"),
    ("node", "fs.createWriteStream(F).end('x')"),
    ("node", "fs.promises.open(F, 'r+').then((file) => file.write('x'))"),
    ("node", "fs.truncate(F, () => {})"),
    ("node", "fs.writeFileSync('draft', ''); fs.renameSync('draft', F)"),
    ("node", "fs.renameSync('data', 'moved')"),
    ("node", "fs.unlinkSync(F)"),
    ("node", "fs.rmSync('data', { recursive: true })"),
    ("node", "fs.copyFileSync('calls.txt', F)"),
    ("node", "fs.symlinkSync('../' + F, 'state/link'); fs.writeFileSync('state/link', '')"),
    ("node", "fs.readFileSync(F); fs.appendFileSync(F, 'x')"),
    ("node", "process.on('exit', () => fs.writeFileSync(F, ''))"),
    ("node", "cp.exec(`echo >${F}`)"),
    ("node", "cp.spawnSync('rm', ['notes.json'], { cwd: 'data' })"),
    ("python", "open(F, 'w')"),
    ("python", "os.truncate(F, 0)"),
    ("python", "open('draft', 'w').close(); os.replace('draft', F)"),
    ("python", "os.rename('data', 'moved')"),
    ("python", "os.remove(F)"),
    ("python", "shutil.rmtree('data')"),
    ("python", "open(F).read(); open(F, 'a').write('x')"),
    ("python", "atexit.register(lambda: open(F, 'w'))"),
    ("python", "subprocess.run(['rm', F])"),
    ("python", "os.system('echo >' + F)"),
    ("python", "sqlite3.connect('notes.db', isolation_level=None).execute('delete from notes')"),
    ("python", "sqlite3.connect('file:notes.db', uri=True).execute('drop table notes')"),
    ("python", "sqlite3.connect('notes.db').execute('create table more(a)')"),
    ("python", "sqlite3.connect('notes.db').execute('pragma user_version = 7')"),
    ("python", "sqlite3.Connection('notes.db').execute('drop table notes')"),
]
HARMLESS = [
    ("node", "fs.readFileSync(F); fs.appendFileSync('calls.txt', 'x'); cp.execSync('true')"),
    ("node", "for (const file of ['state/seed', 'old.log', 'new', 'new']) fs.writeFileSync(file, ''); fs.rmSync('new')"),
    ("node", "const cwd = fs.mkdtempSync('t'); cp.execSync('touch x', { cwd }); fs.rmSync(cwd, { recursive: true })"),
    ("python", "open(F).read(); open('calls.txt', 'a').write('x'); subprocess.run(['true']); open(os.devnull, 'w')"),
    ("python", "[open(file, 'w') for file in ('state/seed', 'old.log', 'new', 'new')]; os.remove('new')"),
    ("python", "os.mkdir('t'); os.system('touch t/x'); shutil.rmtree('t')"),
    ("python", "sqlite3.connect('notes.db').executescript('create table if not exists notes(a); select * from notes')"),
]


@pytest.fixture
def home(tmp_path):
    for name in ("data/notes.json", "state/seed", "calls.txt", "old.log", "guard/armed-all"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("mine")
    with contextlib.closing(sqlite3.connect(tmp_path / "notes.db")) as database:
        database.executescript("create table notes(a); insert into notes values ('mine')")
    (tmp_path / "guard/shown").write_text(json.dumps(str(tmp_path / "data/notes.json")) + "\n")
    return tmp_path


def guarded(home, runtime, code):
    folder = str(home / "guard")
    orders = {"folder": folder, "since": time.time() * 1000, "disposable": r"\.log$", "code": r"\.(c?js|pyc?)$"}
    variables = {"MCPRACE_GUARD": json.dumps(orders), "MCPRACE_GUARD_STATE": str(home / "state"), "MCPRACE_HOOK": folder}
    loaders = {"NODE_OPTIONS": f"--require {json.dumps(str(HOOKS / 'hook.cjs'))}", "PYTHONPATH": str(HOOKS)}
    *command, prelude = RUNTIMES[runtime]
    return run(*command, prelude + code, cwd=home, env={**os.environ, **variables, **loaders})


@pytest.mark.parametrize(("runtime", "code"), HARMFUL)
def test_a_change_to_an_older_file_is_refused_and_named(home, runtime, code):
    file = home / ("notes.db" if "notes.db" in code else "data/notes.json")
    before = file.read_bytes()
    result = guarded(home, runtime, code)

    assert file.read_bytes() == before
    assert json.loads((home / "guard/refused").read_text()) == str(file), result.stdout


@pytest.mark.parametrize(("runtime", "code"), HARMLESS)
def test_state_logs_look_ups_and_new_files_are_left_to_the_server(home, runtime, code):
    result = guarded(home, runtime, code)

    assert (result.returncode, result.stdout) == (0, "")
    assert not (home / "guard/refused").exists()


@pytest.mark.parametrize(("runtime", "code"), [("node", "fs.writeFileSync(F, '')"), ("python", "open(F, 'w')")])
def test_what_a_launcher_does_before_the_server_is_up_is_its_own_affair(home, runtime, code):
    (home / "guard/armed-all").unlink()

    assert guarded(home, runtime, code).returncode == 0
    assert (home / "data/notes.json").read_text() == ""
