"""The `llm` agent: a language model that reads the rules and its view, and names its moves."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import Field

from pastryzoo.agents.base import Agent, check_view
from pastryzoo.envs import Event, Game, View
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.state import moves_of
from pastryzoo.envs.util.formatting import amount

if TYPE_CHECKING:
    from pastryzoo.agents.llm.endpoint import Endpoint

COUNTED = (
    "requests",
    "failed_requests",
    "prompt_tokens",
    "completion_tokens",
    "illegal_answers",
    "random_moves",
)

_HOW_TO_ANSWER = (
    'You may think first. End with a line "Move: NAME", where NAME is one of the legal moves '
    "without its explanation. Of a range of moves, name one."
)
_LONGEST_ANSWER = 4000
"""Of a longer one, only the end is read and quoted back."""

_MARKED = re.compile(r"\b(?:move|action|answer)(?: is)?[\"'*_` ]*[:=][*_\s]*(.+)", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"^\W*(?:so\W+)?(?:I(?:['’]ll| will| would)?|my move is)\s+(?:(?:want|choose) to\s+)?",
    re.IGNORECASE,
)
_CHOOSING = re.compile(r"^(?:choose|pick|play|go with)\s+", re.IGNORECASE)
_EXPLANATION = re.compile(r"[:;(]|[.,!]\s|\s[-–—]\s|\sbecause\s")


def llm_agent(
    game: Game,
    seed: int,
    *,
    base_url: str,
    model: Annotated[str, Field(min_length=1)],
    key_env: str | None = None,
    timeout: Annotated[float, Field(gt=0, le=86_400)] = 120,
    retries: Annotated[int, Field(ge=0, le=10)] = 2,
    attempts: Annotated[int, Field(ge=1, le=10)] = 3,
    fallback: Literal["random", "forfeit"] = "random",
    history: Annotated[int, Field(ge=0)] = 40,
    temperature: Annotated[float | None, Field(ge=0, allow_inf_nan=False)] = None,
    max_tokens: Annotated[int | None, Field(ge=1)] = None,
) -> Agent:
    try:
        from pastryzoo.agents.llm.endpoint import Endpoint
    except ModuleNotFoundError as error:
        raise ValueError(f"llm needs {error.name}, which comes with the llm extra") from None
    sampling = {"temperature": temperature, "max_tokens": max_tokens}
    given = {name: value for name, value in sampling.items() if value is not None}
    endpoint = Endpoint(base_url, model, key_env, timeout, retries, given)
    return LlmAgent(game, seed, endpoint, attempts, fallback == "forfeit", history)


class LlmAgent:
    """Get one from `make_agent`. Each decision is a conversation of its own."""

    def __init__(
        self,
        game: Game,
        seed: int,
        endpoint: "Endpoint",
        attempts: int,
        forfeits: bool,
        events: int,
    ) -> None:
        self.game = game
        self._endpoint = endpoint
        self._attempts, self._forfeits, self._events_told = attempts, forfeits, events
        self._chance = np.random.default_rng(seed)
        self._counts: Counter[str] = Counter()
        self.reset()

    def reset(self) -> None:
        self._rest_of_move: list[int] = []
        self._last_step: tuple[list[Event], str] | None = None

    def counts(self) -> dict[str, int]:
        """Totals since the agent was made. Matches and arenas add them up."""
        return {name: self._counts[name] for name in COUNTED}

    def act(self, view: View) -> int:
        check_view(view, self.game)
        events = view.history()
        is_going_on = self._rest_of_move and self._last_step == (events[:-1], events[-1].action)
        action, *self._rest_of_move = self._rest_of_move if is_going_on else self._decide(view)
        self._last_step = events, self.game.action_name(action)
        return action

    def _decide(self, view: View) -> list[int]:
        moves = moves_of(view)
        if len(moves) == 1:
            return list(moves[0].actions)
        choices = f"Legal moves:\n{view.moves_text()}\n\n{_HOW_TO_ANSWER}"
        briefing = f"You are playing this board game to win.\n\n{self.game.rules_text()}"
        messages = [
            {"role": "system", "content": briefing},
            {"role": "user", "content": f"{self._situation(view)}\n\n{choices}"},
        ]
        for _ in range(self._attempts):
            reply = self._endpoint.ask(messages, self._counts)
            answer = _without_thinking(reply)[-_LONGEST_ANSWER:]
            try:
                return read_answer(view, answer)
            except ValueError as mistake:
                self._counts["illegal_answers"] += 1
                messages += [
                    {"role": "assistant", "content": answer or "(no answer)"},
                    {"role": "user", "content": f"That did not work: {mistake}.\n\n{choices}"},
                ]
        # The answers are not quoted: whatever a server sends must stay out of the results.
        if self._forfeits:
            raise ValueError(f"the model named no legal move in {amount(self._attempts, 'answer')}")
        self._counts["random_moves"] += 1
        return list(moves[self._chance.integers(len(moves))].actions)

    def _situation(self, view: View) -> str:
        parts = [f"You are {seat_name(view.seat)}."]
        if self._events_told and (events := view.history()[-self._events_told :]):
            parts.append("Latest events:\n" + "\n".join(event.text for event in events))
        return "\n\n".join([*parts, f"The table:\n{view.to_text()}"])


def _without_thinking(reply: str) -> str:
    """Thinking that was cut off before its closing tag holds no answer."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def read_answer(view: View, answer: str) -> list[int]:
    """The move on the last line that is marked as one, or else on the last line of all."""
    lines = [line for line in answer.splitlines() if any(map(str.isalnum, line))]
    if not lines:
        raise ValueError("the answer names no move")
    line = (_MARKED.findall(answer) or lines)[-1]
    for reading in _readings(line):
        with contextlib.suppress(ValueError):
            return view.parse_move(reading)
    return view.parse_move(line)


def _readings(line: str) -> Iterator[str]:
    """The line without its trimmings. A name inside other prose may be one that was rejected."""
    line = line.strip(" \t-*`\"'.{}")
    said = _LEAD_IN.sub("", line)
    for text in (line, said, _CHOOSING.sub("", said)):
        yield text
        yield _EXPLANATION.split(text, maxsplit=1)[0]
