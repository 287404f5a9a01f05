"""Every check can fail. The faults are planted in Petit Four from Python, so nothing compiles."""

import copy
import ctypes
import faulthandler
import functools
import itertools
import random
import re

import numpy as np
import pytest

from pastryzoo.agents import check as agents
from pastryzoo.agents.base import BuiltInAgent
from pastryzoo.envs import load
from pastryzoo.envs.history import Entry, Event
from pastryzoo.envs.kit import BaseGame, Parts, compiled
from pastryzoo.envs.kit.check import (
    batches,
    harness,
    information,
    interfaces,
    learning,
    repeatability,
    rules,
    runner,
    storage,
    twins,
)
from pastryzoo.envs.kit.check.harness import CheckError, Harness, Trace, after
from pastryzoo.envs.petit_four import PetitFour
from pastryzoo.envs.util.moves import Move

FAULTS = []
"""Each is a check, a pattern for its message, and a game's class."""


def method(name, check, message):
    """The decorated function gets what the method returns, and then the method's arguments."""

    def plant(fault):
        def faulty(game, *args):
            return fault(getattr(PetitFour, name)(game, *args), *args)

        FAULTS.append((check, message, type(fault.__name__, (PetitFour,), {name: faulty})))
        return fault

    return plant


def kernel(name, check, message):
    """The decorated function is called in place of a kernel, with the kernel first."""

    def plant(fault):
        def build(game):
            engine = PetitFour._build_engine(game)
            engine.kernels = copy.copy(engine.kernels)
            setattr(engine.kernels, name, functools.partial(fault, getattr(engine.kernels, name)))
            return engine

        FAULTS.append(
            (check, message, type(fault.__name__, (PetitFour,), {"_build_engine": build}))
        )
        return fault

    return plant


def attributes(check, message, **members):
    FAULTS.append((check, message, type("_".join(members), (PetitFour,), members)))


def rivals_card(table, seat):
    return int(table["cards"].flat[1 - (seat or 0)])


# Play


@kernel("apply_one", rules.games_end, "dead end: seat . is to move")
def an_empty_purse_cannot_pass(apply, tables, *args):
    player = apply(tables, *args)
    if player >= 0 and tables["livres"][0, player] == 0:
        tables["legal"] = 0
    return player


@kernel("apply_one", rules.games_end, "need never end: a position has come back")
def passing_does_nothing(apply, tables, contents, row, action):
    return apply(tables, contents, row, action) if action else tables["current_player"][0]


@kernel("apply_one", rules.games_end, "has not ended in 1000 moves")
def only_the_seed_moves_on(apply, tables, *args):
    tables["seed"] += 1
    return tables["current_player"][0]


@kernel("apply_one", rules.games_end, "current_player is 2, which is no seat")
def a_third_seat_moves(apply, *args):
    return apply(*args) * 0 + 2


@kernel("show_one", rules.observations_keep_their_bounds, "observation, seat is not from 0 to 1")
def a_count_is_too_high(show, tables, contents, row, seat, observation, mask):
    show(tables, contents, row, seat, observation, mask)
    observation[0] = 2


@method("_build_engine", rules.the_layout_describes_every_value, "not declared with feature")
def a_field_is_no_feature(engine):
    engine.layout = copy.deepcopy(engine.layout)
    del engine.layout.sections["livres"]
    return engine


attributes(rules.moves_have_names, "two actions are called 'pass'", action_names=["pass"] * 6)


@method("_legal_moves", rules.moves_have_names, "lists 'bid 5', which is not legal")
def every_bid_is_listed(moves, view):
    return [*moves, Move("bid 5", (5,))]


@method("narrate", rules.histories_tell_each_move, "next event must have seat=0 and action=")
def the_move_is_not_told(entries, *args):
    return entries[1:]


@kernel("outcomes", rules.returns_follow_from_the_scores, "ranks a lower score as high")
def the_lowest_score_wins(outcomes, tables, contents, reward, scores, shares, returns):
    outcomes(tables, contents, reward, scores, shares, returns)
    returns *= -1


@method("deal_probability", rules.listed_deals_are_all_the_chance, "gives 0.1111 for the deal")
def all_deals_are_called_alike(probability, table):
    return 1 / 9


# Stored states


@method("_restore", storage.stored_states_come_back, "does not restore seed")
def the_seed_is_lost(tables, position):
    tables["seed"] = 0
    return tables


attributes(
    storage.damaged_states_are_refused,
    "a damaged state is accepted",
    validate=lambda game, table: np.clip(table.raw["cards"], 0, 2, out=table.raw["cards"]),
)


# What a seat is shown


@kernel("show_one", information.nothing_hidden_is_shown, "leak in seat .'s observation:")
def the_observation_leaks(show, tables, contents, row, seat, observation, mask):
    show(tables, contents, row, seat, observation, mask)
    observation[0] = rivals_card(tables, seat) / 2


@kernel("show_one", information.nothing_hidden_is_shown, "leak in seat .'s mask:")
def the_mask_leaks(show, tables, contents, row, seat, observation, mask):
    show(tables, contents, row, seat, observation, mask)
    mask[rivals_card(tables, seat)] = 0


@kernel("outcomes", information.nothing_hidden_is_shown, "leak in seat .'s scores")
def the_scores_leak(outcomes, tables, contents, reward, scores, *others):
    outcomes(tables, contents, reward, scores, *others)
    scores += tables["cards"][:, :2]


@method("describe", information.nothing_hidden_is_shown, "leak in seat .'s dictionary:")
def the_dictionary_leaks(known, table, seat):
    return known | {"hint": rivals_card(table.raw, seat)}


@method("_write_text", information.nothing_hidden_is_shown, "leak in seat .'s text:")
def the_text_leaks(text, tables, seat):
    return text if seat is None else f"{text} {rivals_card(tables, seat)}"


@method("_write_text", information.nothing_hidden_is_shown, "leak in seat .'s spectator's text:")
def the_spectators_text_leaks(text, tables, seat):
    return f"{text} {tables['cards']}" if seat is None else text


@method("_legal_moves", information.nothing_hidden_is_shown, "leak in seat .'s moves' text:")
def the_moves_leak(moves, view):
    card = rivals_card(information.table_of(view), view.seat)
    return [move._replace(meaning=f"against card {card}") for move in moves]


attributes(
    information.nothing_hidden_is_drawn,
    "leak in seat .'s picture",
    parts=Parts(drawing=object()),
    _draw=lambda game, tables, seat: f"<svg>{rivals_card(tables, seat)}</svg>",
)


@method("narrate", twins.secret_moves_stay_secret, "leak in seat .'s history")
def sealed_bids_are_told(entries, *args):
    return [Entry(entry.private or entry.public) for entry in entries]


@method("narrate_deal", twins.hidden_deals_stay_hidden, "leak in seat .'s history")
def the_deal_is_told(entries, table):
    return [Entry(entry.private) for entry in entries]


@method("narrate", twins.hidden_deals_stay_hidden, "leak in seat .'s history")
def a_card_is_told_in_play(entries, before, action, after):
    return [*entries, Entry(Event(1, None, f"holds {after.cards[1]}"))] if after.sweet else entries


# Resampling


@kernel("resample_one", information.nothing_hidden_is_shown, "changes what the seat knows")
def the_seats_own_card_is_redrawn(resample, tables, contents, seat, seed):
    resample(tables, contents, seat, seed)
    resample(tables, contents, 1 - seat, seed)


def keeping(field, resample, tables, *args):
    kept = tables[field].copy()
    resample(tables, *args)
    tables[field] = kept


@kernel("resample_one", information.samples_are_valid_and_vary, "resample keeps the seed")
def the_seed_is_kept(*args):
    keeping("seed", *args)


@kernel("resample_one", twins.hidden_deals_stay_hidden, "resample keeps a hidden fact")
def the_cards_are_kept(*args):
    keeping("cards", *args)


@kernel("resample_one", twins.secret_moves_stay_secret, "resample keeps a hidden fact")
def sealed_bids_are_kept(*args):
    keeping("bids", *args)


@kernel("resample_one", information.samples_are_valid_and_vary, "it reads a hidden fact")
def the_sample_follows_the_truth(resample, tables, contents, seat, seed):
    resample(tables, contents, seat, seed + np.uint64(rivals_card(tables, seat)))


@kernel("resample_one", information.samples_are_valid_and_vary, "the same guess")
def the_guess_is_fixed(resample, tables, contents, seat, seed):
    resample(tables, contents, seat, np.uint64(0))
    tables["seed"] = seed


# Interfaces and repeatability


@kernel("step", interfaces.state_env_and_batch_agree, "the env and the batch pay other rewards")
@kernel("step", interfaces.finished_games_restart, "the ending is lost")
def the_batch_pays_extra(step, *args):
    step(*args)
    args[-3][:] += 1


@kernel("step", interfaces.games_in_a_batch_are_independent, "as game 1 of a batch")
def a_game_writes_into_the_next(step, first, stop, tables, *args):
    step(first, stop, tables, *args)
    tables["seed"][1:] = tables["seed"][0]


@kernel("observe_rows", batches.a_batch_shows_what_its_states_do, "observe")
def every_seat_gets_the_first_ones_observation(observe, tables, contents, seats, observations):
    observe(tables, contents, seats * 0, observations)


@kernel("step", batches.a_batch_moves_and_copies_only_the_games_named, "step.where=. on a clone")
def every_game_moves(step, first, stop, tables, contents, seeds, actions, where, *args):
    step(first, stop, tables, contents, seeds, actions, where | True, *args)


@kernel("resample_rows", batches.a_batch_resamples_as_its_states_do, "resample.. differs")
def a_batchs_samples_keep_the_cards(*args):
    keeping("cards", *args)


@method("_event_layout", learning.events_fit_their_layout, "event move is out of its bounds")
def the_layout_lacks_some_actions(layout):
    move = layout["move"]
    return {**layout, "move": move._replace(first=move.first._replace(most=1))}


@method("narrate", learning.events_tell_apart_what_histories_do, "but its events do not")
def only_the_history_tells_a_sealed_bid(entries, before, action, after):
    return [*entries, Entry(Event(None, None, f"it was {action}"))]


@kernel("step", learning.a_batch_has_the_events_of_its_states, "events for seat . differ")
def a_restart_has_another_seed(step, first, stop, tables, contents, seeds, *args):
    seeds += np.uint64(1)
    step(first, stop, tables, contents, seeds, *args)


@method("_build_full_state", learning.the_full_state_shows_what_is_hidden, "the same full state")
def the_full_state_reveals_nothing(full_state):
    full_state._reveal = lambda tables, seats, out: out[:, PetitFour().observation_size :].fill(0)
    return full_state


COUNTER = itertools.count()


@kernel("deal_all", repeatability.play_is_repeatable, "the same seed and moves give another")
def the_deal_counts_its_calls(deal, tables, contents, seeds):
    return deal(tables, contents, seeds + np.uint64(next(COUNTER)))


@method("narrate_deal", repeatability.play_is_repeatable, "global generator")
def the_global_generator_is_used(entries, table):
    random.random()
    return entries


@kernel("apply_one", repeatability.play_is_repeatable, "play writes to the content")
def the_content_is_scratch_space(apply, tables, contents, *args):
    contents["journal"]["notes"][0, -1, 0] += 1
    return apply(tables, contents, *args)


@method("__reduce__", repeatability.copies_go_on_alike, "a pickle made . moves ago")
def a_pickle_forgets_the_options(reduced):
    return functools.partial(load, "petit_four", num_players=3), ()


@pytest.mark.parametrize(
    ("check", "message", "kind"), FAULTS, ids=lambda each: getattr(each, "__name__", "")
)
def test_a_planted_fault_is_named(check, message, kind, monkeypatch):
    monkeypatch.setattr(harness, "LONGEST_GAME", 1000)
    with pytest.raises(CheckError, match=message):
        check(Harness(kind(), Trace().update, effort=2))


@pytest.mark.parametrize(
    ("fault", "message"),
    [(an_empty_purse_cannot_pass, "dead end"), (passing_does_nothing, "changes nothing")],
)
def test_a_fault_that_the_sampled_games_missed_is_found(fault, message):
    tested = Harness(load("petit_four"), Trace().update)
    assert list(tested.positions())
    engine = tested.game.engine
    engine.kernels = copy.copy(engine.kernels)
    engine.kernels.apply_one = functools.partial(fault, engine.kernels.apply_one)
    with pytest.raises(CheckError, match=message):
        rules.every_legal_action_leads_on(tested)


def test_a_large_games_resampler_that_returns_the_truth_is_found():
    """No two of its deals read the same, and no sample differs from the truth."""

    def only_a_new_seed(tables, contents, seat, seed):
        tables["seed"] = seed

    game = load("patissier", num_players=2)
    game.engine.kernels = copy.copy(game.engine.kernels)
    game.engine.kernels.resample_one = only_a_new_seed
    with pytest.raises(CheckError, match="resample keeps a hidden fact"):
        twins.samples_keep_nothing_hidden(Harness(game, Trace().update, effort=2))


def test_every_check_has_a_planted_fault():
    checks = {check for stage in runner.stages_for(load("patissier")) for check in stage}
    tested_above = {rules.every_legal_action_leads_on, twins.samples_keep_nothing_hidden}
    assert checks == {check for check, _, _ in FAULTS} | tested_above


def test_a_game_that_hides_nothing_passes():
    class Open(PetitFour):
        def _build_engine(self):
            engine = super()._build_engine()
            engine.kernels = copy.copy(engine.kernels)
            engine.kernels.resample_one = lambda tables, _, seat, seed: tables["seed"].fill(seed)
            return engine

        def _write_text(self, tables, seat):
            return f"{tables['cards'].tolist()} {tables['bids'].tolist()}"

    tested = Harness(Open(), Trace().update, effort=2)
    for check in (*information.CHECKS, *twins.CHECKS):
        check(tested)


def test_a_game_with_the_kits_default_texts_passes():
    defaults = {name: getattr(BaseGame, name) for name in ("write_text", "narrate", "narrate_deal")}
    tested = Harness(type("Plain", (PetitFour,), defaults)(), Trace().update, effort=2)
    for check in itertools.chain(*runner.stages_for(tested.game)):
        check(tested)


def test_the_trace_reproduces_a_dead_end():
    game, trace = next(kind for _, message, kind in FAULTS if "dead end:" in message)(), Trace()
    with pytest.raises(CheckError):
        rules.games_end(Harness(game, trace.update))
    seed, moves = re.fullmatch(r"new_state\((\d+)\), then the moves \[(.*)\]", str(trace)).groups()
    state = after(game.new_state(int(seed)), map(int, moves.split(",")))
    assert (state.is_over, state.legal_actions()) == (False, [])


# Agents


@pytest.mark.parametrize(
    ("check", "message", "choose"),
    [
        (agents.agents_are_legal_and_blind, "makes an illegal move", lambda table, rows: 5),
        *(
            (check, "reads a hidden fact", lambda table, rows: peek(table))
            for check in agents.CHECKS
        ),
        (
            agents.agents_are_legal_and_blind,
            "depends on the other games",
            lambda table, rows: highest(table) if len(rows) > 1 else 0,
        ),
    ],
)
def test_a_faulty_agent_is_named(check, message, choose, monkeypatch):
    class Faulty(BuiltInAgent):
        def choose(self, tables, rows, streams):
            return np.array([choose(tables[row], rows) for row in rows])

    monkeypatch.setattr(agents, "agent_specs", lambda game: [("faulty", False)])
    monkeypatch.setattr(agents, "make_agent", lambda spec, game, seed: Faulty(game, seed))
    with pytest.raises(CheckError, match=f"faulty.* {message}"):
        check(Harness(load("petit_four"), Trace().update))


def highest(table):
    return int(table["legal"][0]).bit_length() - 1


def peek(table):
    return highest(table) if rivals_card(table, table["current_player"]) else 0


# The process that runs the checks


@compiled
def item(array, index):
    return array[index]


@compiled
def spin(array):
    while array[0] >= 0:
        array[0] = (array[0] + 1) % 7


def reads_out_of_bounds(harness):
    item(np.zeros(2), 2)


def crashes(harness):
    harness.apply(harness.start(7, [1]), 2)
    faulthandler.disable()
    ctypes.string_at(0)


def hangs(harness):
    harness.start(8)
    spin(np.zeros(1, np.int64))


def test_an_index_out_of_bounds_and_a_crash_are_named():
    stage = [reads_out_of_bounds, crashes, hangs]
    bounds, crash = runner.run_stages(load("petit_four"), [stage])
    assert (bounds.check, crash.check) == ("reads out of bounds", "crashes")
    assert bounds.fault.startswith("IndexError")
    assert crash.fault.startswith("it crashes the process")
    assert crash.fault.endswith("then new_state(7), then the moves [1, 2]")


def test_a_hang_in_compiled_code_is_named(monkeypatch):
    monkeypatch.setattr(runner, "PATIENCE", 3)
    (result,) = runner.run_stages(load("petit_four"), [[hangs]])
    assert result.check == "hangs"
    assert result.fault.startswith("it hangs")
    assert result.fault.endswith("new_state(8)")


class Hashing(PetitFour):
    def rules_text(self):
        return str(hash("differs from one process to the next"))


def test_a_game_that_differs_between_processes_is_named(monkeypatch):
    monkeypatch.setattr(runner, "stages_for", lambda game: [])
    monkeypatch.setattr(agents, "CHECKS", ())
    with pytest.raises(AssertionError, match=r"^processes agree: another process plays"):
        agents.check_game(Hashing())


def test_check_game_needs_a_game():
    with pytest.raises(TypeError, match="needs a game from load"):
        agents.check_game("petit_four")
