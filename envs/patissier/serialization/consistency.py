"""Checks that a position from outside is one that the rules can go on from."""

from collections import Counter

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.patissier.model import cards, state
from pastryzoo.envs.patissier.model.actions import BID_STEP
from pastryzoo.envs.patissier.model.cards import CARD_NAMES, KINDS, NO_CARD, SWEET_NAMES
from pastryzoo.envs.patissier.model.state import DECK_SIZE, MOST_TURNS, Table
from pastryzoo.envs.patissier.observation.description import removals
from pastryzoo.envs.patissier.rules.knowledge import removals_before_look
from pastryzoo.envs.util.checks import require


def _hand(table: Table, seat: int) -> Counter[int]:
    return Counter(table.hand[seat][: table.hand_size[seat]].tolist())


def _face_down(table: Table, seat: int) -> Counter[int]:
    return _hand(table, seat) + Counter(table.deck[seat][: table.stack_size[seat]].tolist())


def _discards(table: Table, seat: int) -> list[int]:
    """Newest first."""
    return table.deck[seat][DECK_SIZE - table.discard_size[seat] :].tolist()


def _from_host(table: Table) -> list[int]:
    return [(table.host + seats) % table.num_players for seats in range(table.num_players)]


def check_cards(table: Table) -> None:
    seats = range(table.num_players)
    found = Counter(table.community[: table.community_size].tolist())
    found.update([table.old_card, table.new_card])
    found.update(dict(enumerate(table.auctioned.tolist())))
    found.update(card for card, _, _ in removals(table))
    if table.phase in (state.IN_CIRCUIT, state.IN_SEALED):
        found[table.played] += 1
    for seat in seats:
        found += _face_down(table, seat) + Counter(_discards(table, seat))
    found[cards.SUPPLY] += table.supplies_drawn
    for card, copies in enumerate([*cards.COPIES[table.num_players], cards.SUPPLIES]):
        require(
            found[card] == copies,
            f"it has {found[card]} of the card {CARD_NAMES[card]}, but the game has {copies}",
        )

    for sweet, name in enumerate(SWEET_NAMES):
        sold = table.auctioned[cards.CIRCUIT + sweet] + table.auctioned[cards.SEALED + sweet]
        held = sum(int(table.sweets[seat, sweet]) for seat in seats)
        fits = held <= sold if table.supplies_drawn else held == sold
        require(fits, f"the players hold {held} {name}, but {sold} have been auctioned")

    # Each turn to come adds a card to one deck, and may remove one.
    turns = (
        table.community_size
        - (cards.SUPPLIES - table.supplies_drawn)
        + (table.phase == state.TAKING)
    )
    require(
        table.removal_count + turns <= MOST_TURNS - (table.played == cards.ATTACK),
        "more cards are removed than turns were played",
    )
    for seat in seats:
        size = _face_down(table, seat).total() + int(table.discard_size[seat])
        require(size + turns <= DECK_SIZE, f"players[{seat}] has more cards than it can have taken")


def check_phase(table: Table) -> None:
    phase, played = table.phase, table.played
    during = f"in the {state.PHASE_NAMES[phase]} phase"
    playable = {
        state.IN_CIRCUIT: range(cards.CIRCUIT, cards.SEALED),
        state.IN_SEALED: range(cards.SEALED, cards.SWEET_CARDS),
        state.EFFECT: range(cards.SWEET_CARDS, KINDS),
        state.REMOVING: range(cards.ATTACK, cards.ATTACK + 1),
    }
    require(played in playable.get(phase, [NO_CARD]), f"played does not fit {during}")
    require(
        (table.new_card != NO_CARD) == (phase == state.TAKING), f"offer.new does not fit {during}"
    )
    require((table.target != NOBODY) == (phase == state.REMOVING), f"target does not fit {during}")
    if phase != state.SUPPLYING:
        is_last = table.supplies_drawn == cards.SUPPLIES
        require(is_last == (phase == state.OVER), f"supplies_drawn does not fit {during}")
    require(phase != state.SUPPLYING or table.supplies_drawn > 0, f"no supply is drawn {during}")
    require(
        table.current_player in _possible_movers(table),
        f"current_player cannot be {table.current_player} {during}",
    )

    host_cards = table.hand_size[table.host]
    require(phase != state.PLAYING or host_cards > 0, f"the host has no card {during}")
    require(played == NO_CARD or host_cards < cards.HAND_SIZE, f"the host's hand is full {during}")
    if phase in (state.EFFECT, state.REMOVING):
        on_top = _discards(table, table.host)[:1]
        require(on_top == [played], "the played card is not on top of the host's discard pile")
    if phase == state.REMOVING:
        can_be_attacked = table.target != table.host and table.hand_size[table.target] > 0
        require(can_be_attacked, "the target must be another player, who holds a card")
    if phase == state.OVER:
        require(not any(map(any, table.sweets.tolist())), "sweets are left after the last supply")
    _check_bids(table)


def _possible_movers(table: Table) -> list[int]:
    if table.phase in (state.IN_CIRCUIT, state.IN_SEALED):
        return _from_host(table)
    if table.phase == state.SUPPLYING:
        return [seat for seat in _from_host(table) if any(table.sweets[seat])][:1]
    return [NOBODY if table.phase == state.OVER else table.host]


def _check_bids(table: Table) -> None:
    bidders = [*_from_host(table)[1:], table.host]
    is_auction = table.phase in (state.IN_CIRCUIT, state.IN_SEALED)
    asked = bidders[: bidders.index(table.current_player) + 1] if is_auction else []
    standing = 0
    for seat in bidders:
        bid, livres = table.bids[seat], table.livres[seat]
        require(bid <= livres, f"players[{seat}] bids {bid} with {livres} livres")
        if bid == 0:
            continue
        require(seat in asked, f"players[{seat}] has a bid without having been asked")
        if seat == table.current_player:
            can_finish = bid % BID_STEP == 0 and livres > standing
            require(can_finish, f"players[{seat}] cannot have begun a bid of {bid}")
        elif table.phase == state.IN_CIRCUIT:
            require(bid > standing, f"players[{seat}] bids {bid}, which does not beat {standing}")
            standing = bid


def check_memory(table: Table) -> None:
    """Whatever an observer is sure of must be true, or `resample` would invent cards."""
    spectator = table.num_players
    for owner in range(spectator):
        wrong = f'memory[{owner}] does not fit the cards (after moving cards, set "memory" to null)'
        lost = [(card, attacker) for card, target, attacker in removals(table) if target == owner]
        known = [
            +Counter(dict(enumerate(table.known[observer, owner].tolist())))
            for observer in range(spectator + 1)
        ]
        missed = [
            Counter(card for card, attacker in lost if observer not in (owner, attacker))
            for observer in range(spectator + 1)
        ]
        for observer in range(spectator + 1):
            require(known[observer] <= _face_down(table, owner) + missed[observer], wrong)
            require(known[observer] <= known[owner] + missed[observer], wrong)
            witnessed = missed[spectator] - missed[observer]
            require(known[spectator] <= known[observer] + witnessed, wrong)
        for observer in range(spectator):
            glimpsed = Counter(table.glimpsed[observer, owner].tolist())
            del glimpsed[NO_CARD]
            gone = glimpsed - _hand(table, owner)
            since_look = removals(table)[removals_before_look(table.raw, observer, owner) :]
            require(glimpsed <= known[observer] and gone <= missed[observer], wrong)
            require(gone.total() <= sum(target == owner for _, target, _ in since_look), wrong)
            if (observer, owner) == (table.host, table.target):
                require(glimpsed == _hand(table, owner), wrong)
        for card, copies in Counter(table.deck[owner][: table.stack_size[owner]].tolist()).items():
            require(copies <= table.stack_limit[owner, card], wrong)
