"""Sweet Mess's `Guide` for the search: candidate moves, and where to evaluate."""

from pastryzoo.agents.search.guide import Candidates, Guide, propose, propose_any
from pastryzoo.agents.sweet_mess.heuristic.evaluation import evaluate
from pastryzoo.agents.sweet_mess.heuristic.lookahead import best_source
from pastryzoo.agents.sweet_mess.heuristic.policy import choose
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.worths import fill_context, new_context
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import next_legal
from pastryzoo.envs.core.rng import RNG
from pastryzoo.envs.sweet_mess.model import actions
from pastryzoo.envs.sweet_mess.model.components import BOWLS, LEVELS, ROW_SIZE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import BEFORE_ACTION, Table
from pastryzoo.envs.sweet_mess.rules.legality import legal_among

_OTHER_BOWLS = 5


@compiled
def widen(table: Table, content: Content, style: Style, rng: RNG, candidates: Candidates) -> None:
    legal, first = table.legal, next_legal(table.legal, 0)
    if _is_minor(first):
        return
    if actions.BOWL <= first < actions.LEFTOVERS:
        _propose_bowls(table, content, style, candidates)
        return
    if table.depth == 0:
        for move in range(actions.BOX, actions.TOOL):
            propose(candidates, legal, move)
        for move in range(actions.CLAIM, actions.FLIP):
            propose(candidates, legal, move)
        # Tools are on offer at every step. Trying them once a turn, and last, saves much time.
        if table.step != BEFORE_ACTION:
            return
    for level in range(LEVELS):
        # The right-most place gives a golden token.
        propose(candidates, legal, actions.RECIPE + (level + 1) * ROW_SIZE - 1)
    propose_any(table, content, style, rng, candidates)


@compiled
def _is_minor(first: int) -> bool:
    """Whether the lowest legal action is a chef's side, a discard, storing or paying."""
    return (
        first < actions.BOX
        or actions.DISCARD <= first < actions.HAND
        or actions.LEAVE <= first < actions.JAR
        or actions.MATCH <= first < actions.SLOT
    )


@compiled
def _propose_bowls(table: Table, content: Content, style: Style, candidates: Candidates) -> None:
    """The next best bowls by their tokens. The search weighs what their messes leave to rivals."""
    context = new_context()
    fill_context(context, table, content, style, table.current_player)
    bowls = legal_among(table, actions.BOWL, BOWLS)
    while bowls and candidates.count <= _OTHER_BOWLS:
        bowl = best_source(context, table, content, style, bowls, True)[1]
        bowls &= ~(1 << bowl)
        propose(candidates, table.legal, actions.BOWL + bowl)


@compiled
def is_settled(table: Table) -> bool:
    return table.depth == 0 and table.step == BEFORE_ACTION


# A turn has about 13 decisions, so a rollout sees the rest of this one and the next one or two.
GUIDE = Guide(choose, widen, evaluate, is_settled, simulations=64, horizon=22)
