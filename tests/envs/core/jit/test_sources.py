"""Which edits change the key of cached code."""

import ast
import os
import sys
import time
from pathlib import Path

import pytest

from pastryzoo.envs.core.jit import sources

ROOT = Path(__file__).parents[4]


@pytest.fixture
def key(tmp_path, monkeypatch):
    """Writes files, and gives the key that a new process would find for the first of them."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))

    def key(files, folder="project"):
        for name, source in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(source)
        monkeypatch.syspath_prepend(tmp_path / folder)
        monkeypatch.setattr(sources, "_STARTED", time.time())
        sources._dependencies.cache_clear()
        sources._read.cache_clear()
        first = next(iter(files))
        name = first.removesuffix(".py").replace("/", ".")
        scope = {"__name__": name, "__package__": name.rpartition(".")[0]}
        return sources.source_digest(scope | {"__file__": str(tmp_path / folder / first)})

    return key


PACKAGE = {"bakery/rules.py": "", "bakery/__init__.py": "", "bakery/shop/__init__.py": ""}


@pytest.mark.parametrize(
    ("statement", "edited"),
    [
        ("import prices", "prices.py"),
        ("import os, prices as p", "prices.py"),
        ("from prices import *", "prices.py"),
        ("import bakery.shop.prices as p", "bakery/shop/prices.py"),
        ("import bakery.shop.prices", "bakery/shop/__init__.py"),
        ("from bakery.shop import (\n    prices as p,  # cheap\n)", "bakery/shop/prices.py"),
        ("from bakery.shop import PRICE", "bakery/shop/__init__.py"),
        ("from . import prices", "bakery/prices.py"),
        ("from .shop.prices import PRICE", "bakery/shop/prices.py"),
        ("if True:\n    import prices", "prices.py"),
        ("try:\n    from ... import prices\nexcept ImportError:\n    import prices", "prices.py"),
        ("def price():\n    import prices", "prices.py"),
    ],
)
def test_every_form_of_import_is_followed(key, statement, edited):
    files = PACKAGE | {"bakery/rules.py": statement}
    keys = [key(files | {edited: f"PRICE = {price}"}) for price in (7, 7, 8)]
    assert keys[0] == keys[1] != keys[2]
    assert key(files | {edited: "PRICE = 8", "bakery/unused.py": ""}) == keys[2]
    assert "bakery" not in sys.modules


def test_a_circle_of_imports_is_followed_to_its_end(key):
    files = {"game.py": "import oven", "oven.py": "import game, prices"}
    assert key(files | {"prices.py": "import oven"}) != key(files | {"prices.py": "PRICE = 7"})


def test_an_installed_game_follows_its_own_package_but_no_other_library(key):
    files = PACKAGE | {"bakery/rules.py": "import flour, bakery.shop", "flour.py": ""}
    first = key(files, "site-packages")
    assert key(files | {"flour.py": "PRICE = 8"}, "site-packages") == first
    assert key(files | {"bakery/shop/__init__.py": "PRICE = 8"}, "site-packages") != first


def test_comments_docstrings_and_layout_are_no_part_of_the_key(key):
    plain = key({"game.py": "def price(): return 7"})
    assert key({"game.py": '"Prices."\ndef price():\n    "Of a bun."\n    return 7  # p'}) == plain
    assert key({"game.py": "def price(): return '7'"}) != plain


def test_a_file_that_is_not_python_counts_by_its_bytes(key):
    files = {"game.py": "if False: import broken"}
    assert key(files | {"broken.py": "\0("}) != key(files | {"broken.py": "\0["})


def test_a_file_is_parsed_only_once(key, monkeypatch):
    first = key({"game.py": "PRICE = 7"})
    monkeypatch.setattr(sources, "_parse", None)
    assert key({"game.py": "PRICE = 7"}) == first


def test_there_is_no_key_without_files_that_match_the_running_code(key, tmp_path):
    assert sources.source_digest({"__name__": "__main__"}) is None
    assert sources.source_digest({"__name__": "__main__", "__file__": "<stdin>"}) is None
    first = key({"game.py": "import prices", "prices.py": ""})
    scope = {"__name__": "game", "__package__": "", "__file__": str(tmp_path / "project/game.py")}
    # A file from a machine whose clock is ahead has not been edited since.
    os.utime(tmp_path / "project/prices.py", (time.time() + 3600,) * 2)
    assert key({"game.py": "import prices"}) == first
    os.utime(tmp_path / "project/prices.py", (time.time(),) * 2)
    assert sources.source_digest(scope) is None


def test_only_one_folder_imports_numba_or_llvmlite():
    def imported(path):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module or ""

    folders = {
        path.parent.relative_to(ROOT).as_posix()
        for top in ("envs", "agents", "benchmarks", "training", "app", "examples")
        for path in (ROOT / top).rglob("*.py")
        if any(name.partition(".")[0] in ("numba", "llvmlite") for name in imported(path))
    }
    assert folders == {"envs/core/jit"}
