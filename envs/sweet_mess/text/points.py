"""The points that the events' own words leave out, so that a log adds up to the scores."""

import re

from pastryzoo.envs.history import Event, seat_name
from pastryzoo.envs.sweet_mess.model.components import SPARES_PER_POINT, TOP_SHELF_POINTS
from pastryzoo.envs.sweet_mess.text.view import ROBOT_NAME, Known
from pastryzoo.envs.util.formatting import amount

_ROBOTS_RECIPE = re.compile(rf"{ROBOT_NAME} prepares .* for \d+ points?")
# The robot's awards all go on the top shelf.
_TOP_SHELF = re.compile(
    rf"player_\d claims a top-shelf \w+ award|{ROBOT_NAME} takes the \w+ award worth \d+"
)
_JAR = re.compile(r"player_\d takes a \w+ jar")


def with_points(text: str, robot_bonus: int) -> str:
    if robot_bonus and _ROBOTS_RECIPE.fullmatch(text):
        return f"{text}, with a bonus of {amount(robot_bonus, 'point')}"
    if _TOP_SHELF.fullmatch(text):
        return f"{text}, with {amount(TOP_SHELF_POINTS, 'point')} for the shelf"
    return f"{text}, for 1 point" if _JAR.fullmatch(text) else text


def spare_points(player: Known) -> int:
    spares = player["golden"] + player["tool_count"] + player["waiting_count"]
    points: int = (spares + sum(map(len, player["storage"]))) // SPARES_PER_POINT
    return points


def final_points(known: Known) -> list[Event]:
    points = (amount(spare_points(player), "point") for player in known["players"])
    return [
        Event(seat, None, f"{seat_name(seat)} scores {each} for the tokens and tools left")
        for seat, each in enumerate(points)
    ]
