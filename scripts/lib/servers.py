"""Starts a server on loopback for the length of a test or a benchmark."""

import contextlib
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from typing import Any


def eventually(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the deadline passed"
        time.sleep(0.05)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextlib.contextmanager
def serving(port: int, *words: object, **options: Any) -> Iterator[None]:
    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([str(word) for word in words], **options) as server:
        try:
            eventually(listens)
            yield
        finally:
            server.kill()
