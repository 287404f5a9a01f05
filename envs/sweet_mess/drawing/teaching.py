"""The browser's help: a summary, a legend, and a prompt for each decision."""

from collections.abc import Sequence

from pastryzoo.envs.drawing.contract import Known, Prompt
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.text.view import task_details
from pastryzoo.envs.util.formatting import tally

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
    "Alone, you must beat a robot. After each of your turns it empties a bowl and may buy a recipe "
    "with any tokens, at a discount and for bonus points. The difficulty sets both.",
)

LEGEND = (
    "Each player has a panel, and yours is the first. It has the score, the storage, the bench, "
    "the completed recipes and two shelves for awards. Your chef and tools lie below it.",
    "The tab on a bowl's rim shows what it spills when emptied and, smaller, what it flips to. The "
    "trays round the bowls hold the leftovers.",
    "In a recipe's cost, = is a group of one type and ? is any token. ✓ marks its bonus on "
    "completion. Its points are bottom left, and its icons for awards bottom right.",
    "A numbered disc is that seat's marker on an action box, or its hand among the bowls.",
)

OPTION_LABELS = {
    "hands": "Hands: you reach only the bowls beside your hand",
    "super_leftovers": "Super leftovers: the north icon gives a wild token",
    "bench_benefits": "Bench benefits: a bonus for holding four ingredients",
    "difficulty": "The robot's difficulty, in a solo game",
}

OPPONENTS = {
    "rusher": "Rules of thumb. It goes for cheap awards, and ends the game as soon as it can.",
    "preserver": "Rules of thumb. It builds up jars, and favours level 1 recipes.",
    "showstopper": "Rules of thumb. It saves up for level 2 recipes.",
}

_STORING = "Click a token, and then its place in your storage if there is a choice."
_GAINING = "Click it in the supply, and then its place in your storage if there is a choice."
_BOWL = (
    "You will store one or more of its tokens. Taking the last makes a mess: the ingredient on its "
    "rim spills into its neighbours."
)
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
        "Claim an award, or end the turn",
        "Click a place on your shelves. The top shelf costs 3 icons of completed recipes, "
        "and the bottom 2. Any two icons count as one of any type.",
    ),
    "chef side": Prompt(
        "Choose your chef's power", "Click side A or B, under your panel. It lasts the whole game."
    ),
    "gain": Prompt("Store {0}", _GAINING),
    "swap": Prompt("Swap a token", "Click one in your storage, to trade for a different basic."),
    "swap in": Prompt("Store a basic other than {0}", _GAINING),
    "jar": Prompt(
        "Choose a jar",
        "Click one below the supply. It costs a token of its type, or a super, and takes one such "
        "token off every recipe.",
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
        "Name the matching group",
        "The = in the cost is paid in tokens of one type. Click that type in the supply.",
    ),
    "pay": Prompt("Pay for the recipe", "Click tokens in your storage. A super pays for anything."),
    "place recipe": Prompt(
        "Put the recipe on your bench",
        "Click an empty slot, and take its reward. From further left it takes longer to complete.",
    ),
    "discard to reserve": Prompt("Discard a tool", f"Click one under your panel. {_RESERVING}"),
    "pick to reserve": Prompt(
        "Choose a recipe to reserve", "Pay for it in a later turn, before it leaves your bench."
    ),
    "flip recipes": Prompt(
        "Pay for the {1} award",
        "Click your completed recipes to flip them. Icons of another type count half, and spare "
        "ones are lost.",
    ),
    "toque": Prompt("Choose a toque bonus", "The first to choose one also gets its golden token."),
    "discard tool": Prompt(
        "Discard a tool", f"Click one under your panel. You may keep {parts.MOST_TOOLS_KEPT}."
    ),
}
"""By step of the turn, or by task."""

_HAND_FIRST = Prompt(
    "Move your hand",
    "Click a point one or two away along a row or column. You will then choose from beside it.",
)
_NO_AWARD = Prompt("End your turn", "You can claim no award yet. Completed recipes pay for them.")
_RESERVED_DUE = Prompt(
    "Prepare your reserved recipe, or advance", "It scores only if you pay for it."
)


def prompt(known: Known, legal: Sequence[str]) -> Prompt:
    task, advice = _task_prompt(known, legal) if known["agenda"] else _step_prompt(known, legal)
    player = known["players"][known["current_player"]]
    if "advance" in legal and player["reserved"] and player["reserved"] == player["bench"][0]:
        advice += " Your reserved recipe is unpaid, so advancing loses it."
    playable = sum(name.startswith("tool ") for name in legal)
    if playable:
        advice += " You may also play a tool: click one of its halves."
    if not known["agenda"] and playable < 2 * len(player["tools"]):
        advice += " A tool's effect has no frame if it cannot be carried out in full."
    return Prompt(task, advice)


def _step_prompt(known: Known, legal: Sequence[str]) -> Prompt:
    """The prompt for the first step in which this player has a choice."""
    step = known["step"]
    if step == "awards" and not any(name.startswith("claim") for name in legal):
        return _NO_AWARD
    if step == "second action" and "spend golden" not in legal:
        step = "reserve"
    if step == "reserve" and "reserve" not in legal:
        return _RESERVED_DUE if "prepare reserved" in legal else PROMPTS["advance"]
    task, advice = PROMPTS[step]
    return Prompt(task, advice.format(**known))


def _task_prompt(known: Known, legal: Sequence[str]) -> Prompt:
    first = known["agenda"][0]
    name = first["task"]
    if any(action.startswith("hand ") for action in legal):
        return _HAND_FIRST
    task, advice = (text.format(*task_details(first)) for text in PROMPTS[name])
    if name == "pay":
        advice += f" After your jars, it costs: {tally(known['bill']['due'])}."
        advice += " With your chef's power, you have paid enough." * ("done" in legal)
    return Prompt(task, advice)
