import pytest

from pastryzoo.envs import load
from pastryzoo.envs.packs import read_pack, write_pack


def test_an_edited_dictionary_is_written_and_read_back(tmp_path):
    pack = read_pack("house")
    pack["recipes"][0]["points"] = 40
    write_pack(pack, tmp_path)
    assert read_pack(tmp_path) == pack != read_pack("house")
    assert load("sweet_mess", pack=tmp_path).pack_hash == load("sweet_mess", pack=pack).pack_hash
    with pytest.raises(FileExistsError):
        write_pack(pack, tmp_path)


def test_a_bad_dictionary_writes_nothing(tmp_path):
    pack = read_pack("house")
    pack["recipes"][0]["cost"] = "2 choclate"
    pack["tools"][3]["first"] = "fly"
    with pytest.raises(ValueError, match=r"(?s)did you mean 'chocolate'.*'fly'"):
        write_pack(pack, tmp_path / "new")
    assert list(tmp_path.iterdir()) == []
