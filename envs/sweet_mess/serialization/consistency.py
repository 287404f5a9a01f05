"""Checks that a position from outside is one that the rules can go on from."""

from collections import Counter

from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import state, tasks
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.model.components import NONE, SUPER
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import STEP_NAMES, Player, Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules import awards
from pastryzoo.envs.util.checks import require

_MOST_COUNT = {
    tasks.GAIN: words.MAX_GAIN,
    tasks.SWAP: words.MAX_SWAP,
    tasks.SWAP_IN: words.MAX_SWAP,
    tasks.GAIN_GOLDEN: words.MAX_GAIN_GOLDEN,
    tasks.DRAW_TOOLS: words.MAX_DRAW_TOOLS,
}
# Room on the agenda for the top task's own steps, beyond what the market and a bench can add.
_SPARE_TASKS = 5


def _players(table: Table) -> list[Player]:
    return [table.players[seat] for seat in range(table.num_players)]


def _bench(player: Player) -> list[int]:
    return [card for card in player.bench.tolist() if card != NONE]


def _require_total(what: str, found: int, total: int) -> None:
    require(found == total, f"it has {found} {what}, but the pack has {total}")


def check_components(table: Table, content: Content) -> None:
    players = _players(table)
    for token, name in enumerate(words.TOKENS):
        in_bowls = sum(bowl[token] for bowl in table.bowls.tolist())
        stored = sum(int(player.storage.totals[token]) for player in players)
        loose = int(table.supply[token]) + table.leftovers.tolist().count(token)
        _require_total(f"{name} tokens", in_bowls + stored + loose, content.tokens[token])
    for basic, name in enumerate(words.BASICS):
        owned = sum(int(player.jars[basic]) for player in players)
        _require_total(f"{name} jars", owned + int(table.jars[basic]), content.jars[basic])
    golden = (
        table.golden + sum(table.toque_golden.tolist()) + sum(player.golden for player in players)
    )
    _require_total("golden tokens", golden, content.golden)
    require(len({player.chef for player in players}) == len(players), "two players have one chef")

    bowls = sorted(map(sorted, zip(table.face.tolist(), table.back.tolist(), strict=True)))
    printed = sorted(map(sorted, [*content.bowl_faces.tolist(), [SUPER, NONE]]))
    require(bowls == printed, "the bowls' faces and backs are not the pack's")
    _check_awards(table, content)


def _check_awards(table: Table, content: Content) -> None:
    shelves = [table.players[side].awards.tolist() for side in range(content.num_sides)]
    for icon, name in enumerate(words.ICONS):
        held = sorted(
            (shelf[icon] for side in shelves for shelf in side if shelf[icon] != NONE), reverse=True
        )
        tiles = content.award_tiles[icon][: content.award_tile_count[icon]].tolist()
        require(
            held == tiles[: len(held)], f"the {name} awards held are not the top of their stack"
        )
    counts = [[parts.ICONS - shelf.count(NONE) for shelf in side] for side in shelves]
    most_on_bottom = parts.SHELF_SIZES[parts.BOTTOM_SHELF]
    require(all(bottom <= most_on_bottom for _, bottom in counts), "a bottom shelf is over-full")
    is_ending = max(map(sum, counts)) >= parts.AWARDS_TO_END
    require(
        is_ending == (table.last_round > 0),
        "last_round is set when, and only when, a player has three awards",
    )


def check_turn(table: Table, content: Content) -> None:
    step, during = table.step, f"in the step {STEP_NAMES[table.step]!r}"
    require(
        table.round <= content.max_rounds, f"the round is beyond max_rounds, {content.max_rounds}"
    )
    require(
        table.last_round in (0, table.round, table.round + 1), "last_round does not fit the round"
    )
    if step == state.OVER:
        require(table.round in (table.last_round, content.max_rounds), "the game is over too early")
    require(
        step != state.GAINING_BENEFIT or content.benefit_count > 0,
        "the step 'bench benefit' needs the option bench_benefits",
    )
    box = content.boxes[table.players[table.active].marker].tolist()
    possible = box if step == state.BEFORE_SECOND_ACTION else [NONE]
    require(table.second_action in possible, f"second_action does not fit the marker {during}")
    events = [
        card for card in table.market.tolist() if card != NONE and content.cards[card].is_event
    ]
    is_restocking = step == state.RESTOCKING
    require(is_restocking or not events, f"an event lies in the market {during}")
    require(is_restocking or not table.robot_has_played, f"the robot has played {during}")

    top = table.agenda[table.depth - 1] if table.depth else None
    if top is None:
        require(step <= state.CLAIMING or step == state.OVER, f"the agenda is empty {during}")
        require(table.tool_in_play == NONE, "a tool is in play with an empty agenda")
    else:
        require(step != state.OVER, "the game is over with tasks on the agenda")
        _check_agenda(table)
        _check_top_task(table, content, top)
    is_paying = top is not None and top.kind in (tasks.NAME_GROUP, tasks.PAY, tasks.PLACE_RECIPE)
    require(is_paying == (table.bill.card != NONE), "the bill does not fit the agenda")
    if top is not None and is_paying:
        _check_bill(table, content, top)
    for seat, player in enumerate(_players(table)):
        must_discard = top is not None and (top.kind, top.seat) == (tasks.DISCARD_TOOL, seat)
        is_over_limit = player.tool_count > parts.MOST_TOOLS_KEPT
        require(is_over_limit == must_discard, f"players[{seat}] has the wrong number of tools")
    _check_set_up(table, top)


def _check_agenda(table: Table) -> None:
    for index in range(table.depth):
        task, is_top = table.agenda[index], index == table.depth - 1
        name = f"the task {tasks.TASK_NAMES[task.kind]!r}"
        is_board = task.kind >= tasks.FIRST_BOARD_KIND
        most = _MOST_COUNT.get(task.kind, 2 if task.kind == tasks.PREPARE and is_top else 1)
        require(
            task.count == 0 if is_board else 1 <= task.count <= most, f"{name} has the wrong count"
        )
        if is_top:
            is_automatic = is_board or task.kind in (tasks.GAIN_GOLDEN, tasks.DRAW_TOOLS)
            require(not is_automatic, f"{name} takes no decision, so it cannot be on top")
        else:
            is_effect = is_board or task.kind < tasks.FIRST_STEP_KIND
            require(is_effect and not task.is_binding, f"{name} cannot wait behind another")
    recipes = sum(card != NONE for card in table.market)
    to_come = 2 * recipes + max(len(_bench(player)) for player in _players(table))
    require(table.depth + to_come + _SPARE_TASKS <= tasks.AGENDA_SIZE, "the agenda is too long")


def _check_top_task(table: Table, content: Content, task: Task) -> None:
    player, kind = table.players[task.seat], task.kind
    may_stop = kind in (tasks.SWAP_IN, tasks.EMPTY_BOWL, tasks.EMPTY_DISPLAY)
    fits = task.is_binding or may_stop or kind < tasks.FIRST_STEP_KIND
    if kind in (tasks.PICK_BOWL, tasks.PICK_DISPLAY):
        fits &= content.has_hands
    elif kind == tasks.EMPTY_DISPLAY:
        fits &= not task.is_binding
    elif kind == tasks.PAY_FOR_JAR:
        fits &= bool(table.jars[task.details[0]] and not player.jars[task.details[0]])
    elif kind in (tasks.DISCARD_TO_RESERVE, tasks.PICK_TO_RESERVE):
        has_room = len(_bench(player)) < content.bench_size and player.reserved == NONE
        fits &= has_room and table.step == state.BEFORE_ADVANCING and max(table.market) != NONE
    elif kind == tasks.FLIP_RECIPES:
        shelf, icon, paid, least = task.details.tolist()
        fits &= awards.is_open(table.raw, content.raw, player.raw, shelf, icon)
        fits &= paid < parts.SHELF_PRICES[shelf] and (
            0 < least <= paid or least - paid == awards.MOST_WORTH
        )
    elif kind == tasks.DISCARD_TOOL:
        fits &= table.step == state.CLEANING_UP and table.depth == 1 and task.seat == table.active
    elif kind == tasks.CHEF_SIDE:
        fits &= table.step == state.SETTING_UP
    require(fits, f"the task {tasks.TASK_NAMES[kind]!r} does not fit the position")


def _check_bill(table: Table, content: Content, task: Task) -> None:
    bill, player = table.bill, table.players[task.seat]
    card = content.cards[bill.card]
    if any(bill.card in _bench(other) for other in _players(table)):
        require(
            bill.card == player.reserved, "the recipe on the bill is on a bench, and not reserved"
        )
    else:
        require(
            len(_bench(player)) < content.bench_size,
            "the bench has no room for the recipe on the bill",
        )
    groups = [basic for basic in bill.groups.tolist() if basic != NONE]
    needed = sum(size > 0 for size in card.groups)
    counts = {tasks.NAME_GROUP: range(needed), tasks.PAY: [needed], tasks.PLACE_RECIPE: [0]}
    are_apart = len(set(groups)) == len(groups) and not any(card.named[basic] for basic in groups)
    require(
        len(groups) in counts[task.kind] and are_apart, "the bill's groups do not fit its recipe"
    )
    require(
        task.kind == tasks.PAY or not any(bill.paid), "the bill has tokens paid too early or late"
    )


def _check_set_up(table: Table, top: Task | None) -> None:
    to_choose = range(0)
    wanted: Counter[int] = Counter()
    if top is not None and table.step == state.SETTING_UP:
        fits = (
            table.depth == 1
            and top.seat == table.active
            and top.kind in (tasks.CHEF_SIDE, tasks.GAIN)
        )
        require(fits and table.round == 1, "the agenda or the round does not fit the set-up")
        to_choose = range(table.active + (top.kind == tasks.GAIN), table.num_players)
        wanted.update(top.details[: top.count].tolist() if top.kind == tasks.GAIN else [])
    for seat, player in enumerate(_players(table)):
        require(
            (player.chef_side == NONE) == (seat in to_choose),
            f"players[{seat}].chef_side does not fit the step",
        )
        if seat in to_choose:
            require(not any(player.storage.totals), f"players[{seat}] has tokens before its set-up")
            wanted.update([player.favourite, SUPER])
    require(
        wanted <= Counter(dict(enumerate(table.supply.tolist()))),
        "the supply lacks the starting tokens",
    )
