import os
from pathlib import Path

import pytest
from support import ROOT, run


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """MCPRACE_DIST names a folder that scripts/dist has filled already."""
    if "MCPRACE_DIST" in os.environ:
        return Path(os.environ["MCPRACE_DIST"])
    folder = tmp_path_factory.mktemp("dist")
    built = run(ROOT / "scripts/dist", folder)
    assert built.returncode == 0, built.stdout
    return folder
