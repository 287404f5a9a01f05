import os

import pytest

from pastryzoo.envs.util import files
from pastryzoo.envs.util.limits import Limit


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    with files.replacing("~/new/a.txt") as file:
        file.write("12345")
    assert (tmp_path / "new" / "a.txt").read_text() == "12345"
    assert files.read_bytes("~/new/a.txt", Limit("bytes", 5)) == b"12345"


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/zero")
def test_a_file_without_end_is_refused():
    with pytest.raises(ValueError, match="larger than the limit"):
        files.read_bytes("/dev/zero", Limit("bytes", 1000))


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (1000, "old")])
def test_a_file_that_windows_finds_open_is_tried_again(refusals, content, tmp_path, monkeypatch):
    """Windows refuses with error 5 or 32, which Python raises as a PermissionError."""
    path, replace, errors = (
        tmp_path / "a.txt",
        os.replace,
        [PermissionError(13, "in use")] * refusals,
    )

    def refusing(*paths):
        if errors:
            raise errors.pop()
        replace(*paths)

    path.write_text("old")
    monkeypatch.setattr(files, "_IS_WINDOWS", True)
    monkeypatch.setattr(files.os, "replace", refusing)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    try:
        with files.replacing(path) as file:
            file.write("new")
    except PermissionError as error:
        assert (error.filename, content) == (str(path), "old")  # noqa: PT017
    assert [each.read_text() for each in tmp_path.iterdir()] == [content]


def test_a_file_in_a_read_only_folder_is_refused_before_any_work(tmp_path, monkeypatch):
    """Root may write anywhere, so the folder's mode is read here as for another user."""
    (tmp_path / "old.json").touch()
    monkeypatch.setattr(files.os, "access", lambda path, mode: path != tmp_path.resolve())
    for name in ("old.json", "new.json", "deeper/new.json"):
        with pytest.raises(PermissionError):
            files.check_writable(tmp_path.resolve() / name)
