"""Putting tasks on the agenda, and taking them off."""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import clear_record, copy_record
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.model.tasks import Reward, Task


@compiled
def push(table: Table, kind: int, seat: int) -> Task:
    """Push a new binding task, and return it so that its details can be set."""
    task = table.agenda[table.depth]
    table.depth += 1
    task.kind, task.seat, task.count, task.is_binding = kind, seat, 1, True
    return task


@compiled
def push_effect(table: Table, effect: Task, seat: int, is_binding: bool) -> None:
    task = table.agenda[table.depth]
    table.depth += 1
    copy_record(task, effect)
    task.seat, task.is_binding = seat, is_binding


@compiled
def push_reward(table: Table, reward: Reward, seat: int) -> None:
    for index in range(reward.count - 1, -1, -1):
        push_effect(table, reward.effects[index], seat, False)


@compiled
def pop(table: Table) -> None:
    table.depth -= 1
    clear_record(table.agenda[table.depth])


@compiled
def go_on(task: Task, kind: int, detail: int) -> None:
    """Turn a task into its next step, which can no longer be declined."""
    task.kind, task.is_binding = kind, True
    task.details[0] = detail
