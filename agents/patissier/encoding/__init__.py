"""Proud Patissier's encodings for networks."""

from pastryzoo.agents.patissier.encoding import first, second

ENCODINGS = [second.ENCODING, first.ENCODING]
"""The last is the default, since it is the quicker."""
