import pytest

from tests.docs.test_readme import examples
from tools.doc_tables import PAGES, refreshed


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_no_page_is_stale(path):
    page = path.read_text(encoding="utf-8")
    assert refreshed(page) == page, "run python -m tools.doc_tables"


def test_a_stale_table_is_replaced_and_the_rest_is_kept(one_case):
    game = one_case.game
    for kind, expected in [
        ("actions", [f"`{game.action_name(action)}`" for action in (0, game.num_actions - 1)]),
        ("observation", [f"| `{name}` |" for name in game.observation_layout]),
    ]:
        opening, closing = (
            f"Text\n<!-- table: {game.name} {kind} -->\n",
            "<!-- end of table -->\nEnd",
        )
        page = refreshed(f"{opening}STALE\n{closing}")
        assert page.startswith(opening)
        assert page.endswith(closing)
        assert "STALE" not in page
        assert all(text in page for text in expected)


@pytest.mark.parametrize("page", ["api", "patissier", "sweet_mess", "packs", "playing"])
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch):
    found = examples(f"docs/{page}.md")
    monkeypatch.chdir(tmp_path)
    assert found
    for code in found:
        exec(code, {})
