"""The browser's controls: the clickable spot or button for each move. Also the score sheet."""

from collections.abc import Sequence

from pastryzoo.envs.drawing.contract import Control, Known, ScoreSheet
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.patissier.drawing.faces import spoken
from pastryzoo.envs.patissier.drawing.teaching import why_unusable
from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.model.actions import BID_STEP
from pastryzoo.envs.patissier.text.view import next_supplied
from pastryzoo.envs.util.formatting import amount

_BID_MORE = f"bid +{BID_STEP}"


def list_controls(known: Known, legal: Sequence[str]) -> list[Control]:
    skip_last = sorted(legal, key=lambda name: name == "skip")
    listed = [_control(known, name) for name in skip_last if name != _BID_MORE]
    return listed + (_large_bids(known) if _BID_MORE in legal else [])


def _control(known: Known, name: str) -> Control:
    verb, _, rest = name.partition(" ")
    actions, seat = (name,), known["current_player"]
    match verb:
        case "take":
            label = f"Take the {spoken(known['offer'][rest])} card ({rest})"
            return Control(actions, label, (f"offer {rest}",))
        case "play":
            reason = why_unusable(known, rest)
            label = f"Play the {spoken(rest)} card" + f", to no effect: {reason}" * bool(reason)
            return Control(actions, label, (f"hand {rest}",))
        case "bid":
            return _bid(actions, known["players"][seat]["bid"] + int(rest))
        case "use":
            return Control(actions, "Use its effect", ("played",), has_button=True)
        case "choose":
            way = "Raise" if known["played"] == "sudden_rise" else "Lower"
            label = f"{way} {rest} by {cards.SUDDEN_CHANGE}"
            return Control(actions, label, (f"sweet {rest}",), has_button=True)
        case "exchange":
            label = (
                f"Buy {amount(int(rest), 'credit')} for {int(rest) * cards.EXCHANGE_RATE} livres"
            )
            return Control(actions, label, amount=("Credits to buy", int(rest)))
        case "attack":
            target = (seat + int(rest)) % len(known["players"])
            label = f"Attack {seat_name(target)}"
            return Control(actions, label, (f"player {target}",), has_button=True)
        case "remove":
            return Control(actions, f"Remove the {spoken(rest)} card", (f"attacked {rest}",))
        case "credits" | "livres":
            return Control(actions, f"Take {next_supplied(known)[2]} {verb}", (verb,))
    return Control(actions, "Pass" if verb == "pass" else "Leave it unused", has_button=True)


def _bid(actions: tuple[str, ...], total: int) -> Control:
    return Control(actions, f"Bid {total}", amount=("Livres to bid", total))


def _large_bids(known: Known) -> list[Control]:
    """The sums that take several actions to enter."""
    bidder = known["players"][known["current_player"]]
    open_bids = [each["bid"] for each in known["players"] if each["has_bid"]]
    standing = max(open_bids, default=0) if known["phase"] == "circuit" else 0
    listed = []
    for total in range(max(standing + 1, bidder["bid"] + BID_STEP), bidder["livres"] + 1):
        steps, rest = divmod(total - bidder["bid"], BID_STEP)
        listed.append(_bid((*[_BID_MORE] * steps, f"bid {rest}"), total))
    return listed


def score_sheet(known: Known, scores: Sequence[int]) -> ScoreSheet:
    credits = [player["credits"] for player in known["players"]]
    # With table recall the others' livres are not in the dictionary, even at the end.
    converted = [score - held for score, held in zip(scores, credits, strict=True)]
    return ScoreSheet(
        [seat_name(seat) for seat in range(len(scores))],
        {"Credits": credits, f"Livres, at {cards.LIVRES_PER_FINAL_CREDIT} to a credit": converted},
    )
