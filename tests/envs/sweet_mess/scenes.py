"""Positions for scenario tests. Each scene makes a pack of its own from the cards that it names.

    scene = Scene(storage="candy | jelly jelly", market={"1.4": recipe("1 candy")})
    scene.play("centre prepare", "slot 3")

A storage reads `singles | quad | pair 1 | pair 2`. Unless a scene says otherwise, seat 0 is about
to move its marker from the left box, the bowls are empty, bench slots give nothing, and the other
recipes cost too much. A player with no tool and no choice is carried on to the next decision.
"""

from collections import Counter
from itertools import combinations

from pastryzoo.envs import load
from tests.envs.sweet_mess import hooks
from tests.envs.sweet_mess.oracle import BASICS

TOKENS = (*BASICS, "super")
BOWLS = [column + row for row in "1234" for column in "abcd"]
SIDES = ("north", "east", "south", "west")
ICONS = ("cake", "pie", "confectionery")
FULL = "candy jelly cream cherry | candy candy candy candy | jelly jelly | cream cream"
"""A storage with no room."""

BOARD = {
    "format": 1,
    "supply_order": list(BASICS),
    "bowls": [f"{first} / {second}" for first, second in combinations(BASICS, 2)],
    "toque": ["gain 1 cherry", "gain 1 golden", "draw 1 tool", "nothing"],
    "golden_spaces": dict.fromkeys(SIDES, 2),
    "awards": {icon: [9, 7, 5, 3, 2, 1] for icon in ICONS},
    "bench": {f"slot_{slot}": "nothing" for slot in range(4)},
    "boxes": {"left": "bowl + tool", "centre": "leftovers + prepare", "right": "bowl + advance"},
    "robot": {
        "easy": {"head_start": 0, "discount": 0, "bonus": 0},
        "normal": {"head_start": 2, "discount": 0, "bonus": 0},
        "hard": {"head_start": 4, "discount": 2, "bonus": 3},
    },
}


def recipe(cost="12 crumble", name=None, *, points=0, icons="cake", bonus=None, level=2):
    """In the market or a deck, the level is that of the place."""
    card = {"name": name, "level": level, "cost": cost}
    return card | {"points": points, "icons": icons, "bonus": bonus}


def event(effects, name=None):
    return {"name": name, "effects": effects}


def bot_card(bowls="row 1", leftovers=None, recipe=None):
    return {"bowls": bowls, "leftovers": leftovers, "recipe": recipe}


def slots(text):
    singles, *others = (part.split() for part in [*text.split("|"), "", "", ""][:4])
    return [[token] for token in singles] + [[] for _ in range(4 - len(singles))] + others


def rewarding(effect, **setting):
    """A scene in which seat 0 has just earned `effect`, as a completion bonus."""
    bench = {0: recipe(bonus=effect), **setting.pop("bench", {})}
    scene = Scene(tools=["advance one"], bench=bench, **setting).play("tool 1 first")
    return scene.play("slot 0") if scene.me["bench"][0] else scene


class _Builder:
    """Gathers the pack while the position is laid out."""

    def __init__(self):
        self.pack = {key: [] for key in ("recipes", "events", "tools", "chefs", "bot_cards")}
        self.points = {}
        self.tiles_taken = Counter()

    def add(self, kind, card):
        name = card.get("name") or f"{kind[:-1]} {len(self.pack[kind]) + 1}"
        self.pack[kind].append(card | {"name": name})
        return name

    def card(self, card, level=None):
        if card is None:
            return None
        card = card | {"level": level or card["level"]}
        if "effects" in card:
            return self.add("events", card)
        if card["level"] == 1:
            card["bonus"] = card["bonus"] or "swap 1"
        name = self.add("recipes", card)
        self.points[name] = card["points"]
        return name

    def tool(self, text):
        """`first effect / second effect`, or one effect for both."""
        effects = text.split(" / ")
        return self.add("tools", {"first": effects[0], "second": effects[-1]})

    def results(self, board, completed=(), flipped=(), awards=()):
        """A completed recipe may be given as its icons alone, and an award as "top cake"."""
        found = {"awards": []}
        for key, cards in (("completed", completed), ("flipped", flipped)):
            found[key] = [self.card(recipe(icons=c) if isinstance(c, str) else c) for c in cards]
        for shelf, icon in map(str.split, awards):
            points = board["awards"][icon][self.tiles_taken[icon]]
            self.tiles_taken[icon] += 1
            found["awards"].append({"type": icon, "shelf": shelf, "points": points})
        found["recipe_points"] = sum(map(self.points.get, found["completed"] + found["flipped"]))
        return found

    def player(
        self,
        board,
        has_hands,
        *,
        storage="",
        favourite="crumble",
        side="a",
        marker="left",
        hand="centre",
        golden=0,
        jars="",
        tools=(),
        waiting=(),
        bench=None,
        reserved=None,
        **results,
    ):
        """`bench` maps slots to recipes, and `reserved` is one of those slots."""
        cards = [self.card((bench or {}).get(slot)) for slot in range(len(board["bench"]))]
        found = self.results(board, **results)
        found["recipe_points"] += sum(
            self.points[card] for slot, card in enumerate(cards) if card and slot != reserved
        )
        return found | {
            "chef": self.add("chefs", {"favourite": favourite}),
            "chef_side": side,
            "marker": marker,
            "hand": hand if has_hands else None,
            "storage": slots(storage),
            "golden": golden,
            "jars": jars.split(),
            "tools": [self.tool(tool) for tool in tools],
            "waiting_tools": [self.tool(tool) for tool in waiting],
            "bench": cards,
            "reserved": None if reserved is None else cards[reserved],
        }

    def robot(self, board, stock=0, deck=None, turned_up=(), **results):
        return self.results(board, **results) | {
            "stock": stock,
            "has_played": False,
            "deck": [
                self.add("bot_cards", card) for card in ([bot_card()] if deck is None else deck)
            ],
            "turned_up": [self.add("bot_cards", card) for card in turned_up],
            "shuffles": 1,
        }

    def spares(self):
        """Bring the pack up to its least size. Returns the recipes that this adds."""
        while len(self.pack["chefs"]) < 4:
            self.add("chefs", {"favourite": BASICS[len(self.pack["chefs"])]})
        if not self.pack["bot_cards"]:
            self.add("bot_cards", bot_card())
        held = Counter(card["level"] for card in self.pack["recipes"])
        return [self.card(recipe(), level) for level in (1, 2) for _ in range(4 - held[level])]


def _lay_out_bowls(tokens, faces):
    """The super bowl is at b2, until `faces` puts "face/back" somewhere."""
    pairs = list(combinations(BASICS, 2))
    pairs.insert(BOWLS.index("b2"), ("super", None))
    for name, text in faces.items():
        wanted = tuple(None if face == "blank" else face for face in text.split("/"))
        found = next(place for place, pair in enumerate(pairs) if set(pair) == set(wanted))
        pairs[found] = pairs[BOWLS.index(name)]
        pairs[BOWLS.index(name)] = wanted
    return [
        {"face": face, "back": back, "tokens": tokens.get(name, "").split()}
        for name, (face, back) in zip(BOWLS, pairs, strict=True)
    ]


def _share_out_tokens(data, chefs, supply):
    """The pack's totals. What a pack must have beyond a short supply lies in the last bowls."""
    placed, totals = hooks.placed_tokens(data), {}
    favoured = Counter(chef["favourite"] for chef in chefs) + Counter(["super"])
    data["supply"] = {token: supply.get(token, 14) for token in TOKENS}
    for token, count in data["supply"].items():
        totals[token] = max(placed[token] + count, 4 + favoured[token])
        for _ in range(totals[token] - placed[token] - count):
            roomy = next(bowl for bowl in data["bowls"][::-1] if len(bowl["tokens"]) < 4)
            roomy["tokens"].append(token)
    return totals


class Scene:
    def __init__(
        self,
        players=2,
        *,
        options=None,
        board=None,
        step="action",
        round=1,
        last_round=None,
        active=0,
        bowls=None,
        faces=None,
        leftovers=None,
        supply=None,
        toque_golden=(True,) * 4,
        market=None,
        decks=None,
        tool_deck=("swap 1",) * 4,
        tool_discards=(),
        benefits=(("2 crumble", "nothing"),) * 3,
        rivals=None,
        robot=None,
        **seat_zero,
    ):
        """`supply` may also count "golden" tokens and the "jars" of each type.

        `benefits` are `(front, bonus)`: the bonus card, the second card, then the deck.
        """
        options, board, supply = options or {}, BOARD | (board or {}), supply or {}
        builder, seats = _Builder(), {0: seat_zero, **(rivals or {})}
        has_hands, has_benefits = options.get("hands"), options.get("bench_benefits")
        data = {
            "round": round,
            "last_round": last_round,
            "active_player": active,
            "current_player": active,
            "step": step,
            **dict.fromkeys(("second_action", "bill", "tool_in_play")),
            "agenda": [],
            "bowls": _lay_out_bowls(bowls or {}, faces or {}),
            "leftovers": {
                side: [None if token == "-" else token for token in text.split()]
                for side, text in (dict.fromkeys(SIDES, "- - -") | (leftovers or {})).items()
            },
            "golden": supply.get("golden", 20),
            "jars": dict.fromkeys(BASICS, supply.get("jars", 3)),
            "toque_golden": list(toque_golden),
            "players": [
                builder.player(board, has_hands, **seats.get(seat, {})) for seat in range(players)
            ],
            "robot": builder.robot(board, **(robot or {})) if players == 1 else None,
            "market": [
                [
                    builder.card((market or {}).get(f"{level}.{place}", recipe()), level)
                    for place in range(1, 5)
                ]
                for level in (1, 2)
            ],
            "decks": [
                [builder.card(card, level) for card in (decks or {}).get(level, [recipe()] * 2)]
                for level in (1, 2)
            ],
            "buried": [0, 0],
            "tool_deck": [builder.tool(tool) for tool in tool_deck],
            "tool_discards": [builder.tool(tool) for tool in tool_discards],
            "tool_batches": [0] * len(builder.pack["tools"]),
            "tool_shuffles": 1,
            "bench_benefits": (
                {"cards": list(range(len(benefits))), "moves": 0} if has_benefits else None
            ),
            "gone": builder.spares(),
        }
        jars = Counter(jar for player in data["players"] for jar in player["jars"])
        golden = sum(player["golden"] for player in data["players"]) + sum(toque_golden)
        pack = builder.pack | {
            "bench_benefits": [{"front": front, "reward": bonus} for front, bonus in benefits],
            "board": board
            | {
                "tokens": _share_out_tokens(data, builder.pack["chefs"], supply),
                "jars": {basic: count + jars[basic] for basic, count in data["jars"].items()},
                "golden": data["golden"] + golden,
            },
        }
        self.game = game = load("sweet_mess", num_players=players, pack=pack, **options)
        header = {"format": 1, "game": game.name, "version": game.version, "history": []}
        self.state = game.state_from_dict(
            data | header | {"pack_hash": game.pack_hash, "generator": "0" * 16}
        )
        self.data = self.state.to_dict()

    def play(self, *moves):
        for move in moves:
            self.state.apply(self.game.parse_action(move))
            self.data = self.state.to_dict()
            hooks.check_invariants(self.game, self.data)
        return self

    def legal(self, start=""):
        """The names of the legal actions, or of those that begin with `start`."""
        names = map(self.game.action_name, self.state.legal_actions())
        return [name for name in names if name.startswith(start)]

    def __getitem__(self, key):
        return self.data[key]

    @property
    def me(self):
        return self.data["players"][0]

    @property
    def task(self):
        """What is half done, if anything."""
        return self.data["agenda"][0]["task"] if self.data["agenda"] else None

    def stored(self, seat=0):
        """A seat's tokens, in alphabetical order."""
        storage = self.data["players"][seat]["storage"]
        return " ".join(sorted(token for slot in storage for token in slot))

    def bowl(self, name):
        return self.data["bowls"][BOWLS.index(name)]

    def bowls(self):
        """The tokens of each bowl that has any."""
        return {name: " ".join(tokens) for name in BOWLS if (tokens := self.bowl(name)["tokens"])}

    def leftovers(self):
        """The spaces of each display that has any token."""
        return {
            side: " ".join(token or "-" for token in spaces)
            for side, spaces in self.data["leftovers"].items()
            if any(spaces)
        }

    def told(self, seat=None):
        return [entry.text for entry in self.state.history(seat)]
