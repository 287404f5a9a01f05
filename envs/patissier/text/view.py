"""A seat's view in words. It is written from the seat's dictionary, so it cannot leak."""

from typing import Any

from pastryzoo.envs.history import seat_name
from pastryzoo.envs.patissier.model.cards import SUPPLIES
from pastryzoo.envs.util.formatting import amount, tally

Known = dict[str, Any]

_TASKS = {
    "take": "takes one of the two cards on offer",
    "play": "plays a card",
    "circuit": "bids for {played}, or passes",
    "sealed": "makes a sealed bid for {played}",
    "effect": "may use {played}",
    "remove": "removes a card from the hand of player_{target}",
    "supply": "supplies a kind of sweet for credits or livres",
}


def sweet_on_sale(known: Known) -> str:
    return str(known["played"]).partition("_")[0]


def next_supplied(known: Known) -> tuple[str, int, int]:
    """The sweet that the seat to move is cashing in, how many of it, and their worth."""
    held, popularity = known["players"][known["current_player"]]["sweets"], known["popularity"]
    sweet = max((name for name in held if held[name]), key=popularity.__getitem__)
    return sweet, held[sweet], held[sweet] * popularity[sweet]


def decision_text(known: Known) -> str:
    """What is being decided."""
    if known["phase"] == "over":
        return "The game is over."
    return f"{seat_name(known['current_player'])} {_TASKS[known['phase']].format(**known)}."


def write_text(known: Known, seat: int | None) -> str:
    offer = known["offer"]
    turn = "" if known["phase"] == "over" else f"Turn of {seat_name(known['host'])}: "
    lines = [
        turn + decision_text(known),
        "Popularity: "
        + ", ".join(f"{name} {level}" for name, level in known["popularity"].items()),
        f"Supplies drawn: {known['supplies_drawn']} of {SUPPLIES}. Community stack: "
        f"{amount(known['community_size'], 'card')}, with at least "
        f"{known['cards_before_supply']} before a supply.",
        f"On offer: {offer['old']} with {amount(offer['old_livres'], 'livre')} (old)"
        + (f", {offer['new']} (new)" if offer["new"] else ""),
    ]
    for owner, player in enumerate(known["players"]):
        lines += _player_lines(known, owner, player, owner == seat)
    if "unseen" in known:
        lines.append(f"Not yet seen: {tally(known['unseen'])}")
    return "\n".join(lines)


def _player_lines(known: Known, owner: int, player: Known, is_own: bool) -> list[str]:
    livres = "livres hidden" if player["livres"] is None else amount(player["livres"], "livre")
    sweets = [name for name, count in player["sweets"].items() for _ in range(count)]
    hand = amount(player["hand_size"], "card") if player["hand"] is None else tally(player["hand"])
    lines = [
        f"{seat_name(owner)}{' (you)' if is_own else ''}: "
        f"{amount(player['credits'], 'credit')}, {livres}, sweets: {tally(sweets)}",
        f"  hand: {hand}; stack: {amount(player['stack_size'], 'card')}; "
        f"discard pile: {tally(player['discard'])}",
    ]
    if player["has_bid"]:
        passed = known["phase"] == "circuit" and player["bid"] == 0
        bid = "sealed" if player["bid"] is None else player["bid"]
        lines.append(f"  bid: {'passed' if passed else bid}")
    elif player["bid"]:
        lines.append(f"  bid so far: {player['bid']}")
    if player.get("known_cards"):
        lines.append(f"  known in hand or stack: {tally(player['known_cards'])}")
    if player.get("known_in_hand") and player["hand"] is None:
        lines.append(f"  known in hand: {tally(player['known_in_hand'])}")
    lost = [
        item["card"] or "unseen card"
        for item in known.get("removed", ())
        if item["target"] == owner
    ]
    if lost:
        lines.append(f"  lost to attacks: {tally(lost)}")
    return lines
