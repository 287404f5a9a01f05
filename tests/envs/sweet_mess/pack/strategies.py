"""Hypothesis strategies for valid packs, drawn towards the limits and the awkward corners.

`write_pack(pack, folder)` writes files that read back as the same pack.
"""

import unicodedata
from itertools import cycle, islice

from hypothesis import strategies as st

from pastryzoo.envs.sweet_mess.model import vocabulary
from pastryzoo.envs.sweet_mess.model.vocabulary import BASICS, GAINS, ICONS, LEVELS, LINES, SIDES
from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.values import (
    BenchBenefit,
    Board,
    BoardEffect,
    BotCard,
    Box,
    Chef,
    Cost,
    Difficulty,
    Effect,
    Event,
    Recipe,
    Tool,
)
from pastryzoo.envs.sweet_mess.pack.writer import write_pack

__all__ = ["costs", "effects", "event_effects", "names", "packs", "rewards", "write_pack"]

AWKWARD_NAMES = (
    *("=1+1", "'=kept", "-", "@all", "# 1", "[bold]Tart[/]", "<b>&amp;", "{0}%s", "name"),
    *('9" Pie', 'Say "ah" , twice; a|b', "Crème brûlée", "大福", "کیک", "W" * 60),
)


def between(lowest, highest):
    """Whole numbers, with both ends likely."""
    return st.sampled_from((lowest, highest)) | st.integers(lowest, highest)


def tuples(elements, fewest, most):
    return st.lists(elements, min_size=fewest, max_size=most).map(tuple)


def sorted_words(order, fewest, most):
    words = tuples(st.sampled_from(order), fewest, most)
    return words.map(lambda drawn: tuple(sorted(drawn, key=order.index)))


def plain(*kinds):
    return st.sampled_from([Effect(kind) for kind in kinds])


def counted(kind, most):
    return st.builds(Effect, st.just(kind), st.integers(1, most))


basics = st.sampled_from(BASICS)
levels = st.sampled_from(LEVELS)
names = st.sampled_from(AWKWARD_NAMES) | st.text(
    st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=8
).map(lambda name: unicodedata.normalize("NFC", name))

gains = sorted_words(GAINS, 1, vocabulary.MAX_GAIN).map(
    lambda tokens: Effect("gain", len(tokens), tokens)
)
chains = plain("prepare", "advance all", "advance one")
effects = st.one_of(
    gains,
    counted("swap", vocabulary.MAX_SWAP),
    counted("gain golden", vocabulary.MAX_GAIN_GOLDEN),
    counted("draw tools", vocabulary.MAX_DRAW_TOOLS),
    plain("jar", "take bowl", "take leftovers"),
    chains,
)
board_effects = st.one_of(
    st.builds(BoardEffect, st.sampled_from(("refill bowls", "flip bowls", "clear leftovers"))),
    st.builds(BoardEffect, st.sampled_from(("spill", "fill leftovers")), basic=basics),
    st.builds(BoardEffect, st.sampled_from(("discard level", "replace level")), level=levels),
)
rewards = tuples(effects, 0, vocabulary.MAX_EFFECTS)
event_effects = tuples(effects | board_effects, 1, vocabulary.MAX_EFFECTS)


@st.composite
def costs(draw, most=vocabulary.MAX_COST):
    left = draw(between(1, most))
    groups = []
    for _ in range(draw(st.integers(0, vocabulary.MAX_GROUPS))):
        if left >= vocabulary.MIN_GROUP_SIZE:
            largest = min(left, vocabulary.MAX_GROUP_SIZE)
            groups.append(draw(st.integers(vocabulary.MIN_GROUP_SIZE, largest)))
            left -= groups[-1]
    types = draw(st.permutations(BASICS))[: draw(between(1, len(BASICS) - len(groups)))]
    named = list(islice(cycle(types), draw(between(0, left))))
    return Cost(
        tuple(map(named.count, BASICS)), tuple(sorted(groups, reverse=True)), left - len(named)
    )


@st.composite
def decks(draw, cards, size):
    """`size` cards made of a few designs, which keeps the largest decks quick to draw."""
    designs = draw(st.lists(cards, min_size=1, max_size=5))
    return tuple(islice(cycle(designs), draw(size)))


@st.composite
def bowls(draw):
    """Faces that make a legal set-up, with any backs, the same basic included."""
    faces = [*BASICS, *BASICS, *draw(st.permutations(BASICS))[:3]]
    pairs = [sorted((BASICS.index(face), BASICS.index(draw(basics)))) for face in faces]
    return tuple((BASICS[first], BASICS[second]) for first, second in sorted(pairs))


@st.composite
def boxes(draw):
    every = [
        Box(ingredient, other)
        for ingredient in vocabulary.INGREDIENT_ACTIONS
        for other in vocabulary.OTHER_ACTIONS
    ]
    always_open = [box for box in every if box.ingredient == "leftovers" or box.other == "advance"]
    chosen = [draw(st.sampled_from(choices)) for choices in (always_open, always_open, every)]
    return tuple(draw(st.permutations(chosen)))


@st.composite
def boards(draw, chefs, reward):
    favourites = [chef.favourite for chef in chefs]
    fewest_tokens = [*(4 + min(4, favourites.count(basic)) for basic in BASICS), 5]
    scarce = draw(st.booleans())

    def supply(fewest, most):
        return fewest if scarce else draw(between(fewest, most))

    stack = decks(between(0, vocabulary.MAX_AWARD_POINTS), between(1, vocabulary.MAX_AWARD_TILES))
    difficulty = st.builds(
        Difficulty,
        between(0, vocabulary.MAX_HEAD_START),
        between(0, vocabulary.MAX_DISCOUNT),
        between(0, vocabulary.MAX_ROBOT_BONUS),
    )
    slots = draw(between(1, vocabulary.MAX_BENCH_SLOTS))
    return Board(
        tokens=tuple(supply(fewest, vocabulary.MAX_TOKENS) for fewest in fewest_tokens),
        supply_order=tuple(draw(st.permutations(BASICS))),
        bowls=draw(bowls()),
        jars=draw(tuples(st.sampled_from((0, 1, 2, 3, 4, vocabulary.MAX_JARS)), 6, 6)),
        golden=supply(vocabulary.MIN_GOLDEN, vocabulary.MAX_GOLDEN),
        golden_spaces=draw(tuples(st.sampled_from((None, 0, 1, 2)), 4, 4)),
        awards=tuple(tuple(sorted(draw(stack), reverse=True)) for _ in ICONS),
        bench=draw(tuples(reward, slots, slots)),
        toque=draw(tuples(reward, 4, 4)),
        boxes=draw(boxes()),
        robot=draw(tuples(difficulty, 3, 3)),
    )


@st.composite
def packs(draw):
    # In a chained pack every reward prepares or advances, and recipes are cheap enough to follow.
    chained = draw(st.booleans())
    effect = chains if chained else effects
    links = st.tuples(chains, chains) | st.tuples(gains, chains)
    reward = links if chained else rewards
    bonus = links if chained else tuples(effects, 1, vocabulary.MAX_EFFECTS)
    cost = costs(most=draw(st.sampled_from((1, 2) if chained else (3, 6, vocabulary.MAX_COST))))

    recipes, events = (), ()
    for level in LEVELS:
        recipe = st.builds(
            Recipe,
            names,
            st.just(level),
            cost,
            between(0, vocabulary.MAX_POINTS),
            sorted_words(ICONS, 1, vocabulary.MAX_ICONS),
            bonus if level == 1 else reward,
        )
        event = st.builds(
            Event, names, st.just(level), event_effects | links if chained else event_effects
        )
        deck = draw(
            decks(recipe, between(vocabulary.MIN_LEVEL_RECIPES, vocabulary.MAX_LEVEL_CARDS))
        )
        recipes += deck
        events += draw(decks(event, between(0, vocabulary.MAX_LEVEL_CARDS - len(deck))))

    tool = st.builds(Tool, names, effect, effect)
    chef = st.builds(Chef, names, basics)
    benefit = st.builds(BenchBenefit, sorted_words(BASICS, 2, 2), reward)
    bot_card = st.builds(
        BotCard, names, st.sampled_from(LINES), st.sampled_from((None, *SIDES)), st.none() | levels
    )
    chefs = draw(decks(chef, between(vocabulary.MIN_CHEFS, vocabulary.MAX_CHEFS)))
    return Pack(
        board=draw(boards(chefs, reward)),
        recipes=recipes,
        events=events,
        tools=draw(decks(tool, between(vocabulary.MIN_TOOLS, vocabulary.MAX_TOOLS))),
        chefs=chefs,
        bench_benefits=draw(
            decks(benefit, between(vocabulary.MIN_BENCH_BENEFITS, vocabulary.MAX_BENCH_BENEFITS))
        ),
        bot_cards=draw(
            decks(bot_card, between(vocabulary.MIN_BOT_CARDS, vocabulary.MAX_BOT_CARDS))
        ),
    )
