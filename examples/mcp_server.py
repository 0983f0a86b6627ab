"""A small MCP server that trusts its arguments, to try `formfit mcp` on."""

import json
import sys
from typing import Any

FORECAST = {
    "name": "forecast",
    "inputSchema": {
        "type": "object",
        "properties": {
            "city": {"type": "string"},
            "days": {"type": "integer", "minimum": 1, "maximum": 14},
        },
        "required": ["city", "days"],
    },
}


def answer(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        about = {"name": "weather", "version": "1"}
        return {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/list":
        return {"tools": [FORECAST]}
    if method == "tools/call":
        given = params["arguments"]
        text = f"{given['city']}: {', '.join(['sun'] * given['days'])}"
        return {"content": [{"type": "text", "text": text}]}
    return {}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = answer(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
