"""The terms of each move: facts about what it would do."""

from pastryzoo.agents.network.terms import Outputs, Terms, add
from pastryzoo.agents.sweet_mess.encoding import habits, leavings, sources, trophies
from pastryzoo.agents.sweet_mess.encoding.inputs import PREPARING
from pastryzoo.agents.sweet_mess.encoding.reading import (
    BEST_AFFORDABLE,
    FACTS,
    NEARNESS,
    RESERVED,
    Prospect,
    Reading,
    foresee,
)
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_counts, scratch_record
from pastryzoo.envs.core.records import Record, flag, int32, nested
from pastryzoo.envs.sweet_mess.model import actions, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.card_features import EffectFeatures
from pastryzoo.envs.sweet_mess.model.components import BASICS, BOWLS, ICONS, NONE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.state import Player
from pastryzoo.envs.sweet_mess.observation.tensor import Observation
from pastryzoo.envs.sweet_mess.rules.bowls import bowls_at, displays_at
from pastryzoo.envs.sweet_mess.rules.storage import storable, store

_OTHER_EFFECTS = tasks.FIRST_STEP_KIND - 1
_EFFECT_FACTS = 3 + _OTHER_EFFECTS
_FROM_BOWL, _FROM_DISPLAY = 0, 1
"""Among the actions of a box."""

_outputs = Outputs()
_CHANGE = _outputs.run(FACTS)
_SIDE_B, _FAVOURITE_DEMAND = _outputs.run(), _outputs.run()
_BOX_ACTION, _BOX_OTHER = _outputs.run(parts.BOX_ACTIONS), _outputs.run(parts.BOX_ACTIONS)
_STEP = _outputs.run(actions.TOOL - actions.SPEND_GOLDEN)
_TOOL, _SKIP, _DONE, _LEAVE = (_outputs.run() for _ in range(4))
_EFFECT, _DISCARDED = _outputs.run(_EFFECT_FACTS), _outputs.run(_EFFECT_FACTS)
_SOURCE_PROMISE, _SOURCE_UNLOCKS = _outputs.run(2), _outputs.run(2)
"""For a bowl, and for a display."""
_MESS, _SUPERS_SPILT, _LEFTOVERS_SPILT, _LEFT_BEHIND, _GOLDEN = (_outputs.run() for _ in range(5))
_BEST_LEFT = _outputs.run(leavings.BEST)
_PLACE, _COMPANY = _outputs.run(3), _outputs.run(3)
"""For a single, the quad and a pair."""
_SUPER_GUEST, _JAR, _JAR_DEMAND, _JAR_FAVOURITE = (_outputs.run() for _ in range(4))
_POINTS, _FIT, _LEVEL_TWO, _COST, _THREATS, _NEAR, _SHORT, _BONUS = (
    _outputs.run() for _ in range(8)
)
_PAIRED_ICONS, _THIRD_ICON, _CLOSED_ICONS = (_outputs.run() for _ in range(3))
_SLOT, _SLOT_ICONS, _SLOT_BEHIND = _outputs.run(parts.BENCH_SLOTS), _outputs.run(), _outputs.run()
_SHELF, _WILD_ICONS = _outputs.run(parts.SHELVES), _outputs.run(parts.SHELVES)
_TILE, _TILE_DROP, _PROMISE_SPENT, _ICONS_COMING, _FLIP_MATCHES, _FLIP_OTHERS = (
    _outputs.run() for _ in range(6)
)
OUTPUTS = _outputs.count


class Sequel(Record):
    """What a move leads to. Its terms are added last, in one place, to keep the code small."""

    player: Player = nested(Player)
    has_changed: bool = flag()
    sources: int = int32()
    """A set of them, of which the best would be taken."""
    emptied: int = int32()
    """The source that would be left empty."""
    offer: int = int32()
    """The recipe that would be taken."""
    effect: EffectFeatures = nested(EffectFeatures)
    has_effect: bool = flag()
    debt: habits.Debt = nested(habits.Debt)
    is_paying: bool = flag()


_new_sequel, _new_prospect = scratch_record(Sequel), scratch_record(Prospect)


@compiled
def describe_move(
    seen: Observation, reading: Reading, hauls: sources.Hauls, terms: Terms, action: int
) -> None:
    sequel = _new_sequel()
    copy_record(sequel.player, reading.player)
    sequel.offer = sequel.emptied = NONE
    if action < actions.HAND:
        _describe_step(seen, reading, terms, sequel, action)
    elif action < actions.LEAVE:
        sequel.sources = _sources_of(seen, action)
    elif action < actions.SLOT:
        _describe_trade(seen, reading, terms, sequel, action)
    elif action < actions.CLAIM:
        _describe_slot(seen, terms, sequel, action - actions.SLOT)
    elif action < actions.FLIP:
        _describe_claim(seen, reading, terms, action - actions.CLAIM)
    elif action < actions.TOQUE:
        _describe_flip(seen, reading, terms, action - actions.FLIP)
    elif action < actions.SKIP:
        _bring(sequel, seen.board.toque[action - actions.TOQUE])
        add(terms, _GOLDEN, seen.toque_golden[action - actions.TOQUE])
    else:
        add(terms, _SKIP if action == actions.SKIP else _DONE, 1)

    if sequel.has_effect:
        _describe_effect(reading, terms, sequel)
    if sequel.offer != NONE:
        _describe_recipe(seen, reading, terms, sequel, action)
    if sequel.is_paying:
        habits.pay_off(sequel.debt, sequel.player, reading.needed)
    prospect = _new_prospect()
    if sequel.sources:
        source = sources.best_source(seen, reading, hauls, sequel.sources)
        _describe_source(reading, terms, source, hauls.of[source])
        copy_record(prospect, hauls.of[source].prospect)
        if hauls.of[source].stored and not hauls.of[source].left:
            sequel.emptied = source
    elif sequel.has_changed or sequel.is_paying:
        foresee(seen, reading, sequel.player, sequel.offer, prospect)
    else:
        return
    if sequel.emptied != NONE:
        _describe_leavings(seen, reading, terms, hauls.spread, sequel.emptied)
    for fact in range(FACTS):
        add(terms, _CHANGE + fact, prospect.facts[fact] - reading.now.facts[fact])


@compiled
def _describe_step(
    seen: Observation, reading: Reading, terms: Terms, sequel: Sequel, action: int
) -> None:
    box_action = NONE
    if action < actions.BOX:
        if action - actions.SIDE == parts.SIDE_B:
            add(terms, _SIDE_B, 1)
            add(terms, _FAVOURITE_DEMAND, _demand(reading, reading.player.favourite))
    elif action < actions.SPEND_GOLDEN:
        box, box_action = divmod(action - actions.BOX, parts.BOX_ACTIONS)
        for other in range(parts.BOX_ACTIONS):
            add(terms, _BOX_OTHER + other, seen.board.boxes[box, other] * (other != box_action))
    elif action < actions.TOOL:
        add(terms, _STEP + action - actions.SPEND_GOLDEN, 1)
        if action == actions.SPEND_GOLDEN:
            for other in range(parts.BOX_ACTIONS):
                box_action = other if seen.second_action[other] else box_action
        elif action == actions.RESERVE:
            sequel.offer = _best_offer(reading, 2)
        elif action == actions.PREPARE_RESERVED:
            sequel.offer = RESERVED
    elif action < actions.DISCARD:
        tool, side = divmod(action - actions.TOOL, 2)
        add(terms, _TOOL, 1)
        _bring(sequel, seen.tools[tool].effects[side])
    else:
        for side in range(2):
            _add_effect(terms, _DISCARDED, seen.tools[action - actions.DISCARD].effects[side])
    if box_action != NONE:
        add(terms, _BOX_ACTION + box_action, 1)
    if box_action == _FROM_BOWL or box_action == _FROM_DISPLAY:
        sequel.sources = sources.ALL_BOWLS if box_action == _FROM_BOWL else sources.ALL_DISPLAYS
    elif box_action == PREPARING:
        sequel.offer = _best_offer(reading, 0)


@compiled
def _bring(sequel: Sequel, effect: EffectFeatures) -> None:
    sequel.has_effect = True
    copy_record(sequel.effect, effect)


@compiled
def _demand(reading: Reading, basic: int) -> float:
    """How many of a basic the recipes on offer name, above what is usual."""
    demand = 0
    for place in range(RESERVED + 1):
        demand += min(reading.offers[place].card.named[basic], 2)
    return demand / 3 - 1.5


@compiled
def _best_offer(reading: Reading, most_short: int) -> int:
    best, best_worth = NONE, -1.0
    for place in range(RESERVED):
        offer = reading.offers[place]
        worth = offer.worth * (1 - offer.short / 6)
        if offer.short <= most_short and worth > best_worth:
            best, best_worth = place, worth
    return best


@compiled
def _sources_of(seen: Observation, action: int) -> int:
    if action >= actions.BOWL:
        return 1 << action - actions.BOWL
    if seen.task.kind[tasks.TAKE_BOWL]:
        return bowls_at(action - actions.HAND)
    return displays_at(action - actions.HAND) << BOWLS


@compiled
def _describe_source(reading: Reading, terms: Terms, source: int, haul: sources.Haul) -> None:
    kind, after, now = int(source >= BOWLS), haul.prospect, reading.now
    add(terms, _SOURCE_PROMISE + kind, 2 * (after.promise - now.promise))
    add(terms, _SOURCE_UNLOCKS + kind, after.facts[BEST_AFFORDABLE] - now.facts[BEST_AFFORDABLE])
    add(terms, _GOLDEN, haul.golden)
    add(terms, _LEFT_BEHIND, haul.left / 2)


@compiled
def _describe_leavings(
    seen: Observation, reading: Reading, terms: Terms, before: leavings.Spread, source: int
) -> None:
    after = leavings.new_spread()
    leavings.empty(seen, reading, before, source, after)
    add(terms, _MESS, source < BOWLS)
    add(terms, _SUPERS_SPILT, (after.supers - before.supers) / 2)
    add(terms, _LEFTOVERS_SPILT, (after.leftovers - before.leftovers) / 2)
    for place in range(leavings.BEST):
        add(terms, _BEST_LEFT + place, 2 * (after.best[place] - before.best[place]))


@compiled
def _describe_trade(
    seen: Observation, reading: Reading, terms: Terms, sequel: Sequel, action: int
) -> None:
    task, player = seen.task, sequel.player
    sequel.has_changed = True
    if action < actions.STORE:
        add(terms, _LEAVE, 1)
    elif action < actions.PAY:
        _describe_store(seen, terms, player, action - actions.STORE)
        on_offer = 0
        for token in range(TOKENS):
            on_offer += task.on_offer[token]
        for bowl in range(BOWLS * (on_offer == 1)):
            sequel.emptied = bowl if task.bowl[bowl] else sequel.emptied
    elif action < actions.JAR:
        habits.give_up(player.storage, action - actions.PAY)
        if task.kind[tasks.PAY]:
            copy_record(sequel.debt, reading.debt)
            habits.credit(sequel.debt, player, (action - actions.PAY) % TOKENS)
            sequel.is_paying = True
        elif task.kind[tasks.SWAP]:
            sequel.has_effect, sequel.effect.gains[parts.CHOICE] = True, 1
        for basic in range(BASICS):
            player.jars[basic] |= task.token[basic] * task.kind[tasks.PAY_FOR_JAR]
    elif action < actions.RECIPE:
        basic = action - actions.JAR
        habits.spend(player.storage, basic if player.storage.totals[basic] else SUPER)
        player.jars[basic] = 1
        add(terms, _JAR, 1)
        add(terms, _JAR_DEMAND, _demand(reading, basic))
        add(terms, _JAR_FAVOURITE, basic == player.favourite)
    elif action < actions.MATCH:
        sequel.offer = action - actions.RECIPE
    else:
        first, second = action - actions.MATCH, NONE
        if task.kind[tasks.NAME_GROUP] and reading.named_group != NONE:
            first, second = reading.named_group, first
        habits.owe(sequel.debt, player, reading.taken, first, second)
        sequel.is_paying = True


@compiled
def _describe_store(seen: Observation, terms: Terms, player: Player, option: int) -> None:
    place, token = divmod(option, TOKENS)
    kind, storage = min(place, parts.FIRST_PAIR), player.storage
    is_begun = place != parts.SINGLE and storage.basic[place + habits.SLOT_OFFSET] != NONE
    if is_begun:
        add(terms, _SUPER_GUEST, token == SUPER)
    else:
        add(terms, _PLACE + kind, 1)
        company = max(seen.task.on_offer[token] + seen.task.gains[token] - 1, 0)
        add(terms, _COMPANY + kind, company)
    if storable(storage) >> option & 1:
        store(storage, option)


@compiled
def _add_effect(terms: Terms, first: int, effect: EffectFeatures) -> None:
    named = 0
    for basic in range(BASICS):
        named += effect.gains[basic]
    add(terms, first, named / 2)
    add(terms, first + 1, effect.gains[SUPER])
    add(terms, first + 2, effect.gains[parts.CHOICE])
    for kind in range(_OTHER_EFFECTS):
        add(terms, first + 3 + kind, effect.others[kind])


@compiled
def _describe_effect(reading: Reading, terms: Terms, sequel: Sequel) -> None:
    effect, storage = sequel.effect, sequel.player.storage
    _add_effect(terms, _EFFECT, effect)
    for token in range(TOKENS):
        if effect.gains[token]:
            sequel.has_changed = True
            habits.stow(storage, token, effect.gains[token])
    left = effect.gains[parts.CHOICE] + effect.others[tasks.SWAP - 1]
    for _ in range(effect.others[tasks.SWAP - 1]):
        sequel.debt.any = 1
        habits.pay_off(sequel.debt, sequel.player, reading.needed)
    for rank in range(1, TOKENS):
        if left:
            sequel.has_changed = True
            left -= habits.stow(storage, reading.wanted[rank], 1)
    if effect.others[tasks.TAKE_BOWL - 1]:
        sequel.sources = sources.ALL_BOWLS
    elif effect.others[tasks.TAKE_LEFTOVERS - 1]:
        sequel.sources = sources.ALL_DISPLAYS
    elif effect.others[tasks.PREPARE - 1]:
        sequel.offer = _best_offer(reading, 0)


@compiled
def _describe_recipe(
    seen: Observation, reading: Reading, terms: Terms, sequel: Sequel, action: int
) -> None:
    offer, own = reading.offers[sequel.offer], seen.players[0]
    add(terms, _POINTS, offer.card.points / 4)
    add(terms, _FIT, offer.fit / 4)
    add(terms, _COST, offer.card.total / 4)
    add(terms, _THREATS, min(offer.threats, 2))
    if action == actions.RESERVE or seen.task.kind[tasks.PICK_TO_RESERVE]:
        add(terms, _NEAR, 2 * NEARNESS[offer.short])
        add(terms, _SHORT, offer.short / 2)
        sequel.has_changed = False
    else:
        habits.owe(sequel.debt, sequel.player, offer.card, NONE, NONE)
        sequel.is_paying = True
    if sequel.offer == RESERVED:
        return
    recipe, bonus = seen.market[sequel.offer], 0
    for gain in range(len(recipe.bonus.gains)):
        bonus += recipe.bonus.gains[gain] * (1 + (gain >= SUPER))
    for kind in range(_OTHER_EFFECTS):
        bonus += 2 * recipe.bonus.others[kind]
    add(terms, _BONUS, bonus / 2)
    add(terms, _LEVEL_TWO, recipe.kind.level[1])
    add(terms, _GOLDEN, sequel.offer % parts.ROW_SIZE == parts.ROW_SIZE - 1)
    for icon in range(ICONS):
        before, count = reading.icons.coming[icon], recipe.kind.icons[icon]
        is_open = trophies.is_open(seen, own, parts.TOP_SHELF, icon)
        add(terms, _PAIRED_ICONS, is_open * (before < 2 <= before + count))
        add(terms, _THIRD_ICON, is_open * (before < 3 <= before + count))
        add(terms, _CLOSED_ICONS, (not is_open) * count)


@compiled
def _describe_slot(seen: Observation, terms: Terms, sequel: Sequel, slot: int) -> None:
    own, icons, behind = seen.players[0], 0, 0
    add(terms, _SLOT + slot, 1)
    if seen.task.kind[tasks.PLACE_RECIPE]:
        _bring(sequel, seen.board.slot_rewards[slot])
    for icon in range(ICONS):
        icons += own.bench[slot].icons[icon]
    for other in range(slot + 1, parts.BENCH_SLOTS):
        behind |= own.bench[other].level[0] | own.bench[other].level[1]
    add(terms, _SLOT_ICONS, icons * (1 - 2 * own.reserved_slot[slot]))
    add(terms, _SLOT_BEHIND, behind)


@compiled
def _describe_claim(seen: Observation, reading: Reading, terms: Terms, award: int) -> None:
    shelf, icon = divmod(award, ICONS)
    icons, spent = reading.icons, scratch_counts(ICONS)
    price = parts.SHELF_PRICES[shelf] // 2
    spent[icon] = min(icons.face_up[icon], price)
    wild = price - spent[icon]
    for _ in range(2 * wild):
        first, second = (icon + 1) % ICONS, (icon + 2) % ICONS
        has_more = icons.face_up[first] - spent[first] > icons.face_up[second] - spent[second]
        spent[first if has_more else second] += 1
    add(terms, _SHELF + shelf, 1)
    add(terms, _WILD_ICONS + shelf, wild)
    add(terms, _TILE, seen.award_tiles[icon, 0] / 3 - 2)
    add(terms, _TILE_DROP, seen.award_tiles[icon, 0] - seen.award_tiles[icon, 1])
    add(terms, _PROMISE_SPENT, trophies.gain_from(seen, icons, spent, -1) / 5)
    add(terms, _ICONS_COMING, (icons.coming[icon] > icons.face_up[icon]) * (wild + shelf))


@compiled
def _describe_flip(seen: Observation, reading: Reading, terms: Terms, icon_set: int) -> None:
    others = scratch_counts(ICONS)
    for icon in range(ICONS):
        count = trophies.ICON_COUNTS[icon_set, icon]
        if seen.task.award[0, icon] or seen.task.award[1, icon]:
            add(terms, _FLIP_MATCHES, count)
        else:
            add(terms, _FLIP_OTHERS, count)
            others[icon] = count
    add(terms, _PROMISE_SPENT, trophies.gain_from(seen, reading.icons, others, -1) / 5)
