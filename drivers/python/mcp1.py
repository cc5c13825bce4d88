"""A driver for the mcp package, version 1."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from datetime import timedelta
from typing import Any

import httpx
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.auth import OAuthClientProvider
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientInformationFull, OAuthClientMetadata, OAuthToken
from serve import Driver, Json, sample


class Login:
    """Keeps the tokens, and stands in for the user: mcprace approves every login at once."""

    tokens: OAuthToken | None = None
    client: OAuthClientInformationFull | None = None
    redirect = httpx.URL("http://127.0.0.1/callback")

    async def get_tokens(self) -> OAuthToken | None:
        return self.tokens

    async def set_tokens(self, tokens: OAuthToken) -> None:
        self.tokens = tokens

    async def get_client_info(self) -> OAuthClientInformationFull | None:
        return self.client

    async def set_client_info(self, client_info: OAuthClientInformationFull) -> None:
        self.client = client_info

    async def visit(self, page: str) -> None:
        async with httpx.AsyncClient(trust_env=False) as browser:
            self.redirect = httpx.URL((await browser.get(page)).headers["location"])

    async def answer(self) -> tuple[str, str | None]:
        return self.redirect.params["code"], self.redirect.params.get("state")

    def provider(self, url: str) -> OAuthClientProvider:
        metadata = OAuthClientMetadata.model_validate({"redirect_uris": [str(self.redirect)]})
        return OAuthClientProvider(url, metadata, self, self.visit, self.answer)


def transport(address: Json) -> AbstractAsyncContextManager[Any]:
    if "command" in address:
        return stdio_client(StdioServerParameters(command=address["command"][0], args=address["command"][1:]))
    if address.get("oauth"):
        return streamable_http_client(
            address["url"], http_client=httpx.AsyncClient(auth=Login().provider(address["url"]), timeout=None)
        )
    return sse_client(address["url"]) if address["transport"] == "sse" else streamable_http_client(address["url"])


@asynccontextmanager
async def connect(address: Json) -> AsyncIterator[ClientSession]:
    async with transport(address) as streams, ClientSession(streams[0], streams[1], sampling_callback=sample) as session:
        await session.initialize()
        yield session


asyncio.run(Driver(connect, lambda seconds: timedelta(seconds=seconds)).serve())
