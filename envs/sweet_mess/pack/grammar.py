"""Parsing the costs, effects and other phrases of a pack."""

import re

from pastryzoo.envs.sweet_mess.model import vocabulary
from pastryzoo.envs.sweet_mess.model.vocabulary import BASICS, GAINS, ICONS, LEVELS, LINES, SIDES
from pastryzoo.envs.sweet_mess.pack.mistakes import PackError, quoted
from pastryzoo.envs.sweet_mess.pack.spelling import (
    check_count,
    count_words,
    is_blank,
    parse_number,
    parse_word,
    split_words,
    spread,
)
from pastryzoo.envs.sweet_mess.pack.values import BoardEffect, Box, Cost, Effect, Reward

COST_WORDS = (*BASICS, "matching", "any")
EFFECT_WORDS = (
    *("gain", "swap", "draw", "jar", "take", "advance", "prepare", "then"),
    *GAINS,
    *("of", "your", "basic", "any", "golden", "tool", "from", "bowl", "leftovers", "all", "recipe"),
)
EVENT_WORDS = (
    *EFFECT_WORDS,
    *("everyone", "their", "refill", "spill", "flip", "clear", "fill", "with"),
    *("discard", "replace", "level"),
)

# For each kind: its phrase, as `split_words` leaves it, the highest count, and what is counted.
COUNTED_EFFECTS = {
    "swap": (r"swap(?: (\d+))?(?: basic)?", vocabulary.MAX_SWAP, "tokens to swap"),
    "gain golden": (r"gain(?: (\d+))? golden", vocabulary.MAX_GAIN_GOLDEN, "golden tokens"),
    "draw tools": (r"(?:draw|gain)(?: (\d+))? tool", vocabulary.MAX_DRAW_TOOLS, "tools"),
}
PLAIN_EFFECTS = {
    "jar": r"(?:take )?(?:1 )?jar",
    "take bowl": r"take (?:from )?(?:1 )?bowl",
    "take leftovers": r"take (?:from )?leftovers",
    "advance one": r"advance 1(?: recipe)?",
    "advance all": r"advance all(?: recipe)?",
    "prepare": r"prepare(?: 1)?(?: recipe)?",
}
BOARD_EFFECTS = {
    "refill bowls": r"refill bowl",
    "spill": rf"spill (?P<basic>{'|'.join(BASICS)})",
    "flip bowls": r"flip bowl",
    "clear leftovers": r"clear leftovers",
    "fill leftovers": rf"fill leftovers with (?P<basic>{'|'.join(BASICS)})",
    "discard level": r"discard level (?P<level>[12])",
    "replace level": r"replace level (?P<level>[12])",
}
A_CHOICE = r"(?:basic )?of (?:your |their )?choice|any(?: basic)?"
EFFECT_FORMS = (
    "gain N TOKEN, gain N golden, swap N, draw N tools, jar, take bowl, take leftovers, "
    "advance one, advance all, prepare"
)
EVENT_FORMS = (
    "everyone: EFFECT, refill bowls, spill BASIC, flip bowls, clear leftovers, "
    "fill leftovers with BASIC, discard level 1 (or 2), replace level 1 (or 2)"
)


def parse_cost(text: str) -> Cost:
    counted = count_words(split_words(text, COST_WORDS), COST_WORDS)

    def counts(wanted: str) -> list[int]:
        return [count for count, word in counted if word == wanted]

    cost = Cost(
        named=tuple(sum(counts(basic)) for basic in BASICS),
        groups=tuple(sorted(counts("matching"), reverse=True)),
        any=sum(counts("any")),
    )
    check_count(cost.total, 1, vocabulary.MAX_COST, "tokens in a cost")
    check_count(len(cost.groups), 0, vocabulary.MAX_GROUPS, "matching groups")
    for size in cost.groups:
        check_count(
            size, vocabulary.MIN_GROUP_SIZE, vocabulary.MAX_GROUP_SIZE, "tokens in a matching group"
        )
    types = sum(count > 0 for count in cost.named) + len(cost.groups)
    if types > len(BASICS):
        raise PackError(f"the cost needs {types} different basics, and there are {len(BASICS)}")
    return cost


def parse_effect(text: str) -> Effect:
    phrases = _phrases(text, EFFECT_WORDS)
    check_count(len(phrases), 1, 1, "effect")
    return _effect(phrases[0])


def parse_reward(text: str) -> Reward:
    phrases = _phrases(text, EFFECT_WORDS)
    check_count(len(phrases), 0, vocabulary.MAX_EFFECTS, "effects")
    return tuple(map(_effect, phrases))


def parse_event(text: str) -> tuple[Effect | BoardEffect, ...]:
    phrases = _phrases(text, EVENT_WORDS)
    check_count(len(phrases), 1, vocabulary.MAX_EFFECTS, "effects")
    effects: list[Effect | BoardEffect] = []
    for phrase in phrases:
        if board_effect := _board_effect(phrase):
            effects.append(board_effect)
        # In "everyone: swap 1 then jar", the second effect is everyone's too.
        elif phrase.startswith("everyone ") or (effects and isinstance(effects[-1], Effect)):
            effects.append(_effect(phrase.removeprefix("everyone ")))
        else:
            raise PackError(f"{quoted(phrase)} is not an event's effect; expected {EVENT_FORMS}")
    return tuple(effects)


def _phrases(text: str, valid: tuple[str, ...]) -> list[str]:
    if is_blank(text):
        return []
    return [phrase.strip("+ ") for phrase in " ".join(split_words(text, valid)).split("then")]


def _effect(phrase: str) -> Effect:
    for kind, (pattern, most, what) in COUNTED_EFFECTS.items():
        if match := re.fullmatch(pattern, phrase):
            count = int(match[1] or 1)
            check_count(count, 1, most, what)
            return Effect(kind, count)
    for kind, pattern in PLAIN_EFFECTS.items():
        if re.fullmatch(pattern, phrase):
            return Effect(kind)
    verb, *gained = re.sub(A_CHOICE, vocabulary.CHOICE, phrase).split(" ")
    if verb == "gain" and all(word in (*GAINS, "+", "x") or word.isdigit() for word in gained):
        tokens = spread(count_words(gained, GAINS), GAINS, 1, vocabulary.MAX_GAIN, "tokens to gain")
        return Effect("gain", len(tokens), tokens)
    if "+" in phrase:
        raise PackError(f"{quoted(phrase)} is not one effect; 'then' joins two effects")
    raise PackError(f"{quoted(phrase)} is not an effect; expected {EFFECT_FORMS}")


def _board_effect(phrase: str) -> BoardEffect | None:
    for kind, pattern in BOARD_EFFECTS.items():
        if match := re.fullmatch(pattern, phrase):
            found = match.groupdict()
            level = int(found["level"]) if "level" in found else None
            return BoardEffect(kind, found.get("basic"), level)
    return None


def parse_icons(text: str) -> tuple[str, ...]:
    return _listed(text, ICONS, 1, vocabulary.MAX_ICONS, "icons")


def parse_two_basics(text: str) -> tuple[str, ...]:
    return _listed(text, BASICS, 2, 2, "basics")


def _listed(
    text: str, valid: tuple[str, ...], fewest: int, most: int, what: str
) -> tuple[str, ...]:
    # A slash is no separator in a cost or a gain, where it may mean "or".
    counted = count_words(split_words(text.replace("/", "+"), valid), valid)
    return spread(counted, valid, fewest, most, what)


def parse_basic(text: str) -> str:
    return parse_word(text, BASICS)


def parse_level(text: str) -> int:
    return parse_number(re.sub(r"(?i)^level ?(?=.)", "", text), min(LEVELS), max(LEVELS))


def parse_optional_level(text: str) -> int | None:
    return None if is_blank(text) else parse_level(text)


def parse_optional_side(text: str) -> str | None:
    return None if is_blank(text) else parse_word(text, SIDES)


def parse_line(text: str) -> str:
    line = " ".join(split_words(text, ("row", "column")))
    if line not in LINES:
        raise PackError(f"expected row 1 to row 4 or column 1 to column 4, not {quoted(text)}")
    return line


def parse_box(text: str) -> Box:
    ingredient, other = vocabulary.INGREDIENT_ACTIONS, vocabulary.OTHER_ACTIONS
    actions = _listed(text, (*ingredient, *other), 2, 2, "actions")
    if actions[0] not in ingredient or actions[1] not in other:
        raise PackError(
            f"a box holds one of {', '.join(ingredient)} and one of {', '.join(other)}, "
            f"not {quoted(text)}"
        )
    return Box(*actions)
