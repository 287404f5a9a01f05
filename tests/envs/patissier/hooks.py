"""Proud Patissier's part of the battery, written from the rules and not from the engine."""

import copy
from collections import Counter

SWEETS = ("gateau", "macaron", "madeleine")


def box(num_players):
    """The cards in play, by name."""
    auctions, popularity, others = {2: (4, 1, 2), 3: (6, 2, 3), 4: (8, 2, 3)}[num_players]
    cards = Counter(sudden_rise=popularity, sudden_decline=popularity)
    for sweet in SWEETS:
        cards.update({f"{sweet}_circuit": auctions, f"{sweet}_sealed": auctions})
        cards.update({f"{sweet}_rise": popularity, f"{sweet}_decline": popularity})
    cards.update(dict.fromkeys(("earn", "exchange", "shuffle", "attack", "again"), others))
    return cards


def placed_cards(data):
    """Every card but the supplies, wherever it is."""
    found = Counter(data["community"] + data["auctioned"])
    found.update([data["offer"]["old"], data["offer"]["new"]])
    found.update(removal["card"] for removal in data["removed"])
    if data["phase"] in ("circuit", "sealed"):
        found[data["played"]] += 1
    for player in data["players"]:
        found.update(player["hand"] + player["stack"] + player["discard"])
    del found[None], found["supply"]
    return found


def check_invariants(game, data):
    assert placed_cards(data) == box(game.num_players)
    assert data["community"].count("supply") + data["supplies_drawn"] == 3
    assert all(4 <= level <= 10 for level in data["popularity"].values())
    assert 0 <= data["offer"]["old_livres"] <= 10
    for player in data["players"]:
        assert 0 <= player["bid"] <= player["livres"]
        assert player["credits"] >= 0
        assert len(player["hand"]) <= 3
    for sweet in SWEETS:
        held = sum(player["sweets"][sweet] for player in data["players"])
        sold = sum(card.startswith(sweet) for card in data["auctioned"])
        assert held <= sold if data["supplies_drawn"] else held == sold
        assert held == 0 or data["phase"] != "over"


def _missed(data, observer, owner):
    """The removals from a hand that an observer did not see."""
    return [
        removal
        for removal in data["removed"]
        if removal["target"] == owner and observer not in (owner, removal["attacker"])
    ]


def _attacks_since_look(data, seat, owner):
    attackers = [each["attacker"] for each in data["removed"] if each["target"] == owner]
    attackers += [data["host"]] * (data["target"] == owner and data["host"] == seat)
    return [seat, *attackers][::-1].index(seat)


def _fits_what_is_known(data, seat, owner):
    player, memory = data["players"][owner], data["memory"][owner]
    hand, stack = Counter(player["hand"]), Counter(player["stack"])
    lost = Counter(removal["card"] for removal in _missed(data, seat, owner))
    gone = Counter(memory["glimpsed"][seat]) - hand
    return (
        Counter(memory["known"][seat]) <= hand + stack + lost
        and gone <= lost
        and gone.total() <= _attacks_since_look(data, seat, owner)
        and (memory["stack_made_from"] is None or stack <= Counter(memory["stack_made_from"]))
    )


def _swap_unseen_cards(data, seat, rng):
    rivals = [owner for owner in range(len(data["players"])) if owner != seat]
    community = data["community"]
    spots = [(community, place) for place, card in enumerate(community) if card != "supply"]
    for owner in rivals:
        for pile in (data["players"][owner]["hand"], data["players"][owner]["stack"]):
            spots += [(pile, place) for place in range(len(pile))] * 3
        spots += [(removal, "card") for removal in _missed(data, seat, owner)] * 3
    own = data["players"][seat]["stack"]
    own_known = Counter(data["memory"][seat]["known"][seat])
    spots += [(own, place) for place in range(len(own))]
    for _ in range(20 if len(spots) > 1 else 0):
        (first, here), (second, there) = rng.sample(spots, 2)
        first[here], second[there] = second[there], first[here]
        fits = all(_fits_what_is_known(data, seat, owner) for owner in rivals)
        if not (fits and own_known <= Counter(own)):
            first[here], second[there] = second[there], first[here]


def _rewrite_rivals_memories(data, seat):
    """An owner now knows its whole deck, and the others no more than a spectator does."""
    seats = range(len(data["players"]))
    for owner in set(seats) - {seat}:
        player, memory = data["players"][owner], data["memory"][owner]
        memory["known"][owner] = list(player["stack"])
        for observer in set(seats) - {seat, owner}:
            known = Counter(memory["known"][-1])
            known -= Counter(
                removal["card"]
                for removal in data["removed"]
                if (removal["attacker"], removal["target"]) == (observer, owner)
            )
            is_looking = (observer, owner) == (data["host"], data["target"])
            glimpsed = list(player["hand"]) if is_looking else []
            memory["known"][observer] = list((known | Counter(glimpsed)).elements())
            memory["glimpsed"][observer], memory["ruled_out"][observer] = glimpsed, []


def disguise(game, data, seat, rng):
    data["generator"] = f"{rng.getrandbits(64):016x}"
    bottom = data["community"][-6:]
    data["community"][-6:] = rng.sample(bottom, len(bottom))
    _swap_unseen_cards(data, seat, rng)
    _rewrite_rivals_memories(data, seat)
    seats = game.num_players
    for bidder, player in enumerate(data["players"]):
        rng.shuffle(player["stack"])
        turn, now = ((each - data["host"] - 1) % seats for each in (bidder, data["current_player"]))
        if data["phase"] == "sealed" and bidder != seat and turn < now:
            player["bid"] = rng.randint(0, player["livres"])


def visible_changes(game, data, seat):
    def changed(*path, by):
        result = node = copy.deepcopy(data)
        for key in path[:-1]:
            node = node[key]
        node[path[-1]] += by
        return ".".join(map(str, path)), result

    for sweet, level in data["popularity"].items():
        yield changed("popularity", sweet, by=1 if level < 10 else -1)
    yield changed("offer", "old_livres", by=1 if data["offer"]["old_livres"] < 10 else -1)
    for owner in range(game.num_players):
        yield changed("players", owner, "credits", by=1)
        if owner == seat or game.options["recall"] == "perfect":
            yield changed("players", owner, "livres", by=1)
    if data["community"][0] not in ("supply", data["offer"]["old"]):
        result = copy.deepcopy(data)
        result["offer"]["old"], result["community"][0] = data["community"][0], data["offer"]["old"]
        yield "the card on offer", result
