"""What each seat sees happen, as integers. `text/narration.py` tells the same in words."""

from collections.abc import Mapping
from typing import Any

from pastryzoo.envs.core.events import DEAL, FIRST_OWN_KIND, HIDDEN, MOVE, add_event
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.events import Detail, EventKind, layout_of, one_of
from pastryzoo.envs.sweet_mess.model import actions, notes, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.observation.labels import Catalogue
from pastryzoo.envs.sweet_mess.pack.values import reward_text


def event_layout(catalogue: Catalogue) -> Mapping[str, EventKind]:
    benefits = catalogue.pack.bench_benefits
    card, tool = one_of("card", catalogue.cards), one_of("tool", catalogue.tools)
    chef, bot_card = one_of("chef", catalogue.chefs), one_of("bot card", catalogue.bot_cards)
    bonus = one_of("bonus", [reward_text(each.reward) for each in benefits])
    front = one_of("front", [" and ".join(each.front) for each in benefits])
    token, basic = one_of("token", words.TOKENS), one_of("basic", words.BASICS)
    place, icon = one_of("place", parts.PLACE_NAMES), one_of("icon", words.ICONS)
    bowl, display = one_of("bowl", actions.BOWL_NAMES), one_of("display", words.SIDES)
    box, box_action = one_of("box", words.BOXES), one_of("box action", parts.BOX_ACTION_NAMES)
    task, action = one_of("task", tasks.TASK_NAMES), one_of("action", actions.ACTION_NAMES)
    side, point = one_of("side", parts.CHEF_SIDE_NAMES), one_of("point", actions.POINT_NAMES)
    shelf, effect = one_of("shelf", parts.SHELF_NAMES), one_of("effect", ("first", "second"))
    space, slot = Detail("space", parts.DISPLAY_SPACES - 1), Detail("slot", parts.BENCH_SLOTS - 1)
    round_, size = Detail("round", parts.MOST_ROUNDS + 1), Detail("size", words.MAX_GROUP_SIZE)
    count, tokens = Detail("count", parts.MOST_GOLDEN), Detail("tokens", parts.BOWL_SIZE)
    points = Detail("points", words.MAX_AWARD_POINTS + parts.TOP_SHELF_POINTS)
    toque = Detail("bonus", parts.TOQUE_BONUSES - 1)
    # Each name is that of a note in the journal.
    kinds: dict[str, tuple[Any, ...]] = {
        "dealt_chef": ("The seat is dealt its chef", chef),
        "chose_side": ("It chooses its chef's side", side),
        "began_round": ("A round begins", round_),
        "moved_marker": ("It moves its marker", box, box_action),
        "spent_golden": ("It spends a golden token on the box's other action", box_action),
        "chose_to_reserve": ("It chooses to reserve a recipe",),
        "chose_to_pay_reserved": ("It chooses to pay for its reserved recipe", card),
        "ended_turn": ("It ends its turn",),
        "stopped": ("It passes up an effect, or takes or pays no more", task, action),
        "moved_hand": ("It moves its hand", point),
        "picked_bowl": ("It picks a bowl", bowl),
        "picked_display": ("It picks a display of leftovers", display),
        "left_space": ("It leaves the token on a space of that display", space),
        "stored": ("It stores a token", token, place),
        "paid": ("It pays a token", token, place),
        "made_mess": ("It makes a mess; a blank bowl has no token", bowl, token),
        "gained_golden": ("It gains golden tokens", count),
        "drew_tool": ("It draws a tool, which only it sees", tool),
        "played_tool": ("It plays a tool", tool, effect),
        "discarded_tool": ("It discards a tool", tool),
        "shuffled_tools": ("The discarded tools become a new deck",),
        "chose_jar": ("It takes a jar", basic),
        "took_recipe": ("It takes a recipe", card, Detail("1 to reserve it", 1)),
        "named_group": ("It names the type of a matching group", basic, size),
        "prepared": ("It prepares a recipe", card),
        "placed": ("It puts a recipe on its bench", card, slot),
        "advanced_all": ("It advances its bench",),
        "advanced_one": ("It advances one recipe", card),
        "completed": ("It completes a recipe", card),
        "lost_reserved": ("It loses its reserved recipe", card),
        "began_claim": ("It claims an award", shelf, icon),
        "flipped": ("It flips a completed recipe", card),
        "took_award": ("It takes the award", icon, points),
        "chose_toque": ("It chooses a toque bonus", toque),
        "triggered_end": ("Its third award fixes the last round", round_),
        "gained_benefit": ("It gains the bench benefit", bonus),
        "showed_benefits": ("The bench benefits move along, and show new faces", bonus, front),
        "turned_up": ("A card is turned up for the market", card),
        "event": ("An event card takes effect", card),
        "turned_up_bot_card": ("The robot turns up a bot card", bot_card),
        "robot_emptied_bowl": ("The robot empties a bowl", bowl, tokens),
        "robot_cleared_display": ("The robot clears a display", display, tokens),
        "ended": ("The game is over", Detail("1 at the round limit", 1)),
    }
    own = {
        name: EventKind(FIRST_OWN_KIND + getattr(notes, name.upper()), *rest)
        for name, rest in kinds.items()
    }
    return layout_of(actions.ACTION_NAMES, own)


@compiled
def record(
    before: Table, after: Table, content: Content, action: int, observer: int, ring: Any
) -> None:
    if action != DEAL:
        # Such an action gives the tool's place in a sorted hand, which would hint at the others.
        is_hidden = actions.TOOL <= action < actions.HAND and observer != before.current_player
        add_event(ring, MOVE, before.current_player, HIDDEN if is_hidden else action, 0)
    for line in range(content.journal.count):
        note = content.journal.notes[line]
        what, seat, first, second = note[0], note[1], note[2], note[3]
        if what == notes.ADVANCED_ALL:
            # With an empty bench, nothing happened.
            if not first:
                continue
            first = 0
        elif what == notes.DREW_TOOL and observer != seat:
            first = HIDDEN
        # Only one face of a bench benefit shows, and the card's own number would tell the other.
        elif what == notes.GAINED_BENEFIT:
            first = content.benefits[first].back_design
        elif what == notes.SHOWED_BENEFITS:
            first = content.benefits[first].back_design
            second = content.benefits[second].front_design
        add_event(ring, FIRST_OWN_KIND + what, seat, first, second)
