"""The fingerprints that folders of release 0.1.0 hold."""

from typing import Any

from pastryzoo.agents.runner.entrants import spec_of
from pastryzoo.agents.runner.identity import fingerprint_0_1


def fingerprint(source: Any) -> str:
    return fingerprint_0_1(source, spec_of(source))
