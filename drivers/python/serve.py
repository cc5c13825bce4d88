"""The driver protocol, for any asyncio client. See docs/reference/drivers.md."""

import asyncio
import json
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any

from mcp import types

Json = dict[str, Any]


def emit(ref: int, **fields: object) -> None:
    print(json.dumps({"ref": ref, **fields}), flush=True)


async def sample(context: object, params: types.CreateMessageRequestParams) -> types.CreateMessageResult:
    await asyncio.sleep((params.metadata or {}).get("delayMs", 0) / 1000)
    content = types.TextContent(type="text", text=params.messages[0].model_dump_json())
    return types.CreateMessageResult(role="assistant", model="none", content=content)


class Driver:
    def __init__(self, opener: Callable[[Json], AbstractAsyncContextManager[Any]], timeout: Callable[[float], object]):
        self.opener = opener
        self.timeout = timeout
        self.client: Any = None
        self.closing = asyncio.Event()
        self.tasks: set[asyncio.Task[None]] = set()
        self.connection: asyncio.Task[None] | None = None

    async def stay_connected(self, operation: Json, connected: asyncio.Future[None]) -> None:
        """The SDK's contexts must be entered and left by one task."""
        try:
            async with self.opener(operation) as self.client:
                connected.set_result(None)
                await self.closing.wait()
        except Exception as error:
            if not connected.done():
                connected.set_exception(error)

    async def perform(self, operation: Json) -> Any:
        async def report(progress: float, total: float | None, message: str | None) -> None:
            emit(operation["ref"], progress={"progress": progress, "message": message})

        if operation["op"] == "call":
            timeout = self.timeout(operation["timeoutMs"] / 1000)
            return await self.client.call_tool(operation["tool"], operation["arguments"], timeout, report)
        if operation["op"] == "oauth":
            return None
        if operation["op"] == "tools":
            return await self.client.list_tools()
        if operation["op"] == "connect":
            connected = asyncio.get_running_loop().create_future()
            self.connection = asyncio.create_task(self.stay_connected(operation, connected))
            await connected
            return None
        self.closing.set()
        if self.connection:
            await self.connection
        return None

    async def answer(self, operation: Json) -> None:
        if operation["op"] not in ("oauth", "connect", "call", "tools", "close"):
            emit(operation["ref"], unsupported=True)
            return
        try:
            result = await self.perform(operation)
            emit(operation["ref"], result=result.model_dump(mode="json", by_alias=True) if result else {})
        except Exception as error:
            emit(operation["ref"], error=repr(error))

    async def serve(self) -> None:
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            task = asyncio.create_task(self.answer(json.loads(line)))
            self.tasks.add(task)
            task.add_done_callback(self.tasks.discard)
