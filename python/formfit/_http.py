"""One call to a provider, through httpx."""

import asyncio
import socket
import ssl
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from functools import cache
from typing import Any

import httpx

from ._core import Engine
from ._exchange import Reply, Request

TIMED_OUT = Reply(end="timeout")


@cache
def _trust() -> ssl.SSLContext:
    """Loading the certificates takes longer than all the rest of a client does."""
    return httpx.create_ssl_context()


def new_client() -> httpx.Client:
    return httpx.Client(verify=_trust())


def new_async_client() -> httpx.AsyncClient:
    return httpx.AsyncClient(verify=_trust())


def _arguments(request: Request) -> dict[str, Any]:
    return {
        "method": "POST",
        "url": request.url,
        # A small compressed body could unpack to far more than the limit on a reply.
        "headers": {"accept-encoding": "identity", **request.headers},
        "content": request.content,
        "timeout": min(request.stall, request.timeout or request.stall),
        # A redirect would take the key elsewhere.
        "follow_redirects": False,
    }


def _ending(error: Exception) -> Reply:
    """Goes by names, since the caller's client may come from a fork of httpx."""
    kinds = {kind.__name__ for kind in type(error).__mro__}
    detail = str(error) or type(error).__name__
    if "TimeoutException" in kinds:
        return TIMED_OUT
    if "LocalProtocolError" in kinds:
        # Its text quotes the header, which may be the key.
        return Reply(end="failed", detail="a header holds a character that HTTP forbids")
    if kinds & {"NetworkError", "RemoteProtocolError"} and "CERTIFICATE" not in detail:
        return Reply(end="dropped", detail=detail)
    if kinds & {"RequestError", "InvalidURL"}:
        return Reply(end="failed", detail=detail)
    raise error


@contextmanager
def _deadline(
    response: httpx.Response, seconds: float | None, passed: threading.Event
) -> Iterator[None]:
    """httpx limits each read, but not their sum."""

    def hang_up() -> None:
        passed.set()
        # Later versions share a connection between calls.
        if response.http_version == "HTTP/1.1":
            with suppress(KeyError, AttributeError, OSError):
                stream = response.extensions["network_stream"]
                socket.socket.shutdown(stream.get_extra_info("socket"), socket.SHUT_RDWR)

    timer = threading.Timer(seconds or 0, hang_up)
    if seconds is not None:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def post(client: httpx.Client, request: Request, engine: Engine) -> Reply:
    started = time.monotonic()
    passed = threading.Event()
    try:
        with client.stream(**_arguments(request)) as response:
            left = request.timeout and request.timeout - (time.monotonic() - started)
            engine.begin(response.status_code, response.headers.multi_items())
            with _deadline(response, left, passed):
                for chunk in response.iter_bytes():
                    if passed.is_set() or not engine.feed(chunk):
                        break
    except Exception as error:
        ending = _ending(error)
    else:
        ending = Reply()
    return TIMED_OUT if passed.is_set() else ending


async def post_async(
    client: httpx.AsyncClient,
    request: Request,
    engine: Engine,
    after_chunk: Callable[[], Awaitable[None]],
) -> Reply:
    deadline = asyncio.timeout(request.timeout)
    try:
        async with deadline, client.stream(**_arguments(request)) as response:
            engine.begin(response.status_code, response.headers.multi_items())
            chunks: Any = response.aiter_bytes()
            async with aclosing(chunks):
                async for chunk in chunks:
                    if not engine.feed(chunk):
                        break
                    await after_chunk()
    except Exception as error:
        return TIMED_OUT if deadline.expired() else _ending(error)
    return Reply()
