"""A game with the least that the kit asks for, and with what Petit Four has no use for: an option,
chance in mid-game, a tie-break, and nested, boolean and floating-point fields.

Each player twice rolls a die in secret or waits. The totals are shown at the end.
"""

import pydantic

from pastryzoo.envs import kit

ROLL, WAIT = range(2)
TURNS = 4


class Player(kit.Record):
    total: int = kit.int16()
    has_rolled: bool = kit.flag()
    unused: float = kit.float32()


class Table(kit.BaseTable):
    turn: int = kit.int8()
    players: list[Player] = kit.nested(Player, 2)


class Content(kit.BaseContent):
    faces: int = kit.int8()


class Observation(kit.Record):
    total: int = kit.feature("The observer's total", most=40)


class Options(kit.BaseOptions):
    faces: int = pydantic.Field(6, ge=1, le=20)


@kit.compiled
def deal(table, content, rng):
    table.current_player = 0


@kit.compiled
def allow_actions(table, content, legal):
    kit.allow_range(legal, ROLL, WAIT)


@kit.compiled
def apply(table, content, action, rng):
    if action == ROLL:
        player = table.players[table.current_player]
        player.total += 1 + kit.random_int(rng, content.faces)
        player.has_rolled = True
    table.turn += 1
    table.current_player = table.turn % 2 if table.turn < TURNS else kit.NOBODY


@kit.compiled
def observe(table, content, seat, seen):
    seen.total = table.players[seat].total


@kit.compiled
def resample(table, content, seat, rng):
    if table.turn < TURNS and table.players[1 - seat].has_rolled:
        table.players[1 - seat].total = 1 + kit.random_int(rng, content.faces)


@kit.compiled
def score(table, content, seat):
    return table.players[seat].total if table.turn == TURNS else 0


@kit.compiled
def later_seat_wins_ties(table, content, seat):
    return 2 * score(table, content, seat) + seat


class Dice(kit.BaseGame):
    name = "dice"
    title = "Dice"
    action_names = ("roll", "wait")
    options_model = Options
    rules = kit.Rules(
        table=Table,
        content=Content,
        observation=Observation,
        deal=deal,
        allow_actions=allow_actions,
        apply=apply,
        observe=observe,
        resample=resample,
        score=score,
        standing=later_seat_wins_ties,
    )

    def fill_content(self, content):
        content.faces = self.options["faces"]

    def rules_text(self):
        return "# Dice\n\nTwice, `roll` or `wait`. The higher total wins."

    def describe(self, table, seat):
        return {"turn": table.turn} | ({} if seat is None else {"total": table.players[seat].total})

    def validate(self, table):
        kit.require(0 <= table.turn <= TURNS, "there is no such turn")
