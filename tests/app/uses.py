"""A script that uses a game as people do. It shares nothing with `pastryzoo compile`."""

import sys

import gymnasium
import numpy as np

from pastryzoo.agents import make_agent, make_batch_agent, make_encoding
from pastryzoo.agents.specs import built_in_agents
from pastryzoo.benchmarks import export_dataset, measure_balance, play_match, run_arena
from pastryzoo.envs import Replay, load
from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.registry import gymnasium_id
from pastryzoo.training import make_vec_env, train

LEANING = "tests.support.evaluators:Leaning"


def environments(name):
    env = GameEnv(name)
    env.reset(seed=1)
    for _ in env.agent_iter():
        seen, _, is_over, *_ = env.last()
        env.step(None if is_over else seen["action_mask"].argmax())
    state = env.game_state
    env.state(), state.history(), state.to_text(), state.events(1), state.full_state()
    Replay.from_dict(Replay(state).to_dict()).state(3).view(0).resample(1)
    single = gymnasium.make(gymnasium_id(name), opponents="greedy")
    single.reset(seed=1)
    while not single.step(single.action_masks().argmax())[2]:
        pass
    many = make_vec_env(name, 3, seed=1, dtype="uint8")
    many.reset()
    while not many.step(np.argmax(many.env_method("action_masks"), axis=1))[2].any():
        pass


def batches(game):
    for dtype in ("uint8", "float32"):
        batch = game.batch(1024, 1, threads=2, dtype=dtype, history=8)
        batch.reset()
        step = batch.step(batch.random_actions(), where=np.arange(1024) % 2 == 0)
        batch.events(step.player), batch.full_state(), batch.observe_all(), batch.current()
        batch.assign([0, 1], batch.clone([2, 2]).resample(1))
        encoded = make_encoding(game).encode(step.observation, step.action_mask)[[0, 5]]
        encoded.logits(np.zeros((2, make_encoding(game).num_outputs)))
    few = game.batch_from([batch.state(0), game.new_state(1)])
    for spec in built_in_agents(game):
        make_batch_agent(spec, game, 1).act(few)


def training(name, out):
    train(name, f"{out}/taught", steps=50, games=4, teacher=LEANING, imitation=0.5)
    train(name, f"{out}/mlp", steps=50, games=4, policy="MlpPolicy", threads=2)
    return train(name, f"{out}/run", steps=50, games=4)


def matches(game, weights, out):
    specs = [*built_in_agents(game), LEANING, str(weights), f"weights:path={weights},simulations=8"]
    specs = [f"{each}:simulations=8" if each in ("ismcts", "champion") else each for each in specs]
    for spec in specs:
        agents = [spec, *["random"] * (game.num_players - 1)]
        play_match(game, agents, games=4, correct_luck=True)
    state = game.new_state(1)
    make_agent(f"search:policy={LEANING},rivals=greedy", game, 1).act(
        state.view(state.current_player)
    )
    run_arena(game, ["random", LEANING], out=f"{out}/arena", games=8)
    export_dataset(f"{out}/arena", out=f"{out}/games.npz")
    if game.parts.picks:
        measure_balance(game, games=8)


if __name__ == "__main__":
    name, players, out = sys.argv[1:]
    game = load(name, num_players=int(players), reward="margin")
    environments(name)
    batches(game)
    matches(load(name), training(name, out), out)
