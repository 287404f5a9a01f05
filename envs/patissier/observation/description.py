"""A position as a dictionary: what one seat knows of it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pastryzoo.envs.patissier.model import state
from pastryzoo.envs.patissier.model.cards import CARD_NAMES, KINDS, NO_CARD, SWEET_NAMES
from pastryzoo.envs.patissier.model.state import Table, has_bid, removal
from pastryzoo.envs.patissier.observation.tensor import cards_before_supply
from pastryzoo.envs.patissier.rules import knowledge


def card_name(card: int) -> str | None:
    return None if card == NO_CARD else CARD_NAMES[card]


def card_names(cards: Iterable[int]) -> list[str]:
    return [CARD_NAMES[card] for card in cards if card != NO_CARD]


def counted(copies: Any) -> list[str]:
    """The cards of a vector that counts copies by card."""
    return card_names(np.repeat(np.arange(KINDS), copies).tolist())


def removals(table: Table) -> list[tuple[int, int, int]]:
    return [removal(table.raw, index) for index in range(table.removal_count)]


def public_position(table: Table) -> dict[str, Any]:
    """What lies open on the table."""
    return {
        "phase": state.PHASE_NAMES[table.phase],
        "host": table.host,
        "current_player": table.current_player,
        "supplies_drawn": table.supplies_drawn,
        "popularity": dict(zip(SWEET_NAMES, table.popularity.tolist(), strict=True)),
        "offer": {
            "old": card_name(table.old_card),
            "old_livres": table.old_livres,
            "new": card_name(table.new_card),
        },
        "played": card_name(table.played),
        "target": table.target if table.phase == state.REMOVING else None,
        "players": [
            {
                "credits": int(table.credits[seat]),
                "sweets": dict(zip(SWEET_NAMES, table.sweets[seat].tolist(), strict=True)),
                "discard": card_names(table.deck[seat][::-1][: table.discard_size[seat]].tolist()),
            }
            for seat in range(table.num_players)
        ],
    }


def describe(table: Table, seat: int | None, perfect_recall: bool) -> dict[str, Any]:
    """What a seat knows, or a spectator if it is None. What it cannot know is None."""
    position = public_position(table)
    position["community_size"] = table.community_size
    position["cards_before_supply"] = cards_before_supply(table.raw)
    for owner, player in enumerate(position["players"]):
        is_own, bid_is_in = owner == seat, has_bid(table.raw, owner)
        sees_hand = is_own or (seat == table.host and owner == table.target)
        sees_bid = is_own or (bid_is_in and table.phase == state.IN_CIRCUIT)
        player |= {
            "livres": int(table.livres[owner]) if is_own or perfect_recall else None,
            "hand": card_names(table.hand[owner].tolist()) if sees_hand else None,
            "hand_size": int(table.hand_size[owner]),
            "stack_size": int(table.stack_size[owner]),
            "has_bid": bid_is_in,
            "bid": int(table.bids[owner]) if sees_bid else None,
        }
    if perfect_recall:
        _add_memory(position, table, table.num_players if seat is None else seat)
    return position


def _add_memory(position: dict[str, Any], table: Table, observer: int) -> None:
    copies: Any = np.zeros(KINDS, np.int32)
    knowledge.count_unseen(table.raw, observer, copies)
    position["unseen"] = counted(copies)
    position["removed"] = [
        {
            "card": CARD_NAMES[card] if observer in (target, attacker) else None,
            "target": target,
            "attacker": attacker,
        }
        for card, target, attacker in removals(table)
    ]
    for owner, player in enumerate(position["players"]):
        knowledge.count_held(table.raw, observer, owner, copies)
        player["known_cards"] = counted(table.known[observer, owner])
        player["known_in_hand"] = counted(copies)
