import json
import pickle
import tempfile
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, Phase, find, given, settings

from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.reader import PackError, read_pack
from tests.envs.sweet_mess.pack.editing import rows_of, set_cell
from tests.envs.sweet_mess.pack.strategies import packs, write_pack

HOUSE = read_pack("house")
LARGE = settings(deadline=None, suppress_health_check=list(HealthCheck), max_examples=40)

# Its hash is pinned: results, replays and weights that name a pack must go on naming it.
SMALL = {
    "board": {
        "format": 1,
        "golden": 4,
        "supply_order": ["jelly", "candy", "cream", "chocolate", "cherry", "crumble"],
        "bowls": ["candy / jelly", "cream / chocolate", "cherry / crumble"] * 5,
        "toque": ["swap 2", "draw 2 tools then draw 1 tool", "gain 1 golden", "take bowl"],
        "tokens": {"candy": 8, "jelly": 4, "cream": 4, "chocolate": 4, "cherry": 4, "crumble": 4}
        | {"super": 5},
        "jars": {"candy": 0, "jelly": 1, "cream": 2, "chocolate": 3, "cherry": 4, "crumble": 5},
        "golden_spaces": {"north": 1, "east": 2, "south": 3, "west": "none"},
        "awards": {"cake": [2, 1], "pie": [1], "confectionery": [1]},
        "bench": {"slot_0": "nothing", "slot_1": "take leftovers then advance one"},
        "boxes": dict.fromkeys(("left", "centre", "right"), "leftovers + prepare"),
        "robot": {
            name: {"head_start": 1, "discount": 2, "bonus": 3}
            for name in ("easy", "normal", "hard")
        },
    },
    "recipes": [
        {"name": "Éclair", "level": level, "cost": "1 candy + 2 matching + 1 any", "points": 1}
        | {"icons": "cake + pie", "bonus": "gain 1 candy and 1 of your choice"}
        for level in (1, 2) * 4
    ],
    "events": [
        {"name": "Spill", "level": 1, "effects": "everyone: jar then fill leftovers with candy"},
        {"name": "Sale", "level": 2, "effects": "discard level 1 then spill candy"},
    ],
    "tools": [{"name": "Whisk", "first": "prepare", "second": "advance all"}] * 4,
    "chefs": [{"name": "Twin", "favourite": "candy"}] * 4,
    "bench_benefits": [{"front": "candy + candy", "reward": "nothing"}] * 3,
    "bot_cards": [{"name": "Boot", "bowls": "row 1", "leftovers": None, "recipe": "level 1"}],
}


def test_the_hash_of_given_content_never_changes():
    assert Pack.from_dict(SMALL).hash == "300aa0cf1560d88d"


def test_the_hash_ignores_the_folder_and_follows_the_content(folder):
    assert read_pack(folder).hash == HOUSE.hash
    set_cell(folder / "recipes.csv", 2, "points", "50")
    changed = [
        read_pack(folder),
        replace(HOUSE, tools=HOUSE.tools[::-1]),
        replace(HOUSE, board=replace(HOUSE.board, golden=100)),
        replace(HOUSE, chefs=(replace(HOUSE.chefs[0], name="Other"), *HOUSE.chefs[1:])),
    ]
    assert len({pack.hash for pack in (HOUSE, *changed)}) == 5


@LARGE
@given(packs())
def test_a_pack_survives_json_pickling_and_files(pack):
    with tempfile.TemporaryDirectory() as folder:
        write_pack(pack, folder)
        from_files = read_pack(folder)
    from_json = Pack.from_dict(json.loads(json.dumps(pack.to_dict())))
    for copy in (from_files, from_json, pickle.loads(pickle.dumps(pack))):
        assert (copy, copy.hash, hash(copy)) == (pack, pack.hash, hash(pack))


CORNERS = {
    "one slot": lambda pack: len(pack.board.bench) == 1,
    "six slots that all chain": lambda pack: (
        len(pack.board.bench) == 6
        and all(
            any(effect.kind.startswith(("prepare", "advance")) for effect in reward)
            for reward in pack.board.bench
        )
    ),
    "scarce tokens": lambda pack: max(pack.board.tokens) <= 8 and pack.board.golden == 4,
    "mostly events": lambda pack: len(pack.events) > 20 * len(pack.recipes),
    "full decks": lambda pack: len(pack.recipes) == 240,
    "the dearest cost": lambda pack: any(recipe.cost.total == 12 for recipe in pack.recipes),
}


@pytest.mark.soak
@pytest.mark.filterwarnings("ignore:Generating overly large repr")
@pytest.mark.parametrize("corner", CORNERS)
def test_generated_packs_reach_the_corners(corner):
    search = settings(LARGE, max_examples=1000, phases=[Phase.generate], derandomize=True)
    pack = find(packs(), CORNERS[corner], settings=search)
    assert Pack.from_dict(pack.to_dict()) == pack


def test_from_dict_checks_what_the_files_check():
    data = HOUSE.to_dict()
    data["recipes"][2]["points"] = 51
    data["tools"][0] = "whisk"
    data["chefs"] = []
    del data["events"]
    with pytest.raises(PackError) as caught:
        Pack.from_dict(data)
    assert str(pickle.loads(pickle.dumps(caught.value))).splitlines() == [
        "pack: the key 'events' is missing",
        "pack, key tools, item 1: expected a table with the keys name, first, second",
        "pack, key recipes, item 3, column points: expected a whole number from 0 to 50, not '51'",
        "pack, key chefs: expected 4 to 24 cards, not 0",
    ]


@pytest.mark.parametrize("junk", [[[]], {"a": 1}, True, "\ud800", "x" * 300], ids=ascii)
def test_from_dict_refuses_junk_anywhere(junk):
    def damaged(value):
        yield junk
        if isinstance(value, dict):
            for key in value:
                yield from ({**value, key: inner} for inner in damaged(value[key]))
        elif isinstance(value, list):
            yield from ([inner, *value[1:]] for inner in damaged(value[0]))

    for data in damaged(SMALL):
        with pytest.raises(PackError):
            Pack.from_dict(data)


def test_a_written_name_is_no_formula(tmp_path):
    chefs = tuple(replace(HOUSE.chefs[0], name=f"{sign}1+1") for sign in "=+-@")
    write_pack(replace(HOUSE, chefs=chefs), tmp_path)
    names = [row[0] for row in rows_of(tmp_path / "chefs.csv")[1:]]
    assert names == ["'=1+1", "'+1+1", "'-1+1", "'@1+1"]
