"""Storage, payment and award claims by brute force, written from the rules alone.

A storage is seven lists of tokens: four singles, the quad, two pairs. Each function returns the
set of all results that the rules allow. Nothing here imports the engine.
"""

from collections import Counter
from itertools import combinations, permutations, product

BASICS = ("candy", "jelly", "cream", "chocolate", "cherry", "crumble")
SUPER = "super"
SIZES = (1, 1, 1, 1, 4, 2, 2)
SINGLES, PAIRS = slice(0, 4), slice(5, 7)


def canonical(storage):
    """The same for storages that differ only in which single, or which pair, is which."""
    slots = [tuple(sorted(slot)) for slot in storage]
    return (*sorted(slots[SINGLES]), slots[4], *sorted(slots[PAIRS]))


def is_legal_storage(storage):
    types = [set(slot) - {SUPER} for slot in storage]
    for column in (types[SINGLES], types[PAIRS]):
        if any(first & second for first, second in combinations(column, 2)):
            return False
    has_room = all(len(slot) <= size for slot, size in zip(storage, SIZES, strict=True))
    return has_room and all(len(basics) <= 1 for basics in types)


def with_tokens(storage, tokens):
    """Every storage with all of the tokens added."""
    results = {canonical(storage)}
    for token in tokens:
        tried = (
            [*before[:slot], (*before[slot], token), *before[slot + 1 :]]
            for before in results
            for slot in range(len(SIZES))
        )
        results = {canonical(after) for after in tried if is_legal_storage(after)}
    return results


def subsets(items):
    return (each for count in range(len(items) + 1) for each in combinations(items, count))


def without(items, taken):
    return tuple(sorted((Counter(items) - Counter(taken)).elements()))


def removals(storage):
    """Every `(storage left, tokens removed)`, the empty removal included."""
    by_slot = [set(subsets(sorted(slot))) for slot in storage]
    for taken in product(*by_slot):
        left = [
            (Counter(slot) - Counter(gone)).elements() if gone else slot
            for slot, gone in zip(storage, taken, strict=True)
        ]
        yield canonical(left), tuple(sorted(token for gone in taken for token in gone))


def bowl_picks(storage, tokens):
    """Every `(storage, tokens left in the bowl)`. At least one token is taken."""
    return {
        (after, without(tokens, taken))
        for taken in subsets(tokens)
        if taken
        for after in with_tokens(storage, taken)
    }


def leftover_picks(storage, spaces):
    """Every `(storage, the spaces afterwards)`. Any or all tokens may be left."""
    return {
        (after, tuple(None if space in taken else token for space, token in enumerate(spaces)))
        for taken in subsets([space for space, token in enumerate(spaces) if token])
        for after in with_tokens(storage, [spaces[space] for space in taken])
    }


def gains(storage, supply, wanted, in_full):
    """`wanted` holds tokens, or "choice" for any basic. A reward may be taken in part."""
    choices = [BASICS if token == "choice" else (token,) for token in wanted]
    parts = [choices] if in_full else subsets(choices)
    bundles = {tuple(sorted(tokens)) for part in parts for tokens in product(*part)}
    return {
        after
        for tokens in bundles
        if Counter(tokens) <= Counter(supply)
        for after in with_tokens(storage, tokens)
    }


def _tokens(storage):
    return Counter(token for slot in storage for token in slot)


def swaps(storage, supply, count, in_full):
    """Each swap returns a token to the supply, and stores one of a different basic."""
    pool = _tokens(storage) + Counter(supply)

    def swapped(before):
        held = _tokens(before)
        for slot, tokens in enumerate(before):
            for index, token in enumerate(tokens):
                less = [*before[:slot], tokens[:index] + tokens[index + 1 :], *before[slot + 1 :]]
                for basic in BASICS:
                    if basic != token and pool[basic] > held[basic]:
                        yield from with_tokens(less, [basic])

    stages = [{canonical(storage)}]
    for _ in range(count):
        stages.append({after for before in stages[-1] for after in swapped(before)})
    return stages[-1] if in_full else set().union(*stages)


def bills(named, groups, any_count, jars):
    """What can be due, as `(basics, "any" tokens)`, for each naming of the groups."""
    for types in permutations([basic for basic in BASICS if basic not in named], len(groups)):
        basics, unrestricted = Counter(named), any_count
        basics.update(dict(zip(types, groups, strict=True)))
        for jar in jars:
            if basics[jar]:
                basics[jar] -= 1
            elif unrestricted:
                unrestricted -= 1
        yield basics, unrestricted


def _readings(tokens, favourite, side):
    """What tokens can pay as, without the chef and with it."""
    yield list(tokens)
    fed, becomes = (favourite, [SUPER]) if side == "a" else (SUPER, [favourite, favourite])
    if fed in tokens:
        rest = list(tokens)
        rest.remove(fed)
        yield rest + becomes


def _pays_exactly(tokens, basics, unrestricted):
    if len(tokens) != basics.total() + unrestricted:
        return False
    for basic in basics.elements():
        payer = basic if basic in tokens else SUPER
        if payer not in tokens:
            return False
        tokens.remove(payer)
    return True


def payments(storage, named, groups, any_count, jars, favourite, side):
    """Every storage that is left after paying for a recipe."""
    dues, by_tokens = list(bills(named, groups, any_count, jars)), {}
    for left, tokens in removals(storage):
        by_tokens.setdefault(tokens, set()).add(left)
    return {
        left
        for tokens, results in by_tokens.items()
        if any(
            _pays_exactly(reading, *due)
            for due in dues
            for reading in _readings(tokens, favourite, side)
        )
        for left in results
    }


def _pays_for_award(cards, icon, price):
    icons = [each for card in cards for each in card]
    return any(
        matching + (len(icons) - matching) // 2 >= price
        for matching in range(icons.count(icon) + 1)
    )


def claims(cards, icon, shelf):
    """Every set of cards, each a tuple of icons, that may be flipped for an award."""
    price = {"top": 3, "bottom": 2}[shelf]
    return {
        tuple(sorted(flipped))
        for flipped in subsets(cards)
        if _pays_for_award(flipped, icon, price)
        and not any(
            _pays_for_award(fewer, icon, price) for fewer in combinations(flipped, len(flipped) - 1)
        )
    }
