"""The browser's controls: the clickable spot or button for each move. Also the score sheet."""

from collections.abc import Sequence

from pastryzoo.envs.drawing.contract import Control, Known, ScoreSheet
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.sweet_mess.drawing.pieces import current_task
from pastryzoo.envs.sweet_mess.model.components import TOP_SHELF_POINTS
from pastryzoo.envs.sweet_mess.text.points import spare_points
from pastryzoo.envs.sweet_mess.text.view import PLACES, ROBOT_NAME

_BUTTONS = {
    "reserve": "Reserve a recipe",
    "advance": "Advance the bench",
    "end turn": "End the turn",
    "skip": "Do without",
}


def list_controls(known: Known, legal: Sequence[str]) -> list[Control]:
    return [_control(known, name) for name in legal]


def _control(known: Known, name: str) -> Control:
    actions, player = (name,), known["players"][known["current_player"]]
    task, details = current_task(known)
    match name.split():
        case ["store", token, _, *place_words]:
            place = " ".join(place_words)
            source = "take" if task in ("empty bowl", "empty display") else "supply"
            spots = (f"{source} {token}", f"room {place}")
            return Control(actions, f"Store {token} in {PLACES[place]}", spots)
        case ["pay", token, _, *place_words]:
            place = " ".join(place_words)
            label = f"{'Swap' if task == 'swap' else 'Pay'} {token} from {PLACES[place]}"
            return Control(actions, label, (f"{token} from {place}",))
        case ["match", basic]:
            return Control(actions, f"Name {basic} for the group", (f"supply {basic}",))
        case ["discard", _, number]:
            tool = player["tools"][int(number) - 1]
            return Control(actions, f"Discard {tool}", (f"tool {number}",))
        case ["spend", _]:
            label = f"Spend a golden token: {known['second_action']}"
            return Control(actions, label, ("golden",), has_button=True)
        case ["prepare", _]:
            slot = f"slot {player['bench'].index(player['reserved'])}"
            return Control(actions, "Prepare the reserved recipe", (slot,), has_button=True)
        case ["leave", _, space]:
            token = known["leftovers"][details[0]][int(space) - 1]
            return Control(actions, f"Pass over this {token}", has_button=True)
        case ["done"]:
            label = "Pay no more" if task == "pay" else "Take no more"
            return Control(actions, label, has_button=True)
    if name in _BUTTONS:
        return Control(actions, _BUTTONS[name], has_button=True)
    return Control(actions, _label(known, player, name), (name,))


def _label(known: Known, player: Known, name: str) -> str:
    """The label of an action whose spot has the same name as the action."""
    match name.split():
        case ["side", side]:
            return f"Choose side {side.upper()}"
        case ["tool", number, side]:
            tool = player["tools"][int(number) - 1]
            return f"Play {tool}: {known['tool_faces'][tool][side == 'second']}"
        case ["hand", point]:
            return f"Move the hand to the {point}"
        case ["bowl", bowl]:
            return f"Take from bowl {bowl}"
        case ["leftovers", side]:
            return f"Take the {side} leftovers"
        case ["jar", basic]:
            return f"Take a {basic} jar"
        case ["recipe", place]:
            level, column = map(int, place.split("."))
            verb = "Prepare" if current_task(known)[0] == "prepare" else "Reserve"
            return f"{verb} {known['market'][level - 1][column - 1]}"
        case ["slot", slot]:
            card = player["bench"][int(slot)]
            return f"Advance {card}" if card else f"Put the recipe in slot {slot}"
        case ["claim", shelf, icon]:
            return f"Claim a {shelf}-shelf {icon} award"
        case ["flip", icons]:
            return f"Flip a recipe with {icons}"
        case ["toque", number]:
            return f"Toque bonus: {known['board']['toque'][int(number) - 1]}"
    box, action = name.split()
    return f"{box.capitalize()} box: {action}"


def score_sheet(known: Known, scores: Sequence[int]) -> ScoreSheet:
    robot = known["robot"]
    sides = [*known["players"], *filter(None, [robot])]
    bonuses = [side.get("bonus_points", 0) for side in sides]
    return ScoreSheet(
        [seat_name(seat) for seat in range(len(scores))] + [ROBOT_NAME] * bool(robot),
        {
            "Recipes": [side["recipe_points"] - side.get("bonus_points", 0) for side in sides],
            **({"The robot's bonus for each recipe": bonuses} if robot else {}),
            "Award tiles": [sum(award["points"] for award in side["awards"]) for side in sides],
            "Top shelf": [
                TOP_SHELF_POINTS * sum(award["shelf"] == "top" for award in side["awards"])
                for side in sides
            ],
            "Jars": [len(side.get("jars", ())) for side in sides],
            "Tokens and tools": [0 if side is robot else spare_points(side) for side in sides],
        },
    )
