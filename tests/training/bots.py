import os


class Lowest:
    def __init__(self, game, seed):
        pass

    def act(self, view):
        return view.legal_actions()[0]


class Broken(Lowest):
    def act(self, view):
        raise RuntimeError("out of flour")


class Tiring(Lowest):
    """Fails once it has made TEST_MOVES moves in this process. The agent itself never changes."""

    moves = 0

    def act(self, view):
        Tiring.moves += 1
        if Tiring.moves > float(os.environ["TEST_MOVES"]):
            raise RuntimeError("out of flour")
        return super().act(view)
