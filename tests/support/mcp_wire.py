"""Both ends of a guard, for a test that plays the client and scripts the server."""

import json
import os
import select
import subprocess

PATIENCE = 20
MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}

STOCK = {
    "name": "stock",
    "inputSchema": {
        "type": "object",
        "properties": {
            "bin": {"type": "integer", "maximum": 99},
            "filter": {"type": "object", "properties": {"colour": {"type": "string"}}},
        },
        "required": ["bin"],
        "additionalProperties": False,
    },
    "outputSchema": {
        "type": "object",
        "properties": {"left": {"type": "integer"}},
        "required": ["left"],
    },
}


def tool(name, properties, **keywords):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties, **keywords}}


def request(id, method, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def notice(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def call(id, arguments, name="stock", **params):
    return request(id, "tools/call", name=name, arguments=arguments, **params)


def reply(id, **result):
    return {"jsonrpc": "2.0", "id": id, "result": result}


def refusal(message):
    """The text of a result that reports an error."""
    assert message["result"]["isError"] is True
    assert "structuredContent" not in message["result"]
    return message["result"]["content"][0]["text"]


def line_of(message):
    return message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n"


class End:
    def __init__(self, incoming, outgoing):
        self.incoming, self.outgoing = incoming, outgoing
        self.unread = b""

    def send(self, *messages):
        """Writes bytes as they are and anything else as a line of JSON. Returns what it wrote."""
        data = b"".join(map(line_of, messages))
        self.outgoing.write(data)
        self.outgoing.flush()
        return data

    def line(self):
        """The next line, or what is left at the end of the file."""
        while b"\n" not in self.unread:
            assert select.select([self.incoming], [], [], PATIENCE)[0], "nothing came"
            if not (more := os.read(self.incoming.fileno(), 1 << 20)):
                break
            self.unread += more
        line, newline, self.unread = self.unread.partition(b"\n")
        return line + newline

    def get(self):
        return json.loads(self.line())


class Guard:
    """The server's process only joins its standard streams to two pipes that the test holds."""

    def __init__(self, program, folder, options):
        self.log_path, self.events_path = folder / "log", folder / "events.jsonl"
        (heard, hears), (says, said) = os.pipe(), os.pipe()
        bridge = f"cat /dev/fd/{says} & exec cat >/dev/fd/{hears}"
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [program, "mcp", "--events", self.events_path, *options, "sh", "-c", bridge],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                pass_fds=(hears, says),
            )
        os.close(hears)
        os.close(says)
        self.client = End(self.process.stdout, self.process.stdin)
        self.server = End(os.fdopen(heard, "rb"), os.fdopen(said, "wb"))

    def lists(self, *tools, **members):
        """The client asks for the tools. Returns those that it is shown."""
        self.passes(request("list", "tools/list"))
        self.server.send(reply("list", tools=tools, **members))
        return self.client.get()["result"]["tools"]

    def answer_listing(self, *tools, **members):
        """Answers the guard's own request for the tools, and returns its parameters."""
        asked = self.server.get()
        assert asked["method"] == "tools/list"
        self.server.send(reply(asked["id"], tools=tools, **members))
        return asked["params"]

    def passes(self, message):
        sent = self.client.send(message)
        assert self.server.line() == sent

    def returns(self, message):
        sent = self.server.send(message)
        assert self.client.line() == sent

    def forwards(self, message):
        """The arguments that the server is given."""
        self.client.send(message)
        return self.server.get()["params"]["arguments"]

    def stops(self, message):
        """The guard's own answer to a message, of which the server sees nothing."""
        self.client.send(message)
        answer = self.client.get()
        self.is_quiet()
        return answer

    def is_quiet(self):
        """Nothing is on its way to either side."""
        self.passes(notice("notifications/marker"))
        self.returns(notice("notifications/marker"))

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def events(self):
        return [json.loads(line) for line in self.events_path.read_text().splitlines()]

    def close(self):
        self.server.outgoing.close()
        self.client.outgoing.close()
        try:
            assert self.process.wait(PATIENCE) == 0, self.log
        finally:
            self.process.kill()
            self.server.incoming.close()
            self.client.incoming.close()
