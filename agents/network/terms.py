"""Terms: how a network's outputs become the logits of the legal actions.

An action's logit is the sum of `output * value` over its terms, where a value is a feature of the
move. So one output, such as the weight on a recipe's cost, scores every move with that feature.
"""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Record, Row, float32, int16, int32, nested

MOST_TERMS = 8192
"""For one decision, even if every action were legal."""


class Term(Record):
    action: int = int16()
    output: int = int16()
    value: float = float32()


class Terms(Record):
    count: int = int32()
    action: int = int32()
    """The action that is being described."""
    listed: Row[Term] = nested(Term, MOST_TERMS)


@compiled
def add(terms: Terms, output: int, value: float) -> None:
    # Written in any case: a branch on the value would often be mispredicted.
    term = terms.listed[terms.count]
    term.action, term.output, term.value = terms.action, output, value
    terms.count += (value != 0) & (terms.count < MOST_TERMS - 1)


class Outputs:
    """Numbers a network's outputs as an encoding declares them."""

    def __init__(self) -> None:
        self.count = 0

    def run(self, length: int = 1) -> int:
        """The first of `length` new outputs."""
        self.count += length
        return self.count - length
