"""Checks of play: games end, and observations, names, histories and rewards are well formed."""

import itertools
import random

import numpy as np

from pastryzoo.envs.core.kernels import REWARDS
from pastryzoo.envs.kit.check.harness import (
    Harness,
    Policy,
    after,
    expect,
    expect_a_move,
    random_action,
    record,
    varied_action,
)
from pastryzoo.envs.kit.deals import has_listed_deals, list_deals, refuse_later_chance
from pastryzoo.envs.state import State, moves_of, table_of

_DECISIONS = 2000
_MOST_ACTIONS_TRIED = 20


def games_end(harness: Harness) -> None:
    # Random play would leave a loop, such as passing for ever, that a fixed policy stays in.
    policies: list[Policy] = [
        lambda state, _: state.legal_actions()[0],
        lambda state, _: state.legal_actions()[-1],
    ]
    decisions, rng = sum(len(moves) for _, moves in harness.games), random.Random(0)
    for seed in itertools.count():
        if not policies and decisions >= _DECISIONS * harness.effort**2:
            return
        policy = policies.pop() if policies else rng.choice([random_action, varied_action])
        decisions += 1 + len(harness.play_out(harness.start(seed), rng, policy))


def every_legal_action_leads_on(harness: Harness) -> None:
    rng = random.Random(0)
    for played, state in harness.traced_positions():
        legal = state.legal_actions()
        for action in rng.sample(legal, min(len(legal), _MOST_ACTIONS_TRIED)):
            harness.visit(played.seed, [*played.moves, action])
            child = after(state.clone(), [action])
            expect_a_move(child)
            expect(record(child) != record(state), "the last move changes nothing")


def expect_in_bounds(state: State, seat: int) -> None:
    game, observation = state.game, state.observe(seat)
    outside = (observation < 0) | (observation > game.observation_high)
    if outside.any():
        for name, section in game.observation_layout.items():
            fault = f"in seat {seat}'s observation, {name} is not from 0 to {section.most}"
            expect(not outside[section.index].any(), fault)


def observations_keep_their_bounds(harness: Harness) -> None:
    for state in harness.positions():
        before = record(state)
        for seat in harness.seats:
            expect_in_bounds(state, seat)
        expect(record(state) == before, "observing a position changes it")
    batch, high = harness.game.batch(16, seed=0, copy=False), harness.game.observation_high
    harness.trace(["batch(16, seed=0)"])
    step = batch.reset()
    for number in range(400 * harness.effort):
        is_sound = ((step.observation >= 0) & (step.observation <= high)).all(axis=1)
        for row in np.flatnonzero(~(is_sound & step.action_mask.any(axis=1))).tolist():
            harness.trace(f"state({row})")
            expect_a_move(batch.state(row))
            expect_in_bounds(batch.state(row), int(step.player[row]))
            expect(False, "the batch shows another observation or mask than its state does")
        harness.trace([f"batch(16, seed=0), then {number + 1} steps of random_actions()"])
        step = batch.step(batch.random_actions())


def the_layout_describes_every_value(harness: Harness) -> None:
    game, sections = harness.game, harness.game.observation_layout
    places = [place for section in sections.values() for place in section.index.ravel().tolist()]
    is_whole = sorted(places) == list(range(game.observation_size))
    expect(is_whole, "the observation has a field that is not declared with feature()")
    scale = game.engine.rules.SCALE
    expect(np.array_equal(scale, game.engine.layout.scale), "SCALE is not the layout's scale")
    for name, section in sections.items():
        expect(section.about, f"the observation's section {name} has no description")


def moves_have_names(harness: Harness) -> None:
    game = harness.game
    expect(game.rules_text().strip(), "rules_text() is empty")
    for action in range(game.num_actions):
        name = game.action_name(action)
        expect(game.parse_action(name) == action, f"two actions are called {name!r}")
    for state in harness.positions():
        if not state.is_over:
            view = state.view(state.current_player)
            expect(view.moves_text(), "moves_text() lists no move")
            for move in moves_of(view):
                is_legal = move.actions and move.actions[0] in view.legal_actions()
                expect(is_legal, f"moves_text() lists {move.name!r}, which is not legal")


def histories_tell_each_move(harness: Harness) -> None:
    for state, moves in harness.stretches():
        asked_once = after(state.clone(), moves)
        for action in moves:
            seat, name = state.current_player, harness.game.action_name(action)
            before = state.history(seat)
            harness.apply(state, action)
            now = state.history(seat)
            expect(now[: len(before)] == before, f"the move rewrites seat {seat}'s history")
            told = [event[:2] for event in now[len(before) :]]
            fault = f"seat {seat}'s next event must have seat={seat} and action={name!r}"
            expect(told[:1] == [(seat, name)], fault)
        for onlooker in (None, *harness.seats):
            is_same = state.history(onlooker) == asked_once.history(onlooker)
            expect(is_same, "a history depends on when it is asked for")


def returns_follow_from_the_scores(harness: Harness) -> None:
    games, seats = [harness.load(reward=reward) for reward in REWARDS], len(harness.seats)
    sides = int(harness.game.engine.contents["num_sides"][0])
    expect(sides >= max(seats, 2), f"num_sides is {sides}, but must be at least {max(seats, 2)}")
    for seed, moves in harness.games:
        harness.visit(seed, moves)
        ends = [after(game.new_state(seed), moves) for game in games]
        win, rank, margin = (np.array(state.returns()) for state in ends)
        scores = np.array(ends[0].scores())
        expect(np.isfinite(margin).all(), f"the margin rewards are {margin}: see MARGIN_UNIT")
        is_ordered = np.all(np.greater.outer(rank, rank) >= np.greater.outer(scores, scores))
        expect(is_ordered, f"standing() ranks a lower score as high: the scores are {scores}")
        if sides == seats:
            winners = rank == rank.max()
            lead = scores - (scores.sum() - scores) / (seats - 1)
            expected = [
                (seats * winners / winners.sum() - 1) / (seats - 1),
                np.sign(np.subtract.outer(rank, rank)).sum(axis=1) / (seats - 1),
                lead / harness.game.engine.rules.MARGIN_UNIT,
            ]
            for reward, paid, due in zip(REWARDS, (win, rank, margin), expected, strict=True):
                fault = f"the {reward} rewards are {paid}, not {due}"
                expect(np.allclose(paid, due, rtol=1e-6, atol=1e-12), fault)
        elif sides == 2:
            is_sound = win[0] in (-1, 0, 1) and rank[0] == win[0] and margin[0] * win[0] >= 0
            expect(is_sound, f"the win, rank and margin rewards disagree: {win}, {rank}, {margin}")


def listed_deals_are_all_the_chance(harness: Harness) -> None:
    if has_listed_deals(game := harness.game):
        try:
            list_deals(game)
            for seed, moves in harness.games:
                refuse_later_chance(game, seed, table_of(harness.start(seed, moves)))
        except ValueError as error:
            expect(False, str(error))


CHECKS = (
    every_legal_action_leads_on,
    observations_keep_their_bounds,
    the_layout_describes_every_value,
    moves_have_names,
    histories_tell_each_move,
    returns_follow_from_the_scores,
    listed_deals_are_all_the_chance,
)
