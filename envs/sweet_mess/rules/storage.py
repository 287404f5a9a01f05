"""Storage, and the effects that only move tokens between it and the supply.

An *option* is a token and a place as one number, `place * TOKENS + token`, as in the `store` and
`pay` actions. Sets of options are bit masks. Of two pairs with the same contents, only the first
is offered.
"""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_record
from pastryzoo.envs.core.jit.rows import places_of, unpack_row
from pastryzoo.envs.core.legal import lowest_bit
from pastryzoo.envs.core.records import Record, Row, Vector, int8, int32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.components import NONE, PLACES, SLOT_OFFSET, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.state import Storage
from pastryzoo.envs.sweet_mess.model.tallies import tally_of
from pastryzoo.envs.sweet_mess.model.tasks import DETAILS, Task
from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_SWAP

_IN_EVERY_PLACE = sum(1 << place * TOKENS for place in range(PLACES))


@compiled
def anywhere(tokens: int) -> int:
    """The options for a set of tokens, in every place."""
    return tokens * _IN_EVERY_PLACE


@compiled
def tokens_of(options: int) -> int:
    return (
        options | options >> TOKENS | options >> 2 * TOKENS | options >> 3 * TOKENS
    ) & parts.ANY_TOKEN


@compiled
def present(counts: Vector) -> int:
    """The set of tokens of which a bowl, or the supply, has any."""
    return parts.ANY_TOKEN & ~places_of(counts, 0, TOKENS)


@compiled
def _type_of(storage: Storage, slot: int) -> int:
    """A slot's basic as a set, which is empty if it has none."""
    return (1 << storage.basic[slot] + 1) >> 1


@compiled
def _pairs_are_alike(storage: Storage) -> bool:
    first, second = parts.FIRST_PAIR + SLOT_OFFSET, parts.SECOND_PAIR + SLOT_OFFSET
    return (
        storage.basic[first] == storage.basic[second]
        and storage.supers[first] == storage.supers[second]
    )


@compiled
def storable(storage: Storage) -> int:
    """The options for storing a token."""
    taken, has_room = 0, False
    for slot in range(parts.SINGLES):
        taken |= _type_of(storage, slot)
        has_room |= storage.basics[slot] + storage.supers[slot] == 0
    options = parts.ANY_TOKEN & ~taken if has_room else 0
    for place in range(parts.QUAD, PLACES - _pairs_are_alike(storage)):
        slot = place + SLOT_OFFSET
        if storage.basics[slot] + storage.supers[slot] == parts.SLOT_SIZES[slot]:
            continue
        tokens = parts.ANY_TOKEN
        if storage.basic[slot] != NONE:
            tokens = _type_of(storage, slot) | 1 << SUPER
        elif place != parts.QUAD:
            tokens &= ~_type_of(storage, parts.FIRST_PAIR + parts.SECOND_PAIR - place + SLOT_OFFSET)
        options |= tokens << place * TOKENS
    return options


@compiled
def payable(storage: Storage) -> int:
    """The options for giving up a token."""
    options = 0
    for slot in range(PLACES + SLOT_OFFSET - _pairs_are_alike(storage)):
        tokens = _type_of(storage, slot) | int(storage.supers[slot] > 0) << SUPER
        options |= tokens << max(slot - SLOT_OFFSET, parts.SINGLE) * TOKENS
    return options


@compiled
def count_at(storage: Storage, option: int) -> int:
    """How many tokens a payable option stands for."""
    place, token = divmod(option, TOKENS)
    if place != parts.SINGLE:
        return (storage.supers if token == SUPER else storage.basics)[place + SLOT_OFFSET]
    supers = storage.supers
    return supers[0] + supers[1] + supers[2] + supers[3] if token == SUPER else 1


@compiled
def store(storage: Storage, option: int) -> None:
    place, token = divmod(option, TOKENS)
    slot = place + SLOT_OFFSET
    if place == parts.SINGLE:
        slot = 0
        while storage.basics[slot] + storage.supers[slot]:
            slot += 1
    if token == SUPER:
        storage.supers[slot] += 1
    else:
        storage.basic[slot] = token
        storage.basics[slot] += 1
    storage.totals[token] += 1


@compiled
def give_back(storage: Storage, supply: Vector, option: int) -> None:
    place, token = divmod(option, TOKENS)
    slot = place + SLOT_OFFSET
    if place == parts.SINGLE:
        slot = 0
        while (storage.supers[slot] == 0) if token == SUPER else (storage.basic[slot] != token):
            slot += 1
    if token == SUPER:
        storage.supers[slot] -= 1
    else:
        storage.basics[slot] -= 1
        if storage.basics[slot] == 0:
            storage.basic[slot] = NONE
    storage.totals[token] -= 1
    supply[token] += 1


# Gains and swaps, one token at a time. Such a task is finished when its count reaches 0.


@compiled
def trade_options(storage: Storage, supply: Vector, task: Task) -> int:
    """The options for the next token of a gain or a swap, even if the rest cannot follow."""
    if task.kind == tasks.SWAP:
        return payable(storage)
    token = task.details[0]
    if task.kind == tasks.SWAP_IN:
        wanted = parts.ANY_BASIC & ~(1 << token)
    else:
        wanted = parts.ANY_BASIC if token == parts.CHOICE else 1 << token
    return storable(storage) & anywhere(wanted & present(supply))


@compiled
def trade(storage: Storage, supply: Vector, task: Task, option: int) -> None:
    if task.kind == tasks.SWAP:
        give_back(storage, supply, option)
        task.kind, task.details[0] = tasks.SWAP_IN, option % TOKENS
        return
    store(storage, option)
    supply[option % TOKENS] -= 1
    if task.kind == tasks.SWAP_IN:
        task.kind = tasks.SWAP
    next_token(task)


@compiled
def next_token(task: Task) -> None:
    task.count -= 1
    # A loop would compile to `extrq`, which is very slow among AVX instructions.
    unpack_row(task.details, tally_of(task.details) >> 8, DETAILS)


class _Trial(Record):
    untried: int = int32()
    storage: Storage = nested(Storage)
    supply: Vector = int8(TOKENS)
    task: Task = nested(Task)


class _Trials(Record):
    at_depth: Row[_Trial] = nested(_Trial, 2 * MAX_SWAP + 1)


_new_trials = scratch_record(_Trials)


@compiled
def finishable(
    storage: Storage, supply: Vector, task: Task, count: int, one_is_enough: bool
) -> int:
    """The options from which `count` tokens of a gain, or swaps, can be carried through.

    A depth-first search. It seldom backtracks, and only where there are few options to try.
    """
    if count == 1 and task.kind != tasks.SWAP:
        return trade_options(storage, supply, task)
    trials = _new_trials().at_depth
    root = trials[0]
    copy_record(root.storage, storage)
    copy_record(root.task, task)
    for token in range(TOKENS):
        root.supply[token] = supply[token]
    root.task.count = count
    root.untried = trade_options(storage, supply, task)
    found = first = depth = 0
    while depth >= 0 and not (found and one_is_enough):
        trial = trials[depth]
        if trial.untried == 0:
            depth -= 1
            continue
        option = lowest_bit(trial.untried)
        trial.untried &= trial.untried - 1
        if depth == 0:
            first = option
        after = trials[depth + 1]
        copy_record(after, trial)
        trade(after.storage, after.supply, after.task, option)
        if after.task.count == 0:
            found |= 1 << first
            depth = 0
        else:
            after.untried = trade_options(after.storage, after.supply, after.task)
            depth += 1
    return found
