"""The examples in the README and the docs, run as they are written."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pastryzoo import envs
from tests.support.paths import ROOT


def examples(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run(code, folder):
    result = subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


# For each example of a page, in order: what must hold once it has run in a process of its own.
OUTCOMES = {
    "README.md": [
        """
assert printed == f"win rate against random: {(mean_reward + 1) / 2:.1%}\\n"
assert (mean_reward + 1) / 2 >= 0.8
""",
        """
assert env.agents == [] and env.unwrapped.game_state.is_over
assert len(env.unwrapped.game_state.scores()) == 4
""",
    ],
    "docs/single-agent.md": [
        """
state = env.unwrapped.game_state
assert state.is_over and (reward, info["score"]) in zip(state.returns(), state.scores())
assert printed == f"{reward} {info['score']} {state.scores()}\\n"
""",
        """
assert model.num_timesteps == 8192 and model._n_updates == model.n_epochs
assert model.rollout_buffer.rewards.any()
""",
    ],
    "docs/training.md": [
        """
from pastryzoo.agents import make_agent
from pastryzoo.envs import load

assert weights.samefile("runs/solo/agent.safetensors")
view = load("sweet_mess", num_players=1).new_state(0).view(0)
assert make_agent(str(weights), view.game).act(view) in view.legal_actions()
""",
    ],
    "docs/why.md": [
        """
from pathlib import Path

assert printed.startswith("In mean score, heuristic is +") and Path("why.png").stat().st_size
assert price.significant and price.gap > 0 and price.ci[0] < price.value < price.ci[1]
""",
        """
assert list(why["random"].points) == ["livres left", "other"]
assert 0 < why["random"].habits["passes"].value < 1
""",
    ],
    "docs/weights.md": [
        """
assert probabilities.nonzero()[0].tolist() == list(state.legal_actions())
assert abs(probabilities.sum() - 1) < 1e-5
assert len(win_shares) == 2 and abs(win_shares.sum() - 1) < 1e-5
""",
    ],
}


@pytest.mark.parametrize("page", OUTCOMES)
def test_every_example_has_an_outcome(page):
    assert len(examples(page)) == len(OUTCOMES[page])


@pytest.mark.parametrize(
    ("page", "index"), [(page, index) for page in OUTCOMES for index in range(len(OUTCOMES[page]))]
)
def test_an_example_does_what_its_page_says(page, index, tmp_path):
    start = "import io, sys\nsys.stdout = io.StringIO()\n"
    end = "printed = sys.stdout.getvalue()\n"
    run(start + examples(page)[index] + end + OUTCOMES[page][index], tmp_path)


@pytest.fixture
def run_page(tmp_path, monkeypatch, capsys):
    """Runs a page's examples one after another. Gives their variables, and the printed lines."""

    def run_page(page):
        monkeypatch.chdir(tmp_path)
        variables = {"__name__": page}
        exec("\n".join(examples(f"docs/{page}.md")), variables)
        return SimpleNamespace(**variables), capsys.readouterr().out.splitlines()

    return run_page


def test_the_agents_page_plays_a_game_and_enters_a_class(run_page):
    made, printed = run_page("agents")
    assert made.state.is_over
    assert printed[0] == str(made.state.scores())
    assert made.result.games == 4
    assert [each.forfeits for each in made.result.agents] == [0, 0]


def test_the_matches_page_reaches_a_verdict(run_page):
    made, printed = run_page("matches")
    assert made.match.agents[0].ci[0] > 0.9
    assert printed[0].startswith(f"{made.match.agents[0].win_rate} ")
    assert printed[1] == f"{made.duel.games} ahead tuned"
    assert printed[2].startswith("tuned is ahead of thrifty by")


def test_the_arena_page_ranks_agents_and_adds_one(run_page):
    made, printed = run_page("arena")
    assert made.field[made.arena.ranking[-1].agent] == "random"
    assert envs.Replay.load("game.json").state().is_over
    assert [size.games for size in made.grown.growth] == [300, 600]
    assert ast.literal_eval(printed[1])["thrifty"] == "tuned"


def test_the_replays_page_saves_an_unfinished_game(run_page):
    made, printed = run_page("replays")
    assert (made.replay.agents, made.replay.moves) == (["mine", "yours"], [0])
    assert "player_0 is mine" in printed


def test_the_balance_page_finds_the_recipe_that_was_changed(run_page):
    made, printed = run_page("balance")
    seats = ast.literal_eval(printed[0])
    assert len(seats) == 3
    assert sum(share for _, share, _ in seats) == pytest.approx(1)
    assert any(made.pack["recipes"][0]["name"] in line and " +" in line for line in printed[1:])
    assert json.loads(Path("richer-cupcake.json").read_text())["changes"]


def test_the_api_page_names_all_that_is_public_in_envs():
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))
    classes = (envs.Game, envs.State, envs.View, envs.Batch, envs.Step, envs.Event, envs.Replay)
    members = {name for each in classes for name in vars(each) if not name.startswith("_")}
    assert {*envs.__all__, *members} - named == set()


def test_the_agents_pages_memory_example_plays_as_its_docstring_says(run_page):
    made, _ = run_page("agents")
    agent, masks = made.Counting(None, 0), made.np.ones((2, 3), bool)
    told = {"game_ids": [0, 0], "seats": [0, 1]}
    starts = [[True, True], [False, False], [False, True]]
    moves = [agent.act_batch(None, masks, episode_starts=each, **told) for each in starts]
    assert moves == [[0, 0], [1, 1], [2, 0]]


def test_the_self_play_page_swaps_opponents_and_stacks_frames(run_page):
    made, printed = run_page("self-play")
    assert printed == ["[('first',), ('second',)]", str(made.rewards)]
    assert all(made.terminations.values())
    assert made.observations["player_0"].shape == (4 * made.env.unwrapped.game.observation_size,)


def test_the_events_page_finds_a_rivals_sealed_bids(run_page):
    made, printed = run_page("events")
    shown = [event.text for event in made.state.history(0) if "player_1 shows a bid" in event.text]
    assert printed[0] == str([int(text.split()[-1]) for text in shown]) != "[]"
    assert printed[1:] == ["(256, 32, 4)", f"(256, {made.game.full_state_size}) (256, 4, 19)"]


def test_the_own_algorithm_page_saves_a_network_and_its_search_beats_random(run_page):
    made, printed = run_page("own-algorithm")
    assert made.advantages.any()
    field = ["mine.safetensors", made.Uniform]
    assert [each.forfeits for each in made.play_match(made.game, field, games=4).agents] == [0, 0]
    assert made.result.agents[0].forfeits == 0
    assert made.result.agents[0].ci[0] > 0.5
    assert printed == [f"{made.result.agents[0].win_rate:.0%}"]


def test_the_own_algorithm_page_gives_each_arrays_shape_and_dtype(run_page):
    made, _ = run_page("own-algorithm")
    game, encoding = made.game, made.encoding
    batch = game.batch(5, seed=0, history=7)
    step = batch.reset()
    encoded = encoding.encode(step.observation[:3], step.action_mask[:3])
    names = vars(made) | {"batch": batch, "step": step, "encoded": encoded, "seats": 0}
    names |= {"outputs": made.np.zeros((3, encoding.num_outputs)), "R": 3, "T": 32, "G": 5}
    names |= {"O": game.observation_size, "A": game.num_actions, "P": game.num_players}
    names["agent"] = made.make_batch_agent("random", game)
    names["seat_advantages"] = lambda _: made.advantages[:, :5]

    text = (ROOT / "docs/own-algorithm.md").read_text(encoding="utf-8")
    table = text.partition("## The arrays")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(.*?)` \| (.*?) \| (.*?) \|", table.replace("…", "..."), re.MULTILINE)
    assert len(rows) == 16
    for expression, shape, dtype in rows:
        array = eval(expression, names)
        assert array.shape == eval(shape.replace("`", "").replace("×", ",") + ",", names)
        assert array.dtype == (re.findall("`(.*?)`", dtype) or [batch.dtype])[0], expression


def test_the_exploitability_page_solves_petit_four(run_page):
    _, printed = run_page("exploitability")
    assert printed == ["NashConv 1.5427: a best response wins 88.6%"]
