"""What all clients have in common: a function takes the body, and returns a response or events."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, Iterator
from contextlib import aclosing
from typing import Any

from ... import _core
from ..._exchange import Request
from ..attempt import AsyncPieces, Attempt, Piece, Pieces
from ..machine import Head
from ..options import Options
from ..responses import body_text, head_of
from .network import network_ending, read_body, read_body_async, seconds_per_read


class Sdk(ABC):
    def __init__(self, options: Options) -> None:
        """A subclass then fills in the options that follow from its client."""
        self.headers = dict(options.get("headers") or {})
        self._sets_timeout = bool(options.get("timeout") or options.get("stall"))

    @abstractmethod
    def create(self, request: Request) -> Any:
        """Makes one request, which the SDK does not send again. An async SDK gives an awaitable."""

    @abstractmethod
    def failure(self, error: Exception) -> tuple[Head, object] | None:
        """The provider's error response that an exception stands for. The body is text or JSON."""

    def timeout_of(self, request: Request) -> float | None:
        """Seconds for each read. None leaves the client's own in force."""
        return seconds_per_read(request) if self._sets_timeout else None

    def head_of(self, result: Any) -> Head:
        """`result` is what `create` gave."""
        response = _http_response(result)
        return Head(200, []) if response is None else head_of(response)

    def reads_bytes_of(self, _stream: object) -> bool:
        """Whether to read a stream's HTTP response directly, and not the events of the SDK."""
        return False

    def send(self, attempt: Attempt) -> Pieces:
        has_begun = False
        try:
            result = self.create(attempt.request)
            if not isinstance(result, Iterator):
                yield from self._whole(result)
                return
            try:
                yield self.head_of(result)
                response = _http_response(result)
                chunks = response.iter_bytes() if self.reads_bytes_of(result) else result
                for piece in read_body(attempt, response, chunks):
                    has_begun = True
                    yield piece
            finally:
                _close(result, "close")
        except Exception as error:
            yield from self._after(error, has_begun)

    async def send_async(self, attempt: Attempt) -> AsyncPieces:
        has_begun = False
        try:
            result = await self.create(attempt.request)
            if not isinstance(result, AsyncIterable):
                for piece in self._whole(result):
                    yield piece
                return
            try:
                yield self.head_of(result)
                is_raw = self.reads_bytes_of(result)
                chunks = _http_response(result).aiter_bytes() if is_raw else aiter(result)
                async with aclosing(read_body_async(attempt, chunks)) as pieces:
                    async for piece in pieces:
                        has_begun = True
                        yield piece
            finally:
                if inspect.isawaitable(closing := _close(result, "aclose", "close")):
                    await closing
        except Exception as error:
            for piece in self._after(error, has_begun):
                yield piece

    def _whole(self, result: Any) -> list[Piece]:
        response = _http_response(result)
        return [self.head_of(result), body_text(result) if response is None else response.content]

    def _after(self, error: Exception, has_begun: bool) -> list[Piece]:
        """Raises what is no fault of the provider or the network, such as a lack of credentials."""
        if failure := self.failure(error):
            head, body = failure
            text = body if isinstance(body, str) else _core.dumps(body)
            return [f"data: {text}\n\n"] if has_begun or head.status < 300 else [head, text]
        if ending := network_ending(error) or (error.__cause__ and network_ending(error.__cause__)):
            return [ending]
        raise error


def _close(stream: object, *methods: str) -> object:
    """Calls the first of these that the stream has."""
    return next((getattr(stream, name)() for name in methods if hasattr(stream, name)), None)


def _http_response(result: Any) -> Any:
    """That of a raw response or a stream of OpenAI's or Anthropic's SDK, or None."""
    response = getattr(result, "http_response", None) or getattr(result, "response", None)
    return response if hasattr(response, "iter_bytes") else None


def endpoint_of(request: Request, *known: str) -> str:
    """Which of these the engine would have posted to, and so what form the body has."""
    path = (request.url or "").partition("?")[0]
    for endpoint in known:
        if path.endswith(endpoint):
            return endpoint
    raise TypeError("this client does not speak that provider's format; leave provider= out")


def check_kind(client: Any, client_is_async: bool, is_async: bool) -> None:
    if client_is_async != is_async:
        name = getattr(client, "__name__", client.__class__.__name__)
        raise TypeError(
            f"{name} is async, so it needs ask_async() or another async form"
            if client_is_async
            else f"{name} would block the event loop; give its async form as client="
        )


def refuse_own_options(options: Options, *names: str) -> None:
    for name in names:
        if options.get(name) is not None:
            raise TypeError(f"{name}= has no effect beside client=; set it on the client")
