"""Trains a game's value network for luck correction: `python -m pastryzoo.training.luck FILE.toml`.

It plays games among a mixed field, and fits their states by TD(λ). One network serves every player
count. It is written beside the settings, with the suffix `.safetensors`.
"""

import itertools
import sys
import tomllib
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pydantic
import safetensors.numpy
import torch
from numpy.typing import NDArray
from pytorch_optimizer import SOAP

from pastryzoo.agents import make_agent
from pastryzoo.benchmarks import suite
from pastryzoo.benchmarks.luck.values import POINTS_UNIT, SPREAD_UNIT, Describer, Floats
from pastryzoo.envs import Game, load
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.kernels import MARGIN

_GAMES_AT_ONCE = 250
_MINIBATCH = 2500
_HANDOVERS_KEPT, _OTHERS_KEPT = 0.5, 0.02
"""Of the states that follow no draw: those with a new seat to move, and the rest."""
_FIRST_LAMBDA = 0.9
_WARM_UP = 5


class Settings(pydantic.BaseModel, extra="forbid"):
    game: str
    seed: int
    games: dict[int, int]
    """By the number of players."""
    field: dict[str, float]
    """Each spec's weight. `{suite}` stands for the suite's frozen weights."""
    layers: list[int]
    epochs: int
    learning_rate: float
    td_lambda: float


class Trajectories(NamedTuple):
    """The states that were kept of some games, each with its game and its place in that game."""

    described: NDArray[np.float16]
    games: NDArray[np.int64]
    steps: NDArray[np.int64]
    finals: Floats
    """By game and side: the lead over the mean score, and the share of the win."""


def play(game: Game, settings: Settings) -> Iterator[Trajectories]:
    engine, model, seats = game.engine, game.parts.load("luck"), game.num_players
    frozen = Path(suite.__file__).parent / "v1" / f"{game.name}-{max(seats, 2)}.safetensors"
    with warnings.catch_warnings(action="ignore"):  # Solo is played with 2-player weights.
        agents: list[Any] = [make_agent(each.format(suite=frozen), game) for each in settings.field]
    weights, describer = np.array([*settings.field.values()]), Describer(game, model)
    generator, shape = np.random.default_rng([settings.seed, seats]), (_GAMES_AT_ONCE, seats)
    for _ in range(0, settings.games[seats], _GAMES_AT_ONCE):
        tables = engine.deal(generator.integers(2**64, size=_GAMES_AT_ONCE, dtype=np.uint64))
        streams = generator.integers(2**64, size=shape, dtype=np.uint64)
        lineups = generator.choice(len(agents), shape, p=weights / weights.sum())
        lengths, states, movers = np.zeros(_GAMES_AT_ONCE, np.int64), [], tables["current_player"]
        rows = kept = np.arange(_GAMES_AT_ONCE)
        while len(rows):
            # PyTorch converts to float16 many times faster than NumPy does.
            described = torch.from_numpy(describer(tables, kept)).half().numpy()
            states.append((described, kept, lengths[kept]))
            lengths[kept] += 1
            last_movers, draws = movers.copy(), model.draws(tables)
            for number, agent in enumerate(agents):
                if len(own := rows[lineups[rows, last_movers[rows]] == number]):
                    actions = agent.choose(tables, own, streams)
                    engine.kernels.apply_rows(tables, engine.contents, own, actions)
            share = np.where(movers != last_movers, _HANDOVERS_KEPT, _OTHERS_KEPT)
            is_kept = (model.draws(tables) != draws) | (generator.random(_GAMES_AT_ONCE) < share)
            rows = np.flatnonzero(movers != NOBODY)
            kept = rows[is_kept[rows]]
        _, wins, margins = engine.outcomes(tables, MARGIN)
        leads = margins * engine.rules.MARGIN_UNIT * (describer.sides - 1) / describer.sides
        if describer.sides > seats:
            wins, leads = np.hstack([wins, 1 - wins]), np.hstack([leads, -leads])
        described, games, steps = map(np.concatenate, zip(*states, strict=True))
        finals = np.stack([leads, wins], axis=-1).astype(np.float32)
        yield Trajectories(described, games, steps, finals)


class ValueNetwork(torch.nn.Module):
    """What `ValueFunction` computes, in PyTorch."""

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        self.layers = torch.nn.ModuleList(
            itertools.starmap(torch.nn.Linear, itertools.pairwise(sizes))
        )

    def forward(self, points: torch.Tensor, inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """Each side's expected lead over the mean score, and the logit of its win."""
        *hidden, last = self.layers
        for layer in hidden:
            inputs = layer(inputs).relu_()
        to_come, sharpness = last(inputs).unbind(-1)
        leads = points + POINTS_UNIT * to_come
        leads = leads - leads.mean(1, keepdim=True)
        return leads, leads * sharpness.mean(1, keepdim=True).exp() / SPREAD_UNIT

    def tensors(self) -> dict[str, NDArray[np.float16]]:
        return {
            name: each.t().contiguous().half().numpy()
            for name, each in self.layers.state_dict().items()
        }


def _lambda_returns(data: Trajectories, values: Floats, td_lambda: float) -> Floats:
    # A game that is over keeps its final values.
    returns = data.finals[None].repeat(data.steps.max() + 2, axis=0)
    by_step = returns.copy()
    by_step[data.steps, data.games] = values
    for step in reversed(range(len(returns) - 1)):
        returns[step] = (1 - td_lambda) * by_step[step + 1] + td_lambda * returns[step + 1]
    return returns[data.steps, data.games]


def train(settings: Settings) -> ValueNetwork:
    torch.set_num_threads(1)
    torch.manual_seed(settings.seed)
    games = [load(settings.game, num_players=players) for players in settings.games]
    describer = Describer(games[0], games[0].parts.load("luck"))
    data = [each for game in games for each in play(game, settings)]
    network = ValueNetwork([describer.inputs, *settings.layers, 2])
    optimiser = SOAP(
        network.parameters(), betas=(0.9, 0.99), eps=1e-6, weight_decay=0, precondition_frequency=32
    )
    generator = np.random.default_rng(settings.seed)
    order = np.concatenate([generator.permutation(len(data)) for _ in range(settings.epochs)])
    for done, number in enumerate(order):
        progress, described = done / len(order), torch.from_numpy(data[number].described).float()
        points, inputs = map(torch.from_numpy, describer.by_side(described.numpy()))
        with torch.no_grad():
            leads, logits = network(points, inputs)
        values = torch.stack([leads, logits.softmax(1)], -1).numpy()
        td_lambda = float(np.interp(progress, (0, 1 / 3), (_FIRST_LAMBDA, settings.td_lambda)))
        targets = torch.from_numpy(_lambda_returns(data[number], values, td_lambda))
        schedule = min((done + 1) / _WARM_UP, 1, 1.5 * (1 - progress))
        optimiser.param_groups[0]["lr"] = settings.learning_rate * schedule
        for rows in torch.randperm(len(points)).chunk(max(len(points) // _MINIBATCH, 1)):
            leads, logits = network(points[rows], inputs[rows])
            loss = torch.nn.functional.cross_entropy(logits, targets[rows, :, 1])
            loss += ((leads - targets[rows, :, 0]) / SPREAD_UNIT).square().mean() / 2
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
    return network


def main(path: Path) -> None:
    settings = Settings(**tomllib.loads(path.read_text("utf-8")))
    safetensors.numpy.save_file(train(settings).tensors(), path.with_suffix(".safetensors"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
