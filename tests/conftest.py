def pytest_addoption(parser):
    parser.addoption(
        "--record",
        action="store_true",
        help="rewrite the play-throughs in tests/playthroughs, and add missing saved states",
    )
