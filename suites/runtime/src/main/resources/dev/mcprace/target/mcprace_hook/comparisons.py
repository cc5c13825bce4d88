"""Tells what the server's own code wanted in place of one of mcprace's values, as the other side of a failed comparison.

Before each line runs, its tests are worked out from the frame, without running any of the server's code. Only a word that
stands in quotes in the server's own source is told, since any other value could be a record of the user's.
FailedComparisons.java leaves out those that could be secrets.
"""

from __future__ import annotations

import ast
import enum
import functools
import inspect
import itertools
import os
import re
import sys

from . import plan, source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType
    from typing import Any

MARKER = re.compile("zq[a-z0-9]{6}", re.IGNORECASE)
COLLECTIONS = (dict, list, tuple, set, frozenset)
MOST_WORDS = 6


@functools.lru_cache(maxsize=None)  # noqa: UP033 (it has to load in Python 3.8)
def text_of(file: str) -> str:
    with open(file, encoding="utf-8", errors="replace") as text:
        return text.read()


@functools.lru_cache(maxsize=None)  # noqa: UP033
def tests_of(file: str) -> dict[int, list[ast.AST]]:
    by_line: dict[int, list[ast.AST]] = {}
    for node in ast.walk(ast.parse(text_of(file))):
        if isinstance(node, (ast.Compare, ast.Subscript, ast.Call)):
            by_line.setdefault(node.lineno, []).append(node)
    return by_line


@functools.lru_cache(maxsize=None)  # noqa: UP033
def own_source() -> str:
    files = (inspect.getattr_static(module, "__file__", None) for module in list(sys.modules.values()))
    return "".join(text_of(file) for file in files if isinstance(file, str) and file.endswith(".py") and source.is_own(file))


def is_literal(word: object) -> bool:
    return type(word) is str and bool(word) and any(f"{quote}{word}{quote}" in own_source() for quote in "\"'")


def value(node: ast.AST, frame: FrameType) -> Any:
    """None where it would take the server's code to tell."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return frame.f_locals.get(node.id, frame.f_globals.get(node.id))
    if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
        return [value(item, frame) for item in node.elts]
    if isinstance(node, ast.Attribute):
        return inspect.getattr_static(value(node.value, frame), node.attr, None)
    if isinstance(node, ast.Subscript) and type(owner := value(node.value, frame)) is dict:
        return owner.get(key) if type(key := value(node.slice, frame)) is str else None
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        owner = value(node.func.value, frame)
        if type(owner) is dict and node.func.attr == "get" and node.args:
            return owner.get(key) if type(key := value(node.args[0], frame)) is str else None
        if (type(owner), node.func.attr) in ((dict, "keys"), (str, "lower"), (str, "upper"), (str, "strip")):
            return owner
    return None


def is_ours(text: object) -> bool:
    return type(text) is str and bool(MARKER.search(text))


def words(other: object) -> list[str]:
    if isinstance(other, enum.EnumMeta):
        other = [member._value_ for member in other._member_map_.values()]
    listed: Any = other if type(other) in COLLECTIONS else [other]
    return [word for word in itertools.islice(listed, MOST_WORDS) if is_literal(word)]


def looked_up(key: object, owner: object) -> Iterator[tuple[str, str, str]]:
    """One of the two may be ours: a key that a table lacks, or an object that lacks a key."""
    if is_ours(key) and type(owner) is not str and not (type(owner) in COLLECTIONS and key in owner):  # type: ignore[operator]
        yield from (("wanted_value", str(key), word) for word in words(owner))
    elif type(owner) is dict and type(key) is str and key not in owner:
        ours = [text for text in owner.values() if is_ours(text)]
        yield from (("wanted_key", text, word) for text in ours[:1] for word in words(key))


def failures(node: ast.AST, frame: FrameType) -> Iterator[tuple[str, str, str]]:
    """Each is the kind of an entry, our value, and what was wanted."""
    if isinstance(node, ast.Compare):
        left, right = value(node.left, frame), value(node.comparators[0], frame)
        if isinstance(node.ops[0], (ast.In, ast.NotIn)):
            yield from looked_up(left, right)
        elif is_ours(left) != is_ours(right):
            ours, other = (left, right) if is_ours(left) else (right, left)
            yield from (("wanted_value", ours, word) for word in words(other))
    elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        yield from looked_up(value(node.slice, frame), value(node.value, frame))
    elif isinstance(node, ast.Call) and node.args:
        first = value(node.args[0], frame)
        method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
        owner = value(node.func.value if isinstance(node.func, ast.Attribute) else node.func, frame)
        if method == "get" or isinstance(owner, enum.EnumMeta):
            yield from looked_up(first, owner)
        elif method in ("startswith", "endswith") and is_ours(owner):
            missing = (word for word in words(first) if not getattr(owner, method)(word))
            for word in missing:
                yield "wanted_value", owner, word + owner if method == "startswith" else owner + word
        elif method in ("exists", "isfile") and is_ours(first) and not os.path.exists(first):
            yield "wanted_file", first, os.path.basename(first)


def trace(frame: FrameType, event: str, _argument: object) -> Callable[[FrameType, str, Any], Any] | None:
    call = plan.current()
    if not call or not call.plan.compares:
        frame.f_trace = None
        if sys.gettrace() is trace:
            sys.settrace(None)
        return None
    if not source.is_own(frame.f_code.co_filename):
        return None
    plan.local.inside = True
    try:
        for node in tests_of(frame.f_code.co_filename).get(frame.f_lineno, ()) if event == "line" else ():
            for kind, ours, wanted in failures(node, frame):
                if call.count(f"{kind} {ours} {wanted}") == 1:
                    call.report(kind=kind, path=wanted, point=ours, blocking=True)
    except Exception:  # noqa: BLE001, S110 (a failure of ours must never become the server's)
        pass
    finally:
        plan.local.inside = False
    return trace
