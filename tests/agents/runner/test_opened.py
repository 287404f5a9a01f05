from pastryzoo.agents.runner.opened import files_read


def test_only_the_users_own_data_that_is_only_read_counts(tmp_path):
    names = ["net.pt", "log.txt", "bot.py", ".cache/refs", "site-packages/table.csv", "later.pt"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with files_read() as files:
        for name in names[:-1]:
            (tmp_path / name).read_bytes()
        (tmp_path / "log.txt").write_text("played")
    (tmp_path / "later.pt").read_bytes()
    assert files == [tmp_path / "net.pt"]
