"""What only Sweet Mess has: solo play, packs, a round limit, and its own picks."""

import json
import shutil

import numpy as np
import pytest

from pastryzoo.app.cli import main
from pastryzoo.benchmarks import arena_replay, measure_balance, play_match, run_arena
from pastryzoo.envs import Replay, load
from pastryzoo.envs.sweet_mess.pack.writer import copy_house
from tests.benchmarks import bots
from tests.benchmarks.arena.test_arena import rows_in
from tests.benchmarks.test_balance import replayed, values
from tests.envs.sweet_mess.pack.editing import set_cell
from tests.envs.test_replay import played


@pytest.fixture
def pack(tmp_path):
    copy_house(tmp_path / "pack")
    set_cell(tmp_path / "pack" / "chefs.csv", 2, "name", "[bold]Newcomer")
    return tmp_path / "pack"


def test_one_agent_plays_solo(tmp_path, capsys):
    command = "match sweet_mess random --games 7 --option difficulty=hard --json"
    assert main([*command.split(), str(tmp_path / "solo.json")]) == 0
    assert "solo" in capsys.readouterr().out
    stored = json.loads((tmp_path / "solo.json").read_text())
    assert (stored["games"], stored["deals"], stored["agents"][0]["win_rate"]) == (7, 7, 0)
    solo = load("sweet_mess", num_players=1)
    assert play_match(solo, [bots.Raises], games=2).agents[0].win_rate == 0
    with pytest.raises(ValueError, match="at least 2 seats"):
        run_arena(solo, ["random", "random"], tmp_path)


def test_solo_balance_gives_the_lead_over_the_robot():
    game = load("sweet_mess", num_players=1, reward="margin")
    states = replayed(game, 10)[-1]
    lead = np.mean([state.returns()[0] for state in states]) * game.engine.rules.MARGIN_UNIT
    assert values(measure_balance(game, agent="random", games=10))[
        "game", "", "lead"
    ] == pytest.approx(lead)
    assert lead < 0


@pytest.mark.bounds
@pytest.mark.parametrize("players", [1, 4])
def test_picks_agree_with_the_last_state_and_the_moves(players):
    game = load("sweet_mess", num_players=players)
    _, items, picks, states = replayed(game, 6)
    points = {("recipe", recipe.name): recipe.points for recipe in game._catalogue.pack.recipes}
    chefs = game._catalogue.pack.chefs
    for number, state in enumerate(states):
        for seat, player in enumerate(picks.tables["players"][number, :players]):
            taken = [
                item
                for item, count in zip(items, picks.picked[number, seat], strict=True)
                for _ in range(count)
            ]
            assert (
                sum(points.get(item, 0) for item in taken)
                == state.to_dict()["players"][seat]["recipe_points"]
            )
            chef = chefs[player["chef"]].name
            assert [name for kind, name in taken if kind.startswith("chef")] == [
                chef,
                f"{chef}, side {'AB'[player['chef_side']]}",
            ]
            moves = [(event.seat, event.action or "") for event in state.history(seat)]
            tools = sum(who == seat and action.startswith("tool ") for who, action in moves)
            assert sum(kind == "tool" for kind, _ in taken) == tools
        assert picks.lengths[number] == state.to_dict()["round"]
    assert (picks.picked.sum(axis=1) <= picks.offered).all()


def test_a_replay_carries_its_custom_pack(pack, tmp_path):
    state = played(load("sweet_mess", pack=pack).new_state(0), 50)
    stored = json.loads(json.dumps(Replay(state).to_dict()))
    shutil.rmtree(pack)
    assert Replay.from_dict(stored).state().to_dict() == state.to_dict()
    assert "pack=custom" in Replay.from_dict(stored).to_text()
    for other in ("house", str(pack), {}):
        stored["options"]["pack"] = other
        with pytest.raises(ValueError, match=f"needs the pack with hash {state.game.pack_hash}"):
            Replay.from_dict(stored)


def test_an_arena_knows_a_pack_by_its_content(pack, tmp_path):
    def run(folder):
        game = load("sweet_mess", num_players=2, pack=folder, max_rounds=3)
        return run_arena(game, ["random", "random"], tmp_path / "out", games=4)

    first = run(pack)
    assert first.round_limit_games == 4
    assert {row["ending"] for row in rows_in(tmp_path / "out")} == {"round_limit"}
    moved = pack.rename(tmp_path / "moved")
    assert run(moved).agents == first.agents
    set_cell(moved / "chefs.csv", 2, "name", "Another")
    with pytest.raises(ValueError, match="different run: it has pack_hash"):
        run(moved)
    assert arena_replay(tmp_path / "out", 3).game.pack_hash == first.pack_hash


def test_balance_finds_what_an_edit_to_a_pack_did(pack, capsys):
    recipe = load("sweet_mess")._catalogue.pack.recipes[0].name
    set_cell(pack / "recipes.csv", 2, "points", "40")
    command = "balance sweet_mess --agent random --games 400 --option max_rounds=20 --versus"
    assert main([*command.split(), f"pack={pack}"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert next(line for line in lines if line.startswith("recipe ")).startswith(f"recipe {recipe}")
    assert next(line for line in lines if line.startswith("top score")).endswith("yes")
    assert next(line for line in lines if line.startswith("rounds")).endswith("no")
    assert any(line.startswith("chef [bold]Newcomer: win rate") for line in lines)
    assert not any("the same game" in line for line in lines)
    assert lines[-1].startswith("Significance allows for all")


def test_balance_says_when_an_edit_was_not_saved(tmp_path, capsys):
    copy_house(tmp_path)
    assert main(["balance", "sweet_mess", "--games", "4", "--versus", f"pack={tmp_path}"]) == 0
    printed = capsys.readouterr().out
    assert "A and B are the same game" in printed
    assert "Significance allows" not in printed
