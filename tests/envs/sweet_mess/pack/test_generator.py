import numpy as np

from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from pastryzoo.envs.sweet_mess.pack.generator import draw_options, random_pack
from pastryzoo.envs.sweet_mess.pack.reader import read_pack


def test_random_options_are_valid_and_their_games_end_by_the_rules():
    for seed in range(40):
        players = 1 + seed % 4
        game = load("sweet_mess", num_players=players, **draw_options(np.random.default_rng(seed)))
        result = play_match(game, ["heuristic"] * players, games=4)
        assert min(each.mean_score for each in result.agents) > 20, seed


def test_a_seed_gives_one_pack_and_every_part_of_the_board_but_the_robot_varies():
    packs = [random_pack(np.random.default_rng(seed)) for seed in (0, *range(20))]
    assert packs[0] == packs[1] != packs[2]
    house = read_pack("house").to_dict()["board"]
    fixed = {key for key in house if all(each["board"][key] == house[key] for each in packs)}
    assert fixed == {"format", "robot"}
