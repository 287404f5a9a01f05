"""Any game as an OpenSpiel game. Importing this registers them all with `pyspiel`.

The engines shuffle from a seed, where OpenSpiel wants chance in the open. A game whose deals can
be listed begins with a chance node that picks one. Any other begins with chance nodes that spell
out the seed. Neither has any after that.
"""

import json
import logging
from collections.abc import Callable
from typing import Any

import numpy as np

from pastryzoo.envs.game import Game
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.kit.deals import has_listed_deals, list_deals, refuse_later_chance
from pastryzoo.envs.registry import Listing, for_every_game, load
from pastryzoo.envs.state import State, history_of, table_of
from pastryzoo.envs.util.checks import WrongTypeError, in_range

try:
    import pyspiel
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "pastryzoo.envs.openspiel needs open-spiel, which comes with the openspiel extra",
        name=error.name,
    ) from error

__all__ = ["to_openspiel"]

_SEED_BYTES = 8
_BYTE_OUTCOMES = tuple((value, 1 / 256) for value in range(256))
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_UNDEALT = "The game has not been dealt."
# OpenSpiel asks for bounds. These two are far beyond any game.
_MOST_DECISIONS = 1_000_000
_MOST_POINTS = 2**15


def to_openspiel(game: Game) -> "SpielGame":
    """What `pyspiel.load_game` gives for a game and its options.

    :param game: A game from `load`.
    """
    if not isinstance(game, Game):
        raise WrongTypeError(f"the game must come from load(), not be {game!r}")
    return SpielGame(game)


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, game: Game) -> None:
        self.unwrapped = game
        seats, reward = game.num_players, game.options["reward"]
        self._is_dense = reward == "margin"
        self._deals = list_deals(game) if has_listed_deals(game) else []
        probabilities = [deal.probability for deal in self._deals]
        self._outcomes = tuple(enumerate(probabilities)) or _BYTE_OUTCOMES
        most = _MOST_POINTS / game.engine.rules.MARGIN_UNIT if self._is_dense else 1.0
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=len(self._outcomes),
            num_players=seats,
            min_utility=-1 / max(seats - 1, 1) if reward == "win" else -most,
            max_utility=most,
            utility_sum=0.0 if seats > 1 else None,
            max_game_length=_MOST_DECISIONS,
        )
        kind = _game_type(type(game), is_solo=seats == 1, is_dense=self._is_dense)
        super().__init__(kind, info, _parameters(game.options))

    def __reduce__(self) -> tuple[Any, ...]:
        return to_openspiel, (self.unwrapped,)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, _Progress())

    def wrap_state(self, state: State) -> "SpielState":
        """An OpenSpiel state. Its own `history()` begins here.

        :param state: A state of the same game and options, which is copied.
        """
        if not isinstance(state, State):
            raise WrongTypeError(
                f"wrap_state needs a State, such as view.resample(), not a {type(state).__name__}"
            )
        if state.game is not self.unwrapped and not _is_same(state.game, self.unwrapped):
            raise ValueError(f"the state belongs to {state.game}, not to {self.unwrapped}")
        return SpielState(self, _Progress(state=state.clone()))

    def max_chance_nodes_in_history(self) -> int:
        return 1 if self._deals else _SEED_BYTES

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if isinstance(iig_obs_type, dict):
            # When C++ asks for the default type, it passes the parameters in its place.
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"this game's observers have no parameters, but got {params}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        return _Observer(self.unwrapped, kind)

    def _dealt(self, outcome: int) -> State:
        outcome = in_range(outcome, "an outcome of chance", 0, len(self._deals) - 1)
        return self.unwrapped.new_state(self._deals[outcome].seed)


class _Progress:
    """All of a state that changes.

    OpenSpiel clones a Python state by deep-copying its attributes, and serialises it by pickling
    them. This makes the first fast, and the second plain data that later releases can read.
    """

    __slots__ = ("rewards", "seed", "state")

    def __init__(
        self, seed: bytes = b"", state: State | None = None, rewards: list[float] | None = None
    ) -> None:
        self.seed = seed
        """The outcomes of chance so far, until there are enough to deal."""
        self.state = state
        self.rewards = rewards
        """Of the last move, if the reward is dense."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Progress":
        return _Progress(self.seed, self.state and self.state.clone(), self.rewards)

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.state and self.state.to_dict()
        return dict, ({"format": 1, "seed": self.seed, "state": state, "rewards": self.rewards},)

    @classmethod
    def from_dict(cls, game: Game, stored: dict[str, Any]) -> "_Progress":
        if stored["format"] != 1:
            raise ValueError(f"bad state: its format is {stored['format']!r}, but 1 is needed")
        state = stored["state"] and game.state_from_dict(stored["state"])
        return cls(stored["seed"], state, stored["rewards"])


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame, progress: _Progress) -> None:
        super().__init__(game)
        self._progress: _Progress | dict[str, Any] = progress

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_state, (self.get_game(), self.serialize())

    def __copy__(self) -> "SpielState":
        clone: SpielState = self.clone()
        return clone

    def __deepcopy__(self, memo: dict[int, Any]) -> "SpielState":
        return self.__copy__()

    def __str__(self) -> str:
        """The table as a spectator sees it, and then the whole position, hidden cards and all."""
        state = self.unwrapped
        if state is None:
            return f"{_UNDEALT} Seed so far: {list(self._now.seed)}"
        return f"{state.to_text()}\n{json.dumps(state.game._store(table_of(state)))}"

    @property
    def _now(self) -> _Progress:
        # Deserialising sets the attribute directly, with no call that could convert it.
        if isinstance(self._progress, dict):
            self._progress = _Progress.from_dict(self.get_game().unwrapped, self._progress)
        return self._progress

    @property
    def unwrapped(self) -> State | None:
        """The live `State`, with all that is hidden in it. None until the deal."""
        return self._now.state

    def current_player(self) -> int:
        state = self._now.state
        if state is None:
            return _CHANCE
        return _TERMINAL if state.is_over else state.current_player

    def is_terminal(self) -> bool:
        return self.current_player() == _TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self.unwrapped is not None:
            raise ValueError("this is no chance node: the game has been dealt")
        return list(self.get_game()._outcomes)

    def returns(self) -> list[float]:
        state = self.unwrapped
        return [0.0] * self.num_players() if state is None else state.returns()

    def rewards(self) -> list[float]:
        if not self.get_game()._is_dense:
            return self.returns()
        return list(self._now.rewards or [0.0] * self.num_players())

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """A state that `player` cannot tell from this one. `sampler()` is uniform from 0 to 1."""
        game, now = self.get_game(), self._now
        if now.state is not None:
            state = now.state.resample(player, int(sampler() * 2**53))
            return SpielState(game, _Progress(state=state, rewards=now.rewards))
        sample: SpielState = game.new_initial_state()
        for _ in now.seed:
            sample.apply_action(pyspiel.sample_action(_BYTE_OUTCOMES, sampler())[0])
        return sample

    def _legal_actions(self, player: int) -> list[int]:
        state = self.unwrapped
        assert state is not None
        return state.legal_actions()

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.get_game()
        if player != _CHANCE:
            name: str = game.unwrapped.action_name(action)
            return name
        if not game._deals:
            return f"seed byte {action}"
        entries = history_of(game._dealt(action)).entries(game.unwrapped)
        told = [event.text for each in entries if (event := each.private or each.public)]
        return f"deal {action}: {'; '.join(told)}"

    def _apply_action(self, action: int) -> None:
        game, now = self.get_game(), self._now
        before = self.returns() if game._is_dense else None
        if now.state is not None:
            seed = table_of(now.state)["seed"][0]
            now.state.apply(action)
            if game._deals:
                refuse_later_chance(game.unwrapped, seed, table_of(now.state))
        elif game._deals:
            now.state = game._dealt(action)
        else:
            now.seed += bytes([in_range(action, "an outcome of chance", 0, 255)])
            if len(now.seed) == _SEED_BYTES:
                now.state = game.unwrapped.new_state(int.from_bytes(now.seed, "little"))
                now.seed = b""
        if before is not None:
            now.rewards = [new - old for new, old in zip(self.returns(), before, strict=True)]


def _unpickle_state(game: SpielGame, serialized: str) -> Any:
    return game.deserialize_state(serialized)


class _Observer:
    """What one seat sees, or a spectator. With perfect recall, the string has the history too."""

    def __init__(self, game: Game, kind: Any) -> None:
        if not kind.public_info or kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise ValueError("an observer gets the public facts, and at most one seat's secrets")
        self._is_seated = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self._recalls = kind.perfect_recall
        self.tensor = np.zeros(game.observation_size, np.float32) if self._is_seated else None
        self.dict = {"observation": self.tensor} if self._is_seated else {}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            dealt = state.unwrapped
            self.tensor[:] = 0 if dealt is None else dealt.observe(player)

    def string_from(self, state: SpielState, player: int) -> str:
        dealt, seat = state.unwrapped, player if self._is_seated else None
        lines = [] if seat is None else [f"You are {seat_name(seat)}."]
        if dealt is None:
            return "\n".join([*lines, _UNDEALT])
        if self._recalls:
            lines += [event.text for event in dealt.history(seat)]
        return "\n".join([*lines, dealt.to_text(seat)])


def _is_same(one: Game, other: Game) -> bool:
    return one._has_same_rules(other) and one.options["reward"] == other.options["reward"]


def _parameters(options: dict[str, Any]) -> dict[str, Any]:
    """Options as OpenSpiel's parameters, which must survive being written in a game string."""
    for key, value in options.items():
        if not isinstance(value, int | float | str):
            raise ValueError(f"OpenSpiel needs the option {key} as text, such as a folder's path")
        if isinstance(value, str) and (
            set(value) & set(",=()\n") or not value.strip("+-.0123456789")
        ):
            raise ValueError(
                f"OpenSpiel would misread {key}={value!r} in a game string: "
                "it cannot hold any of , = ( ) or a line break, nor look like a number"
            )
    return {"players" if key == "num_players" else key: value for key, value in options.items()}


def _game_type(game: type[Game], *, is_solo: bool = False, is_dense: bool = False) -> Any:
    kinds, options = pyspiel.GameType, game._options_model
    seats = options.model_json_schema()["properties"]["num_players"]
    return kinds(
        short_name=f"pastryzoo_{game.name}_v{game.version}",
        long_name=game.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.GENERAL_SUM if is_solo else kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.REWARDS if is_dense else kinds.RewardModel.TERMINAL,
        min_num_players=seats["minimum"],
        max_num_players=seats["maximum"],
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_parameters(
            {key: field.default for key, field in options.model_fields.items()}
        ),
    )


def _register(listing: Listing) -> None:
    class Loaded(SpielGame):
        def __init__(self, parameters: dict[str, Any]) -> None:
            options = dict(parameters)
            options["num_players"] = options.pop("players")
            super().__init__(load(listing.versioned_name, **options))

    try:
        pyspiel.register_game(_game_type(listing.game_class()), Loaded)
    except ValueError as error:
        logging.getLogger("pastryzoo").warning("%s is not in OpenSpiel: %s", listing.name, error)


for_every_game(_register)
