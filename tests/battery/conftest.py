import pytest

from tests.battery.cases import CASES, ONE_PER_GAME


@pytest.fixture(params=CASES, ids=repr)
def case(request):
    return request.param


@pytest.fixture(params=ONE_PER_GAME, ids=repr)
def one_case(request):
    return request.param
