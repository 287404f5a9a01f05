"""Which trials each part of a speed run has, and which of them are compared."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from pastryzoo.agents.baselines import heuristics_for
from pastryzoo.benchmarks.speed import installations, ours, peers
from pastryzoo.benchmarks.speed.installations import Installation
from pastryzoo.benchmarks.speed.peers import Peer
from pastryzoo.benchmarks.speed.trials import Group, Trial, Work
from pastryzoo.envs import Game
from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.core.threads import usable_cores
from pastryzoo.envs.util.formatting import amount

BATCH, UINT8 = "batch", "batch, uint8"
OTHER = "the other installation"
SIZES = tuple(4**power for power in range(9))
_USUAL_SIZE, _LARGE_SIZE = 1024, 16384
_DTYPES = {BATCH: "float32", UINT8: "uint8"}
_HISTORY = 32


class Plan:
    """The groups of trials for some games and parts. It notes each peer that it lacks."""

    def __init__(self, games: Sequence[Game], parts: Sequence[str]) -> None:
        self.games, self.parts, self.cores = games, parts, usable_cores()
        self.missing: dict[Peer, None] = {}

    def groups(self) -> Iterator[Group]:
        """Large batches have groups of their own, to bound the memory."""
        main = Group()
        for game in self.games:
            if "aec" in self.parts:
                self._add_aec(main, game)
            if "batch" in self.parts:
                self._add_batches(main, game)
            if "playouts" in self.parts:
                main.trials.append(Trial("playouts", game.title, partial(ours.playouts, game)))
            if "search" in self.parts and heuristics_for(game):
                self._add_searches(main, game)
        yield main
        if "sizes" in self.parts:
            yield from map(self._sizes, self.games)
            yield Group(trial for size in SIZES for trial in self._sharded_connect_four(size))
        elif "batch" in self.parts:
            yield from (self._with_large_batches(Group(), game) for game in self.games)

    def beside(self, other: Installation, processes: ExitStack) -> Iterator[Group]:
        """Each piece of work in a process of this installation, and in one of the other.

        The processes start when their trials are set up, and end when `processes` closes.
        """

        def start(installation: Installation, script: str) -> Work:
            return processes.enter_context(installation.working(script))

        for game in self.games:
            name, cores, scripts = installations.name_of(game), self.cores, []
            if "aec" in self.parts:
                scripts.append(("env()", installations.aec_games(name), 1, 1))
            if "batch" in self.parts:
                script = installations.batch_steps(name, _USUAL_SIZE, cores)
                scripts.append((BATCH, script, _USUAL_SIZE, cores))
            if "search" in self.parts and heuristics_for(game):
                scripts.append(("search", installations.searches(name), 1, 1))
            if "training" in self.parts:
                scripts.append(("training", installations.updates(name, cores), 1, cores))
            group = Group()
            for measure, script, *size in scripts:
                own, theirs = (
                    Trial(f"{measure}, {who}", game.title, partial(start, place, script), *size)
                    for who, place in (("this installation", Installation()), (OTHER, other))
                )
                group.compare(measure, own, theirs, OTHER)
            yield group

    def _add_aec(self, group: Group, game: Game) -> None:
        work = partial(ours.aec_games, GameEnv(game.versioned_name))
        own = Trial("aec", game.title, work, observation_size=game.observation_size)
        group.trials.append(own)
        for peer in self._peer("aec", peers.CONNECT_FOUR, peers.connect_four):
            group.compare("env()", own, peer)

    def _add_batches(self, group: Group, game: Game) -> None:
        size, cores = _USUAL_SIZE, self.cores
        for measure, dtype in _DTYPES.items():
            label = f"{'uint8 ' * (measure == UINT8)}batch of {size:,}"
            alone, shared = (_batch(measure, game, size, each, dtype=dtype) for each in (1, cores))
            limit = _own(f"limit, {dtype}", game, partial(ours.limit, game, size, dtype), size, 1)
            group.compare(f"{label}, one thread", alone, limit, "its limit")
            group.compare(f"{label}, all cores", shared, alone, "one thread")
            for peer in self._batch_peers():
                group.compare(f"{label}, all cores", shared, peer)
        plain, label = _batch(BATCH, game, size, cores), f"batch of {size:,}, one thread"
        alone = _batch(BATCH, game, size, 1)
        fill = _own("fill", game, partial(ours.array_fills, game, size), size, 1)
        group.compare(label, alone, fill, "only filling its arrays")
        if "aec" in self.parts:
            for peer in self._peer("aec", peers.CONNECT_FOUR, peers.connect_four):
                group.compare(label, alone, peer)
        copied = _batch("batch with copy=True", game, size, 1, copy=True)
        group.compare(copied.measure, copied, alone, "a plain step")
        with_full_state = partial(ours.steps_with_full_state, game, size, cores)
        for extra in (
            _batch(f"batch with history={_HISTORY}", game, size, cores, history=_HISTORY),
            _own("batch with full_state()", game, with_full_state, size, cores),
        ):
            group.compare(extra.measure, extra, plain, "a plain step")

    def _with_large_batches(self, group: Group, game: Game) -> Group:
        shared, alone = (_batch(BATCH, game, _LARGE_SIZE, each) for each in (self.cores, 1))
        group.compare(f"batch of {_LARGE_SIZE:,}, all cores", shared, alone, "one thread")
        return group

    def _sizes(self, game: Game) -> Group:
        group = Group()
        for measure, threads in dict.fromkeys(
            [(BATCH, 1), (BATCH, self.cores), (UINT8, self.cores)]
        ):
            trials = {
                size: _batch(measure, game, size, threads, dtype=_DTYPES[measure]) for size in SIZES
            }
            group.trials += trials.values()
            label = f"{_DTYPES[measure]} batch of {SIZES[-1]:,}, {amount(threads, 'thread')}"
            group.compare(label, trials[SIZES[-1]], trials[_USUAL_SIZE], f"{_USUAL_SIZE:,} games")
        return self._with_large_batches(group, game)

    def _add_searches(self, group: Group, game: Game) -> None:
        spec = f"ismcts:simulations={peers.SIMULATIONS}"
        same = Trial("search", game.title, partial(ours.searches, game, spec))
        usual = Trial("search at the default budget", game.title, partial(ours.searches, game))
        group.trials += [same, usual]
        for peer in self._peer("search", peers.HEARTS, peers.hearts_searches):
            group.compare("decisions simulated in ismcts", same, peer)
            group.compare("the same at its default budget", usual, peer)

    def _batch_peers(self) -> Iterator[Trial]:
        size, cores = _USUAL_SIZE, self.cores
        for peer, work in (
            (peers.PGX_CONNECT_FOUR, partial(peers.pgx_steps, "connect_four", size, 1)),
            (peers.SHARDED_CONNECT_FOUR, partial(peers.pgx_steps, "connect_four", size, cores)),
            (peers.LEDUC, partial(peers.pgx_steps, "leduc_holdem", size, 1)),
            (peers.SHARDED_LEDUC, partial(peers.pgx_steps, "leduc_holdem", size, cores)),
            (
                peers.ENVPOOL_CONNECT_FOUR,
                partial(peers.envpool_steps, "ConnectFour-v1", size, cores),
            ),
            (peers.ENVPOOL_LEDUC, partial(peers.envpool_steps, "LeducHoldem-v1", size, cores)),
        ):
            yield from self._peer(BATCH, peer, work, size, cores)

    def _sharded_connect_four(self, size: int) -> list[Trial]:
        work = partial(peers.pgx_steps, "connect_four", size, self.cores)
        return self._peer(BATCH, peers.SHARDED_CONNECT_FOUR, work, size, self.cores)

    def _peer(
        self, measure: str, peer: Peer, set_up: Callable[[], Work], games: int = 1, threads: int = 1
    ) -> list[Trial]:
        """Its trial, or none if it is not installed."""
        if not peers.is_installed(peer):
            self.missing[peer] = None
            return []
        return [Trial(measure, peer.name, set_up, games, threads, peer.observation_size)]


def _own(measure: str, game: Game, set_up: Callable[[], Work], games: int, threads: int) -> Trial:
    return Trial(measure, game.title, set_up, games, threads, game.observation_size)


def _batch(measure: str, game: Game, games: int, threads: int, **settings: Any) -> Trial:
    work = partial(ours.batch_steps, game, games, threads, **settings)
    return _own(measure, game, work, games, threads)
