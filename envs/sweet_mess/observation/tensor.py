"""What a seat observes. Seats are counted from the observer's own, to the left."""

from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.features import Layout, feature, mark
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import copy_record, overlay
from pastryzoo.envs.core.jit.rows import (
    assume_no_overlap,
    clear_all_but,
    copy_row,
    mark_rows,
    unpack_row,
)
from pastryzoo.envs.core.records import Matrix, Record, Row, Vector, nested
from pastryzoo.envs.sweet_mess.model import card_features as cards
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tallies, tasks
from pastryzoo.envs.sweet_mess.model import vocabulary as limits
from pastryzoo.envs.sweet_mess.model.components import (
    BASICS,
    BOWLS,
    ICON_SET_COUNT,
    NONE,
    SPACES,
    SUPER,
    TOKENS,
)
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import STEP_NAMES, WAITING, Storage, Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules import awards, bench
from pastryzoo.envs.sweet_mess.rules.payment import purse_of, shortfall

_MOST_STORED = sum(parts.SLOT_SIZES)
_MOST_RECIPE_POINTS = parts.MOST_CARDS * (limits.MAX_POINTS + limits.MAX_ROBOT_BONUS)
_MOST_SCORE = _MOST_RECIPE_POINTS + 5 * (limits.MAX_AWARD_POINTS + parts.TOP_SHELF_POINTS) + 50
_WAITING_SHOWN = 3
_BOWL_COUNTS = BOWLS * TOKENS
_EFFECT_KINDS = len(limits.EFFECT_KINDS)


class PlayerFeatures(Record):
    present: int = feature("The seat is in the game, or is the robot's")
    is_active: int = feature("It is this seat's turn")
    is_to_move: int = feature("This seat decides now")
    turn_order: int = feature("Its place in the round", most=MAX_SEATS - 1)
    favourite: Vector = feature("Its chef's favourite", BASICS)
    chef_side: Vector = feature("Side A, side B", 2)
    marker: Vector = feature("The box with its marker", parts.BOXES)
    hand: Matrix = feature("With `hands`: the row, then the column of its hand", 2, parts.HAND_GRID)
    storage: Matrix = feature(
        f"By place ({', '.join(parts.PLACE_NAMES)}) and token", parts.PLACES, TOKENS, most=4, unit=2
    )
    stored: Vector = feature("By token, in all", TOKENS, most=_MOST_STORED, unit=3)
    jars: Vector = feature("Its jars", BASICS)
    golden: int = feature("Its golden tokens", most=parts.MOST_GOLDEN, unit=3)
    tool_count: int = feature("Tools in hand", most=parts.HAND_SIZE, unit=2)
    waiting_count: int = feature("Tools waiting", most=limits.MAX_TOOLS, unit=2)
    bench: Row[cards.BakingFeatures] = nested(cards.BakingFeatures, parts.BENCH_SLOTS)
    reserved_slot: Vector = feature("The slot with its reserved recipe", parts.BENCH_SLOTS)
    reserved: cards.CostFeatures = nested(cards.CostFeatures)
    face_up: Vector = feature(
        "Completed recipes not yet flipped, by icon set, in the order of the `flip` actions",
        parts.ICON_SET_COUNT,
        most=parts.MOST_CARDS,
        unit=2,
    )
    awards: Matrix = feature("Awards held, by shelf and type", parts.SHELVES, parts.ICONS)
    completed: Vector = feature(
        "Completed recipes, by level", parts.LEVELS, most=limits.MAX_LEVEL_CARDS, unit=5
    )
    prepared: int = feature("Prepared recipes", most=parts.MOST_CARDS, unit=8)
    score: int = feature("Its score if the game ended now", most=_MOST_SCORE, unit=40)


class TaskFeatures(Record):
    """The decision at hand."""

    kind: Vector = feature(
        f"None, or one of: {', '.join(tasks.TASK_NAMES[: tasks.FIRST_BOARD_KIND])}",
        tasks.FIRST_BOARD_KIND,
    )
    is_binding: int = feature("It must be resolved in full")
    count: int = feature("Tokens, swaps or recipes to go", most=limits.MAX_GAIN, unit=2)
    token: Vector = feature(
        "The token to gain, the one swapped away, or the jar", len(limits.GAINS)
    )
    gains: Vector = feature(
        "All the tokens of the gain", len(limits.GAINS), most=limits.MAX_GAIN, unit=2
    )
    bowl: Vector = feature("The bowl being emptied", BOWLS)
    spaces: Vector = feature("The leftover spaces being taken from", SPACES)
    on_offer: Vector = feature(
        "The tokens in that bowl or those spaces", TOKENS, most=parts.BOWL_SIZE, unit=2
    )
    award: Matrix = feature(
        "The award being claimed, by shelf and type", parts.SHELVES, parts.ICONS
    )
    half_icons: Vector = feature(
        "Paid for it so far, and by the smallest card", 2, most=awards.MOST_WORTH
    )
    recipe: cards.RecipeFeatures = nested(cards.RecipeFeatures)
    group: Vector = feature("The types named for the recipe's groups", BASICS)
    due: Vector = feature(
        "Its whole price after jars: each basic, any", TOKENS, most=limits.MAX_COST, unit=2
    )
    paid: Vector = feature("The tokens paid so far", TOKENS, most=limits.MAX_COST, unit=2)
    later: Vector = feature(
        "The observer's effects that wait behind this one, by kind",
        _EFFECT_KINDS,
        most=tasks.AGENDA_SIZE,
        unit=1,
    )


class Observation(Record):
    step: Vector = feature(f"One of: {', '.join(STEP_NAMES)}", len(STEP_NAMES))
    second_action: Vector = feature(
        "The action that a golden token can still buy", parts.BOX_ACTIONS
    )
    round: int = feature("The round", most=parts.MOST_ROUNDS, unit=15)
    rounds_left: int = feature(
        "Rounds after this one, at the most", most=parts.MOST_ROUNDS, unit=60
    )
    ending: Vector = feature("This is the last round; the last but one", 2)
    task: TaskFeatures = nested(TaskFeatures)
    bowls: Matrix = feature("Tokens, by bowl", BOWLS, TOKENS, most=parts.BOWL_SIZE, unit=2)
    faces: Matrix = feature("Each bowl's face", BOWLS, TOKENS)
    backs: Matrix = feature("Each bowl's back", BOWLS, TOKENS)
    leftovers: Matrix = feature("The token on each space", SPACES, TOKENS)
    supply: Vector = feature("Tokens in the supply", TOKENS, most=limits.MAX_TOKENS, unit=10)
    golden: int = feature("Golden tokens in the supply", most=limits.MAX_GOLDEN, unit=24)
    jars: Vector = feature("Jars left", BASICS, most=limits.MAX_JARS, unit=4)
    toque_golden: Vector = feature("The toque bonus has its golden token", parts.TOQUE_BONUSES)
    award_tiles: Matrix = feature(
        "The points of each stack's top two tiles",
        parts.ICONS,
        2,
        most=limits.MAX_AWARD_POINTS,
        unit=10,
    )
    tiles_left: Vector = feature(
        "Tiles in each stack", parts.ICONS, most=limits.MAX_AWARD_TILES, unit=6
    )
    market: Row[cards.RecipeFeatures] = nested(cards.RecipeFeatures, parts.MARKET_SIZE)
    is_event: Vector = feature(
        "The place holds an event that is yet to be resolved", parts.MARKET_SIZE
    )
    shortfall: Vector = feature(
        "Tokens that the observer lacks for each place's recipe, then for its reserved one",
        parts.MARKET_SIZE + 1,
        most=limits.MAX_COST,
        unit=3,
    )
    deck_sizes: Vector = feature(
        "Cards in each level's deck", parts.LEVELS, most=limits.MAX_LEVEL_CARDS, unit=25
    )
    tool_deck_size: int = feature("Cards in the tool deck", most=limits.MAX_TOOLS, unit=24)
    tools: Row[cards.ToolFeatures] = nested(cards.ToolFeatures, parts.HAND_SIZE)
    waiting_tools: Row[cards.ToolFeatures] = nested(cards.ToolFeatures, _WAITING_SHOWN)
    bench_bonuses: Row[cards.EffectFeatures] = nested(cards.EffectFeatures, parts.BENCH_SLOTS)
    benefit_needs: Vector = feature(
        "The four ingredients of the bench benefit", BASICS, most=4, unit=2
    )
    benefit: cards.EffectFeatures = nested(cards.EffectFeatures)
    robot_stock: int = feature("Tokens on the robot's track", most=parts.MOST_STOCK, unit=8)
    robot_has_played: int = feature("The robot has had its turn in this round")
    bot_cards: Vector = feature(
        "Bot cards still to come, by line, by display and by level",
        2 * parts.GRID + parts.DISPLAYS + parts.LEVELS,
        most=limits.MAX_BOT_CARDS,
        unit=2,
    )
    players: Row[PlayerFeatures] = nested(PlayerFeatures, MAX_SEATS)
    board: cards.BoardFeatures = nested(cards.BoardFeatures)


LAYOUT = Layout(Observation)
_as_observation = overlay(Observation)
_clear = clear_all_but(
    Observation, "bowls", "faces", "backs", "leftovers", "market", "tools", "board"
)


@compiled_once
def observe(table: Table, content: Content, seat: int, out: Vector) -> None:
    assume_no_overlap()
    _clear(out)
    seen = _as_observation(out)
    copy_record(seen.board, content.board_features)
    seen.step[table.step] = 1
    mark(seen.second_action, table.second_action)
    rounds_left = awards.final_round(table, content) - table.round
    seen.round, seen.rounds_left = table.round, rounds_left
    if rounds_left < 2:
        seen.ending[rounds_left] = 1
    if table.depth:
        _observe_task(table, content, table.agenda[table.depth - 1], seen.task)
    for index in range(table.depth - 1):
        if table.agenda[index].seat == seat and table.agenda[index].kind < _EFFECT_KINDS:
            seen.task.later[table.agenda[index].kind] += 1
    _observe_kitchen(table, content, seen)
    _observe_cards(table, content, seat, seen)
    _observe_modules(table, content, seen)
    for place in range(content.num_sides):
        side = seat + place - content.num_sides * (seat + place >= content.num_sides)
        _observe_player(table, content, side, seen.players[place])


@compiled
def _observe_task(table: Table, content: Content, task: Task, seen: TaskFeatures) -> None:
    kind, details, bill = task.kind, task.details, table.bill
    seen.kind[kind], seen.is_binding, seen.count = 1, task.is_binding, task.count
    if kind == tasks.GAIN or kind == tasks.SWAP_IN or kind == tasks.PAY_FOR_JAR:
        seen.token[details[0]] = 1
    if kind == tasks.GAIN:
        for index in range(task.count):
            seen.gains[details[index]] += 1
    elif kind == tasks.EMPTY_BOWL:
        seen.bowl[details[0]] = 1
        copy_row(seen.on_offer, table.bowls[details[0]], TOKENS)
    elif kind == tasks.EMPTY_DISPLAY:
        for offset in range(parts.DISPLAY_SPACES):
            space = details[0] * parts.DISPLAY_SPACES + offset
            if table.leftovers[space] != NONE and not details[1] >> offset & 1:
                seen.spaces[space] = 1
                seen.on_offer[table.leftovers[space]] += 1
    elif kind == tasks.FLIP_RECIPES:
        seen.award[details[awards.SHELF], details[awards.ICON]] = 1
        seen.half_icons[0], seen.half_icons[1] = details[awards.PAID], details[awards.LEAST_PAID]
    if bill.card != NONE:
        copy_record(seen.recipe, content.recipe_features[bill.card])
        for group in range(len(bill.groups)):
            if bill.groups[group] != NONE:
                seen.group[bill.groups[group]] = 1
        copy_row(seen.due, bill.named, BASICS)
        seen.due[SUPER] = bill.any
        copy_row(seen.paid, bill.paid, TOKENS)


@compiled
def _observe_kitchen(table: Table, content: Content, seen: Observation) -> None:
    copy_row(seen.bowls, table.bowls, _BOWL_COUNTS)
    mark_rows(seen.faces, table.face, BOWLS, TOKENS)
    mark_rows(seen.backs, table.back, BOWLS, TOKENS)
    mark_rows(seen.leftovers, table.leftovers, SPACES, TOKENS)
    copy_row(seen.supply, table.supply, TOKENS)
    seen.golden = table.golden
    copy_row(seen.jars, table.jars, BASICS)
    for bonus in range(parts.TOQUE_BONUSES):
        seen.toque_golden[bonus] = table.toque_golden[bonus]
    for icon in range(parts.ICONS):
        taken = table.awards_taken[icon]
        seen.tiles_left[icon] = left = content.award_tile_count[icon] - taken
        for tile in range(min(left, 2)):
            seen.award_tiles[icon, tile] = content.award_tiles[icon, taken + tile]


@compiled
def _observe_cards(table: Table, content: Content, seat: int, seen: Observation) -> None:
    player = table.players[seat]
    for place in range(parts.MARKET_SIZE):
        card = table.market[place]
        copy_record(seen.market[place], content.recipe_features[card])
        seen.is_event[place] = card != NONE and content.cards[card].is_event
    purse = purse_of(player)
    for place in range(parts.MARKET_SIZE + 1):
        card = table.market[place] if place < parts.MARKET_SIZE else player.reserved
        seen.shortfall[place] = shortfall(purse, content.costs[card])
    for level in range(parts.LEVELS):
        seen.deck_sizes[level] = table.deck_size[level]
    for slot in range(content.bench_size):
        copy_record(seen.bench_bonuses[slot], content.recipe_features[player.bench[slot]].bonus)
    seen.tool_deck_size = table.tool_deck_size
    for index in range(parts.HAND_SIZE):
        copy_record(seen.tools[index], content.tool_features[player.tools[index]])
    for index in range(min(player.waiting_count, _WAITING_SHOWN)):
        tool = 0
        while table.tool_place[tool] != WAITING + seat or table.tool_queue[tool] != index:
            tool += 1
        copy_record(seen.waiting_tools[index], content.tool_features[tool])


@compiled
def _observe_modules(table: Table, content: Content, seen: Observation) -> None:
    if content.benefit_count:
        unpack_row(seen.benefit_needs, bench.benefit_needs(table, content), BASICS)
        bonus_card = bench.benefit_at(table, content, bench.BONUS_CARD)
        copy_record(seen.benefit, content.benefit_features[bonus_card])
    seen.robot_stock, seen.robot_has_played = table.robot_stock, table.robot_has_played
    for index in range(table.bot_deck_size):
        card = content.bot_cards[table.bot_deck[index]]
        seen.bot_cards[card.line] += 1
        if card.display != NONE:
            seen.bot_cards[2 * parts.GRID + card.display] += 1
        if card.level != NONE:
            seen.bot_cards[2 * parts.GRID + parts.DISPLAYS + card.level] += 1


@compiled
def _observe_player(table: Table, content: Content, side: int, seen: PlayerFeatures) -> None:
    player = table.players[side]
    seen.present, seen.turn_order = 1, side
    seen.is_active, seen.is_to_move = side == table.active, side == table.current_player
    copy_row(seen.face_up, player.face_up, ICON_SET_COUNT)
    for shelf in range(parts.SHELVES):
        for icon in range(parts.ICONS):
            seen.awards[shelf, icon] = player.awards[shelf, icon] != NONE
    for level in range(parts.LEVELS):
        seen.completed[level] = player.completed[level]
    seen.prepared, seen.score = player.prepared, awards.score(table, content, side)
    if side >= table.num_players:
        return

    seen.favourite[player.favourite] = seen.marker[player.marker] = 1
    mark(seen.chef_side, player.chef_side)
    if content.has_hands:
        row, column = divmod(player.hand_point, parts.HAND_GRID)
        seen.hand[0, row] = seen.hand[1, column] = 1
    singles = tallies.tally_of(player.storage.totals)
    for place in range(parts.QUAD, parts.PLACES):
        tokens = _tokens_in(player.storage, place + parts.SLOT_OFFSET)
        unpack_row(seen.storage[place], tokens, TOKENS)
        singles -= tokens
    unpack_row(seen.storage[parts.SINGLE], singles, TOKENS)
    copy_row(seen.stored, player.storage.totals, TOKENS)
    copy_row(seen.jars, player.jars, BASICS)
    seen.golden = player.golden
    seen.tool_count, seen.waiting_count = player.tool_count, player.waiting_count
    for slot in range(content.bench_size):
        card = player.bench[slot]
        copy_record(seen.bench[slot], content.recipe_features[card].kind)
        seen.reserved_slot[slot] = (card == player.reserved) & (card != NONE)
    copy_record(seen.reserved, content.recipe_features[player.reserved].cost)


@compiled
def _tokens_in(storage: Storage, slot: int) -> int:
    basics = storage.basics[slot] * tallies.one(storage.basic[slot])
    return basics + storage.supers[slot] * tallies.one(SUPER)
