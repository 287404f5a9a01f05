"""A player's icons, and the award points to expect from them."""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.records import Record, Vector, int32
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BOTTOM_SHELF, ICON_COUNTS, ICONS, TOP_SHELF
from pastryzoo.envs.sweet_mess.observation.tensor import Observation, PlayerFeatures

_TOWARDS_TOP = (0.0, 0.2, 0.5, 1.0)
_TOWARDS_BOTTOM = (0.0, 0.35, 0.9)
_SPARE_ICON = 1.2


class Icons(Record):
    face_up: Vector = int32(ICONS)
    coming: Vector = int32(ICONS)
    """Face up or on the bench."""
    awards: int = int32()


@compiled
def count_icons(player: PlayerFeatures, icons: Icons) -> None:
    for icon_set in range(parts.ICON_SET_COUNT):
        if player.face_up[icon_set]:
            for icon in range(ICONS):
                icons.face_up[icon] += player.face_up[icon_set] * ICON_COUNTS[icon_set, icon]
    for icon in range(ICONS):
        icons.coming[icon] = icons.face_up[icon]
        for slot in range(parts.BENCH_SLOTS):
            icons.coming[icon] += player.bench[slot].icons[icon] * (1 - player.reserved_slot[slot])
        icons.awards += player.awards[TOP_SHELF, icon] + player.awards[BOTTOM_SHELF, icon]


@compiled
def rank_of(icons: Icons, icon: int) -> int:
    """The type that the player has most of is first."""
    rank = 0
    for other in range(ICONS):
        rank += icons.coming[other] + (other < icon) > icons.coming[icon]
    return rank


@compiled
def is_open(seen: Observation, player: PlayerFeatures, shelf: int, icon: int) -> bool:
    held = player.awards[shelf, 0] + player.awards[shelf, 1] + player.awards[shelf, 2]
    has_room = held < parts.SHELF_SIZES[shelf] and not player.awards[shelf, icon]
    return has_room and seen.tiles_left[icon] > 0


@compiled
def expected_points(seen: Observation, player: PlayerFeatures, icon: int, count: int) -> float:
    """A rough estimate of the award points that `count` icons of one type will bring."""
    count, points, tile = max(count, 0), 0.0, 0
    if is_open(seen, player, TOP_SHELF, icon):
        points = (seen.award_tiles[icon, 0] + parts.TOP_SHELF_POINTS) * _TOWARDS_TOP[min(count, 3)]
        count, tile = max(count - 3, 0), 1
    if is_open(seen, player, BOTTOM_SHELF, icon):
        points += seen.award_tiles[icon, tile] * _TOWARDS_BOTTOM[min(count, 2)]
        count = max(count - 2, 0)
    return points + _SPARE_ICON * count


@compiled
def gain_from(seen: Observation, icons: Icons, more: Vector, sign: int) -> float:
    """The change in the observer's expected points with these icons added (1) or removed (-1)."""
    gain, own = 0.0, seen.players[0]
    for icon in range(ICONS):
        if more[icon]:
            gain += expected_points(seen, own, icon, icons.coming[icon] + sign * more[icon])
            gain -= expected_points(seen, own, icon, icons.coming[icon])
    return gain


@compiled
def claimable(seen: Observation, player: PlayerFeatures, counts: Vector) -> tuple[int, int]:
    """About how many awards these icons pay for, and their points. Wild pairs are spent last."""
    left, total, awards, points, claimed = scratch_ints(ICONS), 0, 0, 0, 0
    for icon in range(ICONS):
        left[icon] = counts[icon]
        total += counts[icon]
    for turn in range(2 * parts.SHELVES * ICONS):
        if total < 2:
            break
        most_wild, award = divmod(turn, parts.SHELVES * ICONS)
        shelf, icon = divmod(award, ICONS)
        wild = max(parts.SHELF_PRICES[shelf] // 2 - left[icon], 0)
        price = parts.SHELF_PRICES[shelf] // 2 + wild
        is_paid = wild <= most_wild and price <= total and not claimed >> award & 1
        if is_paid and is_open(seen, player, shelf, icon):
            claimed, awards, total = claimed | 1 << award, awards + 1, total - price
            points += seen.award_tiles[icon, 0] + parts.TOP_SHELF_POINTS * (shelf == TOP_SHELF)
            left[icon] -= price - 2 * wild
    return awards, points
