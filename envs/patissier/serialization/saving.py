"""A whole position as a dictionary, and back."""

from collections import Counter
from typing import Annotated, Any

from pydantic import Field

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.patissier.model import cards, state
from pastryzoo.envs.patissier.model.cards import CARD_NAMES, HAND_SIZE, KINDS, NO_CARD
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import COMMUNITY_SIZE, DECK_SIZE, MOST_TURNS, Table
from pastryzoo.envs.patissier.observation import description
from pastryzoo.envs.patissier.observation.description import card_names, counted, removals
from pastryzoo.envs.patissier.rules import knowledge
from pastryzoo.envs.patissier.rules.legality import offer_actions
from pastryzoo.envs.patissier.serialization import consistency
from pastryzoo.envs.util.checks import Stored, one_of, require, validated

# Far above any real game, and low enough that a purse can never overflow its field.
_MOST_MONEY = 5000

Card = Annotated[str, one_of("card", CARD_NAMES[:KINDS])]
Seat = Annotated[int, Field(ge=0, le=3)]
Money = Annotated[int, Field(ge=0, le=_MOST_MONEY)]
Copies = Annotated[int, Field(ge=0, le=2 * cards.MOST_COPIES)]
Popularity = Annotated[int, Field(ge=cards.LEAST_POPULAR, le=cards.MOST_POPULAR)]
Hand = Annotated[list[Card], Field(max_length=HAND_SIZE)]
Pile = Annotated[list[Card], Field(max_length=cards.ALL_CARDS)]


class _Popularity(Stored):
    gateau: Popularity
    macaron: Popularity
    madeleine: Popularity


class _Sweets(Stored):
    gateau: Copies
    macaron: Copies
    madeleine: Copies


class _Offer(Stored):
    old: Card
    old_livres: int = Field(ge=0, le=cards.MOST_LIVRES_ON_OFFER)
    new: Card | None


class _Player(Stored):
    livres: Money
    credits: Money
    bid: Money
    sweets: _Sweets
    hand: Hand
    stack: Pile
    discard: Pile
    shuffles: int = Field(ge=0, le=MOST_TURNS)


class _Removal(Stored):
    card: Card
    target: Seat
    attacker: Seat


class _DeckMemory(Stored):
    """What the observers know of one deck. Its owner's `known` leaves out the hand."""

    known: list[Pile]
    glimpsed: list[Hand]
    ruled_out: list[Pile]
    stack_made_from: Pile | None
    maybe_removed: list[Pile] = Field(min_length=2, max_length=2)


class _Position(Stored):
    phase: Annotated[str, one_of("phase", state.PHASE_NAMES)]
    host: Seat
    current_player: int = Field(ge=NOBODY, le=3)
    supplies_drawn: int = Field(ge=0, le=cards.SUPPLIES)
    popularity: _Popularity
    offer: _Offer
    played: Card | None
    target: Seat | None
    community: list[Annotated[str, one_of("card", CARD_NAMES)]] = Field(max_length=COMMUNITY_SIZE)
    players: list[_Player]
    auctioned: Pile
    removed: list[_Removal] = Field(max_length=MOST_TURNS)
    generator: str = Field(pattern="^[0-9a-f]{16}$")
    memory: list[_DeckMemory] | None


def store(table: Table) -> dict[str, Any]:
    position = description.public_position(table)
    for seat, player in enumerate(position["players"]):
        player |= {
            "livres": int(table.livres[seat]),
            "bid": int(table.bids[seat]),
            "hand": card_names(table.hand[seat].tolist()),
            "stack": card_names(table.deck[seat][: table.stack_size[seat]][::-1].tolist()),
            "shuffles": int(table.shuffles[seat]),
        }
    return position | {
        "community": card_names(table.community[: table.community_size][::-1].tolist()),
        "auctioned": counted(table.auctioned.tolist() + [0] * (KINDS - cards.SWEET_CARDS)),
        "removed": [
            {"card": CARD_NAMES[card], "target": target, "attacker": attacker}
            for card, target, attacker in removals(table)
        ],
        "generator": f"{table.seed:016x}",
        "memory": [_store_memory(table, owner) for owner in range(table.num_players)],
    }


def _store_memory(table: Table, owner: int) -> dict[str, Any]:
    seats = range(table.num_players)
    known = [counted(table.known[observer, owner]) for observer in range(table.num_players + 1)]
    for card in card_names(table.hand[owner].tolist()):
        known[owner].remove(card)
    limit = table.stack_limit[owner].tolist()
    return {
        "known": known,
        "glimpsed": [card_names(table.glimpsed[seat, owner].tolist()) for seat in seats],
        "ruled_out": [_from_bits(table.ruled_out[seat, owner]) for seat in seats],
        "stack_made_from": None if min(limit) == cards.MOST_COPIES else counted(limit),
        "maybe_removed": [_from_bits(bits) for bits in table.maybe_removed[owner]],
    }


def restore(data: dict[str, Any], content: Content) -> Records:
    position = validated(_Position, data, "bad state")
    seats = content.num_players
    require(
        len(position.players) == seats,
        f"it has {len(position.players)} players, but the game has {seats}",
    )
    named = [position.host, position.current_player, position.target or 0]
    named += [seat for removal in position.removed for seat in (removal.target, removal.attacker)]
    require(max(named) < seats, f"it names seat {max(named)} in a game of {seats} players")

    tables, table = Table.blank()
    table.num_players = seats
    _restore_middle(table, position)
    for seat, player in enumerate(position.players):
        _restore_player(table, seat, player)
    consistency.check_cards(table)
    consistency.check_phase(table)
    if position.memory is None:
        _start_memory(table)
    else:
        require(len(position.memory) == seats, f"memory needs {seats} entries, one for each deck")
        for owner, memory in enumerate(position.memory):
            _restore_memory(table, owner, memory)
    consistency.check_memory(table)
    offer_actions(table.raw, content.raw)
    return tables


def _number(name: str | None) -> int:
    return NO_CARD if name is None else CARD_NAMES.index(name)


def _from_bits(bits: int) -> list[str]:
    return counted([bits >> card & 1 for card in range(KINDS)])


def _to_bits(names: list[str]) -> int:
    return sum(1 << _number(name) for name in set(names))


def _hand(names: list[str]) -> list[int]:
    return sorted(map(_number, names)) + [NO_CARD] * (HAND_SIZE - len(names))


def _copies(names: list[str]) -> list[int]:
    counts = Counter(names)
    return [counts[name] for name in CARD_NAMES[:KINDS]]


def _restore_middle(table: Table, position: _Position) -> None:
    table.seed = int(position.generator, 16)
    table.phase = state.PHASE_NAMES.index(position.phase)
    table.host, table.current_player = position.host, position.current_player
    table.supplies_drawn = position.supplies_drawn
    table.popularity[:] = [getattr(position.popularity, sweet) for sweet in cards.SWEET_NAMES]
    table.old_card, table.new_card = _number(position.offer.old), _number(position.offer.new)
    table.old_livres = position.offer.old_livres
    table.played = _number(position.played)
    table.target = NOBODY if position.target is None else position.target
    table.community_size = len(position.community)
    table.community[: table.community_size] = [_number(name) for name in position.community[::-1]]
    auctioned = _copies(position.auctioned)
    require(not any(auctioned[cards.SWEET_CARDS :]), "auctioned holds a card that is no sweet")
    table.auctioned[:] = auctioned[: cards.SWEET_CARDS]
    table.removal_count = len(position.removed)
    fits = table.removal_count + table.community_size <= COMMUNITY_SIZE
    require(fits, "more cards are removed than turns were played")
    for index, removal in enumerate(position.removed):
        require(removal.target != removal.attacker, f"in removed[{index}] a seat attacks itself")
        card = _number(removal.card)
        state.set_removal(table.raw, index, card, removal.target, removal.attacker)


def _restore_player(table: Table, seat: int, player: _Player) -> None:
    table.livres[seat], table.credits[seat] = player.livres, player.credits
    table.bids[seat], table.shuffles[seat] = player.bid, player.shuffles
    table.sweets[seat] = [getattr(player.sweets, sweet) for sweet in cards.SWEET_NAMES]
    table.hand[seat], table.hand_size[seat] = _hand(player.hand), len(player.hand)
    stack, discard = len(player.stack), len(player.discard)
    require(stack + discard <= DECK_SIZE, f"players[{seat}] has more cards than a deck can come to")
    table.stack_size[seat], table.discard_size[seat] = stack, discard
    table.deck[seat][:stack] = [_number(name) for name in player.stack[::-1]]
    table.deck[seat][DECK_SIZE - discard :] = [_number(name) for name in player.discard[::-1]]


def _start_memory(table: Table) -> None:
    """Each seat knows what it can see now, and no more."""
    for seat in range(table.num_players):
        knowledge.lose_track(table.raw, seat)
        knowledge.see_hand(table.raw, seat, seat)
    if table.phase == state.REMOVING:
        knowledge.look_at_hand(table.raw, table.host, table.target)


def _restore_memory(table: Table, owner: int, memory: _DeckMemory) -> None:
    seats = table.num_players
    lengths = (len(memory.known) - 1, len(memory.glimpsed), len(memory.ruled_out))
    require(set(lengths) == {seats}, f"memory[{owner}] is not for {seats} players")
    for observer, known in enumerate(memory.known):
        hand = card_names(table.hand[owner].tolist()) if observer == owner else []
        table.known[observer, owner] = _copies(known + hand)
    for observer in range(seats):
        table.glimpsed[observer, owner] = _hand(memory.glimpsed[observer])
        table.ruled_out[observer, owner] = _to_bits(memory.ruled_out[observer])
    made_from = memory.stack_made_from
    table.stack_limit[owner] = cards.MOST_COPIES if made_from is None else _copies(made_from)
    table.maybe_removed[owner] = [_to_bits(names) for names in memory.maybe_removed]
