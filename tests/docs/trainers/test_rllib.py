import pytest
import torch
from ray.rllib.algorithms.ppo.torch.ppo_torch_learner import PPOTorchLearner
from ray.rllib.core import Columns
from ray.rllib.env import PettingZooEnv
from ray.rllib.env.multi_agent_env_runner import MultiAgentEnvRunner
from ray.rllib.utils.pre_checks.env import check_multiagent_environments

from examples import rllib_ppo as example
from pastryzoo.envs.aec import GameEnv
from tests.docs.trainers.watching import run_example, watch


@pytest.mark.parametrize("game", example.GAMES)
def test_env_passes_rllibs_own_check(game):
    check_multiagent_environments(PettingZooEnv(example.GAMES[game].env()))


@pytest.mark.parametrize(("game", "players"), [("patissier", 3), ("sweet_mess", 2)])
def test_the_example_learns_from_legal_moves_and_each_seats_rewards(
    game, players, monkeypatch, capsys
):
    returns, episodes, ratios, at_first_turn = [], [], [], {"player_0": 0.0}

    def note_returns(_, env, action):
        """RLlib begins a seat's episode at its first turn, and drops what it was paid before."""
        if action is None:
            return
        now = dict(zip(env.agents, env.game_state.returns(), strict=True))
        at_first_turn.setdefault(env.agent_selection, now[env.agent_selection])
        if env.game_state.is_over:
            returns.append({agent: now[agent] - at_first_turn.pop(agent) for agent in now})
            at_first_turn["player_0"] = 0.0

    def note_episodes(sampled, *_, **__):
        for episode in sampled:
            seats = episode.agent_episodes.items()
            episodes.append({agent: own.get_return() for agent, own in seats})

    def note_batch(_, learner, *, batch, fwd_out, **__):
        is_move, actions = batch[Columns.LOSS_MASK], batch[Columns.ACTIONS].long()[:, None]
        assert batch[Columns.OBS]["action_mask"].gather(1, actions)[is_move].all()
        now = fwd_out[Columns.ACTION_DIST_INPUTS].detach().log_softmax(1).gather(1, actions)
        ratios.append((now[:, 0] - batch[Columns.ACTION_LOGP])[is_move].exp())

    watch(monkeypatch, GameEnv, "step", note_returns)
    watch(monkeypatch, MultiAgentEnvRunner, "sample", note_episodes)
    watch(monkeypatch, PPOTorchLearner, "compute_loss_for_module", note_batch)
    arguments = f"{game} --players {players} --steps 4000 --games 400"
    low = run_example(example, arguments, monkeypatch, capsys)

    # The mask is there when moves are scored again: before any update, the ratio is 1.
    assert torch.allclose(ratios[0], torch.tensor(1.0), atol=1e-4)
    assert len(episodes) == len(returns) > 0
    for paid, expected in zip(episodes, returns, strict=True):
        assert paid == pytest.approx(expected, abs=1e-4)
    assert low > 1 / players
