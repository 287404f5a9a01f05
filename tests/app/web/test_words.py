"""What a person is told: every point, why a card is of no use, and rules without syntax."""

import re

import pytest

from pastryzoo.agents import make_agent
from pastryzoo.app.web import display
from pastryzoo.envs import Replay, load
from pastryzoo.envs.patissier.drawing.teaching import why_unusable
from pastryzoo.envs.sweet_mess.drawing.controls import score_sheet
from tests.support.positions import views
from tests.support.tables import TABLES, decisions, game_at, legal_names

_POINTS = re.compile(r"(\d+) points?\b|worth (\d+)")


@pytest.mark.parametrize("players", [1, 3])
@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
def test_the_log_of_sweet_mess_adds_up_to_every_sides_score(players, difficulty):
    game = load("sweet_mess", num_players=players, difficulty=difficulty)
    for seed in range(4):
        state, agent = game.new_state(seed), make_agent(["random", "heuristic"][seed % 2], game, 0)
        while not state.is_over:
            state.apply(agent.act(state.view(state.current_player)))
        replay, sheet = Replay(state), score_sheet(state.to_dict(0), state.scores())
        log = display.log_of(game, state.history(0), replay._final_points())
        lines = "\n".join(text for _, text in log).splitlines()
        for side, *points in zip(sheet.sides, *sheet.lines.values(), strict=True):
            told = (_POINTS.findall(line) for line in lines if line.startswith(side))
            assert sum(int("".join(each)) for found in told for each in found) == sum(points)
            assert re.search(rf"^Scores: .*{side} {sum(points)}\b", replay.to_text(), re.MULTILINE)


@pytest.mark.parametrize("which", ["least", "most"])
def test_a_card_has_a_reason_exactly_when_it_cannot_be_used(which):
    game, reasons = load("patissier", num_players=2, sudden_decline=which), set()
    for view in (view for seed in range(60) for view in views(game, seed)):
        if "skip" in (legal := legal_names(view)):
            known = view.to_dict()
            reason = why_unusable(known, known["played"])
            assert bool(reason) == (legal == ["skip"])
            if reason:
                assert reason in display.prompt_for(view).advice
                reasons.add(re.sub(r".*(only|above|below).*", r"\1", reason))
            if known["played"] == "sudden_decline":
                assert f"{which.capitalize()} popular" in display.prompt_for(view).advice
                reasons.add("sudden")
    assert reasons >= {"only", "above", "sudden"} | ({"below"} if which == "least" else set())


def test_a_swap_is_not_called_a_payment():
    for task, verb in (("swap", "Swap"), ("pay", "Pay")):
        state = decisions("sweet_mess-4-modules")[task]
        controls = display.controls_for(state.view(state.current_player)).values()
        assert {each.label.split()[0] for each in controls if " from " in each.label} == {verb}


@pytest.mark.parametrize("table", TABLES)
def test_a_persons_rules_have_no_syntax_and_a_programs_keep_it(table):
    game = game_at(table)
    assert not re.search(r"[`<>|]|[a-z]_[a-z]", game._plain_rules())
    assert "`" in game.rules_text()
    assert not re.search("<<|>>", game.rules_text())
