import dataclasses
import re

import pytest

from pastryzoo.envs import GAMES, load
from pastryzoo.envs.sweet_mess.pack.reader import read_pack

MODULES = {"super_leftovers": True, "hands": True, "bench_benefits": True}
FULLEST = {"sweet_mess": {"num_players": 1, **MODULES}}


@pytest.fixture(params=GAMES)
def game(request):
    return load(request.param, **FULLEST.get(request.param, {}))


def test_every_kind_of_action_is_named(game):
    named = {name.split()[0] for name in re.findall("`(.+?)`", game.rules_text())}
    assert {game.action_name(action).split()[0] for action in range(game.num_actions)} <= named


def test_every_quoted_move_exists(game):
    names = [game.action_name(action) for action in range(game.num_actions)]
    verbs = {name.split()[0] for name in names}
    quoted = [name for name in re.findall("`(.+?)`", game.rules_text()) if " " in name]
    moves = [name for name in quoted if name.split()[0] in verbs]
    assert len(moves) > (0 if game.name == "petit_four" else 8)
    for move in moves:
        pattern = re.sub("[A-Z]+", ".+", re.escape(move))
        assert any(re.fullmatch(pattern, name) for name in names), move


def test_the_blocks_are_as_promised(game):
    blocks = game.rules_text().split("\n\n")
    assert blocks[0] == f"# {game.title}"
    for block in blocks:
        lines = block.split("\n")
        assert all(lines)
        assert len(lines) == 1 or all(line.startswith("- ") for line in lines)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("patissier", {"num_players": 2}, "(4 cards for each sweet)"),
        ("patissier", {"sudden_decline": "most"}, "one of the most popular, to lower"),
        ("patissier", {"recall": "table"}, "is up to you"),
        ("sweet_mess", {"num_players": 3}, "3 chefs"),
        ("sweet_mess", {"num_players": 1}, "## The robot"),
        ("sweet_mess", {"num_players": 1, "difficulty": "hard"}, "difficulty (hard)"),
        ("sweet_mess", {"hands": True}, "`hand north`"),
        ("sweet_mess", {"super_leftovers": True}, "Super leftovers"),
        ("sweet_mess", {"bench_benefits": True}, "Bench benefits"),
        ("sweet_mess", {"max_rounds": 17}, "after round 17"),
    ],
)
def test_an_option_shows_only_when_it_is_chosen(name, options, words):
    assert words in load(name, **options).rules_text()
    assert words not in load(name).rules_text()


def test_the_pack_shows():
    house = read_pack("house")
    board = dataclasses.replace(
        house.board,
        bench=house.board.bench[:2],
        awards=((33, 2), *house.board.awards[1:]),
        boxes=house.board.boxes[::-1],
        golden_spaces=(None, 0, 1, 2),
    )
    text = load("sweet_mess", pack=dataclasses.replace(house, board=board, events=())).rules_text()
    for words in ("cake 33, 2;", "`left advance`", "north none, east 1, south 2, west 3"):
        assert words in text
    for words in ("`slot 2`", "## Events"):
        assert words not in text
        assert words in load("sweet_mess").rules_text()
