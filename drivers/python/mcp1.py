"""A driver for the mcp package, version 1."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from datetime import timedelta
from typing import Any

from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from serve import Driver, Json, sample


def transport(address: Json) -> AbstractAsyncContextManager[Any]:
    if "command" in address:
        return stdio_client(StdioServerParameters(command=address["command"][0], args=address["command"][1:]))
    return sse_client(address["url"]) if address["transport"] == "sse" else streamable_http_client(address["url"])


@asynccontextmanager
async def connect(address: Json) -> AsyncIterator[ClientSession]:
    async with transport(address) as streams, ClientSession(streams[0], streams[1], sampling_callback=sample) as session:
        await session.initialize()
        yield session


asyncio.run(Driver(connect, lambda seconds: timedelta(seconds=seconds)).serve())
