"""Asks a model behind an OpenAI-compatible address. Used only when the user sets one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import openai
from pydantic import BaseModel, SecretStr, ValidationError

from sic.grounding.errors import SicError
from sic.grounding.settings import Settings

RETRIES = 2
Reply = TypeVar("Reply", bound=BaseModel)


@cache
def _client(url: str, key: SecretStr, timeout: float) -> openai.OpenAI:
    return openai.OpenAI(base_url=url, api_key=key.get_secret_value(), timeout=timeout, max_retries=RETRIES)


@contextmanager
def _reported(url: str) -> Iterator[None]:
    try:
        yield
    except openai.OpenAIError as error:
        raise SicError("model_service", f"The model at {url} failed: {error}") from error


def complete(url: str, key: SecretStr, timeout: float, **request: Any) -> str:
    with _reported(url):
        choices = _client(url, key, timeout).chat.completions.create(temperature=0, **request).choices
    return str(choices[0].message.content or "") if choices else ""


def ask(settings: Settings, task: str, data: str, reply: type[Reply]) -> Reply:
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
            max_completion_tokens=1000,
        )
        try:
            return reply.model_validate_json(content)
        except ValidationError:
            continue
    raise SicError("model_service", f"The model at {settings.llm_url} did not answer in the form asked for.")
