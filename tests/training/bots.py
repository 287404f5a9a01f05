class Lowest:
    def __init__(self, game, seed):
        pass

    def act(self, view):
        return view.legal_actions()[0]


class Broken(Lowest):
    def act(self, view):
        raise RuntimeError("out of flour")
