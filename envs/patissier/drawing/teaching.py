"""The browser's help: a summary, a legend, and a prompt for each decision."""

from collections.abc import Sequence

from pastryzoo.envs.drawing.contract import Known, Prompt
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.patissier.drawing.faces import rule_of, spoken
from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.text.view import next_supplied, sweet_on_sale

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
            return _effect(known["played"], legal)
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


def _effect(card: str, legal: Sequence[str]) -> Prompt:
    if list(legal) == ["skip"]:
        return Prompt(f"You cannot use the {spoken(card)} card now", f"{rule_of(card)}.")
    return Prompt(f"Use the {spoken(card)} card, or not", f"{rule_of(card)}.")
