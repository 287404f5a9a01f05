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
"""In characters. Only the end of a longer answer is read and quoted back."""

_MARKED = re.compile(r"\b(?:move|action|answer)(?: is)?[\"'*_` ]*[:=][*_\s]*(.+)", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"^\W*(?:so\W+)?(?:I(?:['’]ll| will| would)?|my move is)\s+(?:(?:want|choose) to\s+)?",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^\W*\d+[.)]\s+(?=\S)")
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
    max_completion_tokens: Annotated[int | None, Field(ge=1)] = None,
) -> Agent:
    try:
        from pastryzoo.agents.llm.endpoint import Endpoint
    except ModuleNotFoundError as error:
        raise ValueError(f"llm needs {error.name}, which comes with the llm extra") from None
    sampling = {
        "temperature": temperature,
        "max_tokens": max_tokens,
        "max_completion_tokens": max_completion_tokens,
    }
    given = {name: value for name, value in sampling.items() if value is not None}
    endpoint = Endpoint(base_url, model, key_env, timeout, retries, given)
    return LlmAgent(game, seed, endpoint, attempts, fallback == "forfeit", history)


class LlmAgent:
    """Asks the model for each move in a new conversation. Get one from `make_agent`."""

    def __init__(
        self, game: Game, seed: int, endpoint: "Endpoint", attempts: int, forfeit: bool, events: int
    ) -> None:
        self.game = game
        self._endpoint = endpoint
        self._attempts, self._forfeits, self._events_told = attempts, forfeit, events
        self._chance = np.random.default_rng(seed)
        self._counts: Counter[str] = Counter()
        self.reset()

    def reset(self) -> None:
        self._rest_of_move: list[int] = []
        self._last_step: tuple[list[Event], str] | None = None

    def counts(self) -> dict[str, int]:
        """Totals since the agent was made. Matches and arenas add them up."""
        return dict.fromkeys(COUNTED, 0) | self._counts

    def act(self, view: View) -> int:
        check_view(view, self.game)
        events = view.history()
        # One move can take several actions, as a large bid does. The model names it only once.
        is_mid_move = self._rest_of_move and self._last_step == (events[:-1], events[-1].action)
        action, *self._rest_of_move = self._rest_of_move if is_mid_move else self._decide(view)
        self._last_step = events, self.game.action_name(action)
        return action

    def _decide(self, view: View) -> list[int]:
        moves = moves_of(view)
        if len(moves) == 1:
            return list(moves[0].actions)
        choices = f"Legal moves:\n{view.moves_text()}\n\n{_HOW_TO_ANSWER}"
        rules = f"You are playing this board game to win.\n\n{self.game.rules_text()}"
        messages = [
            {"role": "system", "content": rules},
            {"role": "user", "content": f"{self._situation(view)}\n\n{choices}"},
        ]
        for _ in range(self._attempts):
            reply = self._endpoint.ask(messages, self._counts)
            answer = _without_thinking(reply.text)[-_LONGEST_ANSWER:]
            if reply.is_truncated:
                # Even a last line "Move: bid 1" may be the start of "Move: bid 12".
                self._counts["truncated_answers"] += 1
                mistake = "the answer was cut off before its end, so keep it much shorter"
            else:
                try:
                    return read_answer(view, answer)
                except ValueError as error:
                    self._counts["illegal_answers"] += 1
                    mistake = str(error)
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
    """The reply without its `<think>` blocks. An unclosed block runs to the end."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def read_answer(view: View, answer: str) -> list[int]:
    """The actions of the move on the last `Move:` line, or else on the answer's last line."""
    lines = [line for line in answer.splitlines() if any(map(str.isalnum, line))]
    if not lines:
        raise ValueError("the answer names no move")
    # The number of a list's item must not be read as a bid.
    line = _LIST_NUMBER.sub("", (_MARKED.findall(answer) or lines)[-1])
    for candidate in _candidates(line):
        with contextlib.suppress(ValueError):
            return view.parse_move(candidate)
    return view.parse_move(line)


def _candidates(line: str) -> Iterator[str]:
    """The line, stripped step by step of markup, a lead-in and an explanation."""
    # A name is never searched for inside other prose, which may be rejecting that move.
    line = line.strip(" \t-*`\"'.{}")
    said = _LEAD_IN.sub("", line)
    for text in (line, said, _CHOOSING.sub("", said)):
        yield text
        yield _EXPLANATION.split(text, maxsplit=1)[0]
