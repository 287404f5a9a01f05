import re

from pastryzoo.envs.util import limits
from tests.support.paths import ROOT

LIMITS = [each for each in vars(limits).values() if isinstance(each, limits.Limit)]


def test_the_page_lists_every_limit():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `?(.*?)`? \| ([\d,]+) \|$", page, re.MULTILINE)
    listed = [(what.lower(), int(most.replace(",", ""))) for what, most in rows]
    assert listed == [(each.what.lower(), each.most) for each in LIMITS]


def test_every_limit_is_used_and_none_is_defined_elsewhere():
    folders = ("envs", "agents", "benchmarks", "training", "app")
    files = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    source = "".join(path.read_text(encoding="utf-8") for path in files if path.name != "limits.py")
    assert not re.search(r"\bLimit\(", source)
    names = [name for name, each in vars(limits).items() if each in LIMITS]
    assert [name for name in names if not re.search(rf"\b{name}\b", source)] == []
