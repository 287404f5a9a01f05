"""Bad options and impossible state dictionaries are refused, with the cause."""

import re
import shutil
from pathlib import Path

import pytest

from pastryzoo.envs import load
from tests.envs.patissier.test_saving import edited
from tests.envs.sweet_mess.scenes import Scene, event, recipe
from tests.support.frozen import FROZEN_FOLDER, FROZEN_PACK

pytestmark = pytest.mark.bounds

PAYING = ["centre prepare"]
GAINING = ["tool 1 first"]


def task(name, *details, count=1, binding=True):
    return {"task": name, "seat": 0, "count": count, "binding": binding, "details": list(details)}


def award(shelf, icon, points):
    return {"type": icon, "shelf": shelf, "points": points}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hands": "maybe"}, "hands"),
        ({"hand": True}, "did you mean 'hands'"),
        ({"difficulty": "brutal"}, "difficulty"),
        *(({"max_rounds": rounds}, "max_rounds") for rounds in (0, 1001, 1.5, True)),
        *(({"pack": pack}, "a pack is 'house' or a folder") for pack in (3, None, "", "no-such")),
        ({"pack": {}}, "the key 'board' is missing"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        load("sweet_mess", **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pack": FROZEN_PACK | {"events": []}}, "it needs the pack with the hash"),
        ({"num_players": 1}, "it has 2 players, but the game has 1"),
        ({"hands": True}, "the option hands"),
        ({"bench_benefits": True}, "the option bench_benefits"),
    ],
)
def test_a_state_of_another_pack_or_other_options_is_refused(options, cause):
    usual = {"num_players": 2, "pack": FROZEN_PACK}
    data = load("sweet_mess", **usual).new_state(0).to_dict()
    with pytest.raises(ValueError, match=cause):
        load("sweet_mess", **usual | options).state_from_dict(data)


@pytest.mark.parametrize(
    ("moves", "changes", "cause"),
    [
        ([], {"step": "tea"}, "unknown step 'tea'"),
        ([], {"market.1.0": "Tarte"}, "unknown card 'Tarte' (did you mean 'Tart'?)"),
        ([], {"market.1.0": None}, "'Tart' is in 0 places"),
        ([], {"players.1.tools": ["tool 1"]}, "'tool 1' is in 2 places"),
        ([], {"market.0.0": "Tart", "market.1.0": "Flan"}, "'Tart' is in the wrong level"),
        ([], {"market.0.0": "Spill", "decks.0.0": "Flan"}, "an event lies in the market"),
        ([], {"market.0.0": None, "decks.0.0": "Flan", "players.1.bench.0": "Spill"}, "the event"),
        ([], {"buried.0": 2}, "more is buried than a deck holds"),
        ([], {"supply.candy": 15}, "17 candy tokens, but the pack has 16"),
        ([], {"players.0.golden": 10}, "players[0].golden"),
        ([], {"players.0.golden": 1}, "25 golden tokens, but the pack has 24"),
        ([], {"players.0.jars": ["cream", "cream"]}, "two jars of one type"),
        ([], {"players.0.storage.0": ["candy", "candy"]}, "storage[0] holds more than 1"),
        ([], {"players.0.storage.4": ["candy", "jelly"]}, "storage[4] holds two types"),
        ([], {"players.0.storage.1": ["candy"]}, "one basic in two singles or both pairs"),
        ([], {"bowls.0.tokens": ["candy"] * 5}, "bowls[0].tokens"),
        ([], {"bowls.0.face": "cherry"}, "the bowls' faces and backs are not the pack's"),
        ([], {"players.0.recipe_points": 3}, "recipe_points of players[0] must be 0"),
        ([], {"players.0.reserved": "Tart"}, "is not on its bench"),
        ([], {"players.0.awards": [award("top", "pie", 7)]}, "not the top of their stack"),
        ([], {"players.0.chef_side": None}, "chef_side does not fit the step"),
        ([], {"last_round": 2}, "only when, a player has three awards"),
        ([], {"round": 61}, "beyond max_rounds"),
        ([], {"active_player": 2}, "seat 2 in a game of 2 players"),
        ([], {"current_player": 1}, "current_player must be 0"),
        ([], {"step": "over"}, "over too early"),
        ([], {"step": "clean-up"}, "the agenda is empty"),
        ([], {"second_action": "tool"}, "second_action does not fit"),
        ([], {"agenda": [task("pay")]}, "the bill does not fit the agenda"),
        ([], {"agenda": [task("pick bowl")]}, "'pick bowl' does not fit the position"),
        ([], {"agenda": [task("take bowl")]}, "what was begun cannot be finished"),
        ([], {"agenda": [task("swap", count=4)]}, "'swap' has the wrong count"),
        ([], {"agenda": [task("gain", "mud")]}, "'gain' has the wrong details"),
        ([], {"agenda": [task("gain golden")]}, "takes no decision"),
        ([], {"agenda": [task("jar"), task("toque")]}, "cannot wait behind another"),
        ([], {"agenda": [task("jar", binding=False)] * 30}, "the agenda is too long"),
        (GAINING, {"step": "bench benefit"}, "needs the option bench_benefits"),
        (GAINING, {"agenda": []}, "a tool is in play with an empty agenda"),
        (PAYING, {"bill.groups": ["jelly"]}, "the bill's groups do not fit"),
        (PAYING, {"bill.paid": ["jelly"]}, "what was begun cannot be finished"),
    ],
)
def test_what_is_impossible_in_a_state_is_named(moves, changes, cause):
    scene = Scene(
        storage="candy | candy",
        tools=["gain 1 jelly"],
        market={"1.1": recipe(name="Flan"), "2.1": recipe("1 candy", "Tart")},
        decks={1: [event("flip bowls", "Spill")]},
    ).play(*moves)
    with pytest.raises(ValueError, match=re.escape(cause)):
        scene.game.state_from_dict(edited(scene.data, changes))


def test_a_path_to_a_folder_called_house_is_that_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    built_in = load("sweet_mess").pack_hash
    assert load("sweet_mess", pack=Path("house")).pack_hash == built_in
    shutil.copytree(FROZEN_FOLDER, "house")
    tools = Path("house", "tools.csv")
    tools.write_text("".join(tools.read_text().splitlines(keepends=True)[:-1]))
    own = load("sweet_mess", pack="./house").pack_hash
    assert load("sweet_mess", pack=Path("./house")).pack_hash == own != built_in
    assert load("sweet_mess", pack="house").pack_hash == built_in
