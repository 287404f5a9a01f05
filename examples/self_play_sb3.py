"""Stock MaskablePPO against a pool of its own snapshots: python examples/self_play_sb3.py"""

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy

from pastryzoo.training import make_vec_env


def train(game: str, generations: int = 10, steps: int = 16_384) -> MaskablePPO:
    env = make_vec_env(game, num_envs=128, num_players=2)
    model = MaskablePPO("MlpPolicy", env, n_steps=16, batch_size=512, learning_rate=1e-3, seed=0)
    weights: dict[str, float] = {}
    for generation in range(generations):
        name = f"snapshot {generation}"
        # The env copies the model as it is now. A name with only a weight keeps its earlier copy.
        env.env_method("set_opponents", weights | {name: (model, generation + 1)})
        weights[name] = generation + 1
        model.learn(steps, reset_num_timesteps=False)
    return model


def win_rate(model: MaskablePPO, game: str, opponent: str) -> float:
    env = make_vec_env(game, num_envs=100, seed=10**6, num_players=2, opponents=opponent)
    mean_reward, _ = evaluate_policy(model, env, n_eval_episodes=1000)
    return (mean_reward + 1) / 2


if __name__ == "__main__":
    trained = train("patissier")
    print(f"win rate against random: {win_rate(trained, 'patissier', 'random'):.1%}")
