"""Games that stretch the pictures, and a position for each kind of decision in them."""

import functools
import random

from pastryzoo.agents import make_agent
from pastryzoo.envs import load
from pastryzoo.envs.state import table_of
from pastryzoo.envs.sweet_mess.model.state import STEP_NAMES, Table
from pastryzoo.envs.sweet_mess.model.tasks import TASK_NAMES
from pastryzoo.envs.sweet_mess.pack.reader import read_pack
from tests.support.sampling import varied_action, without_history

MODULES = {"hands": True, "super_leftovers": True, "bench_benefits": True}
HOSTILE_NAMES = [
    '</text><script>alert("x")</script><img src=x onerror=a()>',
    "W" * 60,
    "&amp; ]]> <!-- ' \" {0} %s $(x) \ufffe",
    "抹茶のミルクレープと黒糖きなこのシフォンケーキ" * 2,
    "A very long name of many short words that will not fit in it",
    "Z" + "\u0301\u0302" * 25,
    "كعكة الشوكولاتة ﷽﷽﷽﷽ 🍰🍰",
]
LONG_REWARD = "gain 1 candy and 1 chocolate and 1 crumble and 1 of your choice then draw 2 tools"


def extreme_pack():
    """Hostile names, and the longest costs, rewards and bench that a pack may have."""
    pack = read_pack("house").to_dict()
    for cards in ("recipes", "events", "tools", "chefs", "bot_cards"):
        for number, card in enumerate(pack[cards]):
            card["name"] = HOSTILE_NAMES[number % len(HOSTILE_NAMES)]
    icons = ["cake", "pie", "confectionery"]
    for number, recipe in enumerate(pack["recipes"]):
        recipe |= {"points": 50, "bonus": LONG_REWARD}
        recipe["icons"] = " + ".join(icons[number // 3**place % 3] for place in range(3))
    for recipe in pack["recipes"][::4]:
        recipe["cost"] = "1 candy + 1 jelly + 1 cream + 1 cherry + 2 matching + 2 matching + 1 any"
    pack["recipes"][1]["cost"] = "12 any"
    for tool in pack["tools"][::2]:
        tool["first"] = LONG_REWARD.partition(" then")[0]
    for benefit in pack["bench_benefits"]:
        benefit["reward"] = LONG_REWARD
    board = pack["board"]
    board["bench"] = {f"slot_{slot}": LONG_REWARD for slot in range(6)} | {"slot_1": "advance one"}
    board["toque"], board["golden"] = [LONG_REWARD] * 4, 100
    board["awards"] = dict.fromkeys(icons, [50] * 16)
    board["golden_spaces"] = {"north": 1, "east": 3, "south": "none", "west": 2}
    return pack


TABLES = {
    "patissier-2": ("patissier", {"num_players": 2, "recall": "table"}),
    "patissier-4": ("patissier", {"num_players": 4}),
    "sweet_mess-solo": ("sweet_mess", {"num_players": 1}),
    "sweet_mess-2": ("sweet_mess", {"num_players": 2}),
    "sweet_mess-4-modules": ("sweet_mess", {"num_players": 4, **MODULES}),
    "sweet_mess-4-extreme": ("sweet_mess", {"num_players": 4, "pack": extreme_pack(), **MODULES}),
}


@functools.cache
def game_at(table):
    name, options = TABLES[table]
    return load(name, **options)


def legal_names(state):
    return [state.game.action_name(action) for action in state.legal_actions()]


def decision_of(state):
    if state.game.name == "sweet_mess":
        # From the record, since a dictionary for every move of a game would be slow.
        table = Table(table_of(state)[0])
        return (
            TASK_NAMES[table.agenda[table.depth - 1].kind]
            if table.depth
            else STEP_NAMES[table.step]
        )
    known = state.to_dict(0)
    card = known["played"] or ""
    is_special = known["phase"] == "effect" and card.startswith(("attack", "exchange", "sudden"))
    return known["phase"] + f" {card}" * is_special


@functools.cache
def decisions(table):
    """For each kind of decision, the position with the most kinds of legal action."""
    game, found = game_at(table), {}
    for seed in range(3):
        state, rng = game.new_state(seed), random.Random(seed)
        agent = make_agent("heuristic", game, seed)
        while True:
            kinds = {name.split()[0] for name in legal_names(state)}
            decision = decision_of(state)
            if len(kinds) >= found.get(decision, (0, None))[0]:
                found[decision] = (len(kinds), without_history(state))
            if state.is_over:
                break
            if rng.random() < 0.25 * seed:
                state.apply(varied_action(state, rng))
            else:
                state.apply(agent.act(without_history(state).view(state.current_player)))
    if game.name == "sweet_mess":
        found["discard tool"] = (1, too_many_tools(game))
    return {decision: state for decision, (_, state) in sorted(found.items())}


def too_many_tools(game):
    """Only a player who draws tools and never uses one has to discard."""
    state = game.new_state(0)
    while decision_of(state) != "discard tool":
        kept = [name for name in legal_names(state) if not name.startswith(("tool", "reserve"))]
        state.apply(game.parse_action(max(kept, key=lambda name: name.endswith("tool"))))
    return state
