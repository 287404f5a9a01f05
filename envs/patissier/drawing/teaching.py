"""What the browser table says to a newcomer."""

from pastryzoo.envs.drawing.contract import Known, Prompt
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.patissier import cards
from pastryzoo.envs.patissier.drawing.faces import rule_of, spoken
from pastryzoo.envs.patissier.drawing.picture import next_supplied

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

OPTION_LABELS = {
    "recall": "Recall (perfect: livres and cards are counted for you)",
    "sudden_decline": "Sudden decline hits the least or the most popular sweet",
}


def prompt(known: Known) -> Prompt:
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
            return _auction(known)
        case "effect":
            return _effect(known["played"])
        case "remove":
            return Prompt(
                "Remove a card",
                f"Click one in the hand of {seat_name(known['target'])}. It leaves the game, and "
                "only the two of you see which.",
            )
    sweet, count, worth = next_supplied(known)
    return Prompt(
        f"Supply your {sweet}",
        f"Take {worth} credits, which are points, or {worth} livres to bid with, for your {count} "
        f"{sweet}. At the end it takes {cards.LIVRES_PER_FINAL_CREDIT} livres to make a credit.",
    )


def _auction(known: Known) -> Prompt:
    sweet = known["played"].partition("_")[0]
    is_host = known["host"] == known["current_player"]
    payee = "the bank" if is_host else seat_name(known["host"])
    stakes = (
        f"A {sweet} is worth {known['popularity'][sweet]} at a supply, as things stand. "
        f"If you win, you pay {payee}{'; if not, the winner pays you' * is_host}."
    )
    if known["phase"] == "circuit":
        return Prompt(f"Bid for the {sweet}, or pass", f"You get one bid only. {stakes}")
    return Prompt(f"Make a sealed bid for the {sweet}", f"You may bid 0. {stakes}")


def _effect(card: str) -> Prompt:
    if card == "attack":
        how = " Click the rival's name."
    elif card.startswith("sudden"):
        how = " Click the sweet's track."
    else:
        how = ""
    return Prompt(f"Use the {spoken(card)} card, or not", f"{rule_of(card)}.{how}")
