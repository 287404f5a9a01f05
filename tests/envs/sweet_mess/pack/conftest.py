import pytest

from pastryzoo.envs.sweet_mess.pack.writer import copy_house


@pytest.fixture
def folder(tmp_path):
    """A copy of `house` to edit."""
    copy_house(tmp_path / "pack")
    return tmp_path / "pack"
