import json
import re

import numpy as np
import pytest

from pastryzoo.agents.runner.entrants import enter
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import measure_balance
from pastryzoo.benchmarks.balance.picks import PickCounter
from pastryzoo.benchmarks.execution.block import play_block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import plan
from pastryzoo.benchmarks.stats.intervals import DealTotals, paired_change
from pastryzoo.envs import GAMES, load
from tests.benchmarks import bots


def values(result):
    return {tuple(each.key): each.value for each in result.figures}


def replayed(game, games):
    """The games of `measure_balance(game, agent="random")`, their picks, and their last states."""
    schedule = plan("balance", 0, ((0,) * game.num_players,), games, rotate=False)
    block = play_block(Contest(game, enter(game, ["random"]), schedule), 0, games)
    seeds, counter = schedule.deal_seeds(block.numbers), PickCounter(game)
    states = [game.new_state(seed) for seed in seeds.tolist()]
    for number, state in enumerate(states):
        for move in block.moves_of(number):
            state.apply(move)
    return block, counter.items, counter.count(seeds, block.lengths, block.moves), states


@pytest.mark.bounds
def test_patissiers_picks_are_the_cards_that_its_history_says_were_taken():
    _, items, picks, states = replayed(load("patissier", num_players=3), 5)
    for number, state in enumerate(states):
        story = "\n".join(event.text for event in state.history())
        for item, (_, card) in enumerate(items):
            taken = [len(re.findall(rf"player_{seat} takes {card}\b", story)) for seat in range(3)]
            assert picks.picked[number, :, item].tolist() == taken
        assert picks.offered[number].sum() == 2 * picks.lengths[number] > 0


@pytest.mark.bounds
@pytest.mark.parametrize("name", [name for name in GAMES if load(name).parts.picks])
def test_figures_are_those_of_the_games(name):
    game = load(name, num_players=3)
    block, items, picks, states = replayed(game, 20)
    figures = values(measure_balance(game, agent="random", games=20))
    scores = np.array([state.scores() for state in states])
    assert figures["game", "", "score"] == pytest.approx(scores.mean())
    assert figures["game", "", "score_spread"] == pytest.approx(np.ptp(scores, axis=1).mean())
    assert figures["game", "", "decisions"] == pytest.approx(block.lengths.mean())
    assert figures["seat", "2", "win_rate"] == pytest.approx(block.win_shares[:, 2].mean())
    assert (picks.picked.sum(axis=1) <= picks.offered).all()
    for number, item in enumerate(items):
        picked, offered = picks.picked[..., number], picks.offered[:, number].sum()
        wins = block.win_shares[picked > 0]
        assert figures[*item, "pick_rate"] == pytest.approx(
            picked.sum() / offered if offered else None
        )
        assert figures[*item, "win_rate"] == pytest.approx(wins.mean() if len(wins) else None)


@pytest.mark.parametrize("name", [name for name in GAMES if load(name).parts.picks])
def test_a_game_compared_with_itself_does_not_change(name):
    result = measure_balance(load(name), versus=load(name, reward="rank"), agent="random", games=30)
    assert result.figures == result.versus.figures
    assert {(each.value, each.significant) for each in result.changes} == {(0, False)}


@pytest.mark.parametrize("is_rate", [True, False])
def test_a_paired_change_is_covered_and_is_sharper_than_either_figure(is_rate):
    generator, covered = np.random.default_rng(0), []
    for _ in range(400):
        luck, counts = generator.random(500), generator.integers(0, 4, 500)
        before, after = (DealTotals((luck < p) * counts, counts, is_rate) for p in (0.4, 0.5))
        change, p_value = paired_change(before, after)
        covered.append(not change.excludes(0.1))
        assert change.high - change.low < np.ptp(before.estimate().ci)
        assert (p_value < 0.05) == change.excludes(0)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


def test_forfeited_games_are_left_out_and_reported():
    game = load("patissier", num_players=2)

    class Moody(bots.First):
        def __init__(self, game, seed):
            if seed % 4 == 1:
                self.act = lambda view: None

    result = measure_balance(game, agent=Moody, games=12)
    assert 0 < result.forfeits < 12
    assert values(result)["game", "", "turns"] > 25
    with pytest.raises(ValueError, match=r"forfeited every game.*is illegal"):
        measure_balance(game, agent=bots.Cheats, games=3)


def test_the_command_reports_and_compares(tmp_path, capsys):
    assert main(["balance", "patissier", "--games", "50"]) == 0
    assert re.search(r"gateau_sealed +\d+\.\d% +\d+\.\d% to", capsys.readouterr().out)
    command = "balance patissier --games 50 --option recall=table --versus num_players=3 --json"
    assert main([*command.split(), str(tmp_path / "balance.json")]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"\ndecisions .* yes\n", printed)
    assert re.search(r"only in A.*\n.*\nseat 3: win rate", printed)
    stored = json.loads((tmp_path / "balance.json").read_text())
    assert stored["versus"]["options"] == {**stored["options"], "num_players": 3}
    assert stored["options"]["recall"] == "table"
