"""Builds the jar, and puts it into the wheel."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from lib.bundle import NATIVE, built_jar, trim_jar


class JarHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        jar = Path(self.scratch.name, "mcprace.jar")
        trim_jar(built_jar(), jar, list(NATIVE))
        build_data["force_include"][str(jar)] = "mcprace/mcprace.jar"
