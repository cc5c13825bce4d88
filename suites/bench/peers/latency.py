"""The official client's median time for one call, in ms. Arguments: a URL, or the server's command."""

import asyncio
import statistics
import sys
import time

from mcp import Client, StdioServerParameters


async def main(first: str, *args: str) -> None:
    server = first if first.startswith("http:") else StdioServerParameters(command=first, args=list(args))
    times = []
    async with Client(server, mode="legacy") as client:
        for _ in range(600):
            began = time.perf_counter()
            await client.call_tool("echo", {"text": "hello"})
            times.append(time.perf_counter() - began)
    print(1000 * statistics.median(times[300:]))


asyncio.run(main(*sys.argv[1:]))
