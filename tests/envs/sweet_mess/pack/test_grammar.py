import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pastryzoo.envs.sweet_mess.pack import grammar
from pastryzoo.envs.sweet_mess.pack.grammar import (
    parse_cost,
    parse_effect,
    parse_event,
    parse_icons,
    parse_reward,
)
from pastryzoo.envs.sweet_mess.pack.mistakes import PackError
from pastryzoo.envs.sweet_mess.pack.values import BoardEffect, Cost, Effect, event_text, reward_text
from tests.envs.sweet_mess.pack import strategies


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        ("gain 1 candy and 1 jelly", Effect("gain", 2, ("candy", "jelly"))),
        ("Gain a Jelly, and one candy.", Effect("gain", 2, ("candy", "jelly"))),
        ("gain two cherries + super", Effect("gain", 3, ("cherry", "cherry", "super"))),
        ("gain 2 of your choice", Effect("gain", 2, ("choice", "choice"))),
        ("gain a basic of your choice", Effect("gain", 1, ("choice",))),
        ("gain 1 any & 1 super ingredient", Effect("gain", 2, ("super", "choice"))),
        ("swap 3 ingredients", Effect("swap", 3)),
        ("gain 2,0 golden tokens", Effect("gain golden", 2)),
        ("DRAW TWO TOOL CARDS", Effect("draw tools", 2)),
        ("draw a tool", Effect("draw tools")),
        ("take the jar action", Effect("jar")),
        ("take from a bowl", Effect("take bowl")),
        ("take leftover", Effect("take leftovers")),
        ("advance 1 recipe", Effect("advance one")),
        ("advance all recipes", Effect("advance all")),
        ("prepare a recipe", Effect("prepare")),
    ],
)
def test_an_effect_may_be_said_in_several_ways(text, effect):
    assert parse_effect(text) == effect


@pytest.mark.parametrize(
    "text",
    [
        "2 candy + 1 jelly + 2 matching",
        "Two Candies, a jelly and two matching others",
        "2 matching; jelly; candy; candy",
        "2x candy 1×jelly 2.0 matching",
        "candy x2 + jelly: 1 + matching 2",
        "２ candy ＋ １ jelly ＋ ２ matching",
    ],
)
def test_a_cost_may_be_said_in_several_ways(text):
    assert parse_cost(text) == Cost((2, 1, 0, 0, 0, 0), (2,))
    assert str(parse_cost(text)) == "2 candy + 1 jelly + 2 matching"


@pytest.mark.parametrize("text", ["", "-", "None", "Nothing."])
def test_an_empty_reward(text):
    assert parse_reward(text) == ()


def test_everyone_carries_over_to_the_second_effect():
    assert parse_event("Everybody swaps 2, then jar") == (Effect("swap", 2), Effect("jar"))
    assert parse_event("everyone: jar then spill cherries") == (
        Effect("jar"),
        BoardEffect("spill", basic="cherry"),
    )


def test_icons_are_counted_and_sorted():
    assert parse_icons("Confectionary / 2 cakes") == ("cake", "cake", "confectionery")


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_cost, "2 choclate", "unknown word 'choclate'; did you mean 'chocolate'?"),
        (parse_cost, "2 cherr + 1 jely", "'cherry'?\nunknown word 'jely'; did you mean 'jelly'?"),
        (parse_cost, "", "1 to 12 tokens in a cost, not 0"),
        (parse_cost, "12 any + 1 candy", "1 to 12 tokens in a cost, not 13"),
        (parse_cost, "1 matching", "2 to 6 tokens in a matching group, not 1"),
        (parse_cost, "7 matching", "2 to 6 tokens in a matching group, not 7"),
        (parse_cost, "2 matching + 2 matching + 2 matching", "0 to 2 matching groups, not 3"),
        (parse_cost, "candy jelly cream cherry crumble + 2 matching 2 matching", "7 different"),
        (parse_cost, "1 super", "unknown word 'super'"),
        (parse_cost, "-2 candy", "unknown word '-'"),
        (parse_cost, "2.5 candy", "'2.5' is not a whole number"),
        (parse_cost, "0 candy + 1 any", "at least 1"),
        (parse_cost, "any 2 matching", "cannot read 'any 2 matching'"),
        (parse_cost, "candy / jelly", "unknown word '/'"),
        (parse_cost, "3", "cannot read '3'"),
        (parse_effect, "gain 5 candy", "1 to 4 tokens to gain, not 5"),
        (parse_effect, "gain 99999999999 candy", "1 to 4 tokens to gain"),
        (parse_effect, "gain 1 candy or 1 jelly", "unknown word 'or'"),
        (parse_effect, "gain 1 candy and 1 golden", "'then' joins two effects"),
        (parse_effect, "swap 4", "1 to 3 tokens to swap"),
        (parse_effect, "gain 4 golden", "1 to 3 golden tokens"),
        (parse_effect, "draw 3 tools", "1 to 2 tools"),
        (parse_effect, "advance", "is not an effect"),
        (parse_effect, "prepare 2", "is not an effect"),
        (parse_effect, "jar then jar", "exactly 1 effect, not 2"),
        (parse_effect, "", "exactly 1 effect, not 0"),
        (parse_reward, "jar then jar then jar", "0 to 2 effects, not 3"),
        (parse_reward, "jar then", "a blank is not an effect"),
        (parse_reward, "flip bowls", "unknown word 'flip'"),
        (parse_event, "gain 1 golden", "expected everyone: EFFECT"),
        (parse_event, "spill super", "is not an event's effect"),
        (parse_event, "discard level 3", "is not an event's effect"),
        (parse_event, "", "1 to 2 effects, not 0"),
        (parse_icons, "4 cakes", "1 to 3 icons, not 4"),
        (grammar.parse_line, "row 5", "row 1 to row 4"),
        (grammar.parse_level, "level 3", "from 1 to 2"),
        (grammar.parse_basic, "2 candy", "expected one of candy"),
        (grammar.parse_box, "bowl + leftovers", "a box holds one of"),
    ],
)
def test_a_refusal_names_its_cause(parse, text, cause):
    with pytest.raises(PackError, match=re.escape(cause)):
        parse(text)


@given(strategies.costs(), strategies.rewards, strategies.event_effects)
def test_the_wording_reads_back(cost, reward, event):
    assert parse_cost(str(cost)) == cost
    assert parse_reward(reward_text(reward)) == reward
    assert parse_event(event_text(event)) == event


@given(
    st.sampled_from(("gain", "everyone", "swap", "2")),
    st.lists(st.sampled_from((*grammar.EVENT_WORDS, *"012+x", "matching")) | st.text(), max_size=4),
)
def test_any_words_are_refused_or_mean_something_that_reads_back(first, rest):
    for parse, write in ((parse_cost, str), (parse_reward, reward_text), (parse_event, event_text)):
        try:
            meaning = parse(" ".join([first, *rest]))
        except PackError:
            continue
        assert parse(write(meaning)) == meaning
