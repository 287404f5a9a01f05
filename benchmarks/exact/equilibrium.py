"""Solving a small 2-player game by the sequence-form linear program, for the agent `equilibrium`.

python -m pastryzoo.benchmarks.exact.equilibrium petit_four FILE
"""

from pathlib import Path

import numpy as np
import typer
from scipy import optimize, sparse

from pastryzoo.agents.equilibrium.agent import save_strategy
from pastryzoo.benchmarks.exact.tree import Floats, InformationStates, Tree
from pastryzoo.envs import load

_NOISE = 1e-9
"""The solver's numbers below this are zeros."""


def solve(tree: Tree) -> list[Floats]:
    """Each seat's probabilities in each of its information states."""
    if (seats := len(tree.seats)) != 2:
        raise ValueError(f"the linear program is for 2 players, not for {seats}")
    sequences, payoffs = (np.concatenate(each) for each in zip(*tree.endings, strict=True))
    sizes = [states.size for states in tree.seats]
    first = sparse.csr_array((payoffs[:, 0], tuple(sequences.T)), sizes)
    return [_safest(first, *tree.seats), _safest(-first.T, *reversed(tree.seats))]


def _safest(payoffs: sparse.sparray, own: InformationStates, rival: InformationStates) -> Floats:
    """The policy with the best worst case.

    The unknowns are its plan, and then the duals of the rival's constraints. The first of those is
    the value of the game.
    """
    own_flow, rival_flow = _flow(own), _flow(rival)
    duals = rival_flow.shape[0]
    solution = optimize.linprog(
        -np.eye(1, own.size + duals, own.size)[0],
        A_ub=sparse.hstack([-payoffs.T, rival_flow.T]),
        b_ub=np.zeros(rival.size),
        A_eq=sparse.hstack([own_flow, sparse.csr_array((own_flow.shape[0], duals))]),
        b_eq=np.eye(1, own_flow.shape[0])[0],
        bounds=[(0, None)] * own.size + [(None, None)] * duals,
    )
    if not solution.success:
        raise ValueError(f"the linear program failed: {solution.message}")
    plan = solution.x[: own.size]
    return own.policy(np.where(plan < _NOISE, 0, plan))


def _flow(states: InformationStates) -> sparse.sparray:
    """A plan times this is 1 and then zeros: each state's sequences add up to the one before it."""
    rows = np.r_[0, 1 + states.owners, 1 + np.arange(len(states))]
    columns = np.r_[np.arange(states.size), states.parents]
    signs = np.r_[np.ones(states.size), -np.ones(len(states))]
    return sparse.csr_array((signs, (rows, columns)))


def main(game: str, file: Path) -> None:
    """Solve GAME at 2 players, and write its equilibrium to FILE."""
    tree = Tree(load(game, num_players=2))
    observations = np.concatenate([states.shown()[0] for states in tree.seats])
    save_strategy(file, observations, np.concatenate(solve(tree)))


if __name__ == "__main__":
    typer.run(main)
