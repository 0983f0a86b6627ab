"""One task through formfit or through Instructor, with the same limits for both."""

import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import instructor
import openai
import pydantic

from eval.tasks import Task

CALLS = 4  # formfit's default: the first, two retries and a repair
MAX_TOKENS = 128
KEY = "none"


@dataclass
class Outcome:
    task: str
    status: str
    value: Any = None
    layer: str | None = None  # The one that gave the value
    calls: int = 0
    tokens: int = 0
    detail: dict[str, Any] = field(default_factory=dict)


def with_formfit(program: Path, url: str, provider: str, mode: str, task: Task) -> Outcome:
    options = {
        "--provider": provider,
        "--model": "local",
        "--base-url": url if provider == "anthropic" else url + "/v1",
        "--mode": mode,
        "--for": "llamacpp",
        "--max-tokens": str(MAX_TOKENS),
        "--events": "-",
    }
    with tempfile.TemporaryDirectory() as folder:
        schema = Path(folder) / "schema.json"
        schema.write_text(json.dumps(task.schema), encoding="utf-8")
        words = [word for option in options.items() for word in option]
        # No key of the user's is meant for this server.
        done = subprocess.run(
            [program.resolve(), "ask", schema, "--json", *words],
            input=task.prompt.encode(),
            capture_output=True,
            env={},
            check=False,
        )
    record = json.loads(done.stdout)
    events = [json.loads(line) for line in done.stderr.splitlines()]
    return Outcome(
        task.name,
        record["status"],
        record.get("value"),
        events[-1]["layer"],
        record["attempts"],
        sum(record["usage"].values()),
        {"raw": record["raw"], "events": events},
    )


def model_for(task: Task) -> type[pydantic.BaseModel]:
    """Shows the task's own schema, and reports its errors for Instructor to send back."""

    class Arguments(pydantic.BaseModel, extra="allow"):
        @classmethod
        def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
            return {"title": "Arguments", "properties": {}, **task.schema}

        @pydantic.model_validator(mode="before")
        @classmethod
        def check(cls, value: Any) -> Any:
            if errors := task.errors(value):
                raise ValueError("\n".join(errors))
            return value

    return Arguments


def with_instructor(client: openai.OpenAI, mode: str, task: Task) -> Outcome:
    outcome = Outcome(task.name, "valid")

    def create(**request: Any) -> Any:
        if outcome.calls == CALLS:
            raise RuntimeError("no calls are left")
        outcome.calls += 1
        response = client.chat.completions.create(**request)
        outcome.tokens += response.usage.total_tokens
        outcome.detail["raw"] = response.choices[0].message.content
        return response

    try:
        outcome.value = instructor.patch(create=create, mode=instructor.Mode[mode])(
            model="local",
            messages=[{"role": "user", "content": task.prompt}],
            response_model=model_for(task),
            max_retries=CALLS,
            strict=False,  # Otherwise it refuses a schema with an open object.
            max_tokens=MAX_TOKENS,
        ).model_dump()
    except instructor.core.InstructorError as error:
        outcome.status = "failed"
        outcome.detail["error"] = str(error)[-500:]
    return outcome
