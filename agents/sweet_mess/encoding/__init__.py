"""Sweet Mess's encodings for networks."""

from pastryzoo.agents.sweet_mess.encoding import first, second

ENCODINGS = [second.ENCODING, first.ENCODING]
"""The last is the default, since it is the quicker."""
