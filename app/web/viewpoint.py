"""A replay as one onlooker follows it: a seat, a spectator, or whoever is to move."""

import bisect

from pastryzoo.app.web.review import Review

MOVER, SPECTATOR = "mover", "spectator"


class Viewpoint:
    """It counts only the moves that it notices, since their number could reveal a sealed bid."""

    def __init__(self, review: Review, name: str) -> None:
        seats = range(review.game.num_players)
        names = [*map(str, seats), MOVER, SPECTATOR]
        if name not in names:
            raise ValueError(f"the seat must be one of {', '.join(names)}")
        self.review, self.follows_mover = review, name == MOVER
        self.seat = int(name) if name.isdigit() else None
        self.seats = [each for each in seats if self.follows_mover or each == self.seat]
        """Those whose decisions it sees from the inside."""
        self._noticed = [
            made
            for made, stage in enumerate(review.stages)
            if self.follows_mover or stage.is_noticed_by(self.seat)
        ]
        self.length = len(self._noticed) - 1

    def actions_made(self, moves: int) -> int:
        """After so many of the moves that it noticed. More than there are is the end."""
        return self._noticed[moves] if moves < self.length else len(self.review.moves)

    def moves_noticed(self, made: int) -> int:
        return bisect.bisect_right(self._noticed, made) - 1

    def seat_at(self, made: int) -> int | None:
        return max(self.review.state(made).current_player, 0) if self.follows_mover else self.seat

    def verdict(self) -> str:
        replay = self.review.replay
        return replay._verdict() if self.follows_mover else replay._verdict_for(self.seat)
