"""Asks through Instructor, and prints the processor time: ask.py URL whole|streamed CALLS."""

import sys
import time

import instructor
import openai
import pydantic


class Row(pydantic.BaseModel):
    id: int
    name: str
    paid: bool


class Rows(pydantic.BaseModel):
    rows: list[Row]


url, framing, calls = sys.argv[1:]
client = instructor.from_openai(
    openai.OpenAI(base_url=url, api_key="none"), mode=instructor.Mode.JSON_SCHEMA
)


def ask() -> None:
    messages = [{"role": "user", "content": "List the orders."}]
    if framing == "whole":
        answer = client.create(model="m", messages=messages, response_model=Rows)
    else:
        *_, answer = client.create_partial(model="m", messages=messages, response_model=Rows)
    assert answer.rows[0].paid


ask()
started = time.process_time()
for _ in range(int(calls)):
    ask()
print(time.process_time() - started)
