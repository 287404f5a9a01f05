"""Turning a pack into the records that compiled code reads."""

from collections.abc import Sequence
from typing import Any

from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.model.card_features import (
    BoardFeatures,
    EffectFeatures,
    RecipeFeatures,
)
from pastryzoo.envs.sweet_mess.model.content import Card, Content
from pastryzoo.envs.sweet_mess.model.tasks import Reward, Task
from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.values import Board, BoardEffect, Effect, Recipe
from pastryzoo.envs.sweet_mess.rules.payment import load_cost

_BOX_EFFECTS = {
    "bowl": Effect("take bowl"),
    "leftovers": Effect("take leftovers"),
    "tool": Effect("draw tools"),
    "prepare": Effect("prepare", 2),
    "advance": Effect("advance all"),
}


def number_of(name: Any, names: Sequence[Any]) -> int:
    return parts.NONE if name is None else names.index(name)


def load_pack(content: Content, pack: Pack, *, bench_benefits: bool, difficulty: str) -> None:
    """Fill in a content record whose seats and other options are already set."""
    _load_board(content, pack.board)
    _load_cards(content, pack)
    if bench_benefits:
        _load_benefits(content, pack)
    if content.num_players == 1:
        _load_robot(content, pack, difficulty)
    _describe_board(content.board_features, content, pack.board)


def _load_effect(task: Task, effect: Effect | BoardEffect) -> None:
    task.kind = tasks.TASK_NAMES.index(effect.kind)
    if isinstance(effect, Effect):
        task.count = effect.count
        task.details[: len(effect.tokens)] = [words.GAINS.index(token) for token in effect.tokens]
    elif effect.basic:
        task.details[0] = words.BASICS.index(effect.basic)
    elif effect.level:
        task.details[0] = words.LEVELS.index(effect.level)


def _load_reward(reward: Reward, effects: Sequence[Effect | BoardEffect]) -> None:
    reward.count = len(effects)
    for index, effect in enumerate(effects):
        _load_effect(reward.effects[index], effect)


def _load_board(content: Content, board: Board) -> None:
    content.tokens[:], content.jars[:], content.golden = board.tokens, board.jars, board.golden
    order = [words.BASICS.index(basic) for basic in board.supply_order]
    for basic, following in zip([parts.SUPER, *order], [*order, order[0]], strict=True):
        content.next_in_supply[basic] = following
    for bowl, faces in enumerate(board.bowls):
        content.bowl_faces[bowl] = [words.BASICS.index(face) for face in faces]
    content.icon_space[:] = [
        parts.NONE if space is None else space for space in board.golden_spaces
    ]
    if content.has_super_leftovers and content.icon_space[parts.NORTH] == parts.NONE:
        content.icon_space[parts.NORTH] = parts.DISPLAY_SPACES // 2
    for icon, tiles in enumerate(board.awards):
        content.award_tile_count[icon] = len(tiles)
        content.award_tiles[icon][: len(tiles)] = tiles
    content.bench_size = len(board.bench)
    for slot, reward in enumerate(board.bench):
        _load_reward(content.slot_rewards[slot], reward)
    for bonus, reward in enumerate(board.toque):
        _load_reward(content.toque[bonus], reward)
    for index, box in enumerate(board.boxes):
        content.boxes[index] = [
            parts.BOX_ACTION_NAMES.index(box.ingredient),
            parts.BOX_ACTION_NAMES.index(box.other),
        ]
    for index, name in enumerate(parts.BOX_ACTION_NAMES):
        _load_effect(content.box_actions[index], _BOX_EFFECTS[name])


def _load_cards(content: Content, pack: Pack) -> None:
    content.card_count = len(pack.recipes) + len(pack.events)
    for index, recipe in enumerate(pack.recipes):
        _load_recipe(content.cards[index], recipe)
        load_cost(content.costs[index], content.cards[index])
        _describe_recipe(content.recipe_features[index], recipe)
    for index, event in enumerate(pack.events, len(pack.recipes)):
        card = content.cards[index]
        card.level, card.is_event = words.LEVELS.index(event.level), True
        _load_reward(card.reward, event.effects)
    content.tool_count = len(pack.tools)
    for index, tool in enumerate(pack.tools):
        for side, effect in enumerate(tool.effects):
            _load_effect(content.tools[index].effects[side], effect)
            _describe_effects(content.tool_features[index].effects[side], [effect])
    content.chef_count = len(pack.chefs)
    content.favourites[: len(pack.chefs)] = [
        words.BASICS.index(chef.favourite) for chef in pack.chefs
    ]


def _load_recipe(card: Card, recipe: Recipe) -> None:
    cost = recipe.cost
    card.level, card.points = words.LEVELS.index(recipe.level), recipe.points
    card.named[:], card.any, card.total = cost.named, cost.any, cost.total
    card.groups[: len(cost.groups)] = cost.groups
    card.icon_set = parts.ICON_SETS.index(recipe.icons)
    _load_reward(card.reward, recipe.bonus)


def _load_benefits(content: Content, pack: Pack) -> None:
    content.benefit_count = len(pack.bench_benefits)
    fronts = [card.front for card in pack.bench_benefits]
    backs = [card.reward for card in pack.bench_benefits]
    for index, (front, back) in enumerate(zip(fronts, backs, strict=True)):
        benefit = content.benefits[index]
        benefit.front[:] = [words.BASICS.index(basic) for basic in front]
        benefit.front_design, benefit.back_design = fronts.index(front), backs.index(back)
        _load_reward(benefit.reward, back)
        _describe_effects(content.benefit_features[index], back)


def _load_robot(content: Content, pack: Pack, difficulty: str) -> None:
    robot = pack.board.robot[words.DIFFICULTIES.index(difficulty)]
    content.robot_head_start = robot.head_start
    content.robot_discount, content.robot_bonus = robot.discount, robot.bonus
    content.bot_card_count = len(pack.bot_cards)
    for index, bot_card in enumerate(pack.bot_cards):
        card = content.bot_cards[index]
        card.line = words.LINES.index(bot_card.bowls)
        card.display = number_of(bot_card.leftovers, words.SIDES)
        card.level = number_of(bot_card.recipe, words.LEVELS)


def _describe_effects(features: EffectFeatures, effects: Sequence[Effect]) -> None:
    for effect in effects:
        for token in effect.tokens:
            features.gains[words.GAINS.index(token)] += 1
        if not effect.tokens:
            features.others[words.EFFECT_KINDS.index(effect.kind) - 1] += effect.count


def _describe_recipe(features: RecipeFeatures, recipe: Recipe) -> None:
    features.kind.level[words.LEVELS.index(recipe.level)] = 1
    features.kind.icons[:] = [recipe.icons.count(icon) for icon in words.ICONS]
    cost = features.cost
    cost.named[:], cost.any, cost.points = recipe.cost.named, recipe.cost.any, recipe.points
    cost.groups[: len(recipe.cost.groups)] = recipe.cost.groups
    _describe_effects(features.bonus, recipe.bonus)


def _describe_board(features: BoardFeatures, content: Content, board: Board) -> None:
    for slot, reward in enumerate(board.bench):
        features.has_slot[slot] = 1
        _describe_effects(features.slot_rewards[slot], reward)
    for bonus, reward in enumerate(board.toque):
        _describe_effects(features.toque[bonus], reward)
    for box, pair in enumerate(content.boxes.tolist()):
        for action in pair:
            features.boxes[box, action] = 1
    for display, space in enumerate(content.icon_space.tolist()):
        if space != parts.NONE:
            features.icon_spaces[display * parts.DISPLAY_SPACES + space] = 1
    features.supply_order[:] = [board.supply_order.index(basic) for basic in words.BASICS]
    is_solo, has_benefits = content.num_players == 1, content.benefit_count > 0
    features.modules[:] = [content.has_super_leftovers, content.has_hands, has_benefits, is_solo]
    features.robot_discount, features.robot_bonus = content.robot_discount, content.robot_bonus
