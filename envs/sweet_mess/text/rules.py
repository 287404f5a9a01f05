"""The rules in words, for a person or a language model who is about to play.

Of a pack, only numbers and the fixed vocabulary appear here, never the names of its cards.
"""

from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.values import Board, BoardEffect, reward_text
from pastryzoo.envs.util.formatting import amount

_STORAGE = f"""\
## Storage

The basic ingredients are {", ".join(words.BASICS)}; a super is wild. You have four singles (1 \
token each), a quad (4) and two pairs (2 each). A slot holds one type of basic. No two singles \
hold the same basic, nor do the two pairs. A super fits wherever there is room. A stored token \
never moves.<< Tokens come in by `store TOKEN in PLACE` and leave by `pay TOKEN from PLACE`, where \
PLACE is `single`, `quad`, `pair 1` or `pair 2`.|>> Supplies are finite, and what is spent \
goes back."""

_EFFECTS = """\
## Tools, jars and rewards

A tool has two effects. Play any number of tools from your hand in your turn, between the steps: \
<<`tool N first` or `tool N second` resolves that effect of your Nth tool and discards|resolve one \
effect, and discard>> it. A tool's effect must be possible in full. Other rewards may be \
declined<< with `skip`|>>, and what cannot be stored is lost.

- gain: store those tokens from the supply; one "of your choice" is any basic. Golden tokens need \
no storage.
- swap: <<pay|give back>> a stored token, then store a different basic.
- jar: choose <<`jar BASIC`|one>>, and pay a token of that type or a super. You may own one jar of \
each type.
- take bowl, take leftovers, draw tools, advance all: as the actions. prepare: one recipe from \
the market.
- advance one: <<`slot N` moves that recipe|move one recipe>> on, if the next slot is free."""

_EVENT_EFFECTS = {
    "refill bowls": "each empty bowl gains a token of its face",
    "spill": "each bowl with that face gains one such token",
    "flip bowls": "the empty bowls flip",
    "clear leftovers": "the displays are emptied",
    "fill leftovers": "each empty space gains that token",
    "discard level": "the right-most recipe of that row leaves the game",
    "replace level": "that row's recipes go under their deck",
}

MODULES = {
    "super_leftovers": "Super leftovers: the north display's icon gives a super instead of a "
    "golden token, stored after the display's tokens. If that display has no icon, its middle "
    "space gets one.",
    "hands": "Hands: your hand stands on one of the 3 by 3 points between the bowls, at first the "
    "centre. Before every bowl or leftovers pick, move it one or two points along a row or "
    "column<<: `hand north-west`, `hand north` and so on|>>. Then pick one of the four bowls "
    "around it, or a display that borders one of those. Hands never block each other.",
    "bench_benefits": "Bench benefits: the table shows four ingredients and a bonus. If your "
    "storage holds all four when you end your turn (real tokens: no supers, jars or chef), you "
    "gain the bonus and spend nothing. Then two of the ingredients, and the bonus, change.",
}


def write_rules(
    pack: Pack, num_players: int, modules: list[str], difficulty: str, max_rounds: int
) -> str:
    """The source for `typed_rules` and `plain_rules`."""
    is_solo = num_players == 1
    sections = [
        _opening(num_players),
        _STORAGE,
        _turn(pack.board),
        _gathering(pack.board),
        _recipes(pack.board),
        _EFFECTS,
        _events(pack),
        _awards(pack.board),
        "## Modules\n\n" + "\n".join(f"- {MODULES[name]}" for name in modules) if modules else "",
        _robot(pack.board, difficulty) if is_solo else "",
        _ending(max_rounds),
    ]
    return "\n\n".join(filter(None, sections))


def _opening(num_players: int) -> str:
    who = (
        "You compete with a robot chef"
        if num_players == 1
        else f"{num_players} chefs compete, in seat order from player_0,"
    )
    return f"""\
# Sweet Mess

{who} to gather ingredients, prepare recipes and win awards. The most points win. Everything is \
public except the order of the decks and the faces of other players' tools. A move is made in \
small steps, and a step that everyone can see is forced is made for you.

You begin with a waiting tool and a chef who has a favourite basic. Choose the chef's power, then \
store one favourite and one super. The power works once in each recipe:

- <<`side a`|Side A>>: one token of your favourite pays for anything.
- <<`side b`|Side B>>: one super pays as two of your favourite."""


def _turn(board: Board) -> str:
    boxes = "; ".join(
        f"<<`{name} {box.ingredient}` or `{name} {box.other}`"
        f"|{box.ingredient} or {box.other} in the {name} box>>"
        for name, box in zip(words.BOXES, board.boxes, strict=True)
    )
    return f"""\
## A turn

- Move your marker, which starts at the centre, to another box and take one of its two actions: \
{boxes}. You may then <<`spend golden`, one golden token,|spend one golden token>> to take the \
box's other action. You hold at most {parts.MOST_GOLDEN} golden tokens.
- You may `reserve` a recipe, or <<`prepare reserved`|prepare the one that you reserved>>.
- You must `advance` your bench.
- You may claim awards. Then <<`end turn`|end your turn>>.
- Clean-up: your waiting tools join your hand, and you <<`discard tool N`|discard>> down to \
{parts.MOST_TOOLS_KEPT}. The market's recipes slide right, and the gaps are refilled.

The actions are bowl and leftovers (gather tokens), tool (draw one, which waits until your \
clean-up), prepare (one or two recipes) and advance (your bench, an extra time)."""


def _gathering(board: Board) -> str:
    icons = ", ".join(
        f"{side} {'none' if space is None else space + 1}"
        for side, space in zip(words.SIDES, board.golden_spaces, strict=True)
    )
    return f"""\
## Bowls and leftovers

The bowls form a grid, from `bowl a1` in the north-west to `bowl d4` in the south-east; letters \
are columns. Choose one and store at least one of its tokens; <<`done` leaves|you may leave>> the \
rest.

Taking a bowl's last token makes a mess. Each bowl beside it (north, east, south, west; up to \
{parts.BOWL_SIZE} tokens) and then each empty leftover space at its corners gains a token of the \
type on the emptied bowl's face. That bowl then flips, and stays empty. If the type runs out, the \
mess goes on with the next in the round {", ".join(board.supply_order)}. The super bowl's back is \
blank and spills nothing.

Each side of the grid has a display of {parts.DISPLAY_SPACES} spaces, between its edge bowls. \
Choose one<<, as in `leftovers north`|>>, and store any of its tokens<< until `done`|>>. Of two \
alike, <<`leave space N` passes|you may pass>> over the first. You also gain a golden token if the \
space with the display's icon was empty. Counting from the west or north, those spaces are: \
{icons}."""


def _recipes(board: Board) -> str:
    slots = "; ".join(
        f"`slot {slot}`: {reward_text(reward)}" for slot, reward in enumerate(board.bench)
    )
    return f"""\
## Recipes

The market has a row of {parts.ROW_SIZE} for each of two levels<<; `recipe 2.1` is the left-most \
of level 2|>>. <<Place {parts.ROW_SIZE}|The right-most>> also gives a golden token. To prepare a \
recipe, pay its exact cost and put it in an empty bench slot. Its points are yours at once, and so \
is the slot's reward ({slots}).

A cost has named basics, "any" tokens, and "matching" groups. A group is of one basic, which you \
name<< with `match BASIC`|>>; it must differ from the named basics and from the other group. A \
super pays for anything. Each of your jars takes one token of its type, or else one "any" token, \
off every recipe. Where your chef lets a payment stop or go on, <<`done` stops it|you choose>>.

To advance, every recipe on your bench moves one slot towards 0. One that leaves slot 0 is \
completed: you gain its bonus, and its icons can pay for awards.

To reserve, discard a tool from your hand, put a market recipe in an empty slot unpaid, and take \
the slot's reward. You may have one reserved at a time. It advances, but scores only if you pay \
for it<< with `prepare reserved`|>> in a later turn. If it leaves slot 0 unpaid, it is lost."""


def _events(pack: Pack) -> str:
    if not pack.events:
        return ""
    kinds = {
        effect.kind
        for event in pack.events
        for effect in event.effects
        if isinstance(effect, BoardEffect)
    }
    effects = "".join(
        f"\n- {kind}: {text}." for kind, text in _EVENT_EFFECTS.items() if kind in kinds
    )
    return f"""\
## Events

The recipe decks hide {amount(len(pack.events), "event")}. One that is drawn at clean-up is \
resolved, leaves the game and is replaced.

- everyone: each player gets that reward, in turn order.{effects}"""


def _awards(board: Board) -> str:
    tiles = "; ".join(
        f"{icon} {', '.join(map(str, points))}"
        for icon, points in zip(words.ICONS, board.awards, strict=True)
    )
    toque = "; ".join(
        f"<<`toque {bonus}`: |>>{reward_text(reward)}"
        for bonus, reward in enumerate(board.toque, 1)
    )
    return f"""\
## Awards

<<`claim top TYPE`|A cake, pie or confectionery award on the top shelf>> costs 3 icons of that \
type, and <<`claim bottom TYPE`|one on the bottom shelf>> costs 2. Any two icons count as one of \
any type. Pay by flipping completed recipes<<, as in `flip cake+pie`|>>; a card's spare icons are \
lost, and no card may be flipped needlessly. You take the highest tile left of that type ({tiles}).

Your top shelf holds {parts.SHELF_SIZES[parts.TOP_SHELF]} awards of different types, and your \
bottom shelf {parts.SHELF_SIZES[parts.BOTTOM_SHELF]}. A bottom award also gives a toque bonus, \
with a golden token for the first to choose it ({toque})."""


def _robot(board: Board, difficulty: str) -> str:
    robot = board.robot[words.DIFFICULTIES.index(difficulty)]
    return f"""\
## The robot

After each of your turns, the robot turns up a bot card. It empties the fullest bowl of the row or \
column on the card, making a mess, and clears the display that the card may name. It counts those \
tokens as stock, whatever their type. If the card names a level, it buys the recipe there with the \
most points that its stock covers, and completes it at once. Then it claims the best top-shelf \
award that it can, if any. It can trigger the end, and you must beat its score.

At this difficulty ({difficulty}) it starts with a stock of {robot.head_start}, pays \
{robot.discount} less for each recipe, and scores {robot.bonus} more for each."""


def _ending(max_rounds: int) -> str:
    return f"""\
## The end

When anyone takes a third award, the round is finished and one more is played. The game also ends \
after round {max_rounds}. You score:

- the points of every prepared recipe, completed or not;
- your award tiles, plus {parts.TOP_SHELF_POINTS} for each on the top shelf;
- 1 for each jar;
- 1 for every {parts.SPARES_PER_POINT} of golden tokens, stored tokens and tools together.

A tie goes to the most completed recipes of level 2, then of level 1, then the most prepared \
recipes, and is otherwise shared."""
