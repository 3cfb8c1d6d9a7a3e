"""Asks a model behind an OpenAI-compatible address. Used only when the user sets one."""

from functools import cache
from typing import Any

import openai
from pydantic import BaseModel, SecretStr, ValidationError

from sic.grounding.errors import SicError
from sic.grounding.settings import Settings

RETRIES = 2
UNFINISHED = ("length", "content_filter", "error", "abort")


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None
    error: Any = None


class _Completion(BaseModel):
    """The client library checks nothing, and gateways report errors under status 200."""

    choices: list[_Choice] | None = None
    error: Any = None


@cache
def _client(url: str, key: SecretStr, timeout: float) -> openai.OpenAI:
    return openai.OpenAI(base_url=url, api_key=key.get_secret_value(), timeout=timeout, max_retries=RETRIES)


def complete(url: str, key: SecretStr, timeout: float, **request: Any) -> str:
    """The model's whole reply. Anything less is an error, since it says nothing about the page.

    No temperature or token cap is sent: reasoning models refuse the one, and spend the other on thinking.
    """
    try:
        response = _client(url, key, timeout).chat.completions.with_raw_response.create(**request)
        completion = _Completion.model_validate_json(response.http_response.content)
    except openai.OpenAIError as error:
        raise _failure(url, f"failed: {error}") from error
    except ValidationError:
        raise _failure(url, "did not answer with a chat completion. Check the address.") from None
    choice = completion.choices[0] if completion.choices else _Choice()
    if problem := completion.error or choice.error:
        raise _failure(url, f"failed: {problem}")
    if choice.message.refusal:
        raise _failure(url, f"refused: {choice.message.refusal}")
    if choice.finish_reason in UNFINISHED:
        raise _failure(url, f"was cut short ({choice.finish_reason}).")
    if not (content := (choice.message.content or "").strip()):
        raise _failure(url, "gave an empty reply.")
    return content


def _failure(url: str, what: str) -> SicError:
    return SicError("model_service", f"The model at {url} {what}")


def ask[Reply: BaseModel](settings: Settings, task: str, data: str, reply: type[Reply]) -> Reply:
    """Has the LLM fill in `reply`. `data` may come from a page, so it stays out of `task`."""
    if not settings.llm_url:
        raise SicError("bad_setting", "Set `llm_url` and `llm_model` to use an LLM.")
    schema = reply.model_json_schema() | {"additionalProperties": False}
    for _ in range(RETRIES + 1):
        content = complete(
            settings.llm_url,
            settings.llm_key,
            settings.llm_timeout,
            model=settings.llm_model,
            messages=[{"role": "system", "content": task}, {"role": "user", "content": data}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": reply.__name__, "schema": schema, "strict": True},
            },
        )
        try:
            return reply.model_validate_json(content)
        except ValidationError:
            continue
    raise _failure(settings.llm_url, "did not answer in the form asked for.")
