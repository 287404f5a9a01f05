"""Opponents, named by their specs in the tests."""

import os
import tempfile
import time


class First:
    def __init__(self, game, seed):
        self.games_begun = 0

    def reset(self):
        self.games_begun += 1

    def act(self, view):
        assert self.games_begun == 1
        return view.legal_actions()[0]


class Last(First):
    """It bids all that it has, in as many steps as that takes."""

    def act(self, view):
        return view.legal_actions()[-1]


class Broken(First):
    def act(self, view):
        raise RuntimeError("<b>out of flour</b>\x1b[2J")


class Offline(First):
    """Its service is down for the first two requests."""

    failures = 2

    def act(self, view):
        if self.failures:
            self.failures -= 1
            raise ConnectionError("the <b>bakery</b> is closed")
        return super().act(view)


class Wanderer(First):
    def act(self, view):
        os.chdir(tempfile.mkdtemp(dir=os.getcwd()))
        return super().act(view)


class Stuck(First):
    def act(self, view):
        time.sleep(600)
