"""What each legal move means where it is offered. It is written from the seat's view alone."""

from pastryzoo.envs.state import View
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.actions import ACTION_NAMES, BOWL_NAMES, POINT_NAMES
from pastryzoo.envs.sweet_mess.text.view import CHEF_POWERS, Known, card_text, shown_icon
from pastryzoo.envs.util.formatting import amount, tally
from pastryzoo.envs.util.moves import Move

_BOX_ACTIONS = {
    "bowl": "take from a bowl",
    "leftovers": "take leftovers",
    "tool": "draw a tool",
    "prepare": "prepare one or two recipes",
    "advance": "advance your bench",
}


def legal_moves(view: View) -> list[Move]:
    known = view.to_dict()
    return [_move(known, known["players"][view.seat], action) for action in view.legal_actions()]


def _move(known: Known, player: Known, action: int) -> Move:
    name = ACTION_NAMES[action]
    alias = None
    match name.split():
        case ["tool", number, side]:
            tool = player["tools"][int(number) - 1]
            meaning = f"{tool} ({known['tool_faces'][tool][side == 'second']})"
            alias = f"play {tool} {side}"
        case ["discard", _, number]:
            tool = player["tools"][int(number) - 1]
            meaning, alias = f"{tool} ({' / '.join(known['tool_faces'][tool])})", f"discard {tool}"
        case ["recipe", place]:
            level, column = map(int, place.split("."))
            card = known["market"][level - 1][column - 1]
            meaning = card_text(known, card) + " and a golden token" * (column == parts.ROW_SIZE)
            alias = f"take recipe {card}"
        case ["bowl", bowl]:
            shown = known["bowls"][BOWL_NAMES.index(bowl)]
            meaning = f"{tally(shown['tokens'])}; spills {shown['face'] or 'nothing'} if emptied"
            alias = f"take {name}"
        case ["leftovers", side]:
            meaning, alias = _leftovers(known, side), f"take {name}"
        case _:
            meaning = _meaning(known, player, name)
    return Move(name, (action,), meaning, (alias,) if alias else ())


def _leftovers(known: Known, side: str) -> str:
    spaces, icon = known["leftovers"][side], shown_icon(known, side)
    tokens = tally(filter(None, spaces)) if any(spaces) else "no tokens"
    return f"{tokens}; the icon gives a {icon['icon']} token" if icon else tokens


def _meaning(known: Known, player: Known, name: str) -> str:
    board = known["board"]
    task: Known = known["agenda"][0] if known["agenda"] else {"task": None}
    match name.split():
        case ["side", side]:
            return f"once a recipe, {CHEF_POWERS[side].format(player['favourite'])}"
        case [box, chosen] if box in board["boxes"]:
            other = next(each for each in board["boxes"][box] if each != chosen)
            extra = f"; a golden token could add {other}" if player["golden"] else ""
            return _BOX_ACTIONS[chosen] + extra
        case ["spend", _]:
            return f"also {_BOX_ACTIONS[known['second_action']]}"
        case ["reserve"]:
            return "discard a tool to put an unpaid recipe on your bench"
        case ["prepare", _]:
            return f"pay for {card_text(known, player['reserved'])}"
        case ["advance"]:
            return _BOX_ACTIONS["advance"] + ("" if known["agenda"] else " and go on to the awards")
        case ["hand", point]:
            bowls = parts.BOWLS_AT_HAND[POINT_NAMES.index(point)]
            return "among the bowls " + ", ".join(BOWL_NAMES[bowl] for bowl in bowls)
        case ["leave", _, space]:
            return f"the {known['leftovers'][task['details'][0]][int(space) - 1]} there stays"
        case ["jar", basic]:
            return f"costs a {basic} or a super"
        case ["slot", slot]:
            card = player["bench"][int(slot)]
            return f"advance {card}" if card else f"its reward is {board['bench'][int(slot)]}"
        case ["claim", shelf, icon]:
            tile = known["award_stacks"][icon][0]
            if shelf == "top":
                return amount(tile + parts.TOP_SHELF_POINTS, "point")
            return f"{amount(tile, 'point')} and a toque bonus"
        case ["toque", number]:
            bonus = int(number) - 1
            return f"{board['toque'][bonus]}{', and a golden token' * known['toque_golden'][bonus]}"
        case ["skip"]:
            return "do without"
        case ["done"]:
            return "pay no more" if task["task"] == "pay" else "take no more"
    return ""
