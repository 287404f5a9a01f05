"""A seat's view in words. It is written from the seat's dictionary, so it cannot leak."""

from typing import Any

from pastryzoo.envs.history import seat_name
from pastryzoo.envs.sweet_mess.model.actions import BOWL_NAMES
from pastryzoo.envs.sweet_mess.model.components import GRID, SINGLES
from pastryzoo.envs.util.formatting import amount, tally

Known = dict[str, Any]

_STEPS = {
    "action": "moves the marker and takes an action",
    "second action": "may buy the action '{second_action}' or reserve, and then advances",
    "reserve": "may reserve, or prepare the reserved recipe, and then advances",
    "advance": "advances the bench",
    "awards": "may claim awards, and then ends the turn",
}
_TASKS = {
    "gain": "stores {0}",
    "swap": "gives back a token to swap it",
    "jar": "chooses a jar",
    "take bowl": "takes from a bowl",
    "take leftovers": "takes leftovers",
    "advance one": "advances one recipe",
    "advance all": "advances the bench",
    "prepare": "prepares a recipe",
    "swap in": "stores a basic other than {0}",
    "pay for jar": "pays for the {0} jar",
    "pick bowl": "picks a bowl beside the hand",
    "empty bowl": "stores tokens from bowl {0}",
    "pick display": "picks leftovers beside the hand",
    "empty display": "stores tokens from the {0} leftovers",
    "name group": "names the type of a matching group",
    "pay": "pays for the recipe",
    "place recipe": "puts the recipe in a bench slot",
    "discard to reserve": "discards a tool to reserve a recipe",
    "pick to reserve": "picks a recipe to reserve",
    "flip recipes": "flips recipes for a {0}-shelf {1} award ({2} half icons paid)",
    "toque": "chooses a toque bonus",
    "discard tool": "discards a tool",
    "chef side": "chooses a side of the chef",
}
ROBOT_NAME = "the robot"
PLACES = {"single": "a single", "quad": "the quad", "pair 1": "pair 1", "pair 2": "pair 2"}
CHEF_POWERS = {"a": "one {} pays for anything", "b": "one super pays as two {}"}


def task_details(task: Known) -> list[Any]:
    return ["any basic" if detail == "choice" else detail for detail in task["details"]]


def shown_icon(known: Known, side: str) -> Known | None:
    """A leftover display's icon, unless a token covers it."""
    icon: Known | None = known["board"]["icons"][side]
    return icon if icon and not known["leftovers"][side][icon["space"] - 1] else None


def decision_text(known: Known) -> str:
    """What is being decided."""
    if known["step"] == "over":
        return "The game is over."
    who = seat_name(known["current_player"])
    if not known["agenda"]:
        return f"{who} {_STEPS[known['step']].format(**known)}."
    task = known["agenda"][0]
    details = task_details(task)
    text = f"{who} {_TASKS[task['task']].format(*details)}"
    if task["task"] == "gain" and details[1:]:
        text += f", then {', '.join(details[1:])}"
    elif task["count"] > 1:
        text += f" ({task['count']} to go)"
    return text + ("." if task["binding"] or task["task"] == "swap in" else ", or not.")


def round_text(known: Known) -> str:
    last = min(known["last_round"] or known["max_rounds"], known["max_rounds"])
    return f"Round {known['round']} of {'' if known['last_round'] else 'at most '}{last}"


def write_text(known: Known, seat: int | None) -> str:
    lines = [
        f"{round_text(known)}, turn of {seat_name(known['active_player'])}.",
        decision_text(known),
        *_unfinished(known),
        *_kitchen(known),
        *_market(known),
    ]
    for owner, player in enumerate(known["players"]):
        lines += _player(known, player, seat_name(owner) + (" (you)" if owner == seat else ""))
    if robot := known["robot"]:
        lines.append(f"The robot: {amount(robot['score'], 'point')}, stock {robot['stock']}")
        lines += [f"  bot cards turned up: {tally(robot['turned_up'])}", *_results(known, robot)]
    return "\n".join(lines)


def _unfinished(known: Known) -> list[str]:
    lines = []
    if bill := known["bill"]:
        lines.append(f"Taking {card_text(known, bill['recipe'])}")
        if "due" in bill:
            lines.append(f"  due: {tally(bill['due'])}; paid: {tally(bill['paid'])}")
        elif bill["groups"]:
            lines.append(f"  named: {tally(bill['groups'])}")
    if known["agenda"] and known["agenda"][0]["task"] == "empty display":
        spaces = known["agenda"][0]["details"][1]
        left = [str(space + 1) for space in range(2) if spaces >> space & 1]
        lines += [f"Spaces being left: {tally(left)}"] if left else []
    if known["tool_in_play"]:
        lines.append(f"Tool in play: {known['tool_in_play']}")
    if later := known["agenda"][1:]:
        waiting = (" ".join(map(str, [task["task"], *task["details"]])) for task in later)
        lines.append(f"Still to resolve: {'; '.join(waiting)}")
    return lines


def _kitchen(known: Known) -> list[str]:
    board = known["board"]
    bowls = [
        f"{name} {bowl['face'] or 'blank'}/{bowl['back'] or 'blank'} [{' '.join(bowl['tokens'])}]"
        for name, bowl in zip(BOWL_NAMES, known["bowls"], strict=True)
    ]
    displays = []
    for side, spaces in known["leftovers"].items():
        shown = [token or "-" for token in spaces]
        if icon := shown_icon(known, side):
            shown[icon["space"] - 1] = f"({icon['icon']} icon)"
        displays.append(f"{side} [{' '.join(shown)}]")
    supply = ", ".join(
        f"{token} {known['supply'][token]}" for token in [*board["supply_order"], "super"]
    )
    return [
        "Bowls (face/back [tokens]):",
        *("  " + " | ".join(bowls[row * GRID :][:GRID]) for row in range(GRID)),
        f"Leftovers: {', '.join(displays)}",
        f"Supply: {supply}, golden {known['golden']}",
        "Jars left: " + ", ".join(f"{basic} {count}" for basic, count in known["jars"].items()),
        "Boxes: "
        + "; ".join(f"{box}: {' or '.join(pair)}" for box, pair in board["boxes"].items()),
        "Bench rewards: "
        + "; ".join(f"slot {slot}: {text}" for slot, text in enumerate(board["bench"])),
    ]


def _market(known: Known) -> list[str]:
    lines = []
    for level, (row, size) in enumerate(zip(known["market"], known["deck_sizes"], strict=True), 1):
        lines.append(
            f"Level {level} ({amount(size, 'card')} in the deck; place 4 gives a golden token):"
        )
        lines += [
            f"  {level}.{place} {card_text(known, card)}" for place, card in enumerate(row, 1)
        ]
    stacks = (f"{icon} {tiles}" for icon, tiles in known["award_stacks"].items())
    toque = zip(known["board"]["toque"], known["toque_golden"], strict=True)
    lines += [
        f"Award tiles: {', '.join(stacks)}",
        "Toque: "
        + "; ".join(
            f"{bonus}: {text}{' (+ golden)' * golden}"
            for bonus, (text, golden) in enumerate(toque, 1)
        ),
        f"Tools: {known['tool_deck_size']} in the deck; discarded: {tally(known['tool_discards'])}",
    ]
    if benefit := known["bench_benefit"]:
        lines.append(f"Bench benefit: hold {tally(benefit['needs'])} to {benefit['bonus']}")
    return lines


def card_text(known: Known, card: str | None) -> str:
    if card is None:
        return "empty"
    face = known["card_faces"][card]
    if "event" in face:
        return f"{card} (event: {face['event']})"
    bonus = f"; bonus: {face['bonus']}" if face["bonus"] else ""
    points, icons = amount(face["points"], "point"), "+".join(face["icons"])
    return f"{card} ({face['cost']}; {points}; {icons}{bonus})"


def _player(known: Known, player: Known, name: str) -> list[str]:
    side = f"side {player['chef_side'].upper()}" if player["chef_side"] else "no side yet"
    slots = [f"[{' '.join(tokens)}]" for tokens in player["storage"]]
    lines = [
        f"{name}: {amount(player['score'], 'point')}; "
        f"{player['chef']} ({player['favourite']}, {side}); "
        f"marker {player['marker']}" + (f"; hand {player['hand']}" if player["hand"] else ""),
        f"  singles {' '.join(slots[:SINGLES])} quad {slots[SINGLES]} "
        f"pairs {' '.join(slots[SINGLES + 1 :])}",
        f"  golden {player['golden']}; jars: {tally(player['jars'])}; "
        f"tools: {player['tool_count']} in hand, {player['waiting_count']} waiting",
    ]
    held = [(f"tool {index}", tool) for index, tool in enumerate(player["tools"] or [], 1)]
    for label, tool in held + [("waiting", tool) for tool in player["waiting_tools"] or []]:
        lines.append(f"  {label}: {tool} ({' / '.join(known['tool_faces'][tool])})")
    for slot, card in enumerate(player["bench"]):
        if card:
            mark = ", reserved" * (card == player["reserved"])
            lines.append(f"  slot {slot}: {card_text(known, card)}{mark}")
    return lines + _results(known, player)


def _results(known: Known, side: Known) -> list[str]:
    icons = ["+".join(known["card_faces"][card]["icons"]) for card in side["completed"]]
    awards = [f"{award['shelf']} {award['type']} {award['points']}" for award in side["awards"]]
    return [f"  icons to spend: {tally(icons)}; awards: {tally(awards)}"]
