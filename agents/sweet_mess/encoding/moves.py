"""The terms of each move: features of what it would do. See `pastryzoo.agents.network.terms`."""

from pastryzoo.agents.network.terms import Outputs, Terms, add
from pastryzoo.agents.sweet_mess.encoding import board, decoding, greedy, sources
from pastryzoo.agents.sweet_mess.encoding.decoding import BEST_AFFORDABLE, RESERVED, Decoded
from pastryzoo.agents.sweet_mess.encoding.icons import gain_from, is_open
from pastryzoo.agents.sweet_mess.encoding.inputs import OTHER_EFFECTS, PREPARING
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
from pastryzoo.envs.sweet_mess.rules.market import gives_golden
from pastryzoo.envs.sweet_mess.rules.storage import storable, store

EFFECT_FEATURES = 3 + OTHER_EFFECTS
_FROM_BOWL, _FROM_DISPLAY = 0, 1
"""Among the actions of a box."""

# The network's outputs. Each is the weight of one feature of a move.
_outputs = Outputs()
_CHANGE = _outputs.run(decoding.FEATURES)
"""The change in each feature of the storage."""
_SIDE_B, _FAVOURITE_DEMAND = _outputs.run(), _outputs.run()
_BOX_ACTION, _BOX_OTHER = _outputs.run(parts.BOX_ACTIONS), _outputs.run(parts.BOX_ACTIONS)
_STEP = _outputs.run(actions.TOOL - actions.SPEND_GOLDEN)
_TOOL, _SKIP, _DONE, _LEAVE = (_outputs.run() for _ in range(4))
_EFFECT, _DISCARDED = _outputs.run(EFFECT_FEATURES), _outputs.run(EFFECT_FEATURES)
_SOURCE_VALUE, _SOURCE_UNLOCKS = _outputs.run(2), _outputs.run(2)
"""For a bowl, and for a display."""
_MESS, _SUPERS_SPILT, _LEFTOVERS_SPILT, _LEFT_BEHIND, _GOLDEN = (_outputs.run() for _ in range(5))
_BEST_LEFT = _outputs.run(board.BEST)
_PLACE, _COMPANY = _outputs.run(3), _outputs.run(3)
"""For a single, the quad and a pair."""
_SUPER_IN_TYPED_SLOT, _JAR, _JAR_DEMAND, _JAR_FAVOURITE = (_outputs.run() for _ in range(4))
_POINTS, _FIT, _LEVEL_TWO, _COST, _THREATS, _NEAR, _SHORT, _BONUS = (
    _outputs.run() for _ in range(8)
)
_PAIRED_ICONS, _THIRD_ICON, _CLOSED_ICONS = (_outputs.run() for _ in range(3))
_SLOT, _SLOT_ICONS, _SLOT_BEHIND = _outputs.run(parts.BENCH_SLOTS), _outputs.run(), _outputs.run()
_SHELF, _WILD_ICONS = _outputs.run(parts.SHELVES), _outputs.run(parts.SHELVES)
_TILE, _TILE_DROP, _POINTS_SPENT, _ICONS_COMING, _FLIP_MATCHES, _FLIP_OTHERS = (
    _outputs.run() for _ in range(6)
)
OUTPUTS = _outputs.count


class Afterstate(Record):
    """What a move leads to. Its terms are added last, in one place, to keep the code small."""

    player: Player = nested(Player)
    has_changed: bool = flag()
    sources: int = int32()
    """A set of bowls or displays, of which the best would be taken."""
    emptied: int = int32()
    """The source that would be left empty."""
    offer: int = int32()
    """The recipe that would be taken."""
    effect: EffectFeatures = nested(EffectFeatures)
    has_effect: bool = flag()
    debt: greedy.Debt = nested(greedy.Debt)
    is_paying: bool = flag()
    source: int = int32()
    """The best of `sources`."""
    storage: decoding.StorageFeatures = nested(decoding.StorageFeatures)
    """If the storage `has_changed`."""
    values: board.BoardValues = nested(board.BoardValues)
    """If a source is `emptied`."""


new_afterstate = scratch_record(Afterstate)


@compiled
def describe_move(
    seen: Observation, decoded: Decoded, picks: sources.Picks, terms: Terms, after: Afterstate
) -> None:
    """Add the terms of `terms.action`, and fill `after`, which must be zeroed."""
    action = terms.action
    copy_record(after.player, decoded.player)
    after.offer = after.emptied = after.source = NONE
    if action < actions.HAND:
        _describe_step(seen, decoded, terms, after, action)
    elif action < actions.LEAVE:
        after.sources = _sources_of(seen, action)
    elif action < actions.SLOT:
        _describe_trade(seen, decoded, terms, after, action)
    elif action < actions.CLAIM:
        _describe_slot(seen, terms, after, action - actions.SLOT)
    elif action < actions.FLIP:
        _describe_claim(seen, decoded, terms, action - actions.CLAIM)
    elif action < actions.TOQUE:
        _describe_flip(seen, decoded, terms, action - actions.FLIP)
    elif action < actions.SKIP:
        _set_effect(after, seen.board.toque[action - actions.TOQUE])
        add(terms, _GOLDEN, seen.toque_golden[action - actions.TOQUE])
    else:
        add(terms, _SKIP if action == actions.SKIP else _DONE, 1)

    if after.has_effect:
        _describe_effect(decoded, terms, after)
    if after.offer != NONE:
        _describe_recipe(seen, decoded, terms, after, action)
    if after.is_paying:
        greedy.pay_off(after.debt, after.player, decoded.needed)
    storage = after.storage
    if after.sources:
        source = after.source = sources.best_source(seen, decoded, picks, after.sources)
        _describe_source(decoded, terms, source, picks.of[source])
        copy_record(storage, picks.of[source].storage)
        copy_record(after.player.storage, picks.of[source].slots)
        if picks.of[source].stored and not picks.of[source].left:
            after.emptied = source
    elif after.has_changed or after.is_paying:
        decoding.describe_storage(seen, decoded, after.player, after.offer, storage)
    else:
        return
    after.has_changed = True
    if after.emptied != NONE:
        board.empty(seen, decoded, picks.values, after.emptied, after.values)
        _describe_mess(terms, picks.values, after.values, after.emptied)
    for feature in range(decoding.FEATURES):
        add(terms, _CHANGE + feature, storage.features[feature] - decoded.now.features[feature])


@compiled
def _describe_step(
    seen: Observation, decoded: Decoded, terms: Terms, after: Afterstate, action: int
) -> None:
    box_action = NONE
    if action < actions.BOX:
        if action - actions.SIDE == parts.SIDE_B:
            add(terms, _SIDE_B, 1)
            add(terms, _FAVOURITE_DEMAND, _demand(decoded, decoded.player.favourite))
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
            after.offer = _best_offer(decoded, 2)
        elif action == actions.PREPARE_RESERVED:
            after.offer = RESERVED
    elif action < actions.DISCARD:
        tool, side = divmod(action - actions.TOOL, 2)
        add(terms, _TOOL, 1)
        _set_effect(after, seen.tools[tool].effects[side])
    else:
        for side in range(2):
            add_effect(terms, _DISCARDED, seen.tools[action - actions.DISCARD].effects[side])
    if box_action != NONE:
        add(terms, _BOX_ACTION + box_action, 1)
    if box_action == _FROM_BOWL or box_action == _FROM_DISPLAY:
        after.sources = sources.ALL_BOWLS if box_action == _FROM_BOWL else sources.ALL_DISPLAYS
    elif box_action == PREPARING:
        after.offer = _best_offer(decoded, 0)


@compiled
def _set_effect(after: Afterstate, effect: EffectFeatures) -> None:
    after.has_effect = True
    copy_record(after.effect, effect)


@compiled
def _demand(decoded: Decoded, basic: int) -> float:
    """How often the recipes on offer name a basic, centred on the usual number."""
    demand = 0
    for place in range(RESERVED + 1):
        demand += min(decoded.offers[place].card.named[basic], 2)
    return demand / 3 - 1.5


@compiled
def _best_offer(decoded: Decoded, most_short: int) -> int:
    best, best_worth = NONE, -1.0
    for place in range(RESERVED):
        offer = decoded.offers[place]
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
def _describe_source(decoded: Decoded, terms: Terms, source: int, pick: sources.Pick) -> None:
    kind, after, now = int(source >= BOWLS), pick.storage, decoded.now
    add(terms, _SOURCE_VALUE + kind, 2 * (after.value - now.value))
    unlocked = after.features[BEST_AFFORDABLE] - now.features[BEST_AFFORDABLE]
    add(terms, _SOURCE_UNLOCKS + kind, unlocked)
    add(terms, _GOLDEN, pick.golden)
    add(terms, _LEFT_BEHIND, pick.left / 2)


@compiled
def _describe_mess(
    terms: Terms, before: board.BoardValues, after: board.BoardValues, source: int
) -> None:
    add(terms, _MESS, source < BOWLS)
    add(terms, _SUPERS_SPILT, (after.supers - before.supers) / 2)
    add(terms, _LEFTOVERS_SPILT, (after.leftovers - before.leftovers) / 2)
    for place in range(board.BEST):
        add(terms, _BEST_LEFT + place, 2 * (after.best[place] - before.best[place]))


@compiled
def _describe_trade(
    seen: Observation, decoded: Decoded, terms: Terms, after: Afterstate, action: int
) -> None:
    task, player = seen.task, after.player
    after.has_changed = True
    if action < actions.STORE:
        add(terms, _LEAVE, 1)
    elif action < actions.PAY:
        _describe_store(seen, terms, player, action - actions.STORE)
        on_offer = 0
        for token in range(TOKENS):
            on_offer += task.on_offer[token]
        for bowl in range(BOWLS * (on_offer == 1)):
            after.emptied = bowl if task.bowl[bowl] else after.emptied
    elif action < actions.JAR:
        greedy.give_up(player.storage, action - actions.PAY)
        if task.kind[tasks.PAY]:
            copy_record(after.debt, decoded.debt)
            greedy.credit(after.debt, player, (action - actions.PAY) % TOKENS)
            after.is_paying = True
        elif task.kind[tasks.SWAP]:
            after.has_effect, after.effect.gains[parts.CHOICE] = True, 1
        for basic in range(BASICS):
            player.jars[basic] |= task.token[basic] * task.kind[tasks.PAY_FOR_JAR]
    elif action < actions.RECIPE:
        basic = action - actions.JAR
        greedy.spend(player.storage, basic if player.storage.totals[basic] else SUPER)
        player.jars[basic] = 1
        add(terms, _JAR, 1)
        add(terms, _JAR_DEMAND, _demand(decoded, basic))
        add(terms, _JAR_FAVOURITE, basic == player.favourite)
    elif action < actions.MATCH:
        after.offer = action - actions.RECIPE
    else:
        first, second = action - actions.MATCH, NONE
        if task.kind[tasks.NAME_GROUP] and decoded.named_group != NONE:
            first, second = decoded.named_group, first
        greedy.owe(after.debt, player, decoded.taken, first, second)
        after.is_paying = True


@compiled
def _describe_store(seen: Observation, terms: Terms, player: Player, option: int) -> None:
    place, token = divmod(option, TOKENS)
    kind, storage = min(place, parts.FIRST_PAIR), player.storage
    is_begun = place != parts.SINGLE and storage.basic[place + parts.SLOT_OFFSET] != NONE
    if is_begun:
        add(terms, _SUPER_IN_TYPED_SLOT, token == SUPER)
    else:
        add(terms, _PLACE + kind, 1)
        company = max(seen.task.on_offer[token] + seen.task.gains[token] - 1, 0)
        add(terms, _COMPANY + kind, company)
    if storable(storage) >> option & 1:
        store(storage, option)


@compiled
def add_effect(terms: Terms, first: int, effect: EffectFeatures) -> None:
    named = 0
    for basic in range(BASICS):
        named += effect.gains[basic]
    add(terms, first, named / 2)
    add(terms, first + 1, effect.gains[SUPER])
    add(terms, first + 2, effect.gains[parts.CHOICE])
    for kind in range(OTHER_EFFECTS):
        add(terms, first + 3 + kind, effect.others[kind])


@compiled
def _describe_effect(decoded: Decoded, terms: Terms, after: Afterstate) -> None:
    effect, storage = after.effect, after.player.storage
    add_effect(terms, _EFFECT, effect)
    for token in range(TOKENS):
        if effect.gains[token]:
            after.has_changed = True
            greedy.store_all(storage, token, effect.gains[token])
    left = effect.gains[parts.CHOICE] + effect.others[tasks.SWAP - 1]
    for _ in range(effect.others[tasks.SWAP - 1]):
        after.debt.any = 1
        greedy.pay_off(after.debt, after.player, decoded.needed)
    for rank in range(1, TOKENS):
        if left:
            after.has_changed = True
            left -= greedy.store_all(storage, decoded.wanted[rank], 1)
    if effect.others[tasks.TAKE_BOWL - 1]:
        after.sources = sources.ALL_BOWLS
    elif effect.others[tasks.TAKE_LEFTOVERS - 1]:
        after.sources = sources.ALL_DISPLAYS
    elif effect.others[tasks.PREPARE - 1]:
        after.offer = _best_offer(decoded, 0)


@compiled
def _describe_recipe(
    seen: Observation, decoded: Decoded, terms: Terms, after: Afterstate, action: int
) -> None:
    offer, own = decoded.offers[after.offer], seen.players[0]
    add(terms, _POINTS, offer.card.points / 4)
    add(terms, _FIT, offer.fit / 4)
    add(terms, _COST, offer.card.total / 4)
    add(terms, _THREATS, min(offer.threats, 2))
    if action == actions.RESERVE or seen.task.kind[tasks.PICK_TO_RESERVE]:
        add(terms, _NEAR, 2 * decoding.NEARNESS[offer.short])
        add(terms, _SHORT, offer.short / 2)
        after.has_changed = False
    else:
        greedy.owe(after.debt, after.player, offer.card, NONE, NONE)
        after.is_paying = True
    if after.offer == RESERVED:
        return
    recipe, bonus = seen.market[after.offer], 0
    for gain in range(len(recipe.bonus.gains)):
        bonus += recipe.bonus.gains[gain] * (1 + (gain >= SUPER))
    for kind in range(OTHER_EFFECTS):
        bonus += 2 * recipe.bonus.others[kind]
    add(terms, _BONUS, bonus / 2)
    add(terms, _LEVEL_TWO, recipe.kind.level[1])
    add(terms, _GOLDEN, gives_golden(after.offer))
    for icon in range(ICONS):
        before, count = decoded.icons.coming[icon], recipe.kind.icons[icon]
        can_claim = is_open(seen, own, parts.TOP_SHELF, icon)
        add(terms, _PAIRED_ICONS, can_claim * (before < 2 <= before + count))
        add(terms, _THIRD_ICON, can_claim * (before < 3 <= before + count))
        add(terms, _CLOSED_ICONS, (not can_claim) * count)


@compiled
def _describe_slot(seen: Observation, terms: Terms, after: Afterstate, slot: int) -> None:
    own, icons, behind = seen.players[0], 0, 0
    add(terms, _SLOT + slot, 1)
    if seen.task.kind[tasks.PLACE_RECIPE]:
        _set_effect(after, seen.board.slot_rewards[slot])
    for icon in range(ICONS):
        icons += own.bench[slot].icons[icon]
    for other in range(slot + 1, parts.BENCH_SLOTS):
        behind |= own.bench[other].level[0] | own.bench[other].level[1]
    add(terms, _SLOT_ICONS, icons * (1 - 2 * own.reserved_slot[slot]))
    add(terms, _SLOT_BEHIND, behind)


@compiled
def _describe_claim(seen: Observation, decoded: Decoded, terms: Terms, award: int) -> None:
    shelf, icon = divmod(award, ICONS)
    icons, spent = decoded.icons, scratch_counts(ICONS)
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
    add(terms, _POINTS_SPENT, gain_from(seen, icons, spent, -1) / 5)
    add(terms, _ICONS_COMING, (icons.coming[icon] > icons.face_up[icon]) * (wild + shelf))


@compiled
def _describe_flip(seen: Observation, decoded: Decoded, terms: Terms, icon_set: int) -> None:
    others = scratch_counts(ICONS)
    for icon in range(ICONS):
        count = parts.ICON_COUNTS[icon_set, icon]
        if seen.task.award[0, icon] or seen.task.award[1, icon]:
            add(terms, _FLIP_MATCHES, count)
        else:
            add(terms, _FLIP_OTHERS, count)
            others[icon] = count
    add(terms, _POINTS_SPENT, gain_from(seen, decoded.icons, others, -1) / 5)
