"""The compile cache, tried on a tiny package in processes of its own."""

import os
import subprocess
import sys
import textwrap
import types

import pytest

from pastryzoo.envs.core.jit.compiling import compiled

NOTICE = "pastryzoo is compiling"
WARNING = "so every run compiles again"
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
USER = """
from bakery.shelf import Shelf, in_field

@compiled
def twice(shelves):
    return 2 * in_field(shelves, 0)
"""
BILL = "from bakery import generic, rules; print(generic.bill_for(rules)(2))"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "bakery").mkdir()
    for name, source in FILES.items():
        (tmp_path / "bakery" / f"{name}.py").write_text(HEADER + textwrap.dedent(source))

    def run(script, warnings=0, **settings):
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
        assert result.stderr.count(WARNING) == warnings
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


def test_callees_that_call_others_are_kept_too(run, tmp_path):
    run("from bakery import shelf; shelf.in_field(shelf.Shelf.blank()[0], 0)")
    (tmp_path / "user.py").write_text(HEADER + USER)
    run("import user; user.twice(user.Shelf.blank()[0])")
    assert len(list(tmp_path.glob("cache/pastryzoo/in_field_*"))) == 2


def test_a_rule_can_print_while_it_is_being_debugged(run, tmp_path):
    rules = tmp_path / "bakery" / "rules.py"
    rules.write_text(rules.read_text().replace("    return", "    print(count)\n    return"))
    for _ in range(2):
        assert run("from bakery import oven; print(oven.morning(3))")[0].split() == ["3", "243"]


GAME = """
import helper
from pastryzoo.envs.core.jit.compiling import compiled

@compiled
def cost():
    return helper.PRICE
"""


def test_functions_of_one_name_in_modules_that_import_each_other_are_told_apart(run, tmp_path):
    (tmp_path / "twins").mkdir()
    (tmp_path / "twins" / "__init__.py").write_text("from twins import one, two")
    for name, number in (("one", 1), ("two", 2)):
        source = f"{HEADER}import twins\n@compiled\ndef cost(count): return {number} * count"
        (tmp_path / "twins" / f"{name}.py").write_text(source)
    script = """
from bakery.generic import bill_for
from twins import one, two
print(one.cost(5), two.cost(5), bill_for(one)(5), bill_for(two)(5))
"""
    assert run(script)[0] == run(script)[0] == "5 10 6 11"


def test_a_lone_module_follows_its_helper_through_a_reload(run, tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "helper.py").write_text("PRICE = 7")
    script = """
import importlib, pathlib, game, helper
print(game.cost())
pathlib.Path("helper.py").write_text("PRICE = 8")
importlib.reload(helper)
print(importlib.reload(game).cost())
"""
    assert run(script)[0].split() == ["7", "8"]
    assert run("import game; print(game.cost())") == ("8", 1)


def test_a_file_that_is_replaced_by_an_older_one_leaves_no_stale_code(run, tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "helper.py").write_text("PRICE = 7")
    script = """
import os, pathlib, game
pathlib.Path("helper.py").write_text("PRICE = 80")
os.utime("helper.py", (1e9, 1e9))
print(game.cost())
"""
    assert run(script)[0] == "7"
    assert run("import game; print(game.cost())") == ("80", 1)


def test_code_with_no_file_runs_and_is_not_kept(run, tmp_path):
    (tmp_path / "helper.py").write_text("PRICE = 7")
    cell = "print(cost()); helper.PRICE = 8"
    as_rules = """
import sys
from bakery import generic
cost = compiled(lambda count: count)
print(generic.bill_for(sys.modules[__name__])(1))
"""
    assert run(GAME + cell + GAME + cell + as_rules)[0].split() == ["7", "8", "2"]
    assert all(path.name.startswith("source_") for path in tmp_path.glob("cache/*/*.code"))


def test_modules_made_at_run_time_are_told_apart_by_their_parts():
    def bill_for(price):
        rules = types.ModuleType("rules")
        rules.made_of, rules.PRICE = (price,), price

        @compiled
        def bill():
            return rules.PRICE

        return bill

    assert bill_for(7).origin == bill_for(7).origin != bill_for(8).origin


def test_a_damaged_cache_is_compiled_anew(run, tmp_path):
    run(BILL)
    files = list(tmp_path.glob("cache/pastryzoo/*.code"))
    assert {path.name.partition("_")[0] for path in files} == {"bill", "cost", "source"}
    for path in files:
        path.write_bytes(path.read_bytes()[:-100])
    assert run(BILL) == ("15", 1)


def test_with_nowhere_to_write_code_runs_and_the_user_is_told(run, tmp_path):
    # A file where the folder should be stops even a user whom permissions do not.
    (tmp_path / "cache").write_text("")
    before = set(tmp_path.rglob("*"))
    assert run(BILL, warnings=1) == ("15", 1)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_other_users_can_read_a_cache_in_the_home_folder(run, tmp_path):
    run(f"import os; os.umask(0o022); {BILL}", HOME=str(tmp_path), NUMBA_CACHE_DIR="~/shared")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("shared/*/*")} == {0o644}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_forked_while_another_thread_compiles_can_compile(run):
    script = f"""
import os, signal, threading, time
from numba.core.compiler_lock import global_compiler_lock
from bakery import generic, rules
is_held = threading.Event()
def compile_slowly():
    with global_compiler_lock:
        is_held.set()
        time.sleep(0.3)
threading.Thread(target=compile_slowly).start()
is_held.wait()
if not os.fork():
    signal.alarm(120)
    {BILL}
else:
    os.wait()
"""
    assert run(script)[0] == "15"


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
