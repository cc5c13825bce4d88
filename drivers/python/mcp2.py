"""A driver for the mcp package, version 2."""

import asyncio

from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from serve import Driver, Json, sample


def connect(address: Json) -> Client:
    mode = "auto" if address["revision"] >= "2026" else "legacy"
    if "command" in address:
        server = StdioServerParameters(command=address["command"][0], args=address["command"][1:])
        return Client(server, sampling_callback=sample, mode=mode)
    url = address["url"]
    return Client(sse_client(url) if address["transport"] == "sse" else url, sampling_callback=sample, mode=mode)


asyncio.run(Driver(connect, float).serve())
