import os
import signal
from pathlib import Path

import pytest
from support import ROOT, run

# A shell's background job ignores SIGINT, and so would every process that a test wants to interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """MCPRACE_DIST names a folder that scripts/dist has filled already."""
    if "MCPRACE_DIST" in os.environ:
        return Path(os.environ["MCPRACE_DIST"])
    folder = tmp_path_factory.mktemp("dist")
    built = run(ROOT / "scripts/dist", folder)
    assert built.returncode == 0, built.stdout
    return folder
