"""For matches and arenas: where each side's points came from, and how it played."""

from pastryzoo.envs.core.habits import Habits, habit, source
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Record, Row, Vector, int32
from pastryzoo.envs.sweet_mess.model import actions, notes, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Player, Table
from pastryzoo.envs.sweet_mess.model.tasks import Reward
from pastryzoo.envs.sweet_mess.model.vocabulary import BOXES, LEVELS
from pastryzoo.envs.sweet_mess.rules.awards import awards_on
from pastryzoo.envs.sweet_mess.rules.bowls import shows_icon


class Counts(Record):
    for_recipes: Vector = source([f"level-{level} recipes" for level in LEVELS])
    for_tiles: int = source("award tiles")
    for_top_shelf: int = source("top shelf")
    for_jars: int = source("jars")
    for_spares: int = source("spare tokens and tools")
    robot_bonus: int = source("robot's bonus")

    turns: int = int32()
    boxes: Vector = habit([f"box chosen: {box}" for box in BOXES], per="turns", is_share=True)
    second_actions: int = habit("turns with a second action", per="turns", is_share=True)
    tools: int = habit("tools played")
    benefits: int = habit("bench benefits gained")
    recipes: Vector = habit([f"recipes prepared: level {level}" for level in LEVELS])
    awards: Vector = habit([f"awards taken: {shelf} shelf" for shelf in parts.SHELF_NAMES])
    has_award: int = int32()
    first_award: int = habit("round of the first award", per="has_award")
    triggered_end: int = habit("first to three awards", is_share=True)
    tokens_lost: int = habit("tokens wasted: rewards not stored")
    tokens_left: int = habit("tokens wasted: left at the end")


@compiled
def count_move(
    before: Table, action: int, after: Table, content: Content, counts: Row[Counts]
) -> None:
    # The journal omits a reward's token that does not fit. So all of a reward's tokens count as
    # lost, until they are stored. That is always a move of its own, since `skip` is legal too.
    if before.depth and action != actions.SKIP:
        task = before.agenda[before.depth - 1]
        if task.kind == tasks.GAIN and not task.is_binding:
            counts[task.seat].tokens_lost -= 1

    for line in range(content.journal.count):
        note = content.journal.notes[line]
        what, side = note[0], note[1]
        if what == notes.EVENT:
            for seat in range(after.num_players):
                counts[seat].tokens_lost += _tokens_in(content.cards[note[2]].reward)
        elif what == notes.ENDED:
            for each in range(content.num_sides):
                _count_end(after.players[each], counts[each])
        elif side >= 0:
            _count_note(before, content, note, counts[side])


@compiled
def _count_note(before: Table, content: Content, note: Vector, own: Counts) -> None:
    what, detail, is_robot = note[0], note[2], note[1] == before.num_players
    if what == notes.MOVED_MARKER:
        own.turns += 1
        own.boxes[detail] += 1
    elif what == notes.SPENT_GOLDEN:
        own.second_actions += 1
    elif what == notes.PLAYED_TOOL:
        own.tools += 1
    elif what == notes.PREPARED:
        recipe = content.cards[detail]
        own.recipes[recipe.level] += 1
        own.for_recipes[recipe.level] += recipe.points
        own.robot_bonus += content.robot_bonus * is_robot
    elif what == notes.TOOK_AWARD:
        own.for_tiles += note[3]
        if not own.has_award:
            own.has_award, own.first_award = 1, before.round
    elif what == notes.TRIGGERED_END:
        own.triggered_end = 1
    elif what == notes.GAINED_BENEFIT:
        own.benefits += 1
        own.tokens_lost += _tokens_in(content.benefits[detail].reward)
    elif what == notes.PLACED:
        own.tokens_lost += _tokens_in(content.slot_rewards[note[3]])
    elif what == notes.COMPLETED:
        own.tokens_lost += _tokens_in(content.cards[detail].reward)
    elif what == notes.CHOSE_TOQUE:
        own.tokens_lost += _tokens_in(content.toque[detail])
    elif what == notes.PICKED_DISPLAY and content.has_super_leftovers and detail == parts.NORTH:
        own.tokens_lost += shows_icon(before, content, detail)


@compiled
def _tokens_in(reward: Reward) -> int:
    tokens = 0
    for index in range(reward.count):
        if reward.effects[index].kind == tasks.GAIN:
            tokens += reward.effects[index].count
    return tokens


@compiled
def _count_end(player: Player, own: Counts) -> None:
    for shelf in range(parts.SHELVES):
        own.awards[shelf] = awards_on(player, shelf)
    own.for_top_shelf = parts.TOP_SHELF_POINTS * own.awards[parts.TOP_SHELF]
    for basic in range(parts.BASICS):
        own.for_jars += player.jars[basic]
    for token in range(parts.TOKENS):
        own.tokens_left += player.storage.totals[token]
    spares = own.tokens_left + player.golden + player.tool_count + player.waiting_count
    own.for_spares = spares // parts.SPARES_PER_POINT


HABITS = Habits(counts=Counts, count_move=count_move)
