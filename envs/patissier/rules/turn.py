"""The rules of Proud Patissier: what each move does."""

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.core.rng import new_rng, random_int, seed_rng, shuffle
from pastryzoo.envs.patissier.model import actions, cards, notes, state
from pastryzoo.envs.patissier.model.cards import ALL_CARDS, NO_CARD
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import DECK_SIZE, Table, add_to, left_of, take_from
from pastryzoo.envs.patissier.rules import knowledge
from pastryzoo.envs.patissier.rules.legality import offer_actions

# The deal's random stream. Each seat's shuffles use one of the streams after it.
DEAL_STREAM = 0


@compiled_once
def deal(table: Table, content: Content) -> None:
    rng = new_rng()
    seed_rng(rng, table.seed, DEAL_STREAM, 0)
    pile, left = scratch_ints(ALL_CARDS), 0
    for card in range(cards.KINDS):
        for _ in range(cards.COPIES[table.num_players, card]):
            pile[left] = card
            left += 1
    shuffle(rng, pile, left)

    for seat in range(table.num_players):
        table.livres[seat] = cards.STARTING_LIVRES
        table.hand[seat][:] = NO_CARD
        knowledge.lose_track(table, seat)
        for place in range(cards.DEALT_CARDS):
            left -= 1
            table.deck[seat, place] = pile[left]
        table.stack_size[seat] = cards.DEALT_CARDS
        refill(table, content, seat)

    # From the bottom: six cards with a supply among them, pile A, a supply, B, a supply, C.
    in_piles = left - (cards.BOTTOM_CARDS - 1)
    last_supply = random_int(rng, cards.BOTTOM_CARDS)
    second_supply = cards.BOTTOM_CARDS + (in_piles + 2) // 3
    first_supply = second_supply + 1 + (in_piles + 1) // 3
    table.community_size = left + cards.SUPPLIES
    for place in range(table.community_size):
        if place == last_supply or place == second_supply or place == first_supply:
            table.community[place] = cards.SUPPLY
        else:
            left -= 1
            table.community[place] = pile[left]

    for sweet in range(cards.SWEETS):
        table.popularity[sweet] = cards.STARTING_POPULARITY[sweet]
    table.new_card = table.played = NO_CARD
    table.target = NOBODY
    table.old_card = turn_up(table, content)
    begin_turn(table, content)
    offer_actions(table, content)


@compiled_once
def apply(table: Table, content: Content, action: int) -> None:
    phase, turn_is_done = table.phase, False
    takes_another_turn = table.played == cards.AGAIN and action == actions.USE
    if phase == state.TAKING:
        turn_is_done = take(table, action == actions.TAKE_OLD)
    elif phase == state.PLAYING:
        play(table, action - actions.PLAY)
    elif state.in_auction(table):
        turn_is_done = bid(table, content, action)
    elif phase == state.EFFECT:
        turn_is_done = action == actions.SKIP or use_effect(table, content, action)
    elif phase == state.REMOVING:
        remove(table, action - actions.REMOVE)
        turn_is_done = True
    else:
        cash_in(table, content, action == actions.CREDITS)
        if not ask_next_supplier(table):
            offer_second_card(table, content)

    if turn_is_done:
        table.played = NO_CARD
        refill(table, content, table.host)
        if not takes_another_turn:
            table.host = left_of(table, table.host, 1)
        begin_turn(table, content)
    offer_actions(table, content)


# The steps of a turn. Those that return a bool say whether the turn has no decision left.


@compiled
def begin_turn(table: Table, content: Content) -> None:
    table.old_livres = min(table.old_livres + 1, cards.MOST_LIVRES_ON_OFFER)
    offer_second_card(table, content)


@compiled
def turn_up(table: Table, content: Content) -> int:
    table.community_size -= 1
    card = table.community[table.community_size]
    table.community[table.community_size] = 0
    note(content.journal, notes.TURNED_UP, table.host, card, 0)
    return card


@compiled
def offer_second_card(table: Table, content: Content) -> None:
    """Turn up cards until one can be offered, a supply needs a decision, or the game ends."""
    while table.supplies_drawn < cards.SUPPLIES:
        card = turn_up(table, content)
        if card != cards.SUPPLY:
            table.new_card = card
            table.phase, table.current_player = state.TAKING, table.host
            return
        table.supplies_drawn += 1
        table.credits[table.host] += cards.SUPPLY_CREDITS
        if ask_next_supplier(table):
            return
    table.phase, table.current_player = state.OVER, NOBODY
    note(content.journal, notes.ENDED, NOBODY, 0, 0)


@compiled
def take(table: Table, takes_old: bool) -> bool:
    if takes_old:
        discard(table, table.host, table.old_card)
        table.livres[table.host] += table.old_livres
        table.old_card, table.old_livres = table.new_card, 0
    else:
        discard(table, table.host, table.new_card)
    table.new_card = NO_CARD
    table.phase = state.PLAYING
    return table.hand_size[table.host] == 0


@compiled
def play(table: Table, card: int) -> None:
    take_from(table.hand[table.host], card)
    table.hand_size[table.host] -= 1
    knowledge.see_play(table, table.host, card)
    table.played = card
    if card < cards.SWEET_CARDS:
        table.phase = state.IN_CIRCUIT if card < cards.SEALED else state.IN_SEALED
        table.current_player = left_of(table, table.host, 1)
    else:
        discard(table, table.host, card)
        table.phase = state.EFFECT


@compiled
def discard(table: Table, seat: int, card: int) -> None:
    table.discard_size[seat] += 1
    table.deck[seat, DECK_SIZE - table.discard_size[seat]] = card


@compiled
def refill(table: Table, content: Content, seat: int) -> None:
    while table.hand_size[seat] < cards.HAND_SIZE:
        if table.stack_size[seat] == 0:
            if table.discard_size[seat] == 0:
                break
            # Note the hand first, or a dealt card just drawn would pass for a copy from the pile.
            knowledge.see_hand(table, seat, seat)
            shuffle_in_discards(table, seat)
            note(content.journal, notes.RESHUFFLED, seat, 0, 0)
        table.stack_size[seat] -= 1
        card = table.deck[seat, table.stack_size[seat]]
        table.deck[seat, table.stack_size[seat]] = 0
        add_to(table.hand[seat], card)
        table.hand_size[seat] += 1
        note(content.journal, notes.DREW, seat, card, 0)
    knowledge.see_hand(table, seat, seat)


@compiled
def shuffle_in_discards(table: Table, seat: int) -> None:
    knowledge.see_discards_shuffled(table, seat)
    # Newest first, so that no card is overwritten before it has moved.
    for place in range(table.discard_size[seat] - 1, -1, -1):
        card = state.discarded(table, seat, place)
        table.deck[seat, DECK_SIZE - 1 - place] = 0
        table.deck[seat, table.stack_size[seat]] = card
        table.stack_size[seat] += 1
    table.discard_size[seat] = 0
    rng = new_rng()
    seed_rng(rng, table.seed, DEAL_STREAM + 1 + seat, table.shuffles[seat])
    table.shuffles[seat] += 1
    shuffle(rng, table.deck[seat], table.stack_size[seat])


# Auctions


@compiled
def bid(table: Table, content: Content, action: int) -> bool:
    bidder = table.current_player
    if action == actions.BID_MORE:
        table.bids[bidder] += actions.BID_STEP
        return False
    if action != actions.PASS:
        table.bids[bidder] += action - actions.BID
    if bidder != table.host:
        table.current_player = left_of(table, bidder, 1)
        return False
    settle_auction(table, content)
    return True


@compiled
def settle_auction(table: Table, content: Content) -> None:
    # Ties, and a circuit in which all pass, go to the host, and then to the nearest on the left.
    winner = table.host
    for seats in range(1, table.num_players + 1):
        bidder = left_of(table, table.host, seats)
        if table.phase == state.IN_SEALED:
            note(content.journal, notes.SHOWED_BID, bidder, table.bids[bidder], 0)
        if table.bids[bidder] > table.bids[winner]:
            winner = bidder
    price = table.bids[winner]
    table.livres[winner] -= price
    if winner != table.host:
        table.livres[table.host] += price
    table.sweets[winner, table.played % cards.SWEETS] += 1
    table.auctioned[table.played] += 1
    table.bids[:] = 0
    note(content.journal, notes.WON, winner, table.played % cards.SWEETS, price)


# The other cards


@compiled
def use_effect(table: Table, content: Content, action: int) -> bool:
    card, host = table.played, table.host
    if card < cards.SUDDEN_RISE:
        table.popularity[card % cards.SWEETS] += 1 if card < cards.DECLINE else -1
        table.credits[host] += cards.POPULARITY_CREDITS
    elif card == cards.SUDDEN_RISE or card == cards.SUDDEN_DECLINE:
        change = cards.SUDDEN_CHANGE if card == cards.SUDDEN_RISE else -cards.SUDDEN_CHANGE
        table.popularity[action - actions.CHOOSE] += change
        table.credits[host] += cards.SUDDEN_CREDITS
    elif card == cards.EARN:
        table.livres[host] += cards.EARNED_LIVRES
    elif card == cards.EXCHANGE:
        bought = action - actions.EXCHANGE_ONE + 1
        table.livres[host] -= bought * cards.EXCHANGE_RATE
        table.credits[host] += bought
    elif card == cards.SHUFFLE:
        shuffle_everything(table, host)
        table.credits[host] += cards.SHUFFLE_CREDITS
    elif card == cards.ATTACK:
        table.target = left_of(table, host, action - actions.ATTACK_NEXT + 1)
        table.phase = state.REMOVING
        knowledge.look_at_hand(table, host, table.target)
        for place in range(table.hand_size[table.target]):
            note(content.journal, notes.LOOKED, table.target, table.hand[table.target, place], 0)
        return False
    return True


@compiled
def shuffle_everything(table: Table, seat: int) -> None:
    for place in range(table.hand_size[seat]):
        table.deck[seat, table.stack_size[seat]] = table.hand[seat, place]
        table.stack_size[seat] += 1
        table.hand[seat, place] = NO_CARD
    table.hand_size[seat] = 0
    shuffle_in_discards(table, seat)
    knowledge.lose_track(table, seat)


@compiled
def remove(table: Table, card: int) -> None:
    take_from(table.hand[table.target], card)
    table.hand_size[table.target] -= 1
    state.set_removal(table, table.removal_count, card, table.target, table.host)
    table.removal_count += 1
    knowledge.see_removal(table, table.host, table.target, card)
    table.target = NOBODY


# Supplies and the end


@compiled
def ask_next_supplier(table: Table) -> bool:
    """Turn to the first seat from the host that still has sweets, if there is one."""
    for seats in range(table.num_players):
        seat = left_of(table, table.host, seats)
        if state.next_to_cash(table, seat) >= 0:
            table.phase, table.current_player = state.SUPPLYING, seat
            return True
    return False


@compiled
def cash_in(table: Table, content: Content, for_credits: bool) -> None:
    seat = table.current_player
    sweet = state.next_to_cash(table, seat)
    worth = table.popularity[sweet] * table.sweets[seat, sweet]
    table.sweets[seat, sweet] = 0
    if for_credits:
        table.credits[seat] += worth
    else:
        table.livres[seat] += worth
    note(content.journal, notes.CASHED_IN, seat, sweet, worth)


@compiled
def score(table: Table, content: Content, seat: int) -> int:
    return table.credits[seat] + table.livres[seat] // cards.LIVRES_PER_FINAL_CREDIT


@compiled
def standing(table: Table, content: Content, seat: int) -> int:
    # The score in fifths of a credit, so that the livres left over break a tie.
    return table.credits[seat] * cards.LIVRES_PER_FINAL_CREDIT + table.livres[seat]
