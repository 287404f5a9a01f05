import os

# So that the human render mode opens no window on a machine that has a screen.
os.environ["MPLBACKEND"] = "agg"


def pytest_addoption(parser):
    parser.addoption(
        "--record",
        action="store_true",
        help="rewrite the recorded play-throughs, and add missing saved states",
    )
