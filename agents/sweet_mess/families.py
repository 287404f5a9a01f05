"""Simple strategies for Sweet Mess. `showstopper` is kept out, to test generalisation."""

from functools import partial

from pastryzoo.agents.families import varied_style
from pastryzoo.agents.sweet_mess.heuristic.policy import choose
from pastryzoo.agents.sweet_mess.heuristic.style import Style as Parameters

__all__ = ["FAMILIES", "Parameters", "choose"]

FAMILIES = {
    name: partial(varied_style, names=[name]) for name in ("heuristic", "rusher", "preserver")
}
