"""Reading a response of httpx within a deadline, and naming its faults.

It goes by names and imports no httpx, since a client may come from a fork of it.
"""

import asyncio
import socket
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ..._exchange import Reply, Request
from ..attempt import TIMED_OUT, AsyncPieces, Attempt, Piece, Pieces
from ..responses import event_text

# A connection can be used again only if its body was read to the end, which follows the last event.
LINGER_SECONDS = 0.05


def seconds_per_read(request: Request) -> float:
    return min(request.stall, request.timeout or request.stall)


def network_ending(error: BaseException) -> Reply | None:
    """None if it is no fault of the network."""
    kinds = {kind.__name__ for kind in type(error).__mro__}
    detail = str(error) or type(error).__name__
    if kinds & {"TimeoutException", "TimeoutError", "Timeout"}:
        return TIMED_OUT
    if "LocalProtocolError" in kinds:
        # Its text quotes the header, which may be the key.
        return Reply(end="failed", detail="a header holds a character that HTTP forbids")
    # The last three are aiohttp's and requests', which google-genai uses where it can.
    lost = {"NetworkError", "RemoteProtocolError"}
    lost |= {"ClientConnectionError", "ClientPayloadError", "ConnectionError"}
    if kinds & lost and "CERTIFICATE" not in detail:
        return Reply(end="dropped", detail=detail)
    if kinds & {"RequestError", "InvalidURL", *lost}:
        return Reply(end="failed", detail=detail)
    return None


def _socket_of(response: Any) -> Any:
    """None once it is free for other calls, and for HTTP/2, where they share it."""
    if response is None or response.is_closed or not response.http_version.startswith("HTTP/1"):
        return None
    stream = response.extensions.get("network_stream")
    return stream and stream.get_extra_info("socket")


@contextmanager
def _hanging_up(response: Any, seconds: float | None) -> Iterator[None]:
    """httpx limits each read, but not their sum."""

    def hang_up() -> None:
        if connection := _socket_of(response):
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    if seconds is None or not _socket_of(response):
        yield
        return
    timer = threading.Timer(seconds, hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _as_piece(chunk: object) -> Piece:
    return chunk if isinstance(chunk, bytes) else event_text(chunk)


def _is_late(attempt: Attempt) -> bool:
    left = attempt.seconds_left
    return left is not None and left <= 0


def _linger(response: Any, chunks: Iterator[object]) -> None:
    if _socket_of(response):
        until = time.monotonic() + LINGER_SECONDS
        with _hanging_up(response, LINGER_SECONDS), suppress(Exception):
            any(time.monotonic() > until for _ in chunks)


def read_body(attempt: Attempt, response: Any, chunks: Iterator[Any]) -> Pieces:
    """`response` is the one that `chunks` reads, or None if an SDK hides it."""
    try:
        with _hanging_up(response, attempt.seconds_left):
            for chunk in chunks:
                yield _as_piece(chunk)
                if not attempt.wants_more or _is_late(attempt):
                    break
    except Exception:
        if not _is_late(attempt):
            raise
    if not attempt.wants_more:
        _linger(response, chunks)
    elif _is_late(attempt):
        yield TIMED_OUT


async def read_body_async(attempt: Attempt, chunks: AsyncIterator[Any]) -> AsyncPieces:
    """The attempt itself keeps the deadline."""
    async for chunk in chunks:
        yield _as_piece(chunk)
        if not attempt.wants_more:
            with suppress(Exception):
                async with asyncio.timeout(LINGER_SECONDS):
                    async for _ in chunks:
                        pass
            break
