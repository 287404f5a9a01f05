class Lowest:
    def __init__(self, game, seed):
        pass

    def act(self, view):
        return view.legal_actions()[0]


class Broken(Lowest):
    def act(self, view):
        raise RuntimeError("out of flour")


class Tiring(Lowest):
    """Fails once it has made `MOVES_LEFT` moves in this process."""

    def act(self, view):
        if next(MOVES_LEFT, None) is None:
            raise RuntimeError("out of flour")
        return super().act(view)


MOVES_LEFT = iter(())
