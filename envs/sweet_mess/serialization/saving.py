"""A whole position as a dictionary, and back. Decks are listed from the top."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pastryzoo.envs.core.records import Records
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import state, tasks
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.model.actions import POINT_NAMES
from pastryzoo.envs.sweet_mess.model.components import NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import STEP_NAMES, Storage, Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.observation.description import public_position, tools_of
from pastryzoo.envs.sweet_mess.observation.labels import Catalogue, Labels, detail_words
from pastryzoo.envs.sweet_mess.pack.loading import number_of
from pastryzoo.envs.sweet_mess.rules.legality import offer_actions
from pastryzoo.envs.sweet_mess.rules.payment import draw_up_bill
from pastryzoo.envs.sweet_mess.rules.set_up import clear_table
from pastryzoo.envs.sweet_mess.rules.supplies import gather_hand
from pastryzoo.envs.sweet_mess.serialization import consistency, schema
from pastryzoo.envs.sweet_mess.serialization.schema import Position
from pastryzoo.envs.util.checks import require, validated


def _from_top(deck: Any, size: int, labels: Sequence[str]) -> list[str]:
    return [labels[card] for card in deck[:size][::-1].tolist()]


def store(table: Table, content: Content, catalogue: Catalogue) -> dict[str, Any]:
    position = public_position(table, content, catalogue)
    for seat, player in enumerate(position["players"]):
        player |= tools_of(table, catalogue, seat)
    if robot := position["robot"]:
        robot["deck"] = _from_top(table.bot_deck, table.bot_deck_size, catalogue.bot_cards)
        robot["shuffles"] = table.bot_shuffles
    benefits = {
        "cards": table.benefits[: content.benefit_count].tolist(),
        "moves": table.benefit_moves,
    }
    return position | {
        "decks": [
            _from_top(table.decks[level], table.deck_size[level], catalogue.cards)
            for level in range(parts.LEVELS)
        ],
        "buried": table.buried.tolist(),
        "tool_deck": _from_top(table.tool_deck, table.tool_deck_size, catalogue.tools),
        "tool_batches": table.tool_batch[: content.tool_count].tolist(),
        "tool_shuffles": table.tool_shuffles,
        "bench_benefits": benefits if content.benefit_count else None,
        "generator": f"{table.seed:016x}",
    }


def restore(data: dict[str, Any], content: Content, catalogue: Catalogue) -> Records:
    position = validated(Position, data, "bad state")
    _check_same_game(position, content, catalogue)
    tables, table = Table.blank()
    clear_table(table.raw)
    table.num_players = content.num_players
    _restore_turn(table, position, catalogue)
    _restore_kitchen(table, position)
    for seat, player in enumerate(position.players):
        _restore_player(table, content, catalogue, seat, player)
    _restore_cards(table, content, catalogue, position)
    _restore_tools(table, content, catalogue, position)
    _restore_modules(table, content, catalogue, position)
    for side, results in enumerate(_sides(position)):
        _restore_results(table, content, catalogue, side, results)
    consistency.check_components(table, content)
    consistency.check_turn(table, content)

    if table.depth and (task := table.agenda[table.depth - 1]).kind == tasks.PAY:
        payer, card = table.players[task.seat], content.cards[table.bill.card]
        draw_up_bill(payer.raw, card.raw, table.bill.raw)
    offer_actions(table.raw, content.raw)
    require(
        table.current_player == position.current_player,
        f"current_player must be {table.current_player}",
    )
    require(table.step == state.OVER or table.legal.any(), "what was begun cannot be finished")
    return tables


def _check_same_game(position: Position, content: Content, catalogue: Catalogue) -> None:
    if position.pack_hash != catalogue.pack.hash:
        raise ValueError(
            f"bad state: it needs the pack with the hash {position.pack_hash[:16]!r}, "
            f"but this game's pack has {catalogue.pack.hash!r}"
        )
    seats = content.num_players
    require(
        len(position.players) == seats,
        f"it has {len(position.players)} players, but the game has {seats}",
    )
    require((position.robot is not None) == (seats == 1), "only a solo game has a robot, and must")
    has_benefits = position.bench_benefits is not None
    require(
        has_benefits == (content.benefit_count > 0), "it does not fit the option bench_benefits"
    )
    for player in position.players:
        require((player.hand is not None) == content.has_hands, "it does not fit the option hands")
        require(len(player.bench) == content.bench_size, f"a bench has {content.bench_size} slots")
    named = max([position.active_player, *(task.seat for task in position.agenda)])
    require(named < seats, f"it names seat {named} in a game of {seats} players")


def _sides(position: Position) -> list[schema.StoredResults]:
    return [*position.players, *([position.robot] if position.robot else [])]


def _counts(names: Iterable[str], order: Sequence[str]) -> list[int]:
    counts = Counter(names)
    return [counts[name] for name in order]


def _require_each_once(found: Iterable[str | None], labels: Labels) -> None:
    counts = Counter(labels.number(label) for label in found)
    for number, label in enumerate(labels):
        require(counts[number] == 1, f"{label!r} is in {counts[number]} places")


def _stack(deck: Any, names: list[str], labels: Labels) -> int:
    deck[: len(names)] = [labels.number(name) for name in reversed(names)]
    return len(names)


def _restore_turn(table: Table, position: Position, catalogue: Catalogue) -> None:
    table.seed = int(position.generator, 16)
    table.round, table.last_round = position.round, position.last_round or 0
    table.active, table.step = position.active_player, STEP_NAMES.index(position.step)
    table.round_limit_reached = table.step == state.OVER and table.round != table.last_round
    table.second_action = number_of(position.second_action, parts.BOX_ACTION_NAMES)
    table.depth = len(position.agenda)
    for index, task in enumerate(reversed(position.agenda)):
        _restore_task(table.agenda[index], task)
    if bill := position.bill:
        table.bill.card = catalogue.cards.number(bill.recipe)
        table.bill.groups[: len(bill.groups)] = [words.BASICS.index(basic) for basic in bill.groups]
        table.bill.paid[:] = _counts(bill.paid, words.TOKENS)


def _restore_task(task: Task, stored: schema.StoredTask) -> None:
    task.kind, task.seat = tasks.TASK_NAMES.index(stored.task), stored.seat
    task.count, task.is_binding = stored.count, stored.binding
    choices = detail_words(task.kind, task.count)
    wrong = f"the task {stored.task!r} has the wrong details"
    require(len(stored.details) == len(choices), wrong)
    for index, (detail, names) in enumerate(zip(stored.details, choices, strict=True)):
        require(detail in names, wrong)
        task.details[index] = names.index(detail)


def _restore_kitchen(table: Table, position: Position) -> None:
    for index, bowl in enumerate(position.bowls):
        table.face[index] = number_of(bowl.face, words.TOKENS)
        table.back[index] = number_of(bowl.back, words.TOKENS)
        table.bowls[index] = _counts(bowl.tokens, words.TOKENS)
        table.bowl_size[index] = len(bowl.tokens)
    spaces = [token for side in words.SIDES for token in getattr(position.leftovers, side)]
    table.leftovers[:] = [number_of(token, words.TOKENS) for token in spaces]
    table.supply[:] = [position.supply[token] for token in words.TOKENS]
    table.jars[:] = [position.jars[basic] for basic in words.BASICS]
    table.golden, table.toque_golden[:] = position.golden, position.toque_golden


def _restore_player(
    table: Table, content: Content, catalogue: Catalogue, seat: int, stored: schema.StoredPlayer
) -> None:
    player = table.players[seat]
    player.chef = catalogue.chefs.number(stored.chef)
    player.favourite = content.favourites[player.chef]
    player.chef_side = number_of(stored.chef_side, parts.CHEF_SIDE_NAMES)
    player.marker, player.golden = words.BOXES.index(stored.marker), stored.golden
    if stored.hand:
        player.hand_point = POINT_NAMES.index(stored.hand)
    require(len(set(stored.jars)) == len(stored.jars), f"players[{seat}] has two jars of one type")
    player.jars[:] = _counts(stored.jars, words.BASICS)
    player.bench[: content.bench_size] = [catalogue.cards.number(card) for card in stored.bench]
    player.reserved = catalogue.cards.number(stored.reserved)
    _restore_storage(player.storage, stored.storage, f"players[{seat}].storage")


def _restore_storage(storage: Storage, slots: list[list[str]], where: str) -> None:
    for slot, (tokens, size) in enumerate(zip(slots, parts.SLOT_SIZES, strict=True)):
        basics = [token for token in tokens if token != words.SUPER]
        require(len(tokens) <= size, f"{where}[{slot}] holds more than {size}")
        require(len(set(basics)) <= 1, f"{where}[{slot}] holds two types")
        storage.basic[slot] = words.BASICS.index(basics[0]) if basics else NONE
        storage.basics[slot], storage.supers[slot] = len(basics), len(tokens) - len(basics)
    storage.totals[:] = _counts((token for tokens in slots for token in tokens), words.TOKENS)
    for column in (storage.basic[: parts.SINGLES], storage.basic[parts.SINGLES + 1 :]):
        types = [basic for basic in column if basic != NONE]
        require(
            len(set(types)) == len(types), f"{where} has one basic in two singles or both pairs"
        )


def _restore_cards(
    table: Table, content: Content, catalogue: Catalogue, position: Position
) -> None:
    labels = catalogue.cards
    owned = [card for player in position.players for card in player.bench]
    # A reserved recipe stays on the bench while it is paid for.
    is_paying = position.agenda and position.agenda[0].task != "place recipe"
    if position.bill and not (is_paying and position.bill.recipe in owned):
        owned.append(position.bill.recipe)
    for results in _sides(position):
        owned += results.completed + results.flipped
    rows = [row + deck for row, deck in zip(position.market, position.decks, strict=True)]
    _require_each_once([*owned, *rows[0], *rows[1], *position.gone], labels)
    for card in filter(None, owned):
        require(not content.cards[labels.number(card)].is_event, f"a player has the event {card!r}")
    for level, cards in enumerate(rows):
        for card in filter(None, cards):
            require(
                content.cards[labels.number(card)].level == level, f"{card!r} is in the wrong level"
            )
        table.deck_size[level] = _stack(table.decks[level], position.decks[level], labels)
        require(
            position.buried[level] <= table.deck_size[level], "more is buried than a deck holds"
        )
    table.buried[:] = position.buried
    table.market[:] = [labels.number(card) for row in position.market for card in row]
    for card in position.gone:
        table.fate[labels.number(card)] = state.GONE


def _restore_tools(
    table: Table, content: Content, catalogue: Catalogue, position: Position
) -> None:
    labels = catalogue.tools
    by_place = {
        state.IN_TOOL_DECK: position.tool_deck,
        state.DISCARDED: position.tool_discards,
        state.BEING_PLAYED: [] if position.tool_in_play is None else [position.tool_in_play],
    }
    for seat, player in enumerate(position.players):
        by_place[state.IN_HAND + seat] = player.tools
        by_place[state.WAITING + seat] = player.waiting_tools
    _require_each_once((tool for tools in by_place.values() for tool in tools), labels)
    require(len(position.tool_batches) == len(labels), "tool_batches needs a number for each tool")
    for place, tools in by_place.items():
        for tool in tools:
            table.tool_place[labels.number(tool)] = place
    table.tool_batch[: len(labels)] = position.tool_batches
    table.tool_deck_size = _stack(table.tool_deck, position.tool_deck, labels)
    table.tool_in_play = labels.number(position.tool_in_play)
    table.tool_shuffles = position.tool_shuffles
    for seat, player in enumerate(position.players):
        for ahead, tool in enumerate(player.waiting_tools):
            table.tool_queue[labels.number(tool)] = ahead
        gather_hand(table.raw, content.raw, seat)


def _restore_modules(
    table: Table, content: Content, catalogue: Catalogue, position: Position
) -> None:
    if benefits := position.bench_benefits:
        require(
            sorted(benefits.cards) == list(range(content.benefit_count)),
            "bench_benefits must list each card once",
        )
        table.benefits[: content.benefit_count] = benefits.cards
        table.benefit_moves = benefits.moves
    if robot := position.robot:
        _require_each_once(robot.turned_up + robot.deck, catalogue.bot_cards)
        _stack(table.bot_deck, robot.turned_up[::-1] + robot.deck, catalogue.bot_cards)
        table.bot_deck_size, table.bot_shuffles = len(robot.deck), robot.shuffles
        table.robot_stock, table.robot_has_played = robot.stock, robot.has_played


def _restore_results(
    table: Table, content: Content, catalogue: Catalogue, side: int, stored: schema.StoredResults
) -> None:
    player, is_robot = table.players[side], side == table.num_players
    who = "the robot" if is_robot else f"players[{side}]"
    prepared = [card for card in player.bench.tolist() if card != NONE]
    if table.depth and (task := table.agenda[table.depth - 1]).kind == tasks.PLACE_RECIPE:
        prepared += [table.bill.card] if task.seat == side and table.bill.card != NONE else []
    require(
        player.reserved in [NONE, *prepared], f"the reserved recipe of {who} is not on its bench"
    )
    prepared = [card for card in prepared if card != player.reserved]
    for fate, names in ((state.FACE_UP, stored.completed), (state.FACE_DOWN, stored.flipped)):
        for card in map(catalogue.cards.number, names):
            table.fate[card] = fate + side
            player.face_up[content.cards[card].icon_set] += fate == state.FACE_UP
            player.completed[content.cards[card].level] += 1
            prepared.append(card)
    points = sum(content.cards[card].points + content.robot_bonus * is_robot for card in prepared)
    require(
        stored.recipe_points == points, f"recipe_points of {who} must be {points}, from its recipes"
    )
    player.prepared, player.recipe_points = len(prepared), points
    for award in stored.awards:
        shelf, icon = parts.SHELF_NAMES.index(award.shelf), words.ICONS.index(award.type)
        require(
            player.awards[shelf, icon] == NONE, f"{who} has two {award.type} awards on one shelf"
        )
        player.awards[shelf, icon] = award.points
        table.awards_taken[icon] += 1
