"""The rows of the tables in fixtures/, and the words that run one."""

import os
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
# Root needs no user namespace, and in one could not hand a database to another user.
AS_ROOT = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
LOOPBACK_ONLY = ["unshare", "--net", *AS_ROOT, "sh", "-c", 'PATH=$PATH:/sbin ip link set lo up && exec "$@"', "sh"]


def table(name: str) -> dict[str, Json]:
    return tomllib.loads((ROOT / "fixtures" / f"{name}.toml").read_text())


def field() -> dict[str, Json]:
    """Other people's servers may call home, so each row has a wrapper that leaves it no network."""
    return {
        name: {**row, "options": AS_A_NEW_USER + row.get("options", ""), "wrapper": LOOPBACK_ONLY}
        for name, row in table("field").items()
    }


def arguments(row: Json) -> list[str]:
    kind = next(name for name in KINDS if name in row)
    words = [*KINDS[kind], *shlex.split(row.get("options", "")), "--", *shlex.split(row[kind])]
    return [part for word in words for part in expand(word)]
