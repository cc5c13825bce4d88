"""Refuses changes to files that are older than the run and lie outside the state folder. sitecustomize.py loads it.
guard.cjs does the same for Node.js, and FileGuard.java describes what both are told and report.
"""

from __future__ import annotations

import errno
import functools
import json
import os
import re
import stat
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

ORDERS = json.loads(os.environ["MCPRACE_GUARD"])
STATE = os.environ.get("MCPRACE_GUARD_STATE", "")
FLAGS = [os.path.join(ORDERS["folder"], f"armed-{tag}") for tag in (os.environ.get("MCPRACE_INSTANCE"), "all")]
DISPOSABLE = re.compile(ORDERS["disposable"], re.IGNORECASE)
CODE = re.compile(ORDERS["code"], re.IGNORECASE)
EVENTS = frozenset("open os.truncate os.remove os.rename shutil.rmtree sqlite3.connect subprocess.Popen os.system".split())

local = threading.local()
reported: set[tuple[str, str]] = set()


def report(name: str, file: str) -> None:
    if (name, file) not in reported:
        reported.add((name, file))
        try:
            with open(os.path.join(ORDERS["folder"], name), "ab") as lines:
                lines.write(json.dumps(file).encode() + b"\n")
        except OSError:
            pass  # The run is over. A refusal holds all the same.


def listed(name: str) -> list[str]:
    try:
        with open(os.path.join(ORDERS["folder"], name), "rb") as lines:
            return [json.loads(line) for line in lines if line.endswith(b"\n")]
    except FileNotFoundError:
        return []


def armed() -> bool:
    """mcprace removes the folder when it ends, and a server that outlives it may still flush."""
    return any(map(os.path.exists, FLAGS)) or not os.path.exists(ORDERS["folder"])


def exempt(file: str) -> bool:
    ours = any(folder and (file + os.sep).startswith(folder + os.sep) for folder in (STATE, ORDERS["folder"]))
    return ours or bool(DISPOSABLE.search(file.replace(os.sep, "/")))


def users_file(file: str) -> str | None:
    """The file, or a file in the folder, that is not the run's own."""
    if exempt(file):
        return None
    status = os.lstat(file)
    if stat.S_ISDIR(status.st_mode):
        return next(filter(None, (users_file(os.path.join(file, name)) for name in os.listdir(file))), None)
    if not stat.S_ISREG(status.st_mode) and not stat.S_ISLNK(status.st_mode):
        return None
    # One that was saved since it was read looks young.
    old = getattr(status, "st_birthtime", status.st_ctime) * 1000 < ORDERS["since"]
    return file if old or ("read", file) in reported or file in listed("read") else None


def harmed(use: str, name: Any, folder: int | None = None) -> str | None:
    """The file that this use would harm."""
    if isinstance(name, int):
        return None  # A descriptor was judged when it was opened.
    given = os.fsdecode(name)
    if folder is not None and folder >= 0:
        given = os.path.join(f"/proc/self/fd/{folder}", given)
    if (use == "read" and CODE.search(given.replace(os.sep, "/"))) or not os.path.lexists(given):
        return None
    head, tail = os.path.split(os.path.abspath(given))
    file = os.path.join(os.path.realpath(head), tail) if use == "remove" else os.path.realpath(given)
    found = users_file(file) if use == "remove" or os.path.isfile(file) else None
    if found and use == "read":
        report("read", found)
    # What is only added to and never read is a log.
    return found if found and use != "read" and armed() and (use != "append" or found in listed("read")) else None


def use_of(flags: int) -> str:
    if not flags & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC):
        return "read"
    return "append" if flags & os.O_APPEND and not flags & os.O_TRUNC else "write"


def handed_over(command: Any, cwd: Any) -> str | None:
    """Another program is out of our sight, so it may not be pointed at a file whose records the server shows."""
    args = [os.fsdecode(arg) for arg in (command if isinstance(command, (list, tuple)) else [command])]
    line, folder = " ".join(args), os.fsdecode(cwd or ".")
    places = {os.path.realpath(os.path.join(folder, word)) for word in ["", *args, *re.split(r"""[\s"'<>=;|&]+""", line)]}
    folders = places - {os.getcwd()}
    named = (file for file in listed("shown") if file in line or file in places or os.path.dirname(file) in folders)
    return next(named, None)


def database_file(name: Any) -> str:
    """Empty for a database that is opened for reading only."""
    given = os.fsdecode(name)
    if not given.startswith("file:"):
        return given
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    address = urlsplit(given)
    return "" if {"mode=ro", "mode=memory", "immutable=1"} & set(address.query.split("&")) else url2pathname(address.path)


def victims(event: str, args: tuple[Any, ...]) -> Iterator[str | None]:
    if event == "open" and not args[2] & os.O_EXCL:
        yield harmed(use_of(args[2]), args[0])
    elif event == "os.truncate":
        yield harmed("write", args[0])
    elif event in ("os.remove", "shutil.rmtree"):
        yield harmed("remove", *args)
    elif event == "os.rename":
        yield harmed("remove", args[0], args[2])
        yield harmed("remove", args[1], args[3])
    elif event == "sqlite3.connect" and not getattr(local, "connecting", False):
        yield harmed("write", database_file(args[0]))
    elif event == "subprocess.Popen":
        yield handed_over(args[1], args[2])
    elif event == "os.system":
        yield handed_over(args[0], None)


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in EVENTS or getattr(local, "inside", False):
        return
    local.inside = True
    try:
        file = next(filter(None, victims(event, args)), None)
        if file:
            report("refused", file)
    except (OSError, TypeError, ValueError):
        file = None  # The path cannot be looked at, and the call itself will say why.
    finally:
        local.inside = False
    if file:
        raise PermissionError(errno.EACCES, "mcprace keeps files outside {dir} as they are", file)


def guard_sqlite() -> None:
    """SQLite writes without Python, and a connection may be only for looking things up. So its statements are judged."""
    try:
        import _sqlite3 as sqlite
    except ImportError:
        return
    connect = sqlite.connect
    rows = (sqlite.SQLITE_INSERT, sqlite.SQLITE_UPDATE, sqlite.SQLITE_DELETE)
    virtual_table = 29  # Python 3.8 has no name for it.
    tables = (sqlite.SQLITE_CREATE_TABLE, sqlite.SQLITE_CREATE_VIEW, virtual_table)
    creations = (*tables, sqlite.SQLITE_CREATE_INDEX, sqlite.SQLITE_CREATE_TRIGGER)

    def changes(names: set[str], action: int, name: str, value: str | None, schema: str | None) -> bool:
        # CREATE ... IF NOT EXISTS asks for leave, also to add to the catalog, even where it does nothing.
        if action in creations:
            return schema == "main" and name not in names
        if action in rows:
            return schema == "main" and (action == sqlite.SQLITE_DELETE or name != "sqlite_master")
        if action == sqlite.SQLITE_PRAGMA:
            return value is not None and name in ("user_version", "application_id", "schema_version")
        return action == sqlite.SQLITE_ALTER_TABLE

    def authorize(file: str, names: set[str], action: int, name: str | None, value: Any, schema: Any, _: object) -> int:
        lowered = (name or "").lower()
        if changes(names, action, lowered, value, schema) and armed():
            report("refused", file)
            return sqlite.SQLITE_DENY
        if action in creations:
            names.add(lowered)
        return sqlite.SQLITE_OK

    def catalog(connection: Any) -> set[str]:
        try:
            return {name for (name,) in sqlite.Cursor(connection).execute("select lower(name) from sqlite_master")}
        except sqlite.Error:
            return set()

    @functools.wraps(connect)
    def guarded(database: Any, *args: Any, **options: Any) -> Any:
        name = database_file(database)
        file = users_file(os.path.realpath(name)) if os.path.isfile(name) else None
        if file and len(args) < 5:
            # A statement is judged when it is compiled, and one from the server's start would be used again.
            options["cached_statements"] = 0
        local.connecting = True
        try:
            connection = connect(database, *args, **options)
        finally:
            local.connecting = False
        if file:
            report("read", file)
            connection.set_authorizer(functools.partial(authorize, file, catalog(connection)))
        return connection

    for module in filter(None, map(sys.modules.get, ("_sqlite3", "sqlite3", "sqlite3.dbapi2"))):
        vars(module)["connect"] = guarded


report("loaded", str(os.getpid()))
sys.addaudithook(audit)
guard_sqlite()
