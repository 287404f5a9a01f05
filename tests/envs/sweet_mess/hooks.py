"""Sweet Mess's part of the battery, written from the rules and not from the engine."""

import copy
import functools
from collections import Counter, defaultdict

from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.reader import read_pack
from tests.envs.sweet_mess.oracle import BASICS, is_legal_storage


@functools.lru_cache(maxsize=64)
def pack_of(game):
    source = game.options["pack"]
    return Pack.from_dict(source) if isinstance(source, dict) else read_pack(source)


def sides(data):
    return [*data["players"], *([data["robot"]] if data["robot"] else [])]


def placed_tokens(data):
    """Every ingredient that is not in the supply."""
    places = [bowl["tokens"] for bowl in data["bowls"]] + list(data["leftovers"].values())
    places += [slot for player in data["players"] for slot in player["storage"]]
    return Counter(token for place in places for token in place if token)


def placed_cards(data):
    """Every recipe and event that is not gone."""
    piles = [*data["market"], *data["decks"], *(player["bench"] for player in data["players"])]
    piles += [side[key] for side in sides(data) for key in ("completed", "flipped")]
    found = [card for pile in piles for card in pile if card]
    bill = data["bill"]
    benches = [card for player in data["players"] for card in player["bench"]]
    return found + ([bill["recipe"]] if bill and bill["recipe"] not in benches else [])


def placed_tools(data):
    """Every tool that is not in the deck."""
    held = [player[key] for player in data["players"] for key in ("tools", "waiting_tools")]
    piles = [*held, data["tool_discards"], [data["tool_in_play"]]]
    return [tool for pile in piles for tool in pile if tool]


def check_invariants(game, data):
    pack, players = pack_of(game), data["players"]
    board = pack.board
    tokens = placed_tokens(data)
    for token, total in zip((*BASICS, "super"), board.tokens, strict=True):
        assert 0 <= data["supply"][token] == total - tokens[token]
    for basic, total in zip(BASICS, board.jars, strict=True):
        assert 0 <= data["jars"][basic] == total - sum(basic in each["jars"] for each in players)
    golden = sum(data["toque_golden"]) + sum(player["golden"] for player in players)
    assert 0 <= data["golden"] == board.golden - golden
    cards, tools = placed_cards(data) + data["gone"], placed_tools(data) + data["tool_deck"]
    assert len(cards) == len(set(cards)) == len(pack.recipes) + len(pack.events)
    assert len(tools) == len(set(tools)) == len(pack.tools)
    assert all(len(bowl["tokens"]) <= 4 for bowl in data["bowls"])
    for player in players:
        assert is_legal_storage(player["storage"])
        assert 0 <= player["golden"] <= 9
        assert len(player["tools"]) <= 3 + (data["step"] == "clean-up")
    for icon, tiles in zip(("cake", "pie", "confectionery"), board.awards, strict=True):
        awards = [award for side in sides(data) for award in side["awards"]]
        held = [award["points"] for award in awards if award["type"] == icon]
        assert sorted(held, reverse=True) == list(tiles[: len(held)])


def _swap_hidden_tools(game, data, seat, rng):
    """Everyone knows which shuffle a tool went into, so it keeps to those of its own."""
    batch_of = dict(zip(game._catalogue.tools, data["tool_batches"], strict=True))
    rivals = [player for owner, player in enumerate(data["players"]) if owner != seat]
    spots = defaultdict(list)
    held = [player[key] for player in rivals for key in ("tools", "waiting_tools")]
    for pile in [data["tool_deck"], *held]:
        for place, tool in enumerate(pile):
            spots[batch_of[tool]].append((pile, place))
    for batch in spots.values():
        tools = [pile[place] for pile, place in batch]
        for (pile, place), tool in zip(batch, rng.sample(tools, len(tools)), strict=True):
            pile[place] = tool


def _swap_hidden_benefits(game, ring, rng):
    cards, moves, printed = ring["cards"], ring["moves"], pack_of(game).bench_benefits

    def seen(place, card):
        saw_front = 0 < place <= moves + 2 or len(cards) <= moves + 2
        return saw_front and printed[card].front, place <= moves and printed[card].reward

    for _ in range(100):
        pair = rng.sample(range(len(cards)), 2)
        first, second = (cards[place] for place in pair)
        if all(seen(place, first) == seen(place, second) for place in pair):
            cards[pair[0]], cards[pair[1]] = second, first


def disguise(game, data, seat, rng):
    data["generator"] = f"{rng.getrandbits(64):016x}"
    for deck, buried in zip(data["decks"], data["buried"], strict=True):
        unseen = len(deck) - buried
        deck[:unseen] = rng.sample(deck[:unseen], unseen)
    _swap_hidden_tools(game, data, seat, rng)
    if data["bench_benefits"]:
        _swap_hidden_benefits(game, data["bench_benefits"], rng)
    if data["robot"]:
        rng.shuffle(data["robot"]["deck"])


def visible_changes(game, data, seat):
    if data["step"] == "set-up" or data["agenda"]:
        # What is half done may depend on anything else, but not on which way up a bowl lies.
        changes = [_flip_a_bowl]
    else:
        changes = [_flip_a_bowl, _fill_a_bowl, _slide_the_market, _swap_a_tool, _feed_the_robot]
        for change in (_give_golden, _give_a_jar, _move_the_hand, _turn_the_chef):
            changes += [functools.partial(change, owner=each) for each in range(game.num_players)]
    for change in changes:
        result = copy.deepcopy(data)
        change(game, result, seat)
        if result != data:
            yield repr(change), result


def _flip_a_bowl(game, data, seat):
    bowl = data["bowls"][0]
    bowl["face"], bowl["back"] = bowl["back"], bowl["face"]


def _fill_a_bowl(game, data, seat):
    bowl = min(data["bowls"], key=lambda each: len(each["tokens"]))
    token = max(data["supply"], key=data["supply"].get)
    if len(bowl["tokens"]) < 4 and data["supply"][token]:
        data["supply"][token] -= 1
        bowl["tokens"].append(token)


def _slide_the_market(game, data, seat):
    data["market"][0].append(data["market"][0].pop(0))


def _swap_a_tool(game, data, seat):
    hand, deck, labels = data["players"][seat]["tools"], data["tool_deck"], game._catalogue.tools
    if hand and deck:
        faces = {pack_of(game).tools[labels.number(pile[0])].effects for pile in (hand, deck)}
        if len(faces) == 2:
            hand[0], deck[0] = deck[0], hand[0]


def _feed_the_robot(game, data, seat):
    if robot := data["robot"]:
        robot["stock"] += -1 if robot["stock"] else 1


def _give_golden(game, data, seat, owner):
    player = data["players"][owner]
    change = -1 if player["golden"] else min(data["golden"], 1)
    player["golden"] += change
    data["golden"] -= change


def _give_a_jar(game, data, seat, owner):
    jars = data["players"][owner]["jars"]
    if "candy" not in jars and data["jars"]["candy"]:
        jars.append("candy")
        data["jars"]["candy"] -= 1


def _move_the_hand(game, data, seat, owner):
    player = data["players"][owner]
    if player["hand"]:
        player["hand"] = "north" if player["hand"] == "centre" else "centre"


def _turn_the_chef(game, data, seat, owner):
    player = data["players"][owner]
    player["chef_side"] = "a" if player["chef_side"] == "b" else "b"
