"""Checks of hidden information on pairs of states that are made without `resample`.

A fact that `resample` keeps is the same in every sample, and a sample inherits its history. So
comparing a state with its samples can find neither kind of leak.
"""

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.events import StateEvents
from pastryzoo.envs.history import History
from pastryzoo.envs.kit.check.dictionaries import Path, change, leaves, through_json
from pastryzoo.envs.kit.check.harness import STRETCH, Harness, after, expect, record, varied_action
from pastryzoo.envs.kit.check.information import difference, sight
from pastryzoo.envs.state import State, history_of, table_of

_DEALS = 48
_PAIRS = 4
_MOST_MOVES = 20 * STRETCH


def secret_moves_stay_secret(harness: Harness) -> None:
    """A rival makes one move or another."""
    rng = random.Random(0)
    for number, state in enumerate(harness.positions()):
        rivals, legal = set(harness.seats) - {state.current_player}, state.legal_actions()
        if rivals and len(legal) > 1:
            first, second = rng.sample(legal, 2)
            harness.trace(f"either of the moves {first} and {second}")
            seat = sorted(rivals)[number % len(rivals)]
            _compare(after(state.clone(), [first]), after(state, [second]), seat)


def hidden_deals_stay_hidden(harness: Harness) -> None:
    """Two deals read the same to a seat, and are played alike until it sees them differ."""
    rng = random.Random(0)
    deals = [harness.start(seed) for seed in range(_DEALS * harness.effort)]
    for seat in harness.seats:
        by_text = defaultdict(list)
        for seed, deal in enumerate(deals):
            harness.visit(seed)
            by_text[deal.to_text(seat)].append(seed)
        pairs = [pair for seeds in by_text.values() for pair in itertools.pairwise(seeds)]
        for first, second in rng.sample(pairs, min(len(pairs), _PAIRS * harness.effort)):
            harness.trace([f"either of new_state({first}) and new_state({second})"])
            for state, twin in _in_step(harness, deals[first], deals[second], rng):
                if not _compare(state, twin, seat):
                    break


def samples_keep_nothing_hidden(harness: Harness) -> None:
    """A stored deal is changed where deals differ. A large game's deals never read the same."""
    game, rng = harness.game, random.Random(0)
    deals = [game._store(table_of(harness.start(seed))) for seed in range(_DEALS)]
    original = harness.start(0).to_dict()
    state = _without_events(game.state_from_dict(original))
    for changes in _changes([leaves(deal) for deal in deals], 2 * _PAIRS * harness.effort**2, rng):
        data = through_json(original)
        remark = ["new_state(0)", f"either that or its to_dict() with {change(data, changes)}"]
        harness.trace([*remark])
        try:
            twin = _without_events(game.state_from_dict(data))
        except ValueError:
            continue
        for seat in harness.seats:
            if not _same_sample(state, twin, seat) and _matters(harness, state, twin, seat, rng):
                harness.trace([*remark])
                _compare(state, twin, seat)


def _without_events(state: State) -> State:
    """A stored state's events are made again from its seed, which a twin may not have."""
    table, entries = table_of(state), history_of(state).entries(state.game)
    none = StateEvents.none_before(state.game, duplicate(table))
    return State(state.game, table, History(duplicate(table), entries, none))


def _changes(
    deals: list[dict[Path, Any]], swaps: int, rng: random.Random
) -> Iterator[dict[Path, Any]]:
    """Changes to the first deal that keep its cards: new values for generators, and swaps."""
    first = deals[0]
    seen = {path: {deal.get(path) for deal in deals} for path in first}
    yield from ({path: deals[1].get(path)} for path in first if len(seen[path]) == len(deals))
    varying = [path for path in first if 1 < len(seen[path]) < len(deals)]
    for path in rng.choices(varying, k=swaps) if varying else ():
        # Only to places where some deal has that value, or the twin could be an impossible deal.
        others = [
            other
            for other in varying
            if first[path] in seen[other] and first[other] in seen[path] - {first[path]}
        ]
        if others:
            other = rng.choice(others)
            yield {path: first[other], other: first[path]}


def _matters(harness: Harness, state: State, twin: State, seat: int, rng: random.Random) -> bool:
    """Whether a difference that `seat` cannot see now is seen by anyone later.

    One that never is, such as the order of the cards in a hand, may be kept by `resample`.
    """
    if state.to_text(seat) != twin.to_text(seat):
        return False
    return any(
        (one.observe(each) != other.observe(each)).any() or one.scores() != other.scores()
        for one, other in itertools.islice(_in_step(harness, state, twin, rng), _MOST_MOVES)
        for each in harness.seats
    )


def _in_step(
    harness: Harness, state: State, twin: State, rng: random.Random
) -> Iterator[tuple[State, State]]:
    """Copies of both states, and again after each move that both allow."""
    state, twin = state.clone(), twin.clone()
    yield state, twin
    while not state.is_over and (action := varied_action(state, rng)) in twin.legal_actions():
        harness.apply(state, action)
        twin.apply(action)
        yield state, twin


def _same_sample(state: State, twin: State, seat: int) -> bool:
    return record(state.resample(seat, seed=0)) == record(twin.resample(seat, seed=0))


def _compare(state: State, twin: State, seat: int) -> bool:
    """Check two states whose pasts `seat` cannot tell apart. Returns whether it still cannot."""
    if state.is_over or twin.is_over or record(state) == record(twin):
        return False
    if _same_sample(state, twin, seat):
        parts = _parts_that_differ(state, twin, seat)
        expect(not parts, f"leak in seat {seat}'s {parts}: it tells apart what resample does not")
        return True
    if state.history(seat) == twin.history(seat):
        parts = _parts_that_differ(state, twin, seat)
        expect(parts, f"leak: resample keeps a hidden fact: the two look the same to seat {seat}")
        expect(
            parts not in ("observation", "events", "observation, events"),
            f"leak in seat {seat}'s {parts}: it tells the two apart, "
            "though the seat's text, dictionary and history do not",
        )
    return False


def _parts_that_differ(state: State, twin: State, seat: int) -> str:
    sights = [sight(state, seat), sight(twin, seat)]
    # A history may tell in which order cards were drawn, though the rules then forget it.
    for each, name in itertools.product(sights, ["history", "spectator's history"]):
        each[name] = sorted(re.findall(r"\w+", repr(each[name])))
    for each in sights:
        each["events"].sort()
    return difference(*sights)


CHECKS = (secret_moves_stay_secret, hidden_deals_stay_hidden, samples_keep_nothing_hidden)
