"""Tells the server's own code from libraries, and finds its lines."""

from __future__ import annotations

import functools
import os
import sys
from _thread import get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Iterator
    from types import CodeType, FrameType
    from typing import Any

HERE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
STANDARD = os.path.dirname(os.__file__) + os.sep
MAIN_THREAD = get_ident()


def frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def package(file: str) -> str:
    """The folder or the module under site-packages that holds the file; empty if none does."""
    head, found, tail = file.rpartition("-packages" + os.sep)
    return head + found + tail.split(os.sep)[0] if found else ""


@functools.lru_cache(maxsize=None)  # noqa: UP033 (it has to load in Python 3.8)
def launched() -> str:
    """The installed package that was launched, if one was. Below a script of the user's, every package is a library."""
    stack = list(frames(sys._current_frames().get(MAIN_THREAD)))[::-1]
    files = [file for frame in stack for file in (*imported_by_script(frame.f_code), frame.f_code.co_filename)]
    outermost = next((file for file in files if package(file) or not is_builtin(file)), "")
    return package(outermost)


def imported_by_script(code: CodeType) -> list[str]:
    """The entry point that an installer's script calls may be a library's object, such as a command of click."""
    names = [part for name in code.co_names for part in (name, name.split(".")[0])] if is_script(code.co_filename) else []
    return [file for name in names if (file := getattr(sys.modules.get(name), "__file__", None))]


def is_script(file: str) -> bool:
    """Whether an installer made it to start a package."""
    return os.path.basename(os.path.dirname(file)) in ("bin", "Scripts") and not file.endswith(".py")


def is_builtin(file: str) -> bool:
    """Of Python, of this hook, or of an installer."""
    return is_script(file) or file.startswith(("<", STANDARD, HERE))


@functools.lru_cache(maxsize=None)  # noqa: UP033
def is_own(file: str) -> bool:
    return package(file) == launched() if package(file) else not is_builtin(file)


def place(file: str, line: int | None) -> dict[str, Any]:
    return {"file": os.path.abspath(file), "line": line or 0}


def own_callers() -> list[FrameType]:
    """The frames of own code that run now, the innermost first. Those that run the event loop are left out."""
    found = []
    for frame in frames(sys._getframe()):
        if frame.f_code.co_name == "_run_once":
            break
        if is_own(frame.f_code.co_filename):
            found.append(frame)
    return found


def suspended(coroutine: object) -> list[FrameType]:
    """The frames of a coroutine and of those that it awaits, the outermost first."""
    found = []
    while frame := getattr(coroutine, "cr_frame", None) or getattr(coroutine, "gi_frame", None):
        found.append(frame)
        coroutine = getattr(coroutine, "cr_await", None) or getattr(coroutine, "gi_yieldfrom", None)
    return found


def at(frame: FrameType) -> dict[str, Any]:
    return place(frame.f_code.co_filename, frame.f_lineno)


def within(frame: FrameType) -> dict[str, Any]:
    return {**at(frame), "start": frame.f_code.co_firstlineno}


def awaiting(frame: FrameType) -> dict[str, Any]:
    return {**at(frame), "function": frame.f_code.co_name, "next": next_line(frame.f_code.co_filename, frame.f_lineno)}


@functools.lru_cache(maxsize=None)  # noqa: UP033
def next_line(file: str, line: int) -> int:
    """That of the statement that follows this one, or 0 if the function does nothing more or the source cannot be read."""
    import ast

    try:
        with open(file, "rb") as text:
            return following(ast.parse(text.read()), line, 0)
    except (OSError, SyntaxError, ValueError):
        return 0


def following(node: ast.AST, line: int, afterwards: int) -> int:
    import ast

    if isinstance(node, ast.Return):
        return 0
    afterwards = 0 if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) else afterwards
    blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
    blocks += [handler.body for handler in getattr(node, "handlers", [])]
    for block in blocks:
        for index, statement in enumerate(block):
            if statement.lineno <= line <= statement.end_lineno:
                later = block[index + 1 : index + 2]
                # A wrapper takes a result, and hands it on.
                if isinstance(statement, ast.Assign) and later and isinstance(later[0], ast.Return):
                    return 0
                return following(statement, line, later[0].lineno if later else afterwards)
    return int(blocks[0][0].lineno) if isinstance(node, (ast.AsyncWith, ast.With)) else afterwards
