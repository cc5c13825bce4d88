"""A run whose histories are tens of megabytes."""

import signal
import subprocess
from pathlib import Path

import pytest
from support import MCPRACE, ROOT, rules, stored_files_are_whole

SERVER = ROOT / "suites/cli/src/test/resources/servers/large-pages.cjs"


@pytest.mark.slow
def test_a_signal_after_a_finding_leaves_its_report(tmp_path: Path) -> None:
    words = [*MCPRACE, "run", "--out", str(tmp_path), "--", "node", str(SERVER)]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr is not None
            assert any("found error" in line for line in process.stderr)
            process.send_signal(signal.SIGTERM)
            assert process.wait(30) == 128 + signal.SIGTERM
        finally:
            process.kill()

    assert "reply/wrong-caller" in rules(tmp_path)
    stored_files_are_whole(tmp_path)
