"""The compile cache, tried on a tiny package in processes of its own."""

import os
import subprocess
import sys
import textwrap

import pytest

from pastryzoo.envs.core.jit.compiling import compiled

NOTICE = "pastryzoo is compiling"
HEADER = "from pastryzoo.envs.core.jit.compiling import compiled, compiled_once\n"
FILES = {
    "__init__": "",
    "prices": "PRICE = 7\n",
    "rules": """
        from bakery.prices import PRICE

        @compiled
        def cost(count):
            return PRICE * count
        """,
    "generic": """
        def bill_for(rules):
            @compiled
            def bill(count):
                return rules.cost(count) + 1

            return bill
        """,
    "oven": """
        from bakery.rules import cost

        @compiled_once
        def tray(count):
            return cost(count) + 100

        @compiled_once
        def batch(count):
            return 2 * tray(count)

        @compiled
        def morning(count):
            return batch(count) + 1

        @compiled
        def evening(count):
            return batch(count) + tray(count)
        """,
    "shelf": """
        from pastryzoo.envs.core.jit.memory import scratch_ints
        from pastryzoo.envs.core.records import Record, int8

        class Shelf(Record):
            cakes = int8(2, 3)
            tins = int8(8)

        @compiled
        def cake(shelves, place):
            return shelves[0].cakes[0, place]

        @compiled
        def in_field(shelves, place):
            return cake(shelves, place)

        @compiled
        def in_row(shelves, place):
            shelves[0].cakes[0][place] = 1

        @compiled
        def in_scratch(shelves, place):
            return scratch_ints(3)[place]
        """,
}
BILL = "from bakery import generic, rules; print(generic.bill_for(rules)(2))"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "bakery").mkdir()
    for name, source in FILES.items():
        (tmp_path / "bakery" / f"{name}.py").write_text(HEADER + textwrap.dedent(source))

    def run(script, **settings):
        """What the script printed, and how often it said that it was compiling."""
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), **settings}
        result = subprocess.run(
            [sys.executable, "-B", "-c", script],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip(), result.stderr.count(NOTICE)

    return run


def test_code_is_kept_until_a_file_that_it_depends_on_is_edited(run, tmp_path):
    assert run(BILL) == ("15", 1)
    assert run(BILL) == ("15", 0)
    prices = tmp_path / "bakery" / "prices.py"
    times = prices.stat()
    prices.write_text(prices.read_text().replace("7", "8"))
    os.utime(prices, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert run(BILL) == ("17", 1)


def test_programs_from_different_processes_share_units(run, tmp_path):
    assert run("from bakery import oven; print(oven.morning(1))") == ("215", 1)
    assert run("from bakery import oven; print(oven.evening(1))") == ("321", 1)
    # A program's file has all that it needs, so the others may be dropped for want of use.
    for path in tmp_path.glob("cache/pastryzoo/*.code"):
        if not path.name.startswith(("morning", "evening")):
            path.unlink()
    both = "from bakery import oven; print(oven.evening(1), oven.morning(1), oven.batch(2))"
    assert run(both) == ("321 215 228", 1)


def test_a_rule_can_print_while_it_is_being_debugged(run, tmp_path):
    rules = tmp_path / "bakery" / "rules.py"
    rules.write_text(rules.read_text().replace("    return", "    print(count)\n    return"))
    for _ in range(2):
        assert run("from bakery import oven; print(oven.morning(3))")[0].split() == ["3", "243"]


def test_an_alias_is_not_taken_for_a_module(run, tmp_path):
    (tmp_path / "bakery" / "shop.py").write_text(
        HEADER + "from bakery import rules as shelf\nsale = compiled(lambda: shelf.cost(1))"
    )
    origins = (
        "from bakery import shop; print(shop.sale.origin);"
        "from bakery import shelf; from pastryzoo.envs.core import compiling; import importlib;"
        "compiling._source_digest.cache_clear(); print(importlib.reload(shop).sale.origin)"
    )
    before_its_import, after = run(origins)[0].split()
    assert before_its_import == after


def test_a_damaged_cache_is_compiled_anew(run, tmp_path):
    run(BILL)
    files = list(tmp_path.glob("cache/pastryzoo/*.code"))
    assert len(files) == 2
    for path in files:
        path.write_bytes(path.read_bytes()[:-100])
    assert run(BILL) == ("15", 1)


def test_code_runs_with_nowhere_to_write(run, tmp_path):
    # A file where the folder should be stops even a user whom permissions do not.
    (tmp_path / "cache").write_text("")
    before = set(tmp_path.rglob("*"))
    assert run(BILL) == ("15", 1)
    assert set(tmp_path.rglob("*")) == before


def test_bounds_checking_fires_even_with_unchecked_code_in_the_cache(run):
    script = """
from bakery import shelf
for reach in (shelf.in_field, shelf.in_row, shelf.in_scratch):
    try:
        reach(shelf.Shelf.blank()[0], {place})
        print("passed", end=" ")
    except IndexError:
        print("stopped", end=" ")
"""
    assert run(script.format(place=2), NUMBA_BOUNDSCHECK="0")[0].split() == ["passed"] * 3
    assert run(script.format(place=3), NUMBA_BOUNDSCHECK="1")[0].split() == ["stopped"] * 3


def test_a_closure_cannot_capture_what_the_cache_would_miss():
    prices = [7]
    with pytest.raises(TypeError, match="may capture"):
        compiled(lambda: prices[0])
