from collections import Counter
from itertools import combinations

import pytest

from pastryzoo.envs.sweet_mess.model.vocabulary import (
    BASICS,
    BOARD_EFFECT_KINDS,
    EFFECT_KINDS,
    ICONS,
    LEVELS,
    LINES,
)
from pastryzoo.envs.sweet_mess.pack.reader import read_pack
from pastryzoo.envs.sweet_mess.pack.values import BoardEffect, Box, Effect

HOUSE = read_pack("house")


def at_level(cards, level):
    return [card for card in cards if card.level == level]


def evenly_spread(words, among):
    counts = Counter(words)
    return len({counts[word] for word in among}) == 1 and counts[among[0]] > 0


def test_the_components_are_those_of_the_rules():
    board = HOUSE.board
    assert board.tokens == (14, 14, 14, 14, 14, 14, 7)
    assert board.supply_order == BASICS
    assert board.bowls == tuple(combinations(BASICS, 2))
    assert (board.jars, board.golden, board.golden_spaces) == ((4,) * 6, 28, (1,) * 4)
    assert [len(set(stack)) for stack in board.awards] == [6, 6, 6]
    assert (len(board.bench), board.bench[0], board.bench[3]) == (4, (), (Effect("jar"),))
    assert board.boxes == (Box("bowl", "tool"), Box("leftovers", "prepare"), Box("bowl", "advance"))
    assert tuple(chef.favourite for chef in HOUSE.chefs) == BASICS
    assert (len(HOUSE.tools), len(HOUSE.bench_benefits), len(HOUSE.bot_cards)) == (24, 18, 14)
    assert {card.bowls for card in HOUSE.bot_cards} == set(LINES)


@pytest.mark.parametrize(("level", "tokens"), [(1, {5, 6, 7}), (2, {9, 10})])
def test_each_deck(level, tokens):
    recipes, events = at_level(HOUSE.recipes, level), at_level(HOUSE.events, level)
    assert len(recipes) + len(events) == 29
    assert 2 <= len(events) <= 5
    assert {recipe.cost.total for recipe in recipes} == tokens
    assert {len(recipe.icons) for recipe in recipes} == {level}


def test_points_follow_the_formula():
    for recipe in HOUSE.recipes:
        effort = 4 * sum(recipe.cost.named) + 3 * sum(recipe.cost.groups) + 2 * recipe.cost.any
        extras = 2 * len(recipe.icons) + 4 * len(recipe.bonus)
        assert recipe.points == effort // 2 - extras, recipe.name


@pytest.mark.parametrize("level", LEVELS)
def test_no_basic_or_icon_is_favoured_at_a_level(level):
    recipes, events = at_level(HOUSE.recipes, level), at_level(HOUSE.events, level)
    counts_by_basic = zip(*(recipe.cost.named for recipe in recipes), strict=True)
    assert len({tuple(sorted(counts)) for counts in counts_by_basic}) == 1
    assert evenly_spread((icon for recipe in recipes for icon in recipe.icons), ICONS)
    effects = [effect for event in events for effect in event.effects]
    assert evenly_spread(
        (effect.basic for effect in effects if isinstance(effect, BoardEffect)), BASICS
    )


def test_no_basic_is_favoured_by_the_rewards():
    for rewards in (
        [recipe.bonus for recipe in HOUSE.recipes],
        [tool.effects for tool in HOUSE.tools],
        [benefit.reward for benefit in HOUSE.bench_benefits],
    ):
        gained = (token for reward in rewards for effect in reward for token in effect.tokens)
        assert evenly_spread(gained, BASICS)
    assert evenly_spread((basic for card in HOUSE.bench_benefits for basic in card.front), BASICS)


def test_every_kind_of_effect_and_the_known_cost_are_used():
    assert {effect.kind for tool in HOUSE.tools for effect in tool.effects} == set(EFFECT_KINDS)
    in_events = {effect.kind for event in HOUSE.events for effect in event.effects}
    assert in_events > set(BOARD_EFFECT_KINDS)
    assert "2 candy + 1 jelly + 2 matching" in {str(recipe.cost) for recipe in HOUSE.recipes}


def test_no_two_cards_share_a_name():
    cards = [*HOUSE.recipes, *HOUSE.events, *HOUSE.tools, *HOUSE.chefs, *HOUSE.bot_cards]
    assert len({card.name for card in cards}) == len(cards)
