"""Every relative link in the README and the docs leads to a file, and to a heading in it."""

import functools
import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@functools.cache
def html_of(page):
    return MarkdownIt().enable("table").render(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    found = []
    for heading in re.findall(r"<h\d>(.*?)</h\d>", html_of(page)):
        found.append(re.sub(r"<.*?>|&\w+;|[^\w\- ]", "", heading).lower().replace(" ", "-"))
    repeats = {f"{name}-{number}" for name in found for number in range(1, found.count(name))}
    return {*found, *repeats}


def links(page):
    """Each relative link as it is written, with its file and its anchor."""
    for link in re.findall(r'<\w+ [^>]*?\b(?:href|src)="([^"]*)"', html_of(page)):
        if not (url := urlsplit(link)).scheme:
            target = page.parent / unquote(url.path) if url.path else page
            yield link, target.resolve(), unquote(url.fragment)


def broken_links(page):
    return [
        link
        for link, target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_resolve(page):
    assert broken_links(page) == []


def test_the_readme_links_to_every_page():
    linked = {target for _, target, _ in links(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []


def test_broken_links_are_found(tmp_path):
    (tmp_path / "other.md").write_text("# The `house` pack's worth\n```sh\n# comment\n```\n")
    (tmp_path / "page.md").write_text(
        "# Top\n## Top\n[a](#top) [b](#top-1) [c](other.md#the-house-packs-worth) `[d](code.md)`\n"
        '[e](#top-2) [f](other.md#comment) [g](gone.md) <img width="9" src="gone.png">\n'
    )
    expected = ["#top-2", "other.md#comment", "gone.md", "gone.png"]
    assert broken_links(tmp_path / "page.md") == expected
