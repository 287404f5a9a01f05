"""Positions set up by hand, and moves by name."""

import functools

from pastryzoo.envs import load
from tests.envs.patissier.hooks import SWEETS, box

game_with = functools.cache(functools.partial(load, "patissier"))


def position(
    *hands,
    players=3,
    host=0,
    old="gateau_sealed",
    old_livres=0,
    new=None,
    top=(),
    supplies_drawn=0,
    popularity=(8, 7, 6),
    livres=(30,) * 4,
    credits=(0,) * 4,
    sweets=None,
    stacks=None,
    discards=None,
):
    """The dictionary of a play phase, or of a take phase if there is a `new` card.

    Hands are given from seat 0 as words with spaces between them; `sweets`, `stacks` and
    `discards` are by seat. Cards that are not named come from the rest of the box.
    """
    left, seats = box(players), range(players)
    hands = {seat: hand.split() for seat, hand in enumerate(hands)}
    stacks, discards = (
        {seat: cards.split() for seat, cards in (piles or {}).items()}
        for piles in (stacks, discards)
    )
    sweets = {seat: (sweets or {}).get(seat, (0, 0, 0)) for seat in seats}
    auctioned = [
        f"{sweet}_circuit"
        for counts in sweets.values()
        for sweet, count in zip(SWEETS, counts, strict=True)
        for _ in range(count)
    ]
    for named in (
        *hands.values(),
        *stacks.values(),
        *discards.values(),
        auctioned,
        top,
        [old, new],
    ):
        left.subtract(named)
    rest = sorted(left.elements(), key=lambda card: card.endswith(("_circuit", "_sealed")))

    def pile(piles, seat):
        return piles[seat] if seat in piles else [rest.pop() for _ in range(3)]

    seated = [
        {
            "livres": livres[seat],
            "credits": credits[seat],
            "bid": 0,
            "sweets": dict(zip(SWEETS, sweets[seat], strict=True)),
            "hand": pile(hands, seat),
            "stack": pile(stacks, seat),
            "discard": discards.get(seat, []),
            "shuffles": 0,
        }
        for seat in seats
    ]
    return game_with(num_players=players).new_state(0).to_dict() | {
        "phase": "take" if new else "play",
        "host": host,
        "current_player": host,
        "supplies_drawn": supplies_drawn,
        "popularity": dict(zip(SWEETS, popularity, strict=True)),
        "offer": {"old": old, "old_livres": old_livres, "new": new},
        "community": [*top, *rest, *["supply"] * (3 - supplies_drawn - top.count("supply"))],
        "players": seated,
        "auctioned": auctioned,
        "memory": None,
        "history": [],
    }


class Scene:
    """A state, with its whole dictionary as attributes: `scene.phase`, `scene.offer`."""

    def __init__(self, *hands, options=None, **setting):
        data = position(*hands, **setting)
        self.game = game_with(num_players=len(data["players"]), **options or {})
        self.state = self.game.state_from_dict(data)

    def __getattr__(self, key):
        return self.state.to_dict()[key]

    def play(self, *moves):
        for move in moves:
            self.state.apply(self.game.parse_action(move))
        return self

    def pass_turn(self):
        """A whole turn in which as little happens as can."""
        self.play("take new")
        while self.phase not in ("take", "supply", "over"):
            self.play("skip" if self.phase == "effect" else self.legal[0])
        return self

    @property
    def legal(self):
        return [self.game.action_name(action) for action in self.state.legal_actions()]

    def each(self, key):
        return [player[key] for player in self.players]

    def held(self, sweet):
        return [sweets[sweet] for sweets in self.each("sweets")]

    def observed(self, seat, section):
        part = self.game.observation_layout[section]
        return (self.state.observe(seat)[part.index] * part.unit).round().tolist()

    def told(self, seat):
        return [event.text for event in self.state.history(seat)]


def bids(first, last):
    return [f"bid {livres}" for livres in range(first, last + 1)]
