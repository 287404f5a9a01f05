"""A small arena with forfeits and ties, and its games as its games.csv has them."""

import csv
import itertools
from typing import NamedTuple

from pastryzoo.benchmarks import run_arena
from pastryzoo.envs import load
from tests.benchmarks.bots import FlakyInAnyGame

AGENTS = {"thrifty": "hoarder", "random": "random", "<img src=x onerror=a()>": FlakyInAnyGame}


class StoredGame(NamedTuple):
    number: int
    agents: list
    scores: list
    shares: list
    offender: str | None

    def share_of(self, name):
        return sum(
            each for agent, each in zip(self.agents, self.shares, strict=True) if agent == name
        )

    def best_of(self, names):
        return max(
            each for agent, each in zip(self.agents, self.scores, strict=True) if agent in names
        )

    def margin_of(self, name, rivals=None):
        return self.best_of({name}) - self.best_of(rivals or {*self.agents} - {name})


def arena_folder(tmp_path_factory, players=2):
    if not (folder := tmp_path_factory.getbasetemp() / f"web-arena-{players}").exists():
        run_arena(load("patissier", num_players=players), AGENTS, folder, games=240, workers=1)
    return folder


def stored_games(folder):
    with (folder / "games.csv").open(encoding="utf-8", newline="") as file:
        games = [
            list(rows)
            for _, rows in itertools.groupby(csv.DictReader(file), lambda row: row["game"])
        ]
    return [
        StoredGame(
            int(rows[0]["game"]),
            [row["agent"] for row in rows],
            [int(row["score"]) for row in rows],
            [float(row["win_share"]) for row in rows],
            next((row["agent"] for row in rows if row["forfeit"]), None),
        )
        for rows in games
    ]
