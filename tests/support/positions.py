import random

from pastryzoo.envs import load


def views(game, seed):
    """The mover's view at each decision of a game between players who like to get on."""
    chance, state = random.Random(seed), game.new_state(seed)
    while not state.is_over:
        yield state.view(state.current_player)
        legal = state.legal_actions()
        keen = [each for each in legal if "prepare" in game.action_name(each)]
        state.apply(chance.choice(keen or legal))


def view_with(game, *names):
    """The first view in which all these actions are legal."""
    wanted = set(map(game.parse_action, names))
    return next(
        view
        for seed in range(50)
        for view in views(game, seed)
        if wanted <= {*view.legal_actions()}
    )


def auction(kind, livres, opening=None):
    """player_0 is to bid, with that many livres, after player_1's opening move if there is one."""
    game = load("patissier", num_players=2)
    for seed in range(100):
        data = game.new_state(seed).to_dict()
        cards = [card for card in data["players"][0]["hand"] if card.endswith(kind)]
        if cards:
            for player in data["players"]:
                player["livres"] = livres
            state = game.state_from_dict(data)
            for name in ("take new", f"play {cards[0]}", *(opening or ["bid 1"])):
                state.apply(game.parse_action(name))
            return state
    raise AssertionError("no deal has such a card")
