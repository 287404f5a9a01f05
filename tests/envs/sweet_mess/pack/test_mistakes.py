import os
import random
from collections import Counter
from itertools import combinations_with_replacement

import pytest

from pastryzoo.envs.sweet_mess.model.vocabulary import BASICS
from pastryzoo.envs.sweet_mess.pack.board import can_be_turned
from pastryzoo.envs.sweet_mess.pack.reader import PackError, read_pack
from tests.envs.sweet_mess.pack.editing import mistakes_in, replace, rows_of, save, set_cell


def test_all_mistakes_are_listed_at_once_with_their_places(folder):
    set_cell(folder / "recipes.csv", 2, "cost", "2 choclate")
    set_cell(folder / "recipes.csv", 2, "points", "2.5")
    set_cell(folder / "recipes.csv", 3, "bonus", "")
    set_cell(folder / "bot_cards.csv", 5, "leftovers", "suoth")
    save(folder / "bot_cards.csv", [["Title"], [], *rows_of(folder / "bot_cards.csv")])
    (folder / "tools.csv").rename(folder / "tools.csv.txt")
    replace(folder / "board.toml", "head_start = ", "head_strat = ")
    replace(folder / "board.toml", '"candy / jelly",\n    "candy / cream"', '"candy / creem"')
    assert mistakes_in(folder) == [
        "tools.csv: the file is missing; is it 'tools.csv.txt'?",
        "recipes.csv, row 2, column cost: unknown word 'choclate'; did you mean 'chocolate'?",
        "recipes.csv, row 2, column points: expected a whole number from 0 to 50, not '2.5'",
        "recipes.csv, row 3, column bonus: a level 1 recipe needs a completion bonus",
        "bot_cards.csv, row 7, column leftovers: unknown word 'suoth'; did you mean 'south'?",
        "board.toml, key bowls: expected exactly 15 bowls, not 14",
        "board.toml, key bowls, item 1: unknown word 'creem'; did you mean 'cream'?",
        "board.toml, key robot.easy: unknown key 'head_strat'; did you mean 'head_start'?",
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("points", "pionts", "row 1: unknown column 'pionts'; did you mean 'points'?"),
        ("bonus", "bonus,copys", "row 1: unknown column 'copys'; did you mean 'copies'?"),
        ("points", "worth", "row 1: the column 'points' is missing"),
        ("bonus", "bonus,Cost", "row 1: the column 'cost' is there twice"),
        ("Jam Tart", "Tart, jam", "row 3: 7 cells under a header of 6; put quote marks"),
        ("Jam Tart", '"Jam Tart', "row 3: a cell that opens with a quote mark must close"),
        ("Jam Tart", "Small ones\nJam Tart", "row 3: only 'Small ones' is filled in"),
        ("Jam Tart", "", "row 3, column name: the name is missing"),
        ("Jam Tart", "J" * 61, "the name has 61 characters; the limit is 60"),
        ("Jam Tart", "J" * 201, "201 characters long; the limit is 200"),
        ("bonus", "bonus" + ",x" * 200, "more than 200 columns"),
    ],
)
def test_one_slip_in_a_sheet_gives_one_message(folder, old, new, cause):
    replace(folder / "recipes.csv", old, new)
    assert cause in mistakes_in(folder)[0]
    if '"' not in new:  # an open quote also swallows the cards below it
        assert len(mistakes_in(folder)) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2\nsprinkles = 3", "the pack has format 2"),
        ("golden = 28", "", "the key 'golden' is missing"),
        ("golden = 28", "golden = 28\nGOLDEN = 9", "the key 'golden' is given twice"),
        ("golden = 28", "golden = 3", "key golden: expected a whole number from 4 to 100"),
        ("golden = 28", "golden = true", "not a bool"),
        ("golden = 28", "golden = inf", "not 'inf'"),
        ("golden = 28", "golden = " + "9" * 30, "far too large"),
        ("golden = 28", "golden = 28,0", "(at line 6, column 12)"),
        ("golden = 28", "golden = " + "[\n" * 5000, "not valid TOML"),
        ("golden = 28", "a." * 600 + "a = 1", "a dotted key has more than 32 parts"),
        ("candy = 14", "candy = 61", "key tokens.candy: expected a whole number from 0 to 60"),
        ("candy = 14", "candy = 4", "can need 5 tokens (4 in the bowls and 1 for the players)"),
        ("super = 7", "super = 4", "can need 5 tokens (1 in the bowls and 4 for the players)"),
        ('["candy", "jelly"', '["candy", "candy"', "it lacks jelly"),
        ("north = 2", "north = 4", "key golden_spaces.north: expected a whole number from 1 to 3"),
        ("cake = [10, 8, 7, 6, 5, 4]", "cake = []", "1 to 16 award values, not 0"),
        ("cake = [10, 8, 7, 6, 5, 4]", "cake = 10", "expected a list"),
        ("cake = [10,", "cake = [51,", "key awards.cake, item 1: expected a whole number"),
        ("toque = [", 'toque = ["jar", ', "exactly 4 bonuses, not 5"),
        ("slot_3 =", "slot_4 =", "'slot_3' is missing; slots count down"),
        ("slot_3 =", "slot_6 =", "unknown key 'slot_6'"),
        ('"bowl + advance"', '"bowl + prepare"', "at least two boxes must hold leftovers"),
    ],
    ids=lambda text: text[:24],
)
def test_one_slip_on_the_board_gives_one_message(folder, old, new, cause):
    replace(folder / "board.toml", old, new)
    (mistake,) = mistakes_in(folder)
    assert mistake.startswith("board.toml")
    assert cause in mistake


def test_the_supply_must_cover_chefs_who_share_a_favourite(folder):
    (folder / "chefs.csv").write_text("name,favourite,copies\nTwin,candy,6\n")
    replace(folder / "board.toml", "candy = 14", "candy = 8")
    assert read_pack(folder).board.tokens[0] == 8
    replace(folder / "board.toml", "candy = 8", "candy = 7")
    assert "can need 8 tokens" in mistakes_in(folder)[0]


def test_bowls_that_cannot_be_turned_are_refused(folder):
    for other in ("jelly", "cream", "chocolate", "cherry"):
        replace(folder / "board.toml", f"candy / {other}", "candy / candy")
    assert "cannot be turned" in mistakes_in(folder)[0]


def test_the_proof_for_bowls_agrees_with_turning_them_every_way():
    generator = random.Random(0)
    pairs = list(combinations_with_replacement(BASICS, 2))
    verdicts = Counter()
    for _ in range(100):
        bowls = generator.choices(generator.sample(pairs, 12), k=15)
        showing = {()}
        for faces in bowls:
            showing = {
                tuple(sorted((*shown, face)))
                for shown in showing
                for face in faces
                if shown.count(face) < 3
            }
        possible = any(sorted(Counter(shown).values()) == [2, 2, 2, 3, 3, 3] for shown in showing)
        assert can_be_turned(bowls) == possible
        verdicts[possible] += 1
    assert min(verdicts[True], verdicts[False]) > 20


@pytest.mark.parametrize(
    ("file", "cards", "cause"),
    [
        ("recipes.csv", 4, "level 2 needs at least 4 recipes, not 0"),
        ("recipes.csv", 116, "level 1 has 121 cards with its events; the limit is 120"),
        ("recipes.csv", 5000, "more than 240 cards"),
        ("tools.csv", 3, "expected 4 to 100 cards, not 3"),
        ("chefs.csv", 25, "more than 24 cards"),
        ("bench_benefits.csv", 2, "expected 3 to 60 cards, not 2"),
        ("bot_cards.csv", 0, "expected 1 to 60 cards, not 0"),
    ],
)
def test_deck_sizes(folder, file, cards, cause):
    header, first, *_ = rows_of(folder / file)
    save(folder / file, [header, *[first] * cards])
    assert mistakes_in(folder)[0].startswith(f"{file}: {cause}")


def test_copies_count_towards_the_limit(folder):
    (folder / "chefs.csv").write_text("name,favourite,copies\nOne,candy,24\nTwo,jelly,1\n")
    assert mistakes_in(folder) == ["chefs.csv: expected 4 to 24 cards, not 25"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "found no header row with the columns name, favourite"),
        (b"PK\x03\x04...", "a spreadsheet workbook"),
        (b"name,favourite\n\x81\x8d", "not text in UTF-8"),
        (b"name,favourite\nRed\x1b[31m,\x1b[2J", "not text in UTF-8"),
        (b"\n" * 1_000_001, "larger than the limit of 1,000,000 bytes"),
    ],
    ids=["empty", "workbook", "binary", "control characters", "huge"],
)
def test_a_file_that_is_no_sheet(folder, content, cause):
    (folder / "chefs.csv").write_bytes(content)
    (mistake,) = mistakes_in(folder)
    assert mistake.startswith(f"chefs.csv: {cause}")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes here")
def test_a_pipe_is_not_waited_for(folder):
    (folder / "chefs.csv").unlink()
    os.mkfifo(folder / "chefs.csv")
    assert mistakes_in(folder) == ["chefs.csv: not a regular file"]


def test_two_files_for_one_list(folder):
    (folder / "bot cards.csv").write_text("")
    assert "keep one" in mistakes_in(folder)[0]


@pytest.mark.parametrize("source", ["", None, 3, "no such folder", "nul\0", __file__])
def test_a_source_that_is_no_folder(source):
    (mistake,) = mistakes_in(source)
    assert "a pack is 'house' or a folder" in mistake


def test_a_damaged_file_is_refused_or_gives_a_valid_pack(folder):
    generator = random.Random(0)
    accepted = Counter()
    for path in sorted(folder.iterdir()) * 20:
        original = path.read_bytes()
        cut = generator.randrange(len(original))
        noise = bytes(generator.choices(b'\0\n\xe9 ",;=[]+09', k=generator.randrange(3)))
        path.write_bytes(original[:cut] + noise + original[cut + generator.randrange(9) :])
        try:
            pack = read_pack(folder)
        except PackError:
            accepted[False] += 1
        else:
            accepted[True] += 1
            assert pack.from_dict(pack.to_dict()) == pack
        path.write_bytes(original)
    assert len(accepted) == 2
