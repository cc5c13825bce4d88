"""Hooks asyncio's event loop once it is imported, and stands down for a loop that it cannot look into."""

from __future__ import annotations

import sys

from . import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


def hook_asyncio(_module: ModuleType) -> None:
    from . import tasks

    tasks.install()


def watch_uvloop(module: ModuleType) -> None:
    """Many servers import it and do not use it."""
    run = module.Loop.run_forever

    def run_forever(loop: object) -> object:
        channel.send(standsDown="The server runs on uvloop, whose tasks the hook cannot see. Without uvloop it can")
        return run(loop)

    module.Loop.run_forever = run_forever


class AfterImport:
    """A finder that finds nothing of its own. It only has a function called when a module has been run."""

    def __init__(self, actions: dict[str, Callable[[ModuleType], None]]) -> None:
        self.actions = actions

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in self.actions:
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        loader: Any = spec and spec.loader
        # A loader that serves other modules too is left alone.
        if getattr(loader, "name", None) == name:
            execute = loader.exec_module

            def exec_module(module: ModuleType) -> None:
                execute(module)
                self.act(module)

            loader.exec_module = exec_module
        return spec

    def act(self, module: ModuleType) -> None:
        try:
            self.actions.pop(module.__name__, lambda _: None)(module)
        except (AttributeError, ImportError, TypeError) as error:
            channel.send(standsDown=f"The hook does not fit this version of {module.__name__}: {error}")


def install() -> None:
    finder = AfterImport({"asyncio": hook_asyncio, "uvloop": watch_uvloop})
    sys.meta_path.insert(0, finder)
    for name in finder.actions.keys() & sys.modules.keys():
        finder.act(sys.modules[name])
