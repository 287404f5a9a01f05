"""A position as a dictionary: what one seat knows of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import state, tasks
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.model.actions import POINT_NAMES
from pastryzoo.envs.sweet_mess.model.components import NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Storage, Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.observation.labels import Catalogue, detail_words, name_of
from pastryzoo.envs.sweet_mess.pack.values import reward_text
from pastryzoo.envs.sweet_mess.rules import awards, bench


def counted(counts: Sequence[int], names: Sequence[str]) -> list[str]:
    return [name for name, count in zip(names, counts, strict=True) for _ in range(count)]


def found_at(places: Any, place: int, labels: Sequence[str]) -> list[str]:
    """The cards, or tools, that are in one place."""
    return [labels[number] for number in np.flatnonzero(places[: len(labels)] == place).tolist()]


def public_position(table: Table, content: Content, catalogue: Catalogue) -> dict[str, Any]:
    """What lies open on the table."""
    cards, tools = catalogue.cards, catalogue.tools
    spaces = [name_of(token, words.TOKENS) for token in table.leftovers.tolist()]
    market = [name_of(card, cards) for card in table.market.tolist()]
    bowls = zip(table.face.tolist(), table.back.tolist(), table.bowls.tolist(), strict=True)
    return {
        "pack_hash": catalogue.pack.hash,
        "round": table.round,
        "last_round": table.last_round or None,
        "active_player": table.active,
        "current_player": table.current_player,
        "step": state.STEP_NAMES[table.step],
        "second_action": name_of(table.second_action, parts.BOX_ACTION_NAMES),
        "agenda": [_task(table.agenda[index]) for index in reversed(range(table.depth))],
        "bill": _bill(table, catalogue),
        "bowls": [
            {
                "face": name_of(face, words.TOKENS),
                "back": name_of(back, words.TOKENS),
                "tokens": counted(tokens, words.TOKENS),
            }
            for face, back, tokens in bowls
        ],
        "leftovers": {
            side: spaces[display * parts.DISPLAY_SPACES :][: parts.DISPLAY_SPACES]
            for display, side in enumerate(words.SIDES)
        },
        "supply": dict(zip(words.TOKENS, table.supply.tolist(), strict=True)),
        "golden": table.golden,
        "jars": dict(zip(words.BASICS, table.jars.tolist(), strict=True)),
        "toque_golden": [bool(token) for token in table.toque_golden],
        "market": [market[: parts.ROW_SIZE], market[parts.ROW_SIZE :]],
        "gone": found_at(table.fate, state.GONE, cards),
        "tool_in_play": name_of(table.tool_in_play, tools),
        "tool_discards": found_at(table.tool_place, state.DISCARDED, tools),
        "players": [_player(table, content, catalogue, seat) for seat in range(table.num_players)],
        "robot": _robot(table, catalogue) if table.num_players == 1 else None,
    }


def _task(task: Task) -> dict[str, Any]:
    choices = detail_words(task.kind, task.count)
    return {
        "task": tasks.TASK_NAMES[task.kind],
        "seat": task.seat,
        "count": task.count,
        "binding": task.is_binding,
        "details": [names[task.details[index]] for index, names in enumerate(choices)],
    }


def _bill(table: Table, catalogue: Catalogue) -> dict[str, Any] | None:
    bill = table.bill
    if bill.card == NONE:
        return None
    return {
        "recipe": catalogue.cards[bill.card],
        "groups": [words.BASICS[basic] for basic in bill.groups.tolist() if basic != NONE],
        "paid": counted(bill.paid.tolist(), words.TOKENS),
    }


def _slots(storage: Storage) -> list[list[str]]:
    slots = zip(
        storage.basic.tolist(), storage.basics.tolist(), storage.supers.tolist(), strict=True
    )
    return [
        [words.BASICS[basic]] * basics + [words.SUPER] * supers for basic, basics, supers in slots
    ]


def _results(table: Table, catalogue: Catalogue, side: int) -> dict[str, Any]:
    player = table.players[side]
    return {
        "completed": found_at(table.fate, state.FACE_UP + side, catalogue.cards),
        "flipped": found_at(table.fate, state.FACE_DOWN + side, catalogue.cards),
        "recipe_points": player.recipe_points,
        "awards": [
            {"type": icon, "shelf": shelf, "points": points}
            for shelf, tiles in zip(parts.SHELF_NAMES, player.awards.tolist(), strict=True)
            for icon, points in zip(words.ICONS, tiles, strict=True)
            if points != NONE
        ],
    }


def _player(table: Table, content: Content, catalogue: Catalogue, seat: int) -> dict[str, Any]:
    player = table.players[seat]
    slots = player.bench[: content.bench_size].tolist()
    return {
        "chef": catalogue.chefs[player.chef],
        "chef_side": name_of(player.chef_side, parts.CHEF_SIDE_NAMES),
        "marker": words.BOXES[player.marker],
        "hand": POINT_NAMES[player.hand_point] if content.has_hands else None,
        "storage": _slots(player.storage),
        "golden": player.golden,
        "jars": counted(player.jars.tolist(), words.BASICS),
        "bench": [name_of(card, catalogue.cards) for card in slots],
        "reserved": name_of(player.reserved, catalogue.cards),
        **_results(table, catalogue, seat),
    }


def _robot(table: Table, catalogue: Catalogue) -> dict[str, Any]:
    turned_up = table.bot_deck[table.bot_deck_size : len(catalogue.bot_cards)].tolist()
    return {
        "stock": table.robot_stock,
        "has_played": table.robot_has_played,
        "turned_up": [catalogue.bot_cards[card] for card in turned_up],
        **_results(table, catalogue, parts.ROBOT),
    }


def tools_of(table: Table, catalogue: Catalogue, seat: int) -> dict[str, Any]:
    labels = catalogue.tools
    waiting = found_at(table.tool_place, state.WAITING + seat, labels)
    return {
        "tools": found_at(table.tool_place, state.IN_HAND + seat, labels),
        "waiting_tools": sorted(waiting, key=lambda tool: table.tool_queue[labels.number(tool)]),
    }


def describe(
    table: Table, content: Content, catalogue: Catalogue, seat: int | None
) -> dict[str, Any]:
    """What a seat knows, or a spectator if it is None. What it cannot know is None."""
    position = public_position(table, content, catalogue)
    for owner, known in enumerate(position["players"]):
        player = table.players[owner]
        known |= (
            tools_of(table, catalogue, owner)
            if owner == seat
            else {"tools": None, "waiting_tools": None}
        )
        known["tool_count"], known["waiting_count"] = player.tool_count, player.waiting_count
        known["favourite"] = words.BASICS[player.favourite]
    for side, known in enumerate(filter(None, [*position["players"], position["robot"]])):
        known["score"] = awards.score(table.raw, content.raw, side)
    if robot := position["robot"]:
        robot |= _robots_terms(table, content, catalogue, robot["turned_up"])
    if table.depth and table.agenda[table.depth - 1].kind == tasks.PAY:
        due = [*table.bill.named.tolist(), table.bill.any]
        position["bill"]["due"] = counted(due, (*words.BASICS, "any"))
    stacks = zip(words.ICONS, catalogue.pack.board.awards, table.awards_taken.tolist(), strict=True)
    return position | {
        "max_rounds": content.max_rounds,
        "award_stacks": {icon: list(tiles[taken:]) for icon, tiles, taken in stacks},
        "deck_sizes": table.deck_size.tolist(),
        "tool_deck_size": table.tool_deck_size,
        "bench_benefit": _bench_benefit(table, content, catalogue),
        "board": _board(content, catalogue),
        **_faces(position, catalogue),
    }


def _robots_terms(
    table: Table, content: Content, catalogue: Catalogue, turned_up: list[str]
) -> dict[str, Any]:
    """What the difficulty gives the robot, and what its cards say."""
    cards = (catalogue.pack.bot_cards[catalogue.bot_cards.number(name)] for name in turned_up)
    return {
        "discount": content.robot_discount,
        "bonus": content.robot_bonus,
        "bonus_points": content.robot_bonus * table.players[parts.ROBOT].prepared,
        "card_faces": {
            name: {"bowls": card.bowls, "leftovers": card.leftovers, "recipe": card.recipe}
            for name, card in zip(turned_up, cards, strict=True)
        },
    }


def _bench_benefit(table: Table, content: Content, catalogue: Catalogue) -> dict[str, Any] | None:
    if not content.benefit_count:
        return None
    bonus, second, top = (
        catalogue.pack.bench_benefits[bench.benefit_at(table.raw, content.raw, position)]
        for position in (bench.BONUS_CARD, bench.SECOND_CARD, bench.DECK_TOP)
    )
    return {"needs": [*top.front, *second.front], "bonus": reward_text(bonus.reward)}


def _board(content: Content, catalogue: Catalogue) -> dict[str, Any]:
    """What is printed on the board."""
    board = catalogue.pack.board
    icons = {
        side: None if space == NONE else {"space": space + 1, "icon": "golden"}
        for side, space in zip(words.SIDES, content.icon_space.tolist(), strict=True)
    }
    if content.has_super_leftovers and (north := icons["north"]):
        north["icon"] = words.SUPER
    return {
        "boxes": {
            name: [box.ingredient, box.other]
            for name, box in zip(words.BOXES, board.boxes, strict=True)
        },
        "bench": [reward_text(reward) for reward in board.bench],
        "toque": [reward_text(reward) for reward in board.toque],
        "icons": icons,
        "supply_order": list(board.supply_order),
    }


def _faces(position: dict[str, Any], catalogue: Catalogue) -> dict[str, Any]:
    """What is printed on the cards that are in view and still matter."""
    cards = [*position["market"][0], *position["market"][1], (position["bill"] or {}).get("recipe")]
    tools = [position["tool_in_play"]]
    for known in filter(None, [*position["players"], position["robot"]]):
        cards += known.get("bench", []) + known["completed"]
        tools += (known.get("tools") or []) + (known.get("waiting_tools") or [])
    return {
        "card_faces": {
            card: catalogue.card_face(catalogue.cards.number(card)) for card in filter(None, cards)
        },
        "tool_faces": {
            tool: catalogue.tool_face(catalogue.tools.number(tool)) for tool in filter(None, tools)
        },
    }
