"""The socket to mcprace, with one JSON object a line. HookChannel.java describes the messages.

No thread of ours reads it. mcprace gives an order before it sends the request that the order is about, so it is enough to
look whenever the server takes up work.
"""

from __future__ import annotations

# The plain module loads faster, and gevent leaves it alone.
import _socket
import os
from _thread import RLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SENDING_SECONDS = 5

lock = RLock()
connection: _socket.socket | None = None
unfinished = b""


def connect() -> None:
    """Connects to the mcprace that MCPRACE_HOOK names, in place of any earlier connection."""
    global connection, lock
    # After a fork, the thread that held it is gone.
    lock = RLock()
    disconnect()
    folder, port, token = os.environ.get("MCPRACE_HOOK", ""), "", ""
    try:
        if os.path.exists(os.path.join(folder, "address")):
            with open(os.path.join(folder, "address"), encoding="ascii") as file:
                port, token = file.read().split()
        connection = _socket.socket(_socket.AF_INET if port else _socket.AF_UNIX)
        connection.settimeout(1)
        connection.connect(("127.0.0.1", int(port)) if port else os.path.join(folder, "socket"))
        if port:
            connection.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        connection.sendall(f'{{"hello": "python", "pid": {os.getpid()}, "token": "{token}"}}\n'.encode())
        connection.setblocking(False)
    except (OSError, AttributeError):
        disconnect()


def disconnect() -> None:
    global connection, unfinished
    closing, connection, unfinished = connection, None, b""
    try:
        if closing:
            closing.close()
    except OSError:
        pass  # The server has closed all of its descriptors.


def descriptor() -> int:
    return connection.fileno() if connection else -1


def send(**message: object) -> None:
    import json

    with lock:
        try:
            if connection:
                connection.settimeout(SENDING_SECONDS)
                connection.sendall(json.dumps(message).encode() + b"\n")
                connection.setblocking(False)
        except OSError:
            disconnect()


def orders() -> list[dict[str, Any]]:
    """Those that have come. When mcprace has gone, the last is to end."""
    global unfinished
    if not connection:
        return []
    try:
        while data := connection.recv(1 << 16):
            unfinished += data
    except BlockingIOError:
        if not unfinished:
            return []
        import json

        *lines, unfinished = unfinished.split(b"\n")
        return [json.loads(line) for line in lines]
    except OSError:
        pass
    disconnect()
    return [{"do": "end"}]
