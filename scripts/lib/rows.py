"""The rows of the tables in fixtures/, and the words that run one."""

import shlex
import tomllib
from typing import Any

from lib.packages import ROOT, expand

Json = dict[str, Any]
KINDS = {
    "stdio": ["run"],
    "http": ["run", "--url", "http://127.0.0.1:{port}/mcp"],
    "sse": ["run", "--url", "http://127.0.0.1:{port}/sse"],
    "driver": ["client"],
}
AS_A_NEW_USER = "--allow-writes --cwd {dir} --env HOME={dir} "


def table(name: str) -> dict[str, Json]:
    return tomllib.loads((ROOT / "fixtures" / f"{name}.toml").read_text())


def field() -> dict[str, Json]:
    """A row with --sandbox is confined by that, which cannot be done twice over."""
    return {
        name: {**row, "options": AS_A_NEW_USER + options, "confined": "--sandbox" not in options}
        for name, row in table("field").items()
        for options in [row.get("options", "")]
    }


def confined(out: str) -> list[str]:
    """Other people's servers may call home or write anywhere, so they get loopback, an empty /tmp and this folder."""
    mounts = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--perms", "1777", "--tmpfs", "/tmp"]
    return ["bwrap", *mounts, "--bind", out, out, "--unshare-net", "--die-with-parent"]


def arguments(row: Json) -> list[str]:
    kind = next(name for name in KINDS if name in row)
    words = [*KINDS[kind], *shlex.split(row.get("options", "")), "--", *shlex.split(row[kind])]
    return [part for word in words for part in expand(word)]
