"""A driver for the mcp package, version 2."""

import asyncio

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BrowserAuth
from mcp.client.sse import sse_client
from serve import Driver, Json, sample

browsing: set[asyncio.Task[httpx2.Response]] = set()


async def log_in(page: str) -> None:
    """mcprace approves every login at once, so following the redirects is all that a browser would do."""
    browsing.add(asyncio.create_task(httpx2.AsyncClient(follow_redirects=True, trust_env=False).get(page)))


def connect(address: Json) -> Client:
    mode = "auto" if address["revision"] >= "2026" else "legacy"
    if "command" in address:
        server = StdioServerParameters(command=address["command"][0], args=address["command"][1:])
        return Client(server, sampling_callback=sample, mode=mode)
    url = address["url"]
    if address.get("oauth"):
        return Client(url, auth=BrowserAuth("driver", open_url=log_in), sampling_callback=sample, mode=mode)
    return Client(sse_client(url) if address["transport"] == "sse" else url, sampling_callback=sample, mode=mode)


asyncio.run(Driver(connect, float).serve())
