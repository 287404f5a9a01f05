"""Impossible state dictionaries are refused, with the cause."""

import re

import pytest

from tests.envs.patissier.scenes import Scene

pytestmark = pytest.mark.bounds


def edited(data, changes):
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        node = data
        for step in steps:
            node = node[step]
        node[last] = value
    return data


@pytest.mark.parametrize(
    ("moves", "changes", "cause"),
    [
        ([], {"phase": "tea"}, "unknown phase 'tea'"),
        ([], {"players.0.hand.0": "ern"}, "players[0].hand[0]: unknown card 'ern' (did you mean"),
        ([], {"players.0.hand.0": "supply"}, "unknown card 'supply'"),
        ([], {"players.0.hand": ["earn"] * 4}, "players[0].hand: list should have at most 3"),
        ([], {"players.0.hand.0": "earn"}, "5 of the card gateau_circuit, but the game has 6"),
        ([], {"players.1.livres": -1}, "players[1].livres"),
        ([], {"players.1.credits": 2**15}, "players[1].credits"),
        ([], {"popularity.gateau": 11}, "popularity.gateau"),
        ([], {"offer.old_livres": 11}, "offer.old_livres"),
        ([], {"host": 3}, "seat 3 in a game of 3 players"),
        ([], {"supplies_drawn": 1}, "4 of the card supply"),
        ([], {"players.0.sweets.gateau": 1}, "hold 1 gateau, but 0 have been auctioned"),
        ([], {"current_player": 1}, "current_player cannot be 1 in the play phase"),
        ([], {"phase": "take"}, "offer.new does not fit"),
        ([], {"phase": "over"}, "supplies_drawn does not fit"),
        ([], {"phase": "effect"}, "played does not fit"),
        ([], {"players.1.bid": 1}, "without having been asked"),
        ([], {"memory.1.known.0": ["again"]}, 'set "memory" to null'),
        ([], {"memory.1.stack_made_from": []}, "memory[1] does not fit"),
        (["play gateau_circuit"], {"players.1.bid": 5}, "cannot have begun a bid of 5"),
        (["play gateau_circuit", "bid 5"], {"players.1.bid": 31}, "bids 31 with 30 livres"),
        (["play gateau_circuit", "bid 5", "bid 6"], {"players.2.bid": 5}, "does not beat 5"),
        (["play attack"], {"played": "earn"}, "not on top of the host's discard pile"),
        (["play attack", "attack +1"], {"target": 0}, "must be another player"),
    ],
)
def test_the_cause_is_named(moves, changes, cause):
    scene = Scene("gateau_circuit attack").play(*moves)
    with pytest.raises(ValueError, match=re.escape(cause)):
        scene.game.state_from_dict(edited(scene.state.to_dict(), changes))


def test_a_dictionary_lists_stacks_from_the_top_and_discards_from_the_oldest():
    scene = Scene("earn earn attack", new="again", top=["shuffle"], stacks={0: "exchange attack"})
    player = scene.play("take new", "play earn", "skip").players[0]
    assert (player["stack"], player["discard"]) == (["attack"], ["again", "earn"])
    assert scene.offer["new"] == "shuffle"
