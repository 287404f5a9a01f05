import subprocess
import sys

from pastryzoo.envs.sweet_mess import engine
from pastryzoo.envs.sweet_mess.pack import reader

RULES = ("apply", "deal", "observe", "resample")


def test_the_compiled_code_is_the_same_whether_or_not_a_pack_was_read_first():
    """The key follows imports on disk, so what happens to be imported has no bearing on it."""
    keys = set()
    for first in (reader, engine):
        script = (
            f"import {first.__name__}; import {engine.__name__} as engine;"
            f"print(*(getattr(engine, name).origin for name in {RULES}))"
        )
        keys.add(subprocess.check_output([sys.executable, "-c", script]))
    (key,) = keys
    assert b"None" not in key
