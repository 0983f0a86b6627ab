"""Both ends on the official Python SDK, which speaks 2026-07-28.

`modern.py serve` is the server. `modern.py GUARD...` makes the calls on standard input to it, and
prints the revision and the results."""

import asyncio
import json
import sys

from mcp.server import MCPServer

from mcp import Client, StdioServerParameters, stdio_client

server = MCPServer("sums")


@server.tool()
def total(numbers: list[int], weights: dict[str, int] | None = None) -> int:
    return sum(numbers) + sum((weights or {}).values())


async def make_calls():
    command, *arguments = [*sys.argv[1:], sys.executable, __file__, "serve"]
    async with Client(
        stdio_client(StdioServerParameters(command=command, args=arguments))
    ) as client:
        results = [await client.call_tool("total", given) for given in json.load(sys.stdin)]
        dumped = [result.model_dump(by_alias=True, exclude_none=True) for result in results]
        print(json.dumps([client.protocol_version, *dumped]))


if sys.argv[1:] == ["serve"]:
    server.run()
else:
    asyncio.run(make_calls())
