"""Following every legal action reaches exactly the outcomes that brute force allows."""

import random

import pytest

from pastryzoo.envs.state import table_of
from pastryzoo.envs.sweet_mess.model.components import ICON_SETS
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.model.tasks import TASK_NAMES
from pastryzoo.envs.sweet_mess.observation.description import counted
from tests.envs.sweet_mess import oracle
from tests.envs.sweet_mess.oracle import BASICS, SIZES, SUPER
from tests.envs.sweet_mess.scenes import ICONS, TOKENS, Scene, recipe

PLACES = [f"{level}.{place}" for level in "12" for place in "1234"]
IDLE_TOOL = "draw 2 tools"
"""A player who holds a tool is always asked, so the turn stops where the effect does."""


def trials(quick):
    """Gives a test `rngs`: `quick` seeded generators, and in a soak 20 times as many others."""
    few = pytest.param(range(quick), id="few")
    many = pytest.param(range(quick, 21 * quick), marks=pytest.mark.soak, id="many")
    return pytest.mark.parametrize("rngs", [few, many], indirect=True)


@pytest.fixture
def rngs(request):
    return map(random.Random, request.param)


def random_storage(rng):
    """From empty to full, and of few types as often as of many."""
    tokens = [*rng.sample(BASICS, rng.randint(2, 6)), *[SUPER] * rng.randint(0, 2)]
    storage = [[] for _ in SIZES]
    for _ in range(rng.choice([4, 10, 20, 60])):
        slot = rng.choice(storage)
        slot.append(rng.choice(tokens))
        if not oracle.is_legal_storage(storage):
            slot.pop()
    return storage


def random_supply(rng):
    return {token: rng.choice([0, 1, 2, 14]) for token in TOKENS}


def text_of(storage):
    singles = [token for slot in storage[:4] for token in slot]
    return " | ".join(map(" ".join, [singles, *storage[4:]]))


def stored(table):
    storage = table.players[0].storage
    slots = zip(
        storage.basic.tolist(), storage.basics.tolist(), storage.supers.tolist(), strict=True
    )
    return oracle.canonical(
        [[BASICS[basic]] * basics + [SUPER] * supers for basic, basics, supers in slots]
    )


def endings(scene, first_move, last_task=None):
    """The tables on which `first_move` can end: with nothing half done, or at `last_task`."""
    if first_move not in scene.legal():
        return []
    waiting, seen, found = [scene.play(first_move).state], set(), []
    while waiting:
        state = waiting.pop()
        if (record := table_of(state).tobytes()) in seen:
            continue
        seen.add(record)
        table = Table(table_of(state)[0])
        if not table.depth or TASK_NAMES[table.agenda[table.depth - 1].kind] == last_task:
            found.append(table)
            continue
        assert state.legal_actions(), state.to_text()
        for action in state.legal_actions():
            waiting.append(state.clone())
            waiting[-1].apply(action)
    return found


def effect_endings(effect, in_full, **setting):
    """`effect` comes from a tool, or else is the bonus of a recipe that a tool completes."""
    if in_full:
        scene = Scene(tools=[effect, IDLE_TOOL], **setting)
    else:
        scene = Scene(tools=["advance one", IDLE_TOOL], bench={0: recipe(bonus=effect)}, **setting)
    return endings(scene, "tool 1 first")


@trials(40)
def test_taking_from_a_bowl(rngs):
    for rng in rngs:
        storage, tokens = random_storage(rng), rng.choices(TOKENS, k=rng.randint(1, 4))
        setting = {"storage": text_of(storage), "bowls": {"a1": " ".join(tokens)}}
        found = {
            (stored(table), tuple(sorted(counted(table.bowls[0].tolist(), TOKENS))))
            for table in effect_endings("take bowl", True, **setting)
        }
        assert found == oracle.bowl_picks(storage, tokens), setting


@trials(40)
def test_taking_leftovers(rngs):
    for rng in rngs:
        storage, spaces = random_storage(rng), rng.choices([None, *rng.sample(TOKENS, 2)], k=3)
        north = " ".join(token or "-" for token in spaces)
        setting = {"storage": text_of(storage), "leftovers": {"north": north}}
        scene = Scene(tools=[IDLE_TOOL], **setting).play("centre leftovers")
        found = {
            (stored(table), tuple((*TOKENS, None)[token] for token in table.leftovers[:3]))
            for table in endings(scene, "leftovers north")
        }
        assert found == oracle.leftover_picks(storage, spaces), setting


@trials(30)
@pytest.mark.parametrize("in_full", [True, False], ids=["tool", "reward"])
def test_gaining(rngs, in_full):
    for rng in rngs:
        storage, supply = random_storage(rng), random_supply(rng)
        wanted = [*rng.choices(TOKENS, k=rng.randint(0, 2)), *["choice"] * rng.randint(0, 2)]
        wanted = wanted or rng.choices(TOKENS, k=4)
        effect = "gain " + " and ".join(f"1 {token}" for token in wanted)
        setting = {"storage": text_of(storage), "supply": supply}
        found = set(map(stored, effect_endings(effect, in_full, **setting)))
        assert found == oracle.gains(storage, supply, wanted, in_full), (effect, setting)


@trials(15)
@pytest.mark.parametrize("in_full", [True, False], ids=["tool", "reward"])
def test_swapping(rngs, in_full):
    for rng in rngs:
        storage, count = random_storage(rng), rng.randint(1, 3)
        # The more swaps, the fewer types in the supply, or there would be too many ways.
        supply = dict.fromkeys(BASICS, 0) | dict.fromkeys(rng.sample(BASICS, 4 - count), 1)
        setting = {"storage": text_of(storage), "supply": supply}
        found = set(map(stored, effect_endings(f"swap {count}", in_full, **setting)))
        assert found == oracle.swaps(storage, supply, count, in_full), (count, setting)


def random_cost(rng, storage):
    """Mostly of types that are stored, so that about half can be paid."""
    likely = [*BASICS, *(token for slot in storage for token in slot * 2 if token != SUPER)]
    named = rng.choices(likely, k=rng.randint(0, 3))
    groups = rng.choice([[], [], [2], [2], [3], [4], [2, 2], [3, 2]])
    return named, groups, rng.choice([0, 0, 1, 2] if named or groups else [1, 3])


@trials(100)
def test_paying_for_a_recipe(rngs):
    counts = set()
    for rng in rngs:
        storage = random_storage(rng)
        named, groups, any_count = random_cost(rng, storage)
        jars = rng.sample(BASICS, rng.choice([0, 0, 1, 2, 4]))
        favourite, side = rng.choice(BASICS), rng.choice("ab")
        cost = [*(f"1 {basic}" for basic in named), *(f"{size} matching" for size in groups)]
        cost += [f"{any_count} any"] if any_count else []
        setting = {"storage": text_of(storage), "jars": " ".join(jars), "side": side}
        market = dict.fromkeys(PLACES) | {"2.1": recipe(" + ".join(cost))}
        setting |= {"favourite": favourite, "market": market}
        scene = Scene(tools=["prepare"], **setting)
        found = set(map(stored, endings(scene, "tool 1 first", "place recipe")))
        expected = oracle.payments(storage, named, groups, any_count, jars, favourite, side)
        assert found == expected, setting
        counts.add(min(len(found), 2))
    assert counts == {0, 1, 2}


@trials(60)
def test_claiming_an_award(rngs):
    counts = set()
    for rng in rngs:
        designs = rng.sample(ICON_SETS[: rng.choice([3, 9, len(ICON_SETS)])], 3)
        cards = rng.choices(designs, k=rng.randint(1, 7))
        shelf, icon = rng.choice(["top", "bottom"]), rng.choice(ICONS)
        scene = Scene(step="awards", tools=[IDLE_TOOL], completed=map(" + ".join, cards))
        found = {
            oracle.without(cards, counted(table.players[0].face_up.tolist(), ICON_SETS))
            for table in endings(scene, f"claim {shelf} {icon}", "toque")
        }
        assert found == oracle.claims(cards, icon, shelf), (cards, shelf, icon)
        counts.add(min(len(found), 2))
    assert counts == {0, 1, 2}
