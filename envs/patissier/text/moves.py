"""What each legal move means where it is offered. It is written from the seat's view alone."""

from pastryzoo.envs.history import seat_name
from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.model.actions import ACTION_NAMES, BID, BID_MORE, BID_STEP
from pastryzoo.envs.patissier.text.view import Known, next_supplied, sweet_on_sale
from pastryzoo.envs.state import View
from pastryzoo.envs.util.formatting import amount
from pastryzoo.envs.util.moves import Move

_EFFECTS = {
    "earn": f"gain {cards.EARNED_LIVRES} livres",
    "exchange": f"buy credits at {cards.EXCHANGE_RATE} livres each",
    "shuffle": f"reshuffle your whole deck, gain {cards.SHUFFLE_CREDITS} credits",
    "attack": "remove a card from a rival's hand",
    "again": "take another turn",
}


def legal_moves(view: View) -> list[Move]:
    known = view.to_dict()
    others = [action for action in view.legal_actions() if not BID <= action <= BID_MORE]
    return [_move(known, action, view.game.options) for action in others] + _bids(view, known)


def _bids(view: View, known: Known) -> list[Move]:
    """Every legal sum. Those that take several actions are tried out on a sampled state."""
    if known["phase"] not in ("circuit", "sealed"):
        return []
    sweet = sweet_on_sale(known)
    meaning = f"livres for a {sweet}, whose popularity is {known['popularity'][sweet]}"
    trial, steps, bids = view.resample(seed=0), 0, []
    while True:
        legal, so_far = trial.legal_actions(), known["players"][view.seat]["bid"] + steps * BID_STEP
        for action in legal:
            if BID <= action < BID_MORE:
                name = f"bid {so_far + action - BID}"
                bids.append(Move(name, (*[BID_MORE] * steps, action), meaning, (f"{name} livres",)))
        if BID_MORE not in legal:
            return bids
        trial.apply(BID_MORE)
        steps += 1


def _move(known: Known, action: int, options: Known) -> Move:
    name, seat, popularity = ACTION_NAMES[action], known["current_player"], known["popularity"]
    meaning, alias = "", None
    match name.split():
        case ["take", which]:
            card, livres = known["offer"][which], known["offer"]["old_livres"] * (which == "old")
            meaning = f"{card} ({_effect(card, options)})"
            meaning += f" with {amount(livres, 'livre')}" if livres else ""
            alias = f"take {card}"
        case ["play" | "remove", card]:
            meaning = _effect(card, options)
        case ["use"]:
            meaning, alias = _effect(known["played"], options), f"use {known['played']}"
        case ["skip"]:
            meaning, alias = "leave the effect unused", f"skip {known['played']}"
        case ["choose", sweet]:
            change = cards.SUDDEN_CHANGE * (1 if known["played"] == "sudden_rise" else -1)
            meaning = (
                f"popularity {popularity[sweet]} to {popularity[sweet] + change}, "
                f"gain {cards.SUDDEN_CREDITS} credits"
            )
        case ["exchange", credits]:
            meaning, alias = _EFFECTS["exchange"], f"buy {credits} credits"
        case ["attack", seats]:
            meaning = seat_name((seat + int(seats)) % len(known["players"]))
            alias = f"attack {meaning}"
        case ["credits" | "livres"]:
            sweet, count, worth = next_supplied(known)
            meaning, alias = f"{worth} {name} for your {count} {sweet}", f"take {worth} {name}"
    return Move(name, (action,), meaning, (alias,) if alias else ())


def _effect(card: str, options: Known) -> str:
    match card.split("_"):
        case [sweet, "circuit" | "sealed" as kind]:
            return f"{'open' if kind == 'circuit' else 'sealed'} auction of a {sweet}"
        case ["sudden", way]:
            which, sign = ("least", "+") if way == "rise" else (options["sudden_decline"], "-")
            return (
                f"the {which} popular sweet {sign}{cards.SUDDEN_CHANGE}, "
                f"gain {cards.SUDDEN_CREDITS} credits"
            )
        case [sweet, way]:
            sign = "+" if way == "rise" else "-"
            return f"{sweet} {sign}1, gain {cards.POPULARITY_CREDITS} credits"
    return _EFFECTS[card]
