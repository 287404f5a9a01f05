"""Petit Four's part of the battery, written from the rules and not from the engine."""

import copy

SWEETS, OPEN_AUCTION, PURSE, NO_BID, NOBODY = 3, 1, 5, -1, -1


def check_invariants(game, data):
    table, seats = data["table"], range(game.num_players)
    cards = table["cards"][: game.num_players]
    assert all(card in range(SWEETS) and cards.count(card) <= 2 for card in cards)
    for seat in seats:
        bought = [sweet for sweet in range(SWEETS) if table["owners"][sweet] == seat]
        assert table["livres"][seat] + sum(table["bids"][sweet][seat] for sweet in bought) == PURSE
        assert table["livres"][seat] >= 0
    for sweet, (owner, bids) in enumerate(zip(table["owners"], table["bids"], strict=True)):
        is_sold = sweet < table["sweet"] and max(bids) > 0
        assert bids[owner] == max(bids) if is_sold else owner == NOBODY


def disguise(game, data, seat, rng):
    data["generator"] = f"{rng.getrandbits(64):016x}"
    table = data["table"]
    if table["sweet"] == SWEETS:
        return
    unseen = [*range(SWEETS)] * 2
    unseen.remove(table["cards"][seat])
    rng.shuffle(unseen)
    bids = table["bids"][table["sweet"]]
    for rival in set(range(game.num_players)) - {seat}:
        table["cards"][rival] = unseen.pop()
        if table["sweet"] != OPEN_AUCTION and bids[rival] != NO_BID:
            bids[rival] = rng.randint(0, table["livres"][rival])


def visible_changes(game, data, seat):
    table = data["table"]
    for card in range(SWEETS):
        if card not in table["cards"][: game.num_players]:
            result = copy.deepcopy(data)
            result["table"]["cards"][seat] = card
            yield "its own card", result
    for sweet in range(table["sweet"]):
        for loser in set(range(game.num_players)) - {table["owners"][sweet]}:
            if table["bids"][sweet][loser] > 0:
                result = copy.deepcopy(data)
                result["table"]["bids"][sweet][loser] = 0
                yield "a bid that lost", result
