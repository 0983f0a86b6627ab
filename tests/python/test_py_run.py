"""The engine by hand."""

import pickle
from dataclasses import dataclass

import formfit
import httpx
import openai
import pytest
from loopback import FORMATS, Answer, Fault


@dataclass
class Stay:
    days: int

    def __post_init__(self):
        if self.days > 14:
            raise ValueError("is too long")


@pytest.mark.parametrize("provider", FORMATS)
def test_a_run_pickles_at_every_step_without_its_key(server, provider):
    server.play(Fault(429), Answer({"days": 30}), Answer({"days": 7}))
    secrets = {"api_key": "sk-secret", "headers": {"X-Auth": "sk-secret"}}
    base_url = server.base_url(provider)
    run = formfit.Run(Stay, "Hi", provider=provider, model="m", base_url=base_url, **secrets)
    with httpx.Client() as client:
        while request := run.request():
            assert run.result is None
            run.feed(client.post(request.url, headers=request.headers, content=request.content))
            saved, before = pickle.dumps(run), run
            assert b"sk-secret" not in saved
            run = pickle.loads(saved)
            run.resume(**secrets)
            assert (run.request(), run.events) == (before.request(), before.events)
    assert (run.result.value, run.result.usage) == (Stay(7), (40, 12))
    assert str(server.requests[-1].headers).count("sk-secret") == 2
    with pytest.raises(RuntimeError, match="over"):
        run.feed("{}")


def test_another_sdk_makes_the_calls(server):
    server.play(Answer({"days": 30}), Answer({"days": 7}))
    run = formfit.Run(Stay, "Hi", provider="openai", model="m")
    with openai.OpenAI(base_url=server.base_url("openai"), api_key="k") as client:
        while request := run.request():
            run.feed(client.chat.completions.create(**request.body))
    assert run.result.value == Stay(7)


def test_without_a_provider_text_goes_in_and_out():
    run = formfit.Run(Stay, "How long?", retries=0, repair=False)
    assert "How long?" in run.request().prompt
    run.fail("the line went dead")
    assert run.request().wait > 0
    run.feed(formfit.Reply("I cannot say.", end="refused"))
    with pytest.raises(formfit.ValidationError) as caught:
        _ = run.result
    assert caught.value.status == "refused"


def test_half_a_response_is_not_joined_to_the_next():
    def broken():
        yield '{"days": 1'
        raise OSError

    run = formfit.Run(Stay, "How long?")
    with pytest.raises(OSError):
        run.feed(broken())
    run.feed('{"days": 2}')
    assert run.result.value == Stay(2)
