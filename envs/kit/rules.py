"""`Rules`: a game's records and compiled functions, and their adapter to the engine."""

import dataclasses
import hashlib
from collections.abc import Callable
from types import ModuleType
from typing import Any

from pastryzoo.envs.core.contract import NOBODY, BaseContent, BaseTable
from pastryzoo.envs.core.features import Layout
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import clear_record, overlay
from pastryzoo.envs.core.legal import Legal, forbid_all
from pastryzoo.envs.core.records import Record, Records
from pastryzoo.envs.core.rng import RNG, new_rng, random_bits, seed_rng

_DEAL_STREAM, _MOVE_STREAM = range(2)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    """A game's records, and the `@compiled` functions that play it.

    :param table: The record of one game's whole state.
    :param observation: The record of `feature`s that a seat observes.
    :param deal: `deal(table, content, rng)` sets up a game on a zeroed table.
    :param allow_actions: `allow_actions(table, content, legal)` allows the current player's moves.
    :param apply: `apply(table, content, action, rng)` makes a move, and sets `current_player`.
    :param observe: `observe(table, content, seat, seen)` fills a zeroed observation.
    :param resample: `resample(table, content, seat, rng)` redraws all that the seat does not know.
    :param score: `score(table, content, seat)` gives a seat's points, from public facts alone.
    :param standing: The same, but with tie-breaks: the highest wins. By default, `score`.
    :param content: The record of what stays the same through a game, such as its options.
    :param margin_unit: The lead in points that `reward="margin"` counts as 1.
    """

    table: type[BaseTable]
    observation: type[Record]
    deal: Callable[[Any, Any, RNG], None]
    allow_actions: Callable[[Any, Any, Legal], None]
    apply: Callable[[Any, Any, int, RNG], None]
    observe: Callable[[Any, Any, int, Any], None]
    resample: Callable[[Any, Any, int, RNG], None]
    score: Callable[[Any, Any, int], int]
    standing: Callable[[Any, Any, int], int] | None = None
    content: type[BaseContent] = BaseContent
    margin_unit: float = 10.0


def engine_rules(rules: Rules, layout: Layout, name: str) -> Any:
    """The rules as `core.contract.Rules`, which must also keep `legal` and `seed` up to date."""
    own_deal, own_apply, own_resample = rules.deal, rules.apply, rules.resample
    own_observe, allow_actions = rules.observe, rules.allow_actions
    shape = repr((rules.observation.dtype, layout.scale.tolist())).encode()
    shape_hash = int(hashlib.sha256(shape).hexdigest(), 16)
    casts = _module(name, [shape_hash], as_observation=overlay(rules.observation))

    @compiled
    def update_legal(table: Any, content: Any) -> None:
        forbid_all(table.legal)
        if table.current_player != NOBODY:
            allow_actions(table, content, table.legal)

    @compiled
    def update_first(tables: Records, contents: Records) -> None:
        update_legal(tables[0], contents[0])

    @compiled
    def deal(table: Any, content: Any) -> None:
        rng = new_rng()
        seed_rng(rng, table.seed, _DEAL_STREAM, 0)
        own_deal(table, content, rng)
        update_legal(table, content)

    @compiled
    def apply(table: Any, content: Any, action: int) -> None:
        rng = new_rng()
        seed_rng(rng, table.seed, _MOVE_STREAM, 0)
        unused = rng.state
        own_apply(table, content, action, rng)
        # A move without chance leaves the chance to come as it was, for paired deals.
        if rng.state != unused:
            table.seed = random_bits(rng)
        update_legal(table, content)

    @compiled
    def observe(table: Any, content: Any, seat: int, out: Any) -> None:
        seen = casts.as_observation(out)
        clear_record(seen)
        own_observe(table, content, seat, seen)

    @compiled
    def resample(table: Any, content: Any, seat: int, rng: RNG) -> None:
        table.seed = random_bits(rng)
        own_resample(table, content, seat, rng)
        update_legal(table, content)

    members = {
        "deal": deal,
        "apply": apply,
        "observe": observe,
        "resample": resample,
        "score": rules.score,
        "standing": rules.standing or rules.score,
        "update_first": update_first,
        "MARGIN_UNIT": float(rules.margin_unit),
    }
    return _module(name, [*members.values()], SCALE=layout.scale, **members)


def _module(name: str, made_of: list[Any], **members: Any) -> Any:
    """Compiled code can look names up only in a module. `made_of` is its key in the cache."""
    module = ModuleType(name)
    vars(module).update(members, made_of=made_of)
    return module
