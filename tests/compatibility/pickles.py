"""Objects in mid-game, and how each goes on from there.

`python -m tests.compatibility.pickles FOLDER` pickles them, with a hash of how each went on. Run it
with a release, into a new folder: the files of an earlier release must never be written again.
"""

import functools
import hashlib
import json
import pickle
import sys
import tempfile
from pathlib import Path

import gymnasium
import numpy as np

from pastryzoo.benchmarks import measure_balance, play_match, run_arena
from pastryzoo.envs import Replay, load, patissier_v0, sweet_mess_v0
from pastryzoo.envs.packs import read_pack

BEFORE, AFTER = 25, 400
"""Steps. The second is enough to finish a game and to begin the next."""
GAMES = {
    "patissier": (patissier_v0, "pastryzoo/Patissier-v0", {"num_players": 3}),
    "sweet_mess": (sweet_mess_v0, "pastryzoo/SweetMess-v0", {"num_players": 3, "hands": True}),
}
REMEMBERING, BATCHED, ILLEGAL = (
    f"tests.compatibility.bots:{name}" for name in ("Remembering", "Batched", "Illegal")
)


def pick(mask, step):
    legal = np.flatnonzero(mask)
    return int(legal[step * 7 % len(legal)]) if len(legal) else 0


def pick_all(masks, step):
    return np.array([pick(mask, step + row) for row, mask in enumerate(masks)])


def play_state(state, steps):
    for step in range(steps):
        if not state.is_over:
            view = state.view(state.current_player)
            yield view.observation, state.scores()
            state.apply(pick(view.action_mask, step))
    yield [(event.seat, event.action) for event in state.history(0)], state.returns()


def play_view(view, steps):
    yield view.seat, view.observation, view.action_mask, len(view.moves_text().splitlines())
    yield from play_state(view.resample(1), steps)


def play_batch(batch, steps):
    for _ in range(steps):
        yield *batch.step(batch.random_actions()), batch.seeds


def play_aec(env, steps):
    for step in range(steps):
        if not env.agents:
            env.reset()
        observation, reward, terminated, truncated, info = env.last()
        yield env.agent_selection, observation, reward, terminated, truncated, info
        env.step(None if terminated else pick(observation["action_mask"], step))


def play_single(env, steps):
    for step in range(steps):
        result = env.step(pick(env.action_masks(), step))
        yield result
        if result[2]:
            yield env.reset()


def play_vector(env, steps):
    for step in range(steps):
        yield env.step(pick_all(env.action_masks(), step))[:4]


def read_replay(replay, steps):
    yield replay.moves, replay.agents, replay.forfeit, replay.state(3).observe(0)


def read_result(result, steps):
    figures = getattr(result, "agents", None) or result.figures
    yield result.games, result.seed, result.to_dict()["options"], [each.ci for each in figures]


def started(made, play, **seed):
    if hasattr(made, "reset"):
        made.reset(**seed)
    for _ in play(made, BEFORE):
        pass
    return made


def state_of(name, **more):
    return started(load(name, **GAMES[name][2], **more).new_state(5), play_state)


def view_of(name):
    state = state_of(name)
    view = state.view(state.current_player)
    view.moves_text(), view.observation  # A view keeps these, so they are in its pickle.
    return view


def batch_of(name):
    return started(load(name, **GAMES[name][2]).batch(3, seed=5, copy=False), play_batch)


def aec_of(name):
    module, _, options = GAMES[name]
    return started(module.env(reward="margin", **options), play_aec, seed=5)


def single_of(name, opponents=("random", REMEMBERING)):
    _, id, options = GAMES[name]
    env = gymnasium.make(id, opponents=list(opponents), reward="margin", **options)
    return started(env, play_single, seed=5)


def vector_of(name, opponents=("random", BATCHED)):
    _, id, options = GAMES[name]
    env = gymnasium.make_vec(id, 3, opponents=list(opponents), reward="margin", **options)
    return started(env, play_vector, seed=5)


def llm_env():
    """Never reset past the learner's first move, so no endpoint is asked."""
    spec = "llm:base_url=http://127.0.0.1:9/v1,model=none,key_env="
    env = gymnasium.make("pastryzoo/Patissier-v0", num_players=2, opponents=spec, seat=0)
    env.reset(seed=5)
    return env


def arena_result():
    with tempfile.TemporaryDirectory() as folder:
        return run_arena(DUEL, ["random", ILLEGAL], folder, games=4)


DUEL = load("patissier", num_players=2)
KINDS = {
    "state": (state_of, play_state),
    "view": (view_of, play_view),
    "batch": (batch_of, play_batch),
    "aec": (aec_of, play_aec),
    "single": (single_of, play_single),
    "vector": (vector_of, play_vector),
}
CASES = {
    **{
        f"{name}-{kind}": (functools.partial(make, name), play)
        for name in GAMES
        for kind, (make, play) in KINDS.items()
    },
    "sweet_mess-state-with-pack": (
        lambda: state_of("sweet_mess", pack=read_pack("house")),
        play_state,
    ),
    "patissier-vector-with-views": (
        lambda: vector_of("patissier", [REMEMBERING] * 2),
        play_vector,
    ),
    "patissier-llm": (llm_env, lambda env, steps: [env.action_masks(), env.reset(seed=6)]),
    "replay": (
        lambda: Replay(state_of("patissier"), agents=["a", "b", "c"], forfeit=(1, "gave up")),
        read_replay,
    ),
    "match": (
        lambda: play_match(DUEL, ["random", ILLEGAL], games=4),
        read_result,
    ),
    "arena": (arena_result, read_result),
    "balance": (lambda: measure_balance(DUEL, agent="random", games=4), read_result),
}


def how_it_goes_on(name, made):
    """A hash of all that the object gives over the next steps."""
    steps = list(CASES[name][1](made, AFTER))
    return hashlib.sha256(
        json.dumps(steps, default=lambda each: each.tolist()).encode()
    ).hexdigest()


if __name__ == "__main__":
    folder, expected = Path(sys.argv[1]), {}
    folder.mkdir(parents=True)
    for name, (make, _) in CASES.items():
        made = make()
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(made))
        expected[name] = how_it_goes_on(name, made)
    (folder / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")
