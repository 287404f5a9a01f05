"""What our games count, against what their histories and their last states say."""

import json
import os
import re
import subprocess
import sys

import pytest

from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
from tests.benchmarks.why.counted import counted, last_state
from tests.envs.sweet_mess.test_any_pack import on_random_packs
from tests.support.cases import MODULES

pytestmark = pytest.mark.bounds

ALL_MODULES = dict.fromkeys(MODULES, True)
MIXED = ["heuristic", "random", "heuristic", "random"]


def story_of(state):
    return "\n".join(event.text for event in state.history()) + "\n"


def total(pattern, story):
    return sum(map(int, re.findall(pattern, story)))


def check_sums(game, agents, games, seed=0):
    result = play_match(game, dict(enumerate(agents)), games=games, seed=seed)
    for profile in result.why.agents:
        assert "other" not in profile.points
        points = sum(each.value for each in profile.points.values())
        assert points == pytest.approx(profile.score.value)
    for agent, profile in zip(result.agents, result.why.agents, strict=False):
        assert profile.score.value == pytest.approx(agent.mean_score)
    return result


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [
        *(("patissier", players, {}) for players in (2, 3, 4)),
        ("patissier", 3, {"sudden_decline": "most", "recall": "table"}),
        *(("sweet_mess", players, each) for players in (1, 2, 3, 4) for each in ({}, ALL_MODULES)),
        *(("petit_four", players, {}) for players in (2, 3)),
        ("sweet_mess", 1, {"difficulty": "easy", "max_rounds": 5}),
    ],
)
def test_the_sources_add_up_to_the_score(name, players, options):
    agents = ["random"] * players if name == "petit_four" else MIXED[:players]
    check_sums(load(name, num_players=players, **options), agents, 60)


def test_the_sources_add_up_on_any_pack():
    def check(game, seed):
        result = check_sums(game, ["random"] * game.num_players, 4, seed)
        for profile in result.why.agents[: game.num_players]:
            assert all(each.value is None or each.value >= 0 for each in profile.habits.values())

    on_random_packs(6, check)


def test_patissier_counts_what_its_history_tells():
    game = load("patissier", num_players=3)
    games, counts = counted(game, MIXED[:3], 9)
    for (seed, moves), by_seat in zip(games, counts, strict=True):
        story = story_of(last_state(game, seed, moves))
        for seat, own in enumerate(by_seat):
            who = f"player_{seat}"
            paid = re.findall(rf"{who} wins the \w+ and pays .* (\d+) livre", story)
            received = re.findall(rf"and pays {who} (\d+) livre", story)
            as_credits = total(rf"{who} supplies .* for (\d+) credits", story)
            kinds = (r"\w+_(circuit|sealed)", r"\w+_(rise|decline)", "earn", "exchange")
            kinds += ("shuffle", "attack", "again")
            expected = {
                "bought": len(paid),
                "paid": sum(map(int, paid)),
                "sold": len(received),
                "received": sum(map(int, received)),
                "worth": total(rf"{who} supplies .* for (\d+)", story),
                "as_credits": as_credits,
                "for_sweets": as_credits,
                "for_popularity": total(rf"{who} (?:raises|lowers) .* gains (\d+)", story),
                "for_exchanges": total(rf"{who} buys (\d+) credit", story),
                "for_shuffles": total(rf"{who} shuffles the whole deck and gains (\d+)", story),
                "for_supplies": total(rf"{who} turns up a supply and gains (\d+)", story),
                "taken": [len(re.findall(rf"{who} takes {kind}\b", story)) for kind in kinds],
            }
            assert {key: own[key].tolist() for key in expected} == expected
            assert own["turns"] == sum(expected["taken"])
    assert all(counts[key].any() for key in counts.dtype.names)


@pytest.mark.parametrize("players", [1, 3])
def test_sweet_mess_counts_what_its_history_tells(players):
    game = load("sweet_mess", num_players=players, **ALL_MODULES)
    recipes = game._catalogue.pack.recipes
    levels = {game._catalogue.cards[card]: each.level for card, each in enumerate(recipes)}
    games, counts = counted(game, MIXED[:players], 6)
    for (seed, moves), by_side in zip(games, counts, strict=True):
        state = last_state(game, seed, moves)
        story = story_of(state)
        for side, own in enumerate(by_side):
            who = f"player_{side}" if side < players else "the robot"
            prepared = re.findall(rf"{who} prepares (.*) for (\d+) point", story)
            points = [[int(n) for card, n in prepared if levels[card] == each] for each in (1, 2)]
            before, award, _ = story.partition(f"{who} takes the ")
            if side == players:
                award = re.search(r"the robot takes the \w+ award", story)
                before = story[: award.start()] if award else ""
            expected = {
                "recipes": [len(each) for each in points],
                "for_recipes": [sum(each) for each in points],
                "for_tiles": total(rf"{who} takes the \w+ award worth (\d+)", story),
                "robot_bonus": 3 * len(prepared) * (side == players),
                "boxes": [
                    story.count(f"{who} moves the marker to the {box} box")
                    for box in ("left", "centre", "right")
                ],
                "second_actions": story.count(f"{who} spends a golden token"),
                "tools": story.count(f"{who} plays "),
                "benefits": story.count(f"{who} gains the bench benefit"),
                "triggered_end": story.count(f"{who} has a third award"),
                "first_award": before.count(" begins\n") if award else 0,
            }
            if side < players:
                shelves = ("top", "bottom")
                expected["awards"] = [story.count(f"{who} claims a {each}") for each in shelves]
                expected["tokens_left"] = story.count(f"{who} stores") - story.count(f"{who} pays ")
                expected["tokens_left"] += story.count(f"{who} pays no more")
                expected["turns"] = state.to_dict()["round"]
            assert {key: own[key].tolist() for key in expected} == expected


def test_petit_four_counts_what_its_history_tells():
    game = load("petit_four", num_players=3)
    games, counts = counted(game, ["random"] * 3, 30)
    for (seed, moves), by_seat in zip(games, counts, strict=True):
        story = story_of(last_state(game, seed, moves))
        for seat, own in enumerate(by_seat):
            prices = dict(re.findall(rf"player_{seat} buys the (\w+) for (\d)", story))
            card = re.search(rf"player_{seat} shows a (\w+) card", story)[1]
            assert (own["bought"], own["paid"]) == (len(prices), sum(map(int, prices.values())))
            assert own["has_own_sweet"] == (card in prices)


COUNT_SKIPS = """
import json, sys
from pastryzoo.envs import load
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.rules import effects

def stop(table, content, task, rule=effects.stop):
    lost[task.seat] += task.kind == tasks.GAIN
    rule(table, content, task)

effects.stop = stop
for options, seed, moves in json.load(sys.stdin):
    lost, state = [0] * options["num_players"], load("sweet_mess", **options).new_state(seed)
    for move in moves:
        state.apply(move)
    print(lost)
"""


def check_tokens_lost(games_by_options):
    """The rules run as Python, where the skips that are forced can be watched too."""
    cases, found = [], []
    for game, games in games_by_options:
        played, counts = counted(game, ["random"] * game.num_players, games)
        cases += [(game._portable_options(), seed, moves) for seed, moves in played]
        found += counts["tokens_lost"][:, : game.num_players].tolist()
    watched = subprocess.run(
        [sys.executable, "-c", COUNT_SKIPS],
        input=json.dumps(cases),
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert found == [json.loads(line) for line in watched.stdout.splitlines()]
    assert sum(map(sum, found)) > len(found)


def test_a_rewards_token_is_wasted_whether_it_is_declined_or_does_not_fit():
    check_tokens_lost([(load("sweet_mess", num_players=2, max_rounds=30, **ALL_MODULES), 4)])


@pytest.mark.soak
def test_wasted_tokens_on_any_pack():
    games = []
    on_random_packs(40, lambda game, seed: games.append((game, 2)))
    check_tokens_lost(games)
