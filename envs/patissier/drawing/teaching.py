"""The browser's help: a summary, a legend, and a prompt for each decision."""

from collections.abc import Sequence

from pastryzoo.envs.drawing.contract import Known, Prompt
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.patissier.drawing.faces import rule_of, spoken
from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.text.view import next_supplied, sweet_on_sale
from pastryzoo.envs.util.formatting import amount

SUMMARY = (
    "Win sweets at auction, and supply them to the court. Livres are money; credits are points.",
    "On your turn, take one of two cards for your deck. Then play one from your hand: it auctions "
    "a sweet, or has an effect such as changing a sweet's popularity.",
    "Whoever plays a sweet is paid the winning bid, so selling pays as well as buying.",
    "When a supply card turns up, everyone cashes in their sweets at their popularity, for "
    "credits or for livres.",
    f"After {cards.SUPPLIES} supplies, the most credits win. Every "
    f"{cards.LIVRES_PER_FINAL_CREDIT} livres left count as one more.",
)

LEGEND = (
    "Each player has a row, and yours is the first. The host is the player whose turn it is.",
    "A small card with a sweet and a gavel is an open auction, and with an envelope a sealed one. "
    "With an arrow it changes that sweet's popularity.",
    "A card shows face up in a rival's hand if you could have worked out that it is there.",
)

OPTION_LABELS = {
    "recall": "Recall (perfect: livres and cards are counted for you)",
    "sudden_decline": "Sudden decline hits the least or the most popular sweet",
}

OPPONENTS = {
    "hoarder": "Rules of thumb, with a liking for livres.",
    "trendsetter": "Rules of thumb. It collects one kind of sweet, and makes it popular.",
    "spender": "Rules of thumb. It bids hard.",
}


def prompt(known: Known, legal: Sequence[str]) -> Prompt:
    match known["phase"]:
        case "take":
            return Prompt(
                "Take a card",
                "Click one of the two on offer. It joins your deck, to be drawn later. The older "
                "one, on the left, comes with the livres under it.",
            )
        case "play":
            return Prompt(
                "Play a card",
                "Click one in your hand. A sweet is auctioned and leaves your deck. Any other "
                "card will come round again.",
            )
        case "circuit" | "sealed":
            return _auction(known, legal)
        case "effect":
            return _effect(known, legal)
        case "remove":
            return Prompt(
                "Remove a card",
                f"Click one in the hand of {seat_name(known['target'])}. It leaves the game, and "
                "only the two of you see which.",
            )
    return _supply(known)


def _supply(known: Known) -> Prompt:
    sweet, count, worth = next_supplied(known)
    is_last = known["supplies_drawn"] == cards.SUPPLIES
    use = "This is the last supply, and" if is_last else "Livres win auctions, but at the end"
    return Prompt(
        f"Supply your {sweet}",
        f"Click {worth} credits, which are points, or {worth} livres, for your {count} {sweet}. "
        f"{use} it takes {cards.LIVRES_PER_FINAL_CREDIT} livres to make a credit.",
    )


def _auction(known: Known, legal: Sequence[str]) -> Prompt:
    sweet = sweet_on_sale(known)
    if list(legal) == ["pass"]:
        return Prompt(f"Pass on the {sweet}", "You have too few livres to bid for it.")
    is_host = known["host"] == known["current_player"]
    payee = "the bank" if is_host else seat_name(known["host"])
    stakes = (
        f"A {sweet} is worth {known['popularity'][sweet]} at a supply, as things stand. "
        f"If you win, you pay {payee}{'; if not, the winner pays you' * is_host}."
    )
    if known["phase"] == "circuit":
        return Prompt(f"Bid for the {sweet}, or pass", f"You get one bid only. {stakes}")
    return Prompt(f"Make a sealed bid for the {sweet}", f"You may bid 0. {stakes}")


def _effect(known: Known, legal: Sequence[str]) -> Prompt:
    card = known["played"]
    name, rule = spoken(card), rule_of(known, card)
    if list(legal) == ["skip"]:
        reason = why_unusable(known, card)
        return Prompt(f"You cannot use the {name} card now", f"{rule}. But {reason}.")
    return Prompt(f"Use the {name} card, or not", f"{rule}.")


def why_unusable(known: Known, card: str) -> str | None:
    """Why the host could not use a card's effect now; None if nothing prevents it."""
    host, popularity = known["players"][known["host"]], known["popularity"]
    match card.split("_"):
        case ["exchange"] if host["livres"] < cards.EXCHANGE_RATE:
            return f"you have only {amount(host['livres'], 'livre')}"
        case ["attack"] if not any(
            each["hand_size"] for each in known["players"] if each is not host
        ):
            return "no rival holds a card"
        case ["sudden", way]:
            which = "least" if way == "rise" else known["sudden_decline"]
            level = (min if which == "least" else max)(popularity.values())
            return _out_of_range(f"the {which} popular sweet", level, way, cards.SUDDEN_CHANGE)
        case [sweet, "rise" | "decline" as way]:
            return _out_of_range(sweet, popularity[sweet], way, 1)
    return None


def _out_of_range(sweet: str, level: int, way: str, change: int) -> str | None:
    if way == "rise" and level + change > cards.MOST_POPULAR:
        return f"{sweet} is at {level}, and cannot go above {cards.MOST_POPULAR}"
    if way == "decline" and level - change < cards.LEAST_POPULAR:
        return f"{sweet} is at {level}, and cannot go below {cards.LEAST_POPULAR}"
    return None
