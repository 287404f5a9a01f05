"""An observation, read back into the engine's own records, and the prospects of a storage."""

import numpy as np

from pastryzoo.agents.sweet_mess import pantry
from pastryzoo.agents.sweet_mess.encoding import habits
from pastryzoo.agents.sweet_mess.encoding.habits import SLOT_OFFSET, Debt
from pastryzoo.agents.sweet_mess.encoding.trophies import Icons, count_icons, gain_from
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_floats, scratch_record
from pastryzoo.envs.core.records import Grid, Record, Row, Vector, flag, float32, int32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.card_features import CostFeatures
from pastryzoo.envs.sweet_mess.model.components import (
    BASICS,
    MARKET_SIZE,
    NONE,
    ROW_SIZE,
    SUPER,
    TOKENS,
)
from pastryzoo.envs.sweet_mess.model.content import Card
from pastryzoo.envs.sweet_mess.model.state import Player, Storage
from pastryzoo.envs.sweet_mess.observation.tensor import Observation, PlayerFeatures
from pastryzoo.envs.sweet_mess.rules.storage import store

SUPER_LEFTOVERS, SOLO = 0, 3
"""Places in the observation's `modules`."""

RESERVED = MARKET_SIZE
RECIPES = MARKET_SIZE + 1
FAR = 7
NEARNESS = np.append(0.6 ** np.arange(FAR), 0)
"""By the number of tokens short."""
_ANY_TOKEN = 0.3
"""What a token is worth to a player that no recipe on offer needs it for."""

# The facts of a prospect. The first two begin a run with one for each recipe, by rank.
NEAR, AFFORDABLE = 0, RECIPES
(
    BEST_OF_LEVEL_ONE,
    BEST_OF_LEVEL_TWO,
    BEST_AFFORDABLE,
    TWO_AT_ONCE,
    ALL_RECIPES,
    STORED,
    SUPERS,
    CHEF_READY,
    FREE_SINGLES,
    FREE_PAIRS,
    FREE_QUAD,
    BEGUN_ROOM,
    STACKED,
    TYPES,
    BENEFIT,
    FACTS,
) = range(2 * RECIPES, 2 * RECIPES + 16)


class Prospect(Record):
    """What a storage is good for."""

    facts: Row[float] = float32(FACTS)
    promise: float = float32()
    """The facts in one figure, to guess which source a player would pick."""


class Offer(Record):
    """A recipe in the market, or the observer's reserved one."""

    card: Card = nested(Card)
    cost: pantry.Cost = nested(pantry.Cost)
    is_there: bool = flag()
    rank: int = int32()
    """Level 1 from the nearest to being affordable, then level 2, then the reserved recipe."""
    short: int = int32()
    fit: float = float32()
    """What its icons add to the promise of awards."""
    worth: float = float32()
    threats: int = int32()
    """The rivals who can afford it."""


class Reading(Record):
    player: Player = nested(Player)
    icons: Icons = nested(Icons)
    offers: Row[Offer] = nested(Offer, RECIPES)
    taken: Card = nested(Card)
    """The recipe that is being paid for."""
    debt: Debt = nested(Debt)
    """What is left to pay for it."""
    named_group: int = int32()
    needed: Row[float] = float32(BASICS)
    wanted: Vector = int32(TOKENS)
    """The tokens, from the one that would help most."""
    wishes: Grid[float] = float32(2, TOKENS)
    """What each token is worth to the observer, and to the next player."""
    best_offers: Row[float] = float32(MAX_SEATS)
    """For each seat, the worth of its best recipe, faded for each token short."""
    now: Prospect = nested(Prospect)


new_player = scratch_record(Player)


@compiled
def read(seen: Observation, reading: Reading) -> None:
    _read_chef(seen.players[0], reading.player)
    _read_storage(seen.players[0], reading.player.storage)
    count_icons(seen.players[0], reading.icons)
    _read_offers(seen, reading)
    _weigh_tokens(reading)
    _read_rivals(seen, reading)
    settled = new_player()
    copy_record(settled, reading.player)
    if seen.task.kind[tasks.NAME_GROUP] or seen.task.kind[tasks.PAY]:
        _read_debt(seen, reading)
        debt = habits.new_debt()
        copy_record(debt, reading.debt)
        habits.pay_off(debt, settled, reading.needed)
        purse = _purse_of(settled)
        for place in range(RECIPES):
            reading.offers[place].short = _tokens_short(purse, reading.offers[place])
    _rank(reading.offers)
    foresee(seen, reading, settled, NONE, reading.now)
    facts = reading.now.facts
    reading.best_offers[0] = max(facts[BEST_OF_LEVEL_ONE], facts[BEST_OF_LEVEL_TWO]) / 2


@compiled
def _read_chef(seen: PlayerFeatures, player: Player) -> None:
    for basic in range(BASICS):
        player.jars[basic] = seen.jars[basic]
        player.favourite = max(player.favourite, basic * seen.favourite[basic])
    player.chef_side = parts.SIDE_B if seen.chef_side[parts.SIDE_B] else parts.SIDE_A


@compiled
def _read_storage(seen: PlayerFeatures, storage: Storage) -> None:
    for slot in range(parts.SLOTS):
        storage.basic[slot] = NONE
    for place in range(parts.PLACES):
        for token in range(TOKENS):
            for _ in range(seen.storage[place, token]):
                # A made-up observation may hold more than fits.
                slot = place + SLOT_OFFSET
                if storage.basics[slot] + storage.supers[slot] < parts.SLOT_SIZES[slot]:
                    store(storage, place * TOKENS + token)


@compiled
def _read_cost(cost: CostFeatures, card: Card) -> None:
    total = cost.any
    for basic in range(BASICS):
        card.named[basic] = cost.named[basic]
        total += cost.named[basic]
    for group in range(len(card.groups)):
        card.groups[group] = cost.groups[group]
        total += cost.groups[group]
    card.any, card.total, card.points = cost.any, total, cost.points


@compiled
def _read_offers(seen: Observation, reading: Reading) -> None:
    own = seen.players[0]
    for place in range(MARKET_SIZE):
        offer, recipe = reading.offers[place], seen.market[place]
        offer.is_there = recipe.kind.level[0] + recipe.kind.level[1] > 0
        offer.fit = gain_from(seen, reading.icons, recipe.kind.icons, 1)
        _read_cost(recipe.cost, offer.card)
    for slot in range(parts.BENCH_SLOTS):
        if own.reserved_slot[slot]:
            offer = reading.offers[RESERVED]
            offer.is_there = True
            offer.fit = gain_from(seen, reading.icons, own.bench[slot].icons, 1)
            _read_cost(own.reserved, offer.card)
    for place in range(RECIPES):
        offer = reading.offers[place]
        offer.short = min(seen.shortfall[place], FAR) if offer.is_there else FAR
        offer.worth = (offer.card.points + offer.fit) / 10
        pantry.write_cost(offer.cost, offer.card)


@compiled
def _read_rivals(seen: Observation, reading: Reading) -> None:
    for seat in range(1, MAX_SEATS):
        if seen.players[seat].present and not seen.board.modules[SOLO]:
            rival = new_player()
            _read_chef(seen.players[seat], rival)
            for token in range(TOKENS):
                rival.storage.totals[token] = seen.players[seat].stored[token]
            purse = _purse_of(rival)
            for place in range(MARKET_SIZE):
                offer = reading.offers[place]
                short = _tokens_short(purse, offer)
                promise = offer.worth * NEARNESS[short]
                offer.threats += short == 0
                reading.best_offers[seat] = max(reading.best_offers[seat], promise)
                for basic in range(BASICS * (seat == 1 and short > 0)):
                    held = rival.storage.totals[basic] + rival.jars[basic]
                    reading.wishes[1, basic] += promise * (offer.card.named[basic] > held) / 4
    for who in range(2):
        most = 0.0
        for basic in range(BASICS):
            reading.wishes[who, basic] += _ANY_TOKEN
            most = max(most, reading.wishes[who, basic])
        reading.wishes[who, SUPER] = most + _ANY_TOKEN


@compiled
def _purse_of(player: Player) -> tuple[int, int]:
    """What the tokens and jars can pay as: with the chef's power, and without it."""
    tokens, jars = pantry.pantry_of(player.storage.totals), 0
    for basic in range(BASICS):
        jars |= player.jars[basic] << basic
    return pantry.add(pantry.with_chef(tokens, player), jars), pantry.add(tokens, jars)


@compiled
def _tokens_short(purse: tuple[int, int], offer: Offer) -> int:
    short = min(pantry.missing(purse[0], offer.cost), pantry.missing(purse[1], offer.cost))
    return min(short, FAR) if offer.is_there else FAR


@compiled
def _weigh_tokens(reading: Reading) -> None:
    player, wishes = reading.player, scratch_floats(BASICS)
    for basic in range(BASICS):
        held = player.storage.totals[basic] + player.jars[basic]
        is_chefs = basic == player.favourite and player.chef_side == parts.SIDE_A
        wishes[basic] = 0.02 * held + 0.5 * (is_chefs and player.storage.totals[basic] == 0)
        reading.needed[basic] = 0.1 + 0.5 * is_chefs
        for place in range(RECIPES):
            offer = reading.offers[place]
            weight = offer.worth * NEARNESS[offer.short] * (1 + (place == RESERVED))
            named = offer.card.named[basic]
            reading.needed[basic] += weight * named
            is_grouped = named == 0 and 0 < held < offer.card.groups[0]
            wishes[basic] += weight * ((named > held) + 0.5 * is_grouped) * (offer.short > 0)
        reading.wishes[0, basic] = wishes[basic] / 4
    reading.wanted[0] = SUPER
    for basic in range(BASICS):
        rank = 1
        for other in range(BASICS):
            is_level = wishes[other] == wishes[basic]
            rank += wishes[other] > wishes[basic] or (is_level and other < basic)
        reading.wanted[rank] = basic


@compiled
def _read_debt(seen: Observation, reading: Reading) -> None:
    task, debt = seen.task, reading.debt
    _read_cost(task.recipe.cost, reading.taken)
    reading.named_group = NONE
    for basic in range(BASICS):
        if task.group[basic]:
            reading.named_group = basic
    if task.kind[tasks.NAME_GROUP]:
        habits.owe(debt, reading.player, reading.taken, reading.named_group, NONE)
        return
    debt.any = task.due[SUPER]
    for basic in range(BASICS):
        debt.named[basic] = max(task.due[basic] - task.paid[basic], 0)
    for token in range(TOKENS):
        for _ in range(task.paid[token] - (0 if token == SUPER else task.due[token])):
            habits.credit(debt, reading.player, token)


@compiled
def _rank(offers: Row[Offer]) -> None:
    offers[RESERVED].rank = RESERVED
    for place in range(MARKET_SIZE):
        first, offer = place // ROW_SIZE * ROW_SIZE, offers[place]
        offer.rank = first
        for other in range(first, first + ROW_SIZE):
            edge = offer.short - offers[other].short + (offers[other].worth - offer.worth) / 16
            offer.rank += edge > 0 or (edge == 0 and other > place)


@compiled
def foresee(seen: Observation, reading: Reading, player: Player, gone: int, out: Prospect) -> None:
    """The prospects of the observer if it were `player`, and the offer `gone` were taken."""
    facts, storage = out.facts, player.storage
    for fact in range(FACTS):
        facts[fact] = 0
    stored, jars = storage.totals[SUPER], 0
    lacks, wants = 0, 0
    for basic in range(BASICS):
        count = storage.totals[basic]
        stored, jars = stored + count, jars + player.jars[basic]
        facts[STACKED] += max(min(count + player.jars[basic], 4) - 1, 0) / 2
        facts[TYPES] += (count + player.jars[basic] > 0) / 2
        lacks += max(seen.benefit_needs[basic] - count, 0)
        wants += seen.benefit_needs[basic]
    facts[STORED], facts[SUPERS] = stored / 3, storage.totals[SUPER]
    facts[BENEFIT] = wants > 0 and lacks == 0
    chefs_token = player.favourite if player.chef_side == parts.SIDE_A else SUPER
    facts[CHEF_READY] = storage.totals[chefs_token] > 0
    for slot in range(parts.SLOTS):
        held, size = storage.basics[slot] + storage.supers[slot], parts.SLOT_SIZES[slot]
        if slot < parts.SINGLES:
            facts[FREE_SINGLES] += (held == 0) / 2
        elif storage.basic[slot] == NONE:
            facts[FREE_QUAD if size == 4 else FREE_PAIRS] += 1 - held / size
        else:
            facts[BEGUN_ROOM] += (size - held) / 2

    purse = _purse_of(player)
    best, best_short, best_total = 0.0, FAR, 0
    second, second_short, second_total = 0.0, FAR, 0
    for place in range(RECIPES):
        offer = reading.offers[place]
        if place == gone or not offer.is_there:
            continue
        short = _tokens_short(purse, offer)
        promise = offer.worth * NEARNESS[short]
        facts[NEAR + offer.rank], facts[AFFORDABLE + offer.rank] = 2 * NEARNESS[short], short == 0
        facts[ALL_RECIPES] += promise
        if place == RESERVED:
            continue
        level = BEST_OF_LEVEL_ONE + place // ROW_SIZE
        facts[level] = max(facts[level], 2 * promise)
        facts[BEST_AFFORDABLE] = max(facts[BEST_AFFORDABLE], (short == 0) * offer.worth)
        if promise > best:
            second, second_short, second_total = best, best_short, best_total
            best, best_short, best_total = promise, short, offer.card.total
        elif promise > second:
            second, second_short, second_total = promise, short, offer.card.total
    both_short = max(best_short + second_short, best_total + second_total - stored - 2 * jars)
    facts[TWO_AT_ONCE] = 2 * NEARNESS[min(both_short, FAR)]
    out.promise = best + 0.15 * facts[ALL_RECIPES] + 0.2 * facts[STORED] + 0.1 * facts[SUPERS]
    out.promise += facts[NEAR + RESERVED] / 2
