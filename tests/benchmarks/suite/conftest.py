import pytest

from pastryzoo.benchmarks.suite import run_suite


@pytest.fixture(scope="session")
def result():
    return run_suite("heuristic", quick=True, tracks=["patissier-2", "sweet_mess-solo"], workers=1)
