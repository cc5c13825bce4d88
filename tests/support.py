"""What the end-to-end tests share. They test the built jar from outside, as users run it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from lib.packages import CACHE, ROOT, expand, install, java
from lib.servers import eventually, free_port, serving

__all__ = ["CACHE", "ROOT", "eventually", "expand", "free_port", "install", "java", "serving"]

JAR = ROOT / "suites/cli/target/mcprace.jar"
# scripts/test writes the class archive, as a package does at its first run.
ARCHIVE = [f"-XX:SharedArchiveFile={JAR.with_suffix('.jsa')}", "-Xlog:disable"]
MCPRACE = java(*ARCHIVE, "-jar", str(JAR))
FIXTURE = java(*ARCHIVE, "-cp", str(JAR), "dev.mcprace.fixtures.FixtureServer")
K6 = ["--allow-writes", "--env", "MEMORY_FILE_PATH={dir}/memory.jsonl", "--suite", "state", "--tool", "create_entities"]
K6 += ["--tool", "read_graph", "--fail-fast", "--time", "120s"]


def need(what, present):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


def program(name):
    need(name, shutil.which(name))
    return shutil.which(name)


def run(*words, **options):
    text = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL, "text": True}
    return subprocess.run([str(word) for word in words], **{"timeout": 300, **text, **options}, check=False)


def rules(out):
    return [finding["rule"] for finding in json.loads((out / "report.json").read_text())["findings"]]


def stored_files_are_whole(out):
    files = [file for file in out.rglob("*") if file.is_file() and not file.parent.name.endswith(".files")]
    assert not [file for file in files if file.suffix == ".tmp"]
    for file in files:
        if file.suffix in (".json", ".sarif", ".jsonl"):
            text = file.read_text()
            assert all(json.loads(part) for part in (text.splitlines() if file.suffix == ".jsonl" else [text]))
    if (out / "report.json").exists():
        assert all((out / name).exists() for name in json.loads((out / "report.json").read_text())["files"])


def certify(folder):
    """Writes key.pem and cert.pem, for loopback."""
    name = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", folder / "key.pem", "-out", folder / "cert.pem"]
    run(program("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", *name, *files)
    return folder / "cert.pem"
