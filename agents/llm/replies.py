"""Reading what a chat endpoint sends back: a completion, or an error.

No cause of a failure quotes the server, whose words may hold a key.
"""

import contextlib
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from typing import Annotated, NamedTuple

import pydantic

CONTEXT_ADVICE = "give the server a larger context, or lower history or max_tokens"

_RETRYABLE_STATUSES = (408, 409, 429)
_ADVICE = {
    400: "check the model and its settings",
    401: "check the key",
    403: "check the key",
    404: "check base_url and the model",
}
# The API has no status for this, and each server has its own words.
_TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)
_TRUNCATED = ("length", "content_filter")
_ABORTED = ("error", "abort")
"""Some servers report their own failure as a `finish_reason`, under status 200."""

_Tokens = Annotated[int | None, pydantic.Field(ge=0, le=10**9)]


class _Part(pydantic.BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(pydantic.BaseModel):
    content: str | list[_Part] | None = None


class _Choice(pydantic.BaseModel):
    message: _Message
    finish_reason: str | None = None


class Usage(pydantic.BaseModel):
    prompt_tokens: _Tokens = None
    completion_tokens: _Tokens = None


class Completion(pydantic.BaseModel):
    """The fields that we read. Few servers send all that the client's own schema requires."""

    choices: Annotated[list[_Choice], pydantic.Field(min_length=1)]
    usage: Usage | None = None
    system_fingerprint: str | None = None

    @property
    def text(self) -> str:
        """Without the parts that hold reasoning or a refusal."""
        content = self.choices[0].message.content or ""
        if isinstance(content, str):
            return content
        return "".join(part.text or "" for part in content if part.type == "text")

    @property
    def tokens(self) -> Usage:
        return self.usage or Usage()

    @property
    def is_truncated(self) -> bool:
        return self.choices[0].finish_reason in _TRUNCATED


class Failure(NamedTuple):
    cause: str
    is_retryable: bool = True
    retry_after: float = 0.0
    wants_max_completion_tokens: bool = False


def read_completion(body: bytes) -> Completion | Failure:
    try:
        completion = Completion.model_validate_json(body)
    except pydantic.ValidationError:
        return Failure("the reply is not a chat completion")
    if completion.choices[0].finish_reason in _ABORTED:
        return Failure("the server aborted the reply")
    return completion


def read_error(status: int, headers: Mapping[str, str], body: str) -> Failure:
    cause = f"HTTP {status} {responses.get(status, '')}".strip()
    if _TOO_LONG.search(body):
        return Failure(f"{cause}; the prompt is too long: {CONTEXT_ADVICE}", is_retryable=False)
    if "insufficient_quota" in body:
        return Failure(f"{cause}; the account's quota is used up", is_retryable=False)
    return Failure(
        f"{cause}; {_ADVICE[status]}" if status in _ADVICE else cause,
        is_retryable=status >= 500 or status in _RETRYABLE_STATUSES,
        retry_after=_retry_after(headers),
        wants_max_completion_tokens=status == 400 and "max_completion_tokens" in body,
    )


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds. The order of preference is that of OpenAI's client."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with contextlib.suppress(ValueError):
            if (seconds := float(headers.get(name, "")) / per_second) >= 0:
                return seconds
    with contextlib.suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after", "")):
            return mktime_tz(date) - time.time()
    return 0.0
