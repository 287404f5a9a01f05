"""The robot chef of the solo game. Its procedure is this project's own design."""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.core.rng import new_rng, seed_rng, shuffle
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import notes
from pastryzoo.envs.sweet_mess.model.components import GRID, NONE, ROBOT, ROW_SIZE, TOP_SHELF
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import BOT_STREAM, Table
from pastryzoo.envs.sweet_mess.rules import awards
from pastryzoo.envs.sweet_mess.rules.bench import complete, score_recipe
from pastryzoo.envs.sweet_mess.rules.bowls import clear_spaces, make_a_mess
from pastryzoo.envs.sweet_mess.rules.market import is_recipe


@compiled
def shuffle_bot_cards(table: Table, content: Content) -> None:
    table.bot_deck_size = content.bot_card_count
    for card in range(content.bot_card_count):
        table.bot_deck[card] = card
    rng = new_rng()
    seed_rng(rng, table.seed, BOT_STREAM, table.bot_shuffles)
    table.bot_shuffles = (table.bot_shuffles + 1) & 0x7FFF
    shuffle(rng, table.bot_deck, table.bot_deck_size)


@compiled
def take_robot_turn(table: Table, content: Content) -> None:
    if table.bot_deck_size == 0:
        shuffle_bot_cards(table, content)
    table.bot_deck_size -= 1
    card = content.bot_cards[table.bot_deck[table.bot_deck_size]]
    note(content.journal, notes.TURNED_UP_BOT_CARD, ROBOT, table.bot_deck[table.bot_deck_size], 0)
    gathered = _empty_fullest_bowl(table, content, card.line)
    if card.display != NONE:
        first = card.display * parts.DISPLAY_SPACES
        cleared = clear_spaces(table, first, first + parts.DISPLAY_SPACES)
        note(content.journal, notes.ROBOT_CLEARED_DISPLAY, ROBOT, card.display, cleared)
        gathered += cleared
    table.robot_stock = min(table.robot_stock + gathered, parts.MOST_STOCK)
    if card.level != NONE:
        _take_best_recipe(table, content, card.level)
    _claim_best_award(table, content)


@compiled
def _empty_fullest_bowl(table: Table, content: Content, line: int) -> int:
    first, stride = (line * GRID, 1) if line < GRID else (line - GRID, GRID)
    fullest = first
    for place in range(1, GRID):
        if table.bowl_size[first + place * stride] > table.bowl_size[fullest]:
            fullest = first + place * stride
    count = table.bowl_size[fullest]
    if count:
        for token in range(parts.TOKENS):
            table.supply[token] += table.bowls[fullest, token]
            table.bowls[fullest, token] = 0
        table.bowl_size[fullest] = 0
        note(content.journal, notes.ROBOT_EMPTIED_BOWL, ROBOT, fullest, count)
        make_a_mess(table, content, ROBOT, fullest)
    return count


@compiled
def _take_best_recipe(table: Table, content: Content, level: int) -> None:
    best, best_points = NONE, 0
    for place in range(level * ROW_SIZE, (level + 1) * ROW_SIZE):
        if is_recipe(content, table.market[place]):
            recipe = content.cards[table.market[place]]
            if (
                recipe.total - content.robot_discount <= table.robot_stock
                and recipe.points >= best_points
            ):
                best, best_points = place, recipe.points
    if best != NONE:
        card = table.market[best]
        table.market[best] = NONE
        table.robot_stock -= max(content.cards[card].total - content.robot_discount, 0)
        table.players[ROBOT].recipe_points += content.robot_bonus
        score_recipe(table, content, ROBOT, card)
        complete(table, content, ROBOT, card)


@compiled
def _claim_best_award(table: Table, content: Content) -> None:
    robot, best = table.players[ROBOT], NONE
    within_reach = awards.claimable(table, content, robot)
    for icon in range(parts.ICONS):
        if within_reach >> TOP_SHELF * parts.ICONS + icon & 1 and (
            best == NONE
            or awards.top_tile(table, content, icon) > awards.top_tile(table, content, best)
        ):
            best = icon
    if best == NONE:
        return
    # Flipping the highest cards first never flips a needless one.
    due = parts.SHELF_PRICES[TOP_SHELF]
    for worth in range(awards.MOST_WORTH, 0, -1):
        for icon_set in range(parts.ICON_SET_COUNT):
            while due > 0 and parts.ICON_WORTH[best, icon_set] == worth and robot.face_up[icon_set]:
                awards.flip_recipe(table, content, ROBOT, icon_set)
                due -= worth
    awards.claim_award(table, content, ROBOT, TOP_SHELF, best)
