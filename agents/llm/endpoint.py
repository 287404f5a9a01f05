"""Requests to an OpenAI-compatible chat endpoint, with a time limit and retries.

Every failure is a `ConnectionError`, which stops a run and is never the agent's loss. No error
quotes a setting, a server's reply or the client's own errors: any may hold a key.
"""

import functools
import os
import threading
import time
from collections import Counter
from typing import Any
from urllib.parse import unquote, urlsplit

import openai

from pastryzoo.agents.llm.replies import (
    CONTEXT_ADVICE,
    Completion,
    Failure,
    read_completion,
    read_error,
)
from pastryzoo.envs.util.formatting import amount
from pastryzoo.envs.util.limits import REPLY_BYTES

DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"

_NO_KEY = "none"
"""The client insists on a key, even for a server that wants none."""
_SHORTEST_SECRET = 12
"""Shorter keys are placeholders, such as a local server's name, and may well be in its URL."""
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60.0
_USUAL_CONTEXTS = [2**power for power in range(9, 18)]

Messages = list[dict[str, str]]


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

    def ask(self, messages: Messages, counts: Counter[str]) -> Completion:
        """The reply to a system message, a question and any later turns. Updates `counts`."""
        reply = self._complete(messages, counts)
        if self._overflowed(messages, reply, counts):
            raise ConnectionError(
                "the llm endpoint dropped part of the prompt, which with the answer does not fit "
                f"its context: {CONTEXT_ADVICE} (for Ollama, set OLLAMA_CONTEXT_LENGTH or num_ctx)"
            )
        return reply

    def _overflowed(self, messages: Messages, reply: Completion, counts: Counter[str]) -> bool:
        """Whether the server cut the prompt in silence, as Ollama does.

        Only `prompt_tokens` can show it. So the question is sent again, longer by a word for each
        token of the answer, and that count must grow by as much.
        """
        read, written = reply.tokens.prompt_tokens, reply.tokens.completion_tokens or 1
        is_ollama = reply.system_fingerprint == "fp_ollama"
        # Behind a proxy, the only sign is a prompt that just fills a context of a usual size.
        if not read or not (is_ollama or any(abs(read - size) <= 4 for size in _USUAL_CONTEXTS)):
            return False
        system, question, *later = messages
        padding = " word" * min(written, _USUAL_CONTEXTS[-1])
        padded = [system, question | {"content": question["content"] + padding}, *later]
        # Hosted reasoning models refuse so low a limit.
        limits = {"max_tokens": 1} if is_ollama else {}
        # A server may check that the prompt and the limit fit together.
        for name in {"max_tokens", "max_completion_tokens"} & self._settings.keys() - limits.keys():
            limits[name] = max(self._settings[name] - written, 1)
        probe = self._complete(padded, counts, **limits)
        read_again = probe.tokens.prompt_tokens
        return read_again is not None and read_again - read < padding.count(" ")

    def _complete(self, messages: Messages, counts: Counter[str], **overrides: Any) -> Completion:
        retry = 0
        while True:
            counts["requests"] += 1
            outcome = self._request({"messages": list(messages), **self._settings, **overrides})
            if isinstance(outcome, Completion):
                counts.update(outcome.tokens.model_dump(exclude_none=True))
                return outcome
            counts["failed_requests"] += 1
            if outcome.wants_max_completion_tokens and "max_tokens" in self._settings:
                # The new name cannot be tried first: Ollama accepts it, and ignores it.
                self._settings.setdefault("max_completion_tokens", self._settings.pop("max_tokens"))
                continue
            if not outcome.is_retryable or retry == self._retries:
                requests = amount(retry + 1, "request")
                raise ConnectionError(f"the llm endpoint failed after {requests}: {outcome.cause}")
            time.sleep(min(max(_FIRST_PAUSE * 2**retry, outcome.retry_after), _LONGEST_PAUSE))
            retry += 1

    def _request(self, body: dict[str, Any]) -> Completion | Failure:
        try:
            key = _read_key(self._key_env)
        except ValueError as error:
            # A worker on another machine may lack the variable.
            return Failure(str(error), is_retryable=False)
        # The client's time-out starts afresh with every byte, so a reply that trickles in could
        # last for ever. Waiting for a thread bounds the whole request.
        deadline = time.monotonic() + self._timeout
        outcomes: list[Completion | Failure] = []
        thread = threading.Thread(
            target=lambda: outcomes.append(self._receive(key, body, deadline)), daemon=True
        )
        thread.start()
        thread.join(self._timeout)
        return outcomes[0] if outcomes else self._too_slow()

    def _receive(self, key: str, body: dict[str, Any], deadline: float) -> Completion | Failure:
        is_home = self._key_env != "" and _is_home(self._base_url)
        received = bytearray()
        try:
            chat = _client(self._base_url, key, is_home).chat.completions
            with chat.with_streaming_response.create(**body, timeout=self._timeout) as response:
                for chunk in response.iter_bytes():
                    received += chunk
                    if len(received) > REPLY_BYTES.most:
                        return Failure(f"the reply is larger than {REPLY_BYTES.most // 2**20} MB")
                    if time.monotonic() > deadline:
                        return self._too_slow()
        except openai.APIStatusError as error:
            return read_error(error.status_code, error.response.headers, str(error.body))
        except Exception as error:
            # While a reply is being read, the errors are those of the client's HTTP library.
            if time.monotonic() >= deadline:
                return self._too_slow()
            kind = type(error.__cause__ or error).__name__
            return Failure(f"the connection failed ({kind}); check base_url and the server")
        return read_completion(bytes(received))

    def _too_slow(self) -> Failure:
        return Failure(f"no answer within {self._timeout:g} s; a slow model needs a longer timeout")


class _PlainClient(openai.OpenAI):
    """Sends no header from `OPENAI_ORG_ID`, `OPENAI_PROJECT_ID` or `OPENAI_CUSTOM_HEADERS`."""

    @property
    def default_headers(self) -> dict[str, Any]:
        return {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": self.user_agent,
            "Authorization": f"Bearer {self.api_key}",
        }


def _is_home(base_url: str) -> bool:
    """Whether this is the server that the `OPENAI_` variables were set for."""
    if home := os.environ.get("OPENAI_BASE_URL"):
        return base_url.rstrip("/") == home.rstrip("/")
    parts = urlsplit(base_url)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com")


@functools.lru_cache(maxsize=16)
def _client(base_url: str, key: str, is_home: bool) -> openai.OpenAI:
    """Shared, because an arena makes new agents for every game."""
    # A redirect would send the game to an address that the user never named.
    transport = openai.DefaultHttpxClient(follow_redirects=False)
    client_class = openai.OpenAI if is_home else _PlainClient
    return client_class(base_url=base_url, api_key=key, max_retries=0, http_client=transport)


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
