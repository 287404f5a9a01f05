"""Agents whose policies the correction does not know, and matches with their deals' figures."""

import time
from typing import NamedTuple

import numpy as np

from pastryzoo.agents import make_agent
from pastryzoo.agents.runner.entrants import Entrant
from pastryzoo.benchmarks.execution.workers import play_blocks
from pastryzoo.benchmarks.luck.measure import LuckMeasure
from pastryzoo.benchmarks.match import match_contest
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from tests.support.paths import ROOT


class _Clumsy:
    def __init__(self, game, spec, slips):
        self.agent, self.random = (make_agent(each, game, 0) for each in (spec, "random"))
        self.slips = slips

    def choose(self, tables, rows, streams):
        actions = self.agent.choose(tables, rows, streams)
        slips = streams[rows, tables["current_player"][rows]] % 1000 < 1000 * self.slips
        if slips.any():
            actions[slips] = self.random.choose(tables, rows[slips], streams)
        return actions


def unknown(game, spec, slips=0.0):
    """A built-in agent, at its own speed, in disguise. A share of its moves is random."""
    return Entrant.of(f"unknown {spec}", _Clumsy(game, spec, slips))


def frozen_ppo(game):
    return str(ROOT / f"benchmarks/suite/v1/{game.name}-{game.num_players}.safetensors")


class FixedPrice:
    """Bids up to 6 for any sweet, and takes its last legal action otherwise, but never skips.

    It forfeits when it is asked to play from three cards of one kind, which is up to chance.
    """

    def __init__(self, game, seed):
        number, self.hand = game.parse_action, game.observation_layout["players.hand"].index[0]
        self.liking = np.arange(game.num_actions) + 1.0
        self.liking[number("bid 7") : number("use")] = 0.5
        self.liking[[number("skip"), number("livres")]] = 0.25

    def act_batch(self, observations, action_masks):
        actions = (action_masks * self.liking).argmax(axis=1)
        return np.where(observations[:, self.hand].max(axis=1) == 3, -1, actions)


class Match(NamedTuple):
    played: PlayedGames
    measure: LuckMeasure
    seconds: tuple[float, float]
    """Of the processor: for the games, and for their correction."""

    def by_deal(self, values, agent=0):
        """One agent's mean in each deal."""
        held = values[self.played.lineups == agent]
        return held.reshape(len(values), -1, *values.shape[3:]).mean(axis=1)

    @property
    def plain(self):
        return self.by_deal(self.played.win_shares)

    @property
    def corrected(self):
        return self.by_deal(self.measure.shares(self.played))

    @property
    def luck(self):
        return self.by_deal(self.played.measured["luck"])


def match(game, agents, games, seed=0):
    contest = match_contest(game, agents, games, seed, False, None)
    measure, began = LuckMeasure(contest), time.process_time()
    blocks = list(play_blocks(contest, 1, None))
    between = time.process_time()
    played = PlayedGames(contest.schedule, len(agents), blocks, [measure])
    return Match(played, measure, (between - began, time.process_time() - between))


def standard_errors(values):
    """How far the mean along the first axis is from 0."""
    return values.mean(axis=0) / values.std(axis=0, ddof=1) * len(values) ** 0.5
