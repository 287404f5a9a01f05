"""What the browser table says to a newcomer."""

from pastryzoo.envs.drawing.contract import Known, Prompt
from pastryzoo.envs.sweet_mess import components as parts
from pastryzoo.envs.words import tally

SUMMARY = (
    "Gather ingredients, prepare recipes and win awards. The most points win. There are six basic "
    "ingredients, and the purple star, a super, is wild.",
    "On your turn, move your marker to another action box and take one of its two actions. A "
    "golden token buys the other as well.",
    "Emptying a bowl makes a mess: the ingredient on its rim spills into its neighbours. Your "
    "storage is small, so take what a recipe needs.",
    "A recipe scores when you pay for it. It then slides along your bench, a slot a turn, and "
    "once it is off the end its icons buy awards.",
    "When anyone has a third award, the round is finished and one more is played.",
)

OPTION_LABELS = {
    "hands": "Hands: you reach only the bowls beside your hand",
    "super_leftovers": "Super leftovers: the north icon gives a wild token",
    "bench_benefits": "Bench benefits: a bonus for holding four ingredients",
    "difficulty": "The robot's difficulty, in a solo game",
}

_STORING = "Click a token, and then its place in your storage if there is a choice."
_BOWL = "You will store one or more of its tokens. Taking the last makes a mess."
_LEFTOVERS = "Click a tray at the edge. If its icon shows, you gain that token too."
_RESERVING = "To reserve, you discard a tool and put a recipe on your bench unpaid."
_ADVANCING = "Each recipe moves a slot to the right. One that leaves slot 0 is completed."

PROMPTS = {
    "action": Prompt(
        "Choose an action",
        "Click one in a box where your marker is not. Bowls and leftovers give ingredients, and "
        "prepare turns them into points.",
    ),
    "second action": Prompt(
        "Act again, or advance",
        "A golden token buys the box's other action: {second_action}. Advancing your bench leads "
        "on to the awards.",
    ),
    "reserve": Prompt("Reserve, or advance", f"{_RESERVING} It scores only if you pay later."),
    "advance": Prompt("Advance your bench", _ADVANCING),
    "awards": Prompt(
        "Claim awards, or end the turn",
        "Icons of completed recipes pay for the awards on your shelves: 3 for the top shelf, 2 "
        "for the bottom. Any two icons count as one of any type.",
    ),
    "chef side": Prompt("Choose your chef's power", "Click a side. It lasts for the whole game."),
    "gain": Prompt("Store {0}", f"It comes from the supply. {_STORING}"),
    "swap": Prompt("Swap a token", "Click the one in your storage to give back."),
    "swap in": Prompt("Store a basic other than {0}", f"It comes from the supply. {_STORING}"),
    "jar": Prompt(
        "Choose a jar",
        "It costs a token of its type, or a super, and takes one such token off every recipe.",
    ),
    "pay for jar": Prompt("Pay for the {0} jar", "Click a {0} or a super in your storage."),
    "take bowl": Prompt("Choose a bowl", _BOWL),
    "pick bowl": Prompt("Choose a bowl beside your hand", _BOWL),
    "empty bowl": Prompt(
        "Store tokens from bowl {0}", f"{_STORING} A slot holds one type, and tokens never move."
    ),
    "take leftovers": Prompt("Choose leftovers", _LEFTOVERS),
    "pick display": Prompt("Choose leftovers beside your hand", _LEFTOVERS),
    "empty display": Prompt("Store tokens from the {0} leftovers", _STORING),
    "advance one": Prompt("Advance one recipe", "Click it on your bench."),
    "advance all": Prompt("Advance your bench", _ADVANCING),
    "prepare": Prompt(
        "Choose a recipe to prepare",
        "Those that you can afford are marked. In a cost, = is a group of one type and ? is any "
        "token. The points are at the bottom left.",
    ),
    "name group": Prompt(
        "Name the matching group", "Click, in the supply, the type with which you will pay it."
    ),
    "pay": Prompt("Pay for the recipe", "Click tokens in your storage. A super pays for anything."),
    "place recipe": Prompt(
        "Put the recipe on your bench",
        "Click an empty slot, and take its reward. From further left it takes longer to complete.",
    ),
    "discard to reserve": Prompt("Discard a tool", _RESERVING),
    "pick to reserve": Prompt(
        "Choose a recipe to reserve", "Pay for it in a later turn, before it leaves your bench."
    ),
    "flip recipes": Prompt(
        "Pay for the {1} award", "Click completed recipes to flip. Their spare icons are lost."
    ),
    "toque": Prompt("Choose a toque bonus", "The first to choose one also gets its golden token."),
    "discard tool": Prompt("Discard a tool", f"You may keep {parts.MOST_TOOLS_KEPT}."),
}
"""By step of the turn, or by task."""

_HAND_FIRST = Prompt(
    "Move your hand",
    "Click a point one or two away along a row or column. You will then choose from beside it.",
)


def prompt(known: Known) -> Prompt:
    player = known["players"][known["current_player"]]
    if not known["agenda"]:
        task, advice = PROMPTS[known["step"]]
        tools = " You may also play a tool: click one of its halves." * bool(player["tools"])
        return Prompt(task, advice.format(**known) + tools)
    first = known["agenda"][0]
    name = first["task"]
    if name in ("take bowl", "take leftovers") and player["hand"]:
        return _HAND_FIRST
    details = ["any basic" if each == "choice" else each for each in first["details"]]
    task, advice = (text.format(*details) for text in PROMPTS[name])
    if name == "pay":
        advice += f" After your jars, it costs: {tally(known['bill']['due'])}."
    return Prompt(task, advice)


def spoken(text: str) -> str:
    """A pack's names are shown as they are written."""
    return text
