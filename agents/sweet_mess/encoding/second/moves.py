"""The terms that `sweet_mess-2` adds. They read the afterstate that the first encoding found."""

from pastryzoo.agents.network.terms import Outputs, Terms, add
from pastryzoo.agents.sweet_mess.encoding import decoding, greedy, moves
from pastryzoo.agents.sweet_mess.encoding.board import NEXT, OWN, BoardValues
from pastryzoo.agents.sweet_mess.encoding.decoding import RESERVED, Decoded
from pastryzoo.agents.sweet_mess.encoding.icons import claimable, rank_of
from pastryzoo.agents.sweet_mess.encoding.inputs import PREPARING
from pastryzoo.agents.sweet_mess.encoding.moves import EFFECT_FEATURES, Afterstate, add_effect
from pastryzoo.agents.sweet_mess.encoding.second import room
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.sweet_mess.model import actions
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BOWLS, ICONS, NONE, TOKENS
from pastryzoo.envs.sweet_mess.observation.tensor import Observation

_outputs = Outputs()
_outputs.run(moves.OUTPUTS)
_CHANGE = _outputs.run(room.FEATURES)
_BONUS, _OTHER_SIDE = _outputs.run(EFFECT_FEATURES), _outputs.run(EFFECT_FEATURES)
_ICONS = _outputs.run(ICONS)
"""Ranked as in the inputs."""
_AWARDS, _AWARD_POINTS, _CAN_END, _NEXT_NEARNESS, _DENIED = (_outputs.run() for _ in range(5))
_AFFORDS = _outputs.run(2)
"""The best recipe after a box's action: if the box has prepare, and if it has not."""
_WORTH_TO_NEXT = _outputs.run(2)
"""Of a bowl, and of a display."""
_RICH_BOWLS = _outputs.run(2)
"""For the observer, and for the next player."""
_UNSTORED, _UNSTORED_WORTH, _TOKEN_WORTH, _TOKEN_NEEDED = (_outputs.run() for _ in range(4))
OUTPUTS = _outputs.count


@compiled
def describe_outcome(
    seen: Observation,
    decoded: Decoded,
    values: BoardValues,
    now: room.Room,
    terms: Terms,
    after: Afterstate,
) -> None:
    action = terms.action
    if actions.BOX <= action < actions.SPEND_GOLDEN:
        has_prepare = seen.board.boxes[(action - actions.BOX) // parts.BOX_ACTIONS, PREPARING]
        storage = after.storage if after.has_changed else decoded.now
        add(terms, _AFFORDS + 1 - has_prepare, 2 * storage.features[decoding.BEST_AFFORDABLE])
    elif actions.TOOL <= action < actions.DISCARD:
        tool, side = divmod(action - actions.TOOL, 2)
        add_effect(terms, _OTHER_SIDE, seen.tools[tool].effects[1 - side])
    elif actions.STORE <= action < actions.JAR:
        _describe_token(seen, decoded, terms, after, (action - actions.STORE) % TOKENS)
    if after.offer != NONE:
        _describe_recipe(seen, decoded, terms, after.offer)
    if after.source != NONE:
        add(terms, _WORTH_TO_NEXT + (after.source >= BOWLS), values.worths[NEXT, after.source])
    if after.emptied != NONE:
        for who in range(2):
            change = 0.0
            for bowl in range(BOWLS):
                change += after.values.worths[who, bowl] ** 2 - values.worths[who, bowl] ** 2
            add(terms, _RICH_BOWLS + who, change / 2)
    if after.has_changed:
        later = room.new_room()
        room.describe_room(seen, decoded, after.player, after.storage, after.source, later)
        for feature in range(room.FEATURES):
            add(terms, _CHANGE + feature, later.features[feature] - now.features[feature])


@compiled
def _describe_token(
    seen: Observation, decoded: Decoded, terms: Terms, after: Afterstate, token: int
) -> None:
    """One that is stored or paid. A store is followed by the rest of the tokens on offer."""
    add(terms, _TOKEN_WORTH, decoded.token_worths[OWN, token])
    if token != parts.SUPER:
        add(terms, _TOKEN_NEEDED, decoded.needed[token] / 2)
    unstored, worth = 0, 0.0
    for other in decoded.wanted:
        count = seen.task.on_offer[other] - (other == token)
        if count > 0 and terms.action < actions.PAY:
            count -= greedy.store_all(after.player.storage, other, count)
            unstored, worth = unstored + count, worth + count * decoded.token_worths[OWN, other]
    add(terms, _UNSTORED, unstored)
    add(terms, _UNSTORED_WORTH, 2 * worth)


@compiled
def _describe_recipe(seen: Observation, decoded: Decoded, terms: Terms, place: int) -> None:
    if place == RESERVED:
        return
    recipe, own, icons = seen.market[place], seen.players[0], decoded.icons
    add_effect(terms, _BONUS, recipe.bonus)
    counts = scratch_ints(ICONS)
    for icon in range(ICONS):
        counts[icon] = icons.coming[icon] + recipe.kind.icons[icon]
        add(terms, _ICONS + rank_of(icons, icon), recipe.kind.icons[icon])
    awards, points = claimable(seen, own, icons.coming)
    more_awards, more_points = claimable(seen, own, counts)
    add(terms, _AWARDS, more_awards - awards)
    add(terms, _AWARD_POINTS, (more_points - points) / 8)
    add(terms, _CAN_END, awards < parts.AWARDS_TO_END - icons.awards <= more_awards)
    offer, next_best = decoded.offers[place], 0.0
    for other in range(RESERVED):
        value = decoded.offers[other].next_nearness * decoded.offers[other].card.points
        next_best = max(next_best, value * (other != place))
    add(terms, _NEXT_NEARNESS, 2 * offer.next_nearness)
    add(terms, _DENIED, max(offer.next_nearness * offer.card.points - next_best, 0) / 3)
