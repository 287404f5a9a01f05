"""The whole tree of a small game, in sequence form.

A *sequence* is a legal action in one of a seat's information states, with all of the seat's own
moves that lead there. Number 0 is the empty sequence, and the others follow in the order of
`masks.nonzero()`. A *plan* (a realization plan) gives each sequence the probability that the seat
makes all of its moves. A seat's expected return is linear in its plan.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.records import Records, as_bytes
from pastryzoo.envs.kit.deals import list_deals, refuse_later_chance
from pastryzoo.envs.util.limits import TREE_DEPTH, TREE_POSITIONS
from pastryzoo.envs.util.seeds import derive_seeds

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]

NO_MOVE = -1
_POSITIONS_AT_ONCE = 2**15
_HUGE = 1e31
_PROBES = 256
_PROBES_MARGIN = 4
"""The estimate of a tree's size is rough, so only one this far past the limit is refused unseen."""


class InformationStates:
    """All of one seat's. Each has an example: a deal and moves that lead to it."""

    def __init__(self, game: Game, found: Sequence["_Found"]) -> None:
        self._game = game
        self.seeds = np.array([each.seed for each in found], np.uint64)
        self.moves = np.full((len(found), max((len(x.moves) for x in found), default=0)), NO_MOVE)
        for row, each in zip(self.moves, found, strict=True):
            row[: len(each.moves)] = each.moves
        stored = bytearray().join(each.sample for each in found)
        self.tables = np.frombuffer(stored, game.engine.table.dtype)
        """As the seat's `View` holds them: with all that it does not know redrawn."""
        self.masks = _masks(game, self.tables)
        self.parents = np.array([each.parent for each in found], np.int64)
        """The seat's sequence before each."""
        self.owners, self.actions = self.masks.nonzero()
        """Of the sequences from 1 on."""
        self.size = 1 + len(self.owners)
        self._firsts = np.searchsorted(self.owners, np.arange(len(found)))
        self.levels: list[Numbers] = []
        """Those where the seat decides for the first time, for the second, and so on."""
        is_known = np.arange(self.size) == 0
        while len(level := np.flatnonzero(is_known[self.parents])):
            self.levels.append(level)
            is_known = np.append(False, np.isin(self.owners, level))

    def __len__(self) -> int:
        return len(self.parents)

    def shown(self) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """The observation and the action mask of each."""
        rows, seats = np.arange(len(self)), self.tables["current_player"]
        return self._game.engine.show_rows(self.tables, rows, seats)

    def sequences(self, states: Numbers, actions: Numbers) -> Numbers:
        """The numbers of these legal actions' sequences."""
        numbers: Numbers = self.masks.cumsum().reshape(self.masks.shape)[states, actions]
        return numbers

    def plan(self, probabilities: Floats) -> Floats:
        """The plan of a policy that has a row of probabilities for each information state."""
        own = probabilities[self.masks]
        plan = np.ones(self.size)
        for _ in self.levels:
            plan[1:] = plan[self.parents[self.owners]] * own
        return plan

    def policy(self, plan: Floats) -> Floats:
        """The inverse of `plan`. It is uniform where the plan never comes."""
        weights = np.zeros(self.masks.shape)
        weights[self.masks] = plan[1:]
        is_avoided = weights.sum(axis=1) == 0
        weights[is_avoided] = self.masks[is_avoided]
        return weights / weights.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

    def best_plan(self, payoffs: Floats) -> Floats:
        """A deterministic plan that maximises `plan @ payoffs`, by backward induction."""
        totals, chosen = payoffs.copy(), np.zeros(self.masks.shape)
        for level in reversed(self.levels):
            values = np.full(self.masks.shape, -np.inf)
            values[self.masks] = totals[1:]
            chosen[level, values[level].argmax(axis=1)] = 1
            np.add.at(totals, self.parents[level], values[level].max(axis=1))
        return self.plan(chosen)


class Endings(NamedTuple):
    """Some of the tree's leaves. Each array is (leaves, seats)."""

    sequences: NDArray[np.int32]
    payoffs: Floats
    """The returns, times the deal's probability."""


class Tree:
    def __init__(self, game: Game) -> None:
        self.game, self.deals = game, list_deals(game)
        walk = _Walk(game)
        seeds, probabilities = zip(*self.deals, strict=True)
        walk.run(np.array(seeds, np.uint64), np.array(probabilities))
        self.seats = [InformationStates(game, found) for found in walk.found]
        self.endings = walk.endings

    def payoffs(self, seat: int, plans: Sequence[Floats]) -> Floats:
        """What each of a seat's sequences earns where it ends a game, against the others' plans."""
        totals = np.zeros(self.seats[seat].size)
        for sequences, payoffs in self.endings:
            weights = payoffs[:, seat].copy()
            for rival, plan in enumerate(plans):
                if rival != seat:
                    weights *= plan[sequences[:, rival]]
            totals += np.bincount(sequences[:, seat], weights, len(totals))
        return totals


class _Found(NamedTuple):
    seed: int
    moves: list[int]
    sample: bytes
    parent: int


class _Nodes(NamedTuple):
    """Positions at one depth."""

    tables: NDArray[np.uint8]
    """As bytes, which NumPy indexes far faster than records."""
    probabilities: Floats
    sequences: NDArray[np.int32]
    moves: NDArray[np.int16]

    def take(self, rows: Any) -> "_Nodes":
        return _Nodes._make(each[rows] for each in self)


class _Walk:
    """Depth first, a block of positions at a time, so that only the leaves fill the memory."""

    def __init__(self, game: Game) -> None:
        self._game, seats = game, range(game.num_players)
        self.found: list[list[_Found]] = [[] for _ in seats]
        self.endings: list[Endings] = []
        self._first_sequences: list[dict[bytes, int]] = [{} for _ in seats]
        self._sizes = [1 for _ in seats]

    def run(self, seeds: NDArray[np.uint64], probabilities: Floats) -> None:
        game, count = self._game, len(seeds)
        what = f"the number of positions of {game.name}"
        if (estimate := count * _positions_per_deal(game)) > _PROBES_MARGIN * TREE_POSITIONS.most:
            TREE_POSITIONS.check(int(float(f"{min(estimate, _HUGE):.1g}")), f"{what}, by estimate,")
        nothing = np.zeros((count, game.num_players), np.int32), np.zeros((count, 0), np.int16)
        waiting = [_Nodes(as_bytes(game.engine.deal(seeds)), probabilities, *nothing)]
        while waiting:
            nodes = self._without_endings(waiting.pop())
            masks = _masks(game, self._records(nodes.tables))
            count += int(masks.sum())
            TREE_POSITIONS.check(count, f"{what} so far")
            children = self._children(nodes, masks)
            for first in range(0, len(children.tables), _POSITIONS_AT_ONCE):
                waiting.append(children.take(slice(first, first + _POSITIONS_AT_ONCE)))

    def _records(self, tables: NDArray[np.uint8]) -> Records:
        return tables.view(self._game.engine.table.dtype)[:, 0]

    def _without_endings(self, nodes: _Nodes) -> _Nodes:
        is_over = self._records(nodes.tables)["current_player"] == NOBODY
        if is_over.any():
            ended = nodes.take(is_over)
            returns = self._game.engine.outcomes(self._records(ended.tables)).returns
            self.endings.append(Endings(ended.sequences, returns * ended.probabilities[:, None]))
        return nodes.take(~is_over)

    def _children(self, nodes: _Nodes, masks: NDArray[np.bool_]) -> _Nodes:
        game, before = self._game, self._records(nodes.tables)
        if not masks.any(axis=1).all():
            raise ValueError(f"{game.name} has a dead end: a seat is to move, with no legal action")
        rows, actions = (np.ascontiguousarray(each) for each in masks.nonzero())
        if not len(rows):
            return nodes
        TREE_DEPTH.check(nodes.moves.shape[1] + 1)
        children, places = nodes.take(rows), np.arange(len(rows))
        after = self._records(children.tables)
        game.engine.kernels.apply_rows(after, game.engine.contents, places, actions)
        refuse_later_chance(game, before["seed"][rows], after)
        ranks = places - np.searchsorted(rows, rows)
        firsts = self._identify(nodes, masks)
        children.sequences[places, before["current_player"][rows]] = firsts[rows] + ranks
        return children._replace(moves=np.c_[children.moves, actions.astype(np.int16)])

    def _identify(self, nodes: _Nodes, masks: NDArray[np.bool_]) -> Numbers:
        """The first sequence of each position's information state.

        A sample keeps just what its seat knows, so with one seed, equal samples mean equal
        knowledge. The seat's last sequence is part of the key, which makes recall perfect.
        """
        engine, tables = self._game.engine, self._records(nodes.tables)
        movers, samples = tables["current_player"].astype(np.int64), nodes.tables.copy()
        seeds = np.zeros(len(movers), np.uint64)
        engine.kernels.resample_rows(self._records(samples), engine.contents, movers, seeds)
        parents = nodes.sequences[np.arange(len(movers)), movers]
        keys = np.c_[samples, parents[:, None].view(np.uint8)]
        distinct, examples, places = np.unique(
            keys.view(f"V{keys.shape[1]}")[:, 0], return_index=True, return_inverse=True
        )
        firsts = []
        for key, row in zip(distinct.tolist(), examples.tolist(), strict=True):
            known = self._first_sequences[seat := movers[row]]
            if key not in known:
                known[key] = self._sizes[seat]
                self._sizes[seat] += int(masks[row].sum())
                example = int(tables["seed"][row]), nodes.moves[row].tolist()
                self.found[seat].append(_Found(*example, samples[row].tobytes(), parents[row]))
            firsts.append(known[key])
        return np.array(firsts)[places]


def _masks(game: Game, tables: Records) -> NDArray[np.bool_]:
    words = np.ascontiguousarray(tables["legal"], "<u8").view(np.uint8)
    return np.unpackbits(words, axis=1, count=game.num_actions, bitorder="little").view(np.bool_)


def _positions_per_deal(game: Game) -> float:
    """Knuth's estimate: along a random game, the product of the numbers of legal actions."""
    batch = game.batch(_PROBES, derive_seeds(_PROBES, 0, "probes"), auto_reset=False)
    step, widths, total = batch.reset(), np.ones(_PROBES), 1.0
    for _ in range(TREE_DEPTH.most):
        widths *= step.action_mask.sum(axis=1)
        total += widths.mean()
        has_dead_end = not widths[~step.done].all()  # The walk will report it.
        if step.done.all() or has_dead_end or total > _HUGE:
            break
        step = batch.step(batch.random_actions())
    return total
