"""Mistakes in a game's own records, which would otherwise give wrong observations."""

import pytest

from pastryzoo.envs.core.features import Layout, feature
from pastryzoo.envs.core.records import Record, int16, nested


def record(**fields):
    return type("Seen", (Record,), fields)


def test_every_field_of_an_observation_is_a_feature():
    with pytest.raises(TypeError, match=r"seats\.coins must be a feature"):
        Layout(record(turn=feature("Whose turn"), seats=nested(record(coins=int16()), 2)))


def test_the_longest_observation_is_laid_out_and_a_longer_one_is_refused():
    section = Layout(record(board=feature("Squares", 32_767))).sections["board"]
    assert section.index.tolist() == list(range(32_767))
    with pytest.raises(ValueError, match="at most 32767 values"):
        Layout(record(board=feature("Squares", 200, 200)))


@pytest.mark.parametrize("most", [0, 32_768])
def test_a_bound_that_a_count_cannot_hold_is_refused(most):
    with pytest.raises(ValueError, match="'Coins': most must be from 1 to 32767"):
        feature("Coins", most=most)


@pytest.mark.parametrize("name", ["blank", "dtype", "fields", "raw"])
def test_a_field_cannot_hide_what_every_record_has(name):
    with pytest.raises(TypeError, match=f"cannot have a field named '{name}'"):
        record(**{name: int16()})
