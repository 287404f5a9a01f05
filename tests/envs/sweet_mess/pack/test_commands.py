import pytest
from typer.testing import CliRunner

from pastryzoo.app.cli import main
from pastryzoo.app.commands.pack import app
from pastryzoo.envs.sweet_mess.pack.reader import PackError, read_pack
from tests.envs.sweet_mess.pack.editing import set_cell


def run(*arguments, charset="utf-8"):
    runner = CliRunner(charset=charset)
    return runner.invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def test_new_writes_a_copy_that_check_prints_in_full(tmp_path):
    folder = tmp_path / "packs" / "my pack"
    run("new", folder)
    printed = run("check", folder)
    house = read_pack("house")
    assert printed == run("check", "house")
    assert printed.endswith(f"hash: {house.hash}\n")
    assert "level 2 cards: 29 (recipes 24, events 5)" in printed
    assert "slot_3: jar" in printed
    for card in (*house.recipes, *house.events, *house.tools, *house.chefs, *house.bot_cards):
        assert card.name in printed


@pytest.mark.parametrize("target", [".", "recipes.csv"])
def test_new_never_overwrites(tmp_path, target):
    (tmp_path / "recipes.csv").write_text("my work")
    with pytest.raises(FileExistsError, match="name a new or empty folder"):
        run("new", tmp_path / target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my work"]


def test_a_folder_called_house_is_not_mistaken_for_the_built_in_pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "'./house'" in run("new", "house")
    set_cell(tmp_path / "house" / "chefs.csv", 2, "name", "Edited")
    assert "Edited" in run("check", "./house")


def test_check_raises_the_mistakes(folder):
    set_cell(folder / "chefs.csv", 2, "favourite", "candi")
    with pytest.raises(PackError, match="row 2, column favourite"):
        run("check", folder)


def test_a_comparison_says_which_pack_has_the_mistake(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("before", "after"):
        run("new", name)
    set_cell(tmp_path / "after" / "chefs.csv", 2, "favourite", "candi")
    assert main(["balance", "sweet_mess", "--option", "pack=before", "--versus", "pack=after"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("pastryzoo: after/chefs.csv, row 2, column favourite")


def test_names_are_printed_as_text_on_any_terminal(folder):
    set_cell(folder / "chefs.csv", 2, "name", "[bold]大[/red] :cake:")
    assert "[bold]大[/red] :cake:" in run("check", folder)
    assert r"[bold]\u5927[/red] :cake:" in run("check", folder, charset="ascii")
