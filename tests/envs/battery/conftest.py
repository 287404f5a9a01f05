import pytest

from tests.support.cases import CASES, ONE_PER_GAME, SOAK_CASES


@pytest.fixture(
    params=[*CASES, *(pytest.param(case, marks=pytest.mark.soak) for case in SOAK_CASES)], ids=repr
)
def case(request):
    return request.param


@pytest.fixture(params=ONE_PER_GAME, ids=repr)
def one_case(request):
    return request.param
