"""The rules of Sweet Mess: the course of a turn, a round and the game."""

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.sweet_mess.model import actions, notes, state, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.rules import awards, bench, effects, market
from pastryzoo.envs.sweet_mess.rules.agenda import push, push_effect, push_reward
from pastryzoo.envs.sweet_mess.rules.legality import forced_action, offer_actions
from pastryzoo.envs.sweet_mess.rules.robot import take_robot_turn
from pastryzoo.envs.sweet_mess.rules.supplies import lay_down_tool, take_up_waiting_tools


@compiled_once
def apply(table: Table, content: Content, action: int) -> None:
    """Make the move, and then every move that is forced for public reasons."""
    while action != NONE:
        if table.depth:
            effects.decide(table, content, table.agenda[table.depth - 1], action)
        else:
            take_step(table, content, action)
        run_to_decision(table, content)
        offer_actions(table, content)
        action = forced_action(table)


@compiled_once
def take_step(table: Table, content: Content, action: int) -> None:
    """A move of the active player while the agenda is empty."""
    seat, player, journal = table.active, table.players[table.active], content.journal
    if action < actions.SPEND_GOLDEN:
        box, chosen = divmod(action - actions.BOX, parts.BOX_ACTIONS)
        note(journal, notes.MOVED_MARKER, seat, box, chosen)
        player.marker, table.step = box, state.BEFORE_SECOND_ACTION
        table.second_action = content.boxes[box, int(content.boxes[box, 0] == chosen)]
        push_effect(table, content.box_actions[chosen], seat, True)
    elif action == actions.SPEND_GOLDEN:
        note(journal, notes.SPENT_GOLDEN, seat, table.second_action, 0)
        player.golden -= 1
        table.golden += 1
        table.step = state.BEFORE_RESERVING
        push_effect(table, content.box_actions[table.second_action], seat, True)
    elif action == actions.RESERVE:
        note(journal, notes.CHOSE_TO_RESERVE, seat, 0, 0)
        table.step = state.BEFORE_ADVANCING
        push(table, tasks.DISCARD_TO_RESERVE, seat)
    elif action == actions.PREPARE_RESERVED:
        note(journal, notes.CHOSE_TO_PAY_RESERVED, seat, player.reserved, 0)
        table.step, table.bill.card = state.BEFORE_ADVANCING, player.reserved
        effects.go_on_to_payment(table, content, push(table, tasks.PAY, seat))
    elif action == actions.ADVANCE:
        table.step = state.CLAIMING
        bench.advance_all(table, content, seat)
    elif action == actions.END_TURN:
        end_turn(table, content)
    elif action < actions.DISCARD:
        index, side = divmod(action - actions.TOOL, 2)
        table.tool_in_play = lay_down_tool(table, content, seat, index, state.BEING_PLAYED)
        note(journal, notes.PLAYED_TOOL, seat, table.tool_in_play, side)
        push_effect(table, content.tools[table.tool_in_play].effects[side], seat, True)
    else:
        shelf, icon = divmod(action - actions.CLAIM, parts.ICONS)
        note(journal, notes.BEGAN_CLAIM, seat, shelf, icon)
        details = push(table, tasks.FLIP_RECIPES, seat).details
        details[awards.SHELF], details[awards.ICON] = shelf, icon
        details[awards.LEAST_PAID] = awards.MOST_WORTH
    if table.step != state.BEFORE_SECOND_ACTION:
        table.second_action = NONE


@compiled
def end_turn(table: Table, content: Content) -> None:
    note(content.journal, notes.ENDED_TURN, table.active, 0, 0)
    table.step = state.CLEANING_UP
    if bench.has_earned_benefit(table, content, table.players[table.active]):
        benefit = bench.benefit_at(table, content, bench.BONUS_CARD)
        note(content.journal, notes.GAINED_BENEFIT, table.active, benefit, 0)
        table.step = state.GAINING_BENEFIT
        push_reward(table, content.benefits[benefit].reward, table.active)


@compiled
def run_to_decision(table: Table, content: Content) -> None:
    while True:
        if table.depth:
            task = table.agenda[table.depth - 1]
            if not effects.needs_no_decision(task):
                return
            effects.resolve_at_once(table, content, task)
        elif table.tool_in_play != NONE:
            table.tool_place[table.tool_in_play] = state.DISCARDED
            table.tool_in_play = NONE
        elif table.step == state.SETTING_UP:
            set_up_next_seat(table, content)
        elif table.step == state.GAINING_BENEFIT:
            move_benefits_along(table, content)
        elif table.step == state.CLEANING_UP:
            tidy_tools(table, content)
        elif table.step == state.RESTOCKING:
            restock(table, content)
        else:
            return


@compiled
def set_up_next_seat(table: Table, content: Content) -> None:
    table.active = (table.active + 1) % table.num_players
    if table.active:
        push(table, tasks.CHEF_SIDE, table.active)
    else:
        table.step = state.BEFORE_ACTION
        note(content.journal, notes.BEGAN_ROUND, NOBODY, table.round, 0)


@compiled
def move_benefits_along(table: Table, content: Content) -> None:
    table.benefit_moves += 1
    bonus = bench.benefit_at(table, content, bench.BONUS_CARD)
    top = bench.benefit_at(table, content, bench.DECK_TOP)
    note(content.journal, notes.SHOWED_BENEFITS, NOBODY, bonus, top)
    table.step = state.CLEANING_UP


@compiled
def tidy_tools(table: Table, content: Content) -> None:
    take_up_waiting_tools(table, content, table.active)
    if table.players[table.active].tool_count > parts.MOST_TOOLS_KEPT:
        push(table, tasks.DISCARD_TOOL, table.active)
    else:
        market.slide_right(table)
        table.step = state.RESTOCKING


@compiled_once
def restock(table: Table, content: Content) -> None:
    """Begin the next event that was drawn; when there is none, draw on; then pass the turn."""
    if market.next_event(table, content) == NONE:
        market.fill_gaps(table, content)
    place = market.next_event(table, content)
    if place != NONE:
        market.begin_event(table, content, place)
    elif table.num_players == 1 and not table.robot_has_played:
        table.robot_has_played = True
        take_robot_turn(table, content)
        market.slide_right(table)
    else:
        pass_turn(table, content)


@compiled
def pass_turn(table: Table, content: Content) -> None:
    table.robot_has_played = False
    table.step = state.BEFORE_ACTION
    if table.active < table.num_players - 1:
        table.active += 1
    elif table.round == table.last_round or table.round == content.max_rounds:
        table.step = state.OVER
        table.round_limit_reached = table.round != table.last_round
        note(content.journal, notes.ENDED, NOBODY, int(table.round_limit_reached), 0)
    else:
        table.active = 0
        table.round += 1
        note(content.journal, notes.BEGAN_ROUND, NOBODY, table.round, 0)
