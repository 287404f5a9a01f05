"""Recorded games and saved states, which catch any change in behaviour.

`pytest --record -k playthroughs` rewrites the games; read the diff before committing it. A
change to a deal, a move or an observation needs a new version of the game. Saved states are only
ever added: each must load for ever.
"""

import hashlib
import json
import random
from pathlib import Path

import pytest

from pastryzoo.envs import load
from pastryzoo.envs.state import STATE_FORMAT
from tests.support.cases import CASES, RECORDED
from tests.support.sampling import after, play_out, varied_action

FOLDER = Path(__file__).parent
SEED = 1
TABLES_SHOWN = 4


def moves_of(game):
    return play_out(game.new_state(SEED), random.Random(SEED), varied_action)


def checksum(state):
    """Of the legal actions and every seat's observation."""
    digest = hashlib.sha256(repr(state.legal_actions()).encode())
    for seat in range(state.game.num_players):
        digest.update(state.observe(seat).astype("<f4").tobytes())
    return digest.hexdigest()[:8]


def transcript(game):
    """Each move, then what everyone saw and what only some seats did."""
    state, moves = game.new_state(SEED), moves_of(game)
    onlookers = (None, *range(game.num_players))
    told = dict.fromkeys(onlookers, 0)

    def news():
        fresh = {seat: state.history(seat)[told[seat] :] for seat in onlookers}
        for seat, events in fresh.items():
            told[seat] += len(events)
            for event in events:
                if seat is None:
                    yield f"    {event.text}"
                elif event not in fresh[None]:
                    yield f"    (player_{seat} sees: {event.text})"

    lines = [f"{game!r}.new_state({SEED})", *news()]
    for number, action in enumerate(moves):
        seat = state.current_player
        if number % (len(moves) // TABLES_SHOWN + 1) == 0:
            lines += ["", state.to_text(seat), ""]
        lines.append(f"{number + 1}. player_{seat}: {game.action_name(action)} [{checksum(state)}]")
        state.apply(action)
        lines += news()
    returns = [round(value, 6) for value in state.returns()]
    lines += ["", state.to_text(), "", f"scores {state.scores()}, returns {returns}", ""]
    return "\n".join(lines)


def test_every_game_is_recorded():
    assert {case.name for case in RECORDED} == {case.name for case in CASES}


@pytest.mark.parametrize("case", RECORDED, ids=repr)
def test_a_game_goes_as_recorded(case, request):
    path, text = FOLDER / f"{case}.txt", transcript(case.game)
    if request.config.getoption("--record"):
        path.write_text(text, encoding="utf-8")
    assert text.splitlines() == path.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", RECORDED, ids=repr)
def test_events_and_full_states_are_as_recorded(case, request):
    game, path = case.game, FOLDER / "events-and-full-states.json"
    state, full_states = game.new_state(SEED), hashlib.sha256()
    for action in moves_of(game):
        state.apply(action)
        full_states.update(state.full_state().astype("<f4").tobytes())
    events = [state.events(seat).tolist() for seat in range(game.num_players)]
    kinds = [(name, kind.number) for name, kind in game.event_layout.items()]
    found = {
        "events": hashlib.sha256(repr((kinds, events)).encode()).hexdigest()[:16],
        "full states": full_states.hexdigest()[:16],
    }
    recorded = json.loads(path.read_text(encoding="utf-8"))
    if request.config.getoption("--record"):
        recorded[repr(case)] = found
        path.write_text(json.dumps(recorded, indent=2) + "\n", encoding="utf-8")
    assert found == recorded[repr(case)]


@pytest.mark.parametrize("case", RECORDED, ids=repr)
def test_a_state_of_the_current_format_is_saved(case, request):
    game, path = case.game, FOLDER / "states" / f"format-{STATE_FORMAT}-{case}.json"
    if request.config.getoption("--record") and not path.exists():
        moves = moves_of(game)
        cut = len(moves) * 2 // 3
        state = after(game.new_state(SEED), moves[:cut])
        data = state.to_dict()
        saved = {
            "options": case.options,
            "state": data | {"history": data["history"][-30:]},
            "moves": [game.action_name(action) for action in moves[cut:]],
            "scores": after(state, moves[cut:]).scores(),
        }
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(saved) + "\n", encoding="utf-8")
    assert path.exists()


@pytest.mark.parametrize("path", sorted(FOLDER.glob("states/*.json")), ids=lambda path: path.stem)
def test_a_saved_state_loads_and_goes_on_as_it_did(path):
    saved = json.loads(path.read_text(encoding="utf-8"))
    game = load(saved["state"]["game"], **saved["options"])
    state = game.state_from_dict(saved["state"])
    if saved["state"]["format"] == STATE_FORMAT:
        assert state.to_dict() == saved["state"]
    after(state, map(game.parse_action, saved["moves"]))
    assert state.is_over
    assert state.scores() == saved["scores"]
