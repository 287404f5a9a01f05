import pytest
import torch
from torchrl.envs import check_env_specs
from torchrl.objectives import ClipPPOLoss

from examples import torchrl_ppo as example
from pastryzoo.envs import load
from pastryzoo.envs.aec import GameEnv
from tests.docs.trainers.watching import run_example, watch

pytestmark = pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using")


@pytest.mark.parametrize("game", example.GAMES)
def test_the_specs_fit_what_the_env_gives(game):
    check_env_specs(example.make_env(game, players=3, seed=0))


@pytest.mark.parametrize(("game", "players"), [("patissier", 2), ("sweet_mess", 3)])
def test_the_example_learns_from_legal_moves_and_each_seats_rewards(
    game, players, monkeypatch, capsys
):
    returns, batches, kept, losses = [], [], [], []

    def note_ending(_, env, action):
        if env.game_state.is_over:
            returns.append(env.game_state.returns())

    def note_batch(rows, batch, advantage):
        batches.append(batch.clone())
        kept.append(rows)

    watch(monkeypatch, GameEnv, "step", note_ending)
    watch(monkeypatch, example, "decisions", note_batch)
    watch(monkeypatch, ClipPPOLoss, "forward", lambda result, *_: losses.append(result))
    arguments = f"{game} --players {players} --steps 4000 --games 400"
    assert run_example(example, arguments, monkeypatch, capsys) > 1 / players

    steps, rows = torch.cat(batches), torch.cat(kept)
    assert len(rows) == len(steps) == 4000
    assert rows["action_mask"].gather(1, rows["action"][:, None]).all()
    assert rows["action_mask"].sum(1).max() < load(game).num_actions
    # The mask is there when moves are scored again: before any update, the ratio is 1.
    assert abs(losses[0]["kl_approx"]) < 1e-5

    ends = (steps["next", "done"][:, 0].nonzero()[:, 0] + 1).tolist()
    games = steps["next", "seats", "reward"][..., 0].tensor_split(ends)[:-1]
    assert len(games) == len(returns) > 0
    for rewards, expected in zip(games, returns, strict=True):
        assert rewards.sum(0).tolist() == pytest.approx(expected, abs=1e-4)
