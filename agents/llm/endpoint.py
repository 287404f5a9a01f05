"""Requests to an OpenAI-compatible chat endpoint, with a time limit and retries.

No error here quotes a setting, a server's reply or the client's own errors: any may hold a key.
"""

import functools
import os
import threading
import time
from collections import Counter
from http.client import responses
from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote, urlsplit

import openai
import pydantic

from pastryzoo.envs.util.formatting import amount

DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"

_NO_KEY = "none"
"""The client insists on a key, even for a server that wants none."""
_SHORTEST_SECRET = 12
"""Shorter keys are placeholders, such as a local server's name, and may well be in its URL."""
_MOST_BYTES = 4 * 2**20
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60.0
_RETRYABLE_STATUSES = (408, 409, 429)
_ADVICE = {
    400: "check the model and its settings",
    401: "check the key",
    403: "check the key",
    404: "check base_url and the model",
}


class _Message(pydantic.BaseModel):
    content: str | None = None


class _Choice(pydantic.BaseModel):
    message: _Message


class _Usage(pydantic.BaseModel):
    prompt_tokens: Annotated[int | None, pydantic.Field(ge=0, le=10**9)] = None
    completion_tokens: Annotated[int | None, pydantic.Field(ge=0, le=10**9)] = None


class _Completion(pydantic.BaseModel):
    """The fields that we read. Few servers send all that the client's own schema requires."""

    choices: Annotated[list[_Choice], pydantic.Field(min_length=1)]
    usage: _Usage | None = None


class _Failure(NamedTuple):
    cause: str
    is_retryable: bool = True
    retry_after: float = 0.0


class Endpoint:
    """A model at a URL. It keeps the name of the key's variable, so no pickle holds the key."""

    def __init__(
        self,
        base_url: str,
        model: str,
        key_env: str | None,
        timeout: float,
        retries: int,
        sampling: dict[str, Any],
    ) -> None:
        _check_url(base_url)
        key = _read_key(key_env)
        if len(key) >= _SHORTEST_SECRET and (key in unquote(base_url) or key in model):
            raise ValueError("bad setting for llm: the key must not be in the spec, which is saved")
        self._base_url, self._key_env = base_url, key_env
        self._timeout, self._retries = timeout, retries
        self._settings = {"model": model, **sampling}

    def ask(self, messages: list[dict[str, str]], counts: Counter[str]) -> str:
        """The model's reply. Requests and tokens are added to `counts`."""
        retry = 0
        while True:
            counts["requests"] += 1
            outcome = self._request(messages)
            if isinstance(outcome, _Completion):
                counts.update((outcome.usage or _Usage()).model_dump(exclude_none=True))
                return outcome.choices[0].message.content or ""
            counts["failed_requests"] += 1
            if not outcome.is_retryable or retry == self._retries:
                requests = amount(retry + 1, "request")
                raise ConnectionError(f"the llm endpoint failed after {requests}: {outcome.cause}")
            time.sleep(min(max(_FIRST_PAUSE * 2**retry, outcome.retry_after), _LONGEST_PAUSE))
            retry += 1

    def _request(self, messages: list[dict[str, str]]) -> _Completion | _Failure:
        # The client's time-out starts afresh with every byte, so a reply that trickles in could
        # last for ever. Waiting for a thread bounds the whole request.
        chat = _client(self._base_url, _read_key(self._key_env)).chat.completions
        send = functools.partial(
            chat.with_streaming_response.create,
            messages=list(messages),
            timeout=self._timeout,
            **self._settings,
        )
        deadline = time.monotonic() + self._timeout
        too_slow = _Failure(f"no answer within {self._timeout:g} s")
        outcomes: list[_Completion | _Failure] = []
        thread = threading.Thread(
            target=lambda: outcomes.append(_receive(send, deadline, too_slow)), daemon=True
        )
        thread.start()
        thread.join(self._timeout)
        return outcomes[0] if outcomes else too_slow


def _receive(send: Any, deadline: float, too_slow: _Failure) -> _Completion | _Failure:
    body = bytearray()
    try:
        with send() as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MOST_BYTES:
                    return _Failure(f"the reply is larger than {_MOST_BYTES // 2**20} MB")
                if time.monotonic() > deadline:
                    return too_slow
        return _Completion.model_validate_json(body)
    except openai.APIStatusError as error:
        return _http_failure(error.status_code, error.response.headers.get("retry-after", ""))
    except pydantic.ValidationError:
        return _Failure("the reply is not a chat completion")
    except Exception as error:
        # While a reply is being read, the errors are those of the client's HTTP library.
        if time.monotonic() >= deadline:
            return too_slow
        return _Failure(f"the connection failed ({type(error.__cause__ or error).__name__})")


def _http_failure(status: int, retry_after: str) -> _Failure:
    cause = f"HTTP {status} {responses.get(status, '')}".strip()
    return _Failure(
        f"{cause}; {_ADVICE[status]}" if status in _ADVICE else cause,
        is_retryable=status >= 500 or status in _RETRYABLE_STATUSES,
        retry_after=float(retry_after) if retry_after.isdecimal() else 0.0,
    )


@functools.lru_cache(maxsize=16)
def _client(base_url: str, key: str) -> openai.OpenAI:
    """Shared, because an arena makes new agents for every game."""
    # A redirect would send the game to an address that the user never named.
    transport = openai.DefaultHttpxClient(follow_redirects=False)
    return openai.OpenAI(base_url=base_url, api_key=key, max_retries=0, http_client=transport)


# A child of `fork` must not share its parent's connections.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_client.cache_clear)


def _check_url(base_url: str) -> None:
    """A spec names its agent in results and replays, so it may not carry a secret at all."""
    if any(mark in base_url for mark in "@?#;"):
        raise ValueError(
            "bad setting for llm: base_url must have no user, password, query or fragment, "
            "because the spec is saved with results; give the key in the environment"
        )
    try:
        parts = urlsplit(base_url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or " " in base_url or not (base_url.isprintable() and base_url.isascii()):
        raise ValueError("bad setting for llm: base_url must be like http://HOST:PORT/v1 or https")


def _read_key(variable: str | None) -> str:
    """The key in `variable`. None means `OPENAI_API_KEY`, if it is set; "" means no key."""
    key = os.environ.get(DEFAULT_KEY_VARIABLE if variable is None else variable, "").strip()
    if variable and not key:
        raise ValueError(
            "bad setting for llm: key_env must name an environment variable that is set"
        )
    if not (key.isascii() and key.isprintable()):
        raise ValueError("the llm key in the environment has characters that cannot be sent")
    return key or _NO_KEY
