import json
import sys
from pathlib import Path

import pytest

from pastryzoo.benchmarks.suite import SuiteResult, ladder, run, run_suite, verify_suite
from pastryzoo.benchmarks.suite.protocol import TRACKS, matchups_of
from pastryzoo.benchmarks.suite.recording import FINISH, FORFEIT, pack, unpack
from tests.support.paths import FORMATS

FORMAT_1 = FORMATS / "suite-1.json"
MATCHUP = matchups_of(TRACKS["patissier-2"], "quick", None)[0]
RUNG = ("tracks", 0, "rungs", 0)


@pytest.fixture
def edited(result, tmp_path):
    def edit(place, change):
        data = holder = result.to_dict()
        for key in place[:-1]:
            holder = holder[key]
        holder[place[-1]] = change(holder[place[-1]]) if callable(change) else change
        (tmp_path / "edited.json").write_text(json.dumps(data))
        return tmp_path / "edited.json"

    return edit


def with_choices(change):
    return lambda text: pack(change(unpack(MATCHUP, text)))


def test_format_1_opens_and_verifies():
    stored = verify_suite(FORMAT_1)
    assert (stored.format, stored.deals, stored.seed) == (1, "fresh", str(2**64 - 1))
    assert [track.track for track in stored.tracks] == ["patissier-3", "sweet_mess-solo"]
    assert all(track.forfeits for track in stored.tracks)


@pytest.mark.parametrize(
    ("place", "change", "reason"),
    [
        (("tracks", 0, "score"), lambda score: score + 1e-9, "track patissier-2: score is"),
        (("tracks", 1, "ci", 0), 0.1, "track sweet_mess-solo: ci is"),
        (("tracks", 0, "games"), 1200, "games is 1200, but should be 120"),
        (("tracks", 0, "options", "recall"), "table", "options is"),
        (("tracks", 1, "pack_hash"), "0", "pack_hash is"),
        (("tracks", 0, "rungs"), lambda rungs: rungs[:-1], "must have the rungs"),
        (("tracks",), lambda tracks: tracks * 2, "a track is there twice"),
        (("tracks", 0, "track"), "patissier-5", "unknown track"),
        (("score",), 0.5, "overall: score is 0.5, but should be None"),
        (("size",), "full", "24 games are recorded, not 240"),
        (("deals",), "fresh", "fresh deals have a seed"),
        (("protocol",), 2, "has protocol 1, not 2"),
        (("format",), 2, "has format 2"),
        (("name",), "a\x1b[2J", "printable"),
        ((*RUNG, "score"), 0.5, "rung random: score is 0.5, but should be 1.0"),
        ((*RUNG, "score"), float("nan"), "finite"),
        ((*RUNG, "mean_points"), 1.0, "mean_points is"),
        ((*RUNG, "forfeits"), 1, "forfeits is"),
        ((*RUNG, "pin"), "0", "pin is"),
        ((*RUNG, "moves"), lambda text: text[:40] + text[41] + text[40] + text[42:], "damaged"),
        ((*RUNG, "moves"), lambda text: text[:-8], "damaged"),
        ((*RUNG, "moves"), "é", "damaged"),
        ((*RUNG, "moves"), pack(bytes(10**6)), "damaged"),
        ((*RUNG, "moves"), pack(b""), "0 games are recorded"),
        ((*RUNG, "moves"), with_choices(lambda own: own.partition(b"\xff")[2]), "23 games"),
        ((*RUNG, "moves"), with_choices(lambda own: own + b"\0"), "after the last game"),
        ((*RUNG, "moves"), with_choices(lambda own: b"\xc8" + own[1:]), "game 0 .* not legal"),
        ((*RUNG, "moves"), with_choices(lambda own: own[:-2] + own[-1:]), "game 23 goes on"),
        ((*RUNG, "moves"), with_choices(lambda own: own[:-1] + b"\0\xff"), "game 23 is over"),
        ((*RUNG, "moves"), with_choices(lambda own: own[:-1] + bytes([FORFEIT])), "edited"),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, str | tuple) else "",
)
def test_an_edit_is_rejected_with_its_reason(edited, place, change, reason):
    with pytest.raises(ValueError, match=reason):
        verify_suite(edited(place, change))


def test_each_release_is_held_to_its_own_intervals():
    old, new = SuiteResult.load(FORMAT_1), run_suite("random", quick=True, tracks=["patissier-3"])
    assert verify_suite(new) == new
    for result, release in ((old, new.pastryzoo), (new, old.pastryzoo)):
        with pytest.raises(ValueError, match="ci is"):
            verify_suite(result.model_copy(update={"pastryzoo": release}))


def test_any_one_move_edited_is_rejected(result, edited):
    choices = unpack(MATCHUP, result.tracks[0].rungs[0].moves)
    last = choices.index(FINISH) - 1
    for at in (0, last // 2, last - 1, last):
        other = choices[:at] + bytes([choices[at] == 0]) + choices[at + 1 :]
        with pytest.raises(ValueError, match=r"rung random: .*a move was edited"):
            verify_suite(edited((*RUNG, "moves"), pack(other)))


def test_games_against_a_weakened_ladder_are_rejected(monkeypatch):
    monkeypatch.setattr(run, "rivals_of", lambda matchup: ladder.rivals_of(MATCHUP))
    forged = run_suite("heuristic", quick=True, tracks=["patissier-2"], workers=1)
    assert forged.tracks[0].score > 0.95
    with pytest.raises(ValueError, match=r"rung novice: .* against the ladder"):
        verify_suite(forged)


def test_chosen_deals_do_not_pass_for_the_fixed_ones():
    forged = run_suite("heuristic", quick=True, tracks=["sweet_mess-solo"], seed=0, workers=1)
    with pytest.raises(ValueError, match="on the protocol's deal"):
        verify_suite(forged.model_copy(update={"deals": "fixed", "seed": None}))


def test_the_agent_that_a_file_names_is_never_imported(result, tmp_path, monkeypatch):
    (tmp_path / "suite_trap.py").write_text("open('sprung', 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    text = json.dumps(result.to_dict()).replace('"agent": "heuristic"', '"agent": "suite_trap:Bot"')
    Path("trap.json").write_text(text)
    assert verify_suite("trap.json").tracks[0].agent == "suite_trap:Bot"
    assert not Path("sprung").exists()
    assert "suite_trap" not in sys.modules


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_still_opens(result, tmp_path, encoding):
    text = json.dumps(result.to_dict(), indent=4, sort_keys=True)
    (tmp_path / "saved.json").write_text(text, encoding, newline="\r\n")
    assert SuiteResult.load(tmp_path / "saved.json") == result


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not valid JSON"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"tracks": [], "score": 1, "score": 0}', "twice"),
        (b"[]", 'no "format"'),
        (b'{"format": 1}', "pastryzoo: field required"),
    ],
    ids=range(6),
)
def test_another_kind_of_file_is_named_as_such(content, reason, tmp_path):
    (tmp_path / "other.json").write_bytes(content)
    with pytest.raises(ValueError, match=f"other.json is not a suite result: .*{reason}"):
        verify_suite(tmp_path / "other.json")
