"""Calls a provider through httpx."""

from contextlib import aclosing
from typing import Any

from ..._exchange import Request
from ..attempt import AsyncPieces, Attempt, Pieces
from ..responses import head_of
from .connections import kept_async_client, kept_client
from .network import network_ending, read_body, read_body_async, seconds_per_read


def _arguments(request: Request) -> dict[str, Any]:
    # A small compressed body could unpack to far more than the limit on a reply.
    headers = {"accept-encoding": "identity"}
    headers.update((name.lower(), value) for name, value in request.headers.items())
    return {
        "method": "POST",
        "url": request.url,
        "headers": {name: value.encode() for name, value in headers.items()},
        "content": request.content,
        "timeout": seconds_per_read(request),
        # A redirect would take the key elsewhere.
        "follow_redirects": False,
    }


class Http:
    def __init__(self, client: Any, is_async: bool) -> None:
        """`client` is the caller's own, or None."""
        if client and hasattr(client, "aclose") != is_async:
            raise TypeError(
                "ask_async() needs an async http_client, such as httpx.AsyncClient"
                if is_async
                else "an async http_client needs ask_async()"
            )
        self._client = client

    def send(self, attempt: Attempt) -> Pieces:
        client = self._client or kept_client()
        try:
            with client.stream(**_arguments(attempt.request)) as response:
                yield head_of(response)
                yield from read_body(attempt, response, response.iter_bytes())
        except Exception as error:
            if not (ending := network_ending(error)):
                raise
            yield ending

    async def send_async(self, attempt: Attempt) -> AsyncPieces:
        client: Any = self._client or await kept_async_client()
        try:
            async with client.stream(**_arguments(attempt.request)) as response:
                yield head_of(response)
                async with (
                    aclosing(response.aiter_bytes()) as chunks,
                    aclosing(read_body_async(attempt, chunks)) as pieces,
                ):
                    async for piece in pieces:
                        yield piece
        except Exception as error:
            if not (ending := network_ending(error)):
                raise
            yield ending
