"""Asking an OpenAI-compatible endpoint, within a time limit and without giving a secret away.

No error here quotes a setting, a server's reply or the client's own errors: any may hold a key.
"""

import functools
import os
import threading
import time
from collections import Counter
from concurrent.futures import Future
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
_PASSING_STATUSES = (408, 409, 429)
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
    """The client checks nothing of a reply, and few servers send all that its own model needs."""

    choices: Annotated[list[_Choice], pydantic.Field(min_length=1)]
    usage: _Usage | None = None


class _Failure(NamedTuple):
    cause: str
    may_pass: bool = True
    pause: float = 0.0
    """How long the server asked to be left alone."""


class Endpoint:
    """It keeps the name of the key's variable and never the key, so a pickle of it is safe."""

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
            if not outcome.may_pass or retry == self._retries:
                requests = amount(retry + 1, "request")
                raise ConnectionError(f"the llm endpoint failed after {requests}: {outcome.cause}")
            time.sleep(min(max(_FIRST_PAUSE * 2**retry, outcome.pause), _LONGEST_PAUSE))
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
        outcome: Future[_Completion | _Failure | None] = Future()
        thread = threading.Thread(
            target=lambda: outcome.set_result(_receive(send, deadline)), daemon=True
        )
        thread.start()
        thread.join(self._timeout)
        too_slow = _Failure(f"no answer within {self._timeout:g} s")
        return (outcome.result() if outcome.done() else None) or too_slow


def _receive(send: Any, deadline: float) -> _Completion | _Failure | None:
    """None if time ran out."""
    body = bytearray()
    try:
        with send() as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MOST_BYTES:
                    return _Failure(f"the reply is larger than {_MOST_BYTES // 2**20} MB")
                if time.monotonic() > deadline:
                    return None
        return _Completion.model_validate_json(body)
    except openai.APIStatusError as error:
        return _refusal(error.status_code, error.response.headers.get("retry-after", ""))
    except pydantic.ValidationError:
        return _Failure("the reply is not a chat completion")
    except Exception as error:
        # While a reply is being read, the errors are those of the client's HTTP library.
        if time.monotonic() >= deadline:
            return None
        return _Failure(f"the connection failed ({type(error.__cause__ or error).__name__})")


def _refusal(status: int, retry_after: str) -> _Failure:
    cause = f"HTTP {status} {responses.get(status, '')}".strip()
    return _Failure(
        f"{cause}; {_ADVICE[status]}" if status in _ADVICE else cause,
        may_pass=status >= 500 or status in _PASSING_STATUSES,
        pause=float(retry_after) if retry_after.isdecimal() else 0.0,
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
        is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or " " in base_url or not (base_url.isprintable() and base_url.isascii()):
        raise ValueError("bad setting for llm: base_url must be like http://HOST:PORT/v1 or https")


def _read_key(variable: str | None) -> str:
    """None stands for the usual variable, which may be unset. An empty name sends no key."""
    key = os.environ.get(DEFAULT_KEY_VARIABLE if variable is None else variable, "").strip()
    if variable and not key:
        raise ValueError(
            "bad setting for llm: key_env must name an environment variable that is set"
        )
    if not (key.isascii() and key.isprintable()):
        raise ValueError("the llm key in the environment has characters that cannot be sent")
    return key or _NO_KEY
