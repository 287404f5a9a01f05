"""The folder of an arena or a match: the run that it holds, its games, and its files."""

import contextlib
import dataclasses
from collections.abc import Callable, Generator
from typing import Any

from pastryzoo.agents.network.shipped import FIRST_RELEASE
from pastryzoo.benchmarks.arena import growth, resuming
from pastryzoo.benchmarks.arena.games_csv import write_games
from pastryzoo.benchmarks.arena.growth import Size
from pastryzoo.benchmarks.arena.store import STORE_FILE, Store, describe
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import Numbers, Schedule
from pastryzoo.benchmarks.results import Comparison, PathLike
from pastryzoo.envs.util.files import check_writable, remove_drafts, user_path

OUTPUTS = GAMES_FILE, RESULTS_FILE, REPORT_FILE = "games.csv", "results.json", "report.html"

Play = Callable[..., Generator[Block]]
"""`play_blocks`, with all but its contest and its `first` game given."""


class Folder:
    """Nothing is written until a new game is asked for, so a refusal changes nothing."""

    contest: Contest
    """With the folder's own seed, schedule and order of agents, once it is open."""
    sizes: list[Size]

    def __init__(self, out: PathLike) -> None:
        self.path = user_path(out)
        self.store = Store(self.path)
        for name in (STORE_FILE, *OUTPUTS):
            check_writable(self.path / name)
            if (self.path / name).exists() and not self.store.path.exists():
                raise ValueError(
                    f"{self.path} has a {name} that is not from this run; choose another folder"
                )
        is_made = self.store.path.exists() and self.store.path.stat().st_size
        self._stored = self.store.description() if is_made else {}
        self.played = self.store.games_played() if is_made else 0
        self.was_finished = bool(self.played) and self.played == self._stored["games"]
        self._kept_warnings = list(self._stored.get("warnings", ())) if self.played else []
        """Doubts about stored games, which stay with them once others are added."""

    def open(
        self, contest: Contest, size: Size, *, fresh: bool, assume_unchanged: bool, **settings: bool
    ) -> Contest:
        """Fit a contest to the stored games, or raise a ValueError that says why it does not fit.

        `contest` is as an empty folder would play it. `settings` are those that only a match has.
        """
        self.contest, self.sizes, self._assume_unchanged = contest, [size], assume_unchanged
        self._settings: dict[str, Any] = {"fresh": fresh}
        self._settings |= {key: True for key in settings if settings[key]}
        if not self.played:
            return contest
        stored = self._stored
        run = describe(contest) | self._settings
        if fresh and stored.get("fresh"):
            run["seed"] = stored["seed"]
        if difference := resuming.difference(stored, run):
            raise self._different(difference)
        self._settings["fresh"] = bool(stored.get("fresh"))
        self._resize(size)
        self._keep_earlier_agents()
        known = self.contest.entrants[: self._known]
        doubts = dict(resuming.doubted(stored, known))
        if doubts and not assume_unchanged:
            doubt = next(iter(doubts.values()))
            raise ValueError(f"{self.path} {doubt}; choose another folder, or {resuming.ASSUME}")
        self._kept_warnings += [
            f"{name} is assumed to be the agent of the stored games" for name in doubts
        ]
        self._kept_warnings += [
            f"{name} may have changed since pastryzoo {stored['pastryzoo']} played these games: "
            "that release did not record enough to tell"
            for name in resuming.weakly_identified(stored, known)
            if self.was_finished and name not in doubts
        ]
        return self.contest

    @property
    def is_replanned(self) -> bool:
        """Whether the schedule is a new one, and not that of a run which was begun."""
        return not self.played or self.contest.schedule != self.store.schedule()

    def new_blocks(self, contest: Contest, play: Play) -> Generator[Block]:
        """Play and store the games that are missing. `contest` is the folder's, with any looks."""
        if self.played < contest.schedule.games or self.is_replanned:
            self._claim(play)
        with contextlib.closing(play(contest, first=self.played)) as blocks:
            for block in blocks:
                self.store.add(block)
                yield block

    def end_early(self, schedule: Schedule) -> None:
        """Record that the run is complete with the games that it has."""
        shorter = {"games": schedule.games, "deals": schedule.deals, "schedule": schedule.to_dict()}
        self.contest = dataclasses.replace(self.contest, schedule=schedule)
        self.store.claim(self.store.description() | self._settings | shorter, schedule.games)

    def amended(self, fields: dict[str, Any]) -> dict[str, Any]:
        """A result's fields, with the release that played the games, and the folder's warnings."""
        unknown = [
            f"{each.name} cannot be identified, so a change to it goes unnoticed"
            for each in self.contest.entrants
            if each.fingerprint is None
        ]
        warnings = dict.fromkeys([*fields["warnings"], *unknown, *self._kept_warnings])
        release = self.store.description()["pastryzoo"]
        return fields | {"pastryzoo": release, "warnings": tuple(warnings)}

    def write(self, result: Comparison, tables: Numbers | None = None) -> None:
        """Write the games and the result. `tables` are those that it counts, if not all."""
        for name in OUTPUTS:
            remove_drafts(self.path / name)
        schedule, names = self.contest.schedule, self.contest.names
        write_games(self.path / GAMES_FILE, schedule, names, self.store.blocks(), tables)
        result.save(self.path / RESULTS_FILE)

    def _resize(self, size: Size) -> None:
        stored, contest, schedule = self._stored, self.contest, self.store.schedule()
        sizes = [Size(*each) for each in stored.get("sizes", ())]
        sizes = sizes or [Size(len(stored["agents"]), stored["games"])]
        sizes = growth.begun(sizes, schedule, self.played)
        self._known = sizes[-1].agents
        known, entrants = stored["agents"][: self._known], contest.entrants
        if contest.names != known:
            # Only an arena that has gained agents takes them in any order.
            may_differ = schedule.purpose == "arena" and len(entrants) > sizes[0].agents
            if not (may_differ and set(known) <= set(contest.names)):
                raise self._different(resuming.unlike("agents", known, contest.names))
            order = list(dict.fromkeys([*known, *contest.names]))
            entrants = tuple(sorted(entrants, key=lambda each: order.index(each.name)))
        if not (resized := growth.resized(sizes, size, schedule, self.played)):
            fewer = resuming.unlike("games", sizes[-1].games, size.games)
            raise self._different(f"{fewer}, and {self.played:,} are played")
        self.sizes, schedule = resized
        self.contest = dataclasses.replace(contest, entrants=entrants, schedule=schedule)

    def _keep_earlier_agents(self) -> None:
        """A run goes on with the `ppo` and `champion` of the release that began it."""
        contest = self.contest
        if earlier := resuming.earlier_agents(self._stored, contest):
            self._settings[resuming.EARLIER_AGENTS] = list(earlier)
            entrants = tuple(earlier.get(each.name, each) for each in contest.entrants)
            self.contest = dataclasses.replace(contest, entrants=entrants)

    def _different(self, difference: str) -> ValueError:
        return ValueError(
            f"{self.path} holds a different run: {difference}; "
            "repeat that run to resume it or to add to it, or choose another folder"
        )

    def _claim(self, play: Play) -> None:
        stored = self._stored
        run: dict[str, Any] = describe(self.contest) | self._settings
        if self.contest.schedule.stages:
            run["sizes"] = self.sizes
        if self.played and stored["pastryzoo"] != run["pastryzoo"]:
            self._check_release(play)
        elif self.played:
            run["fingerprints"][: self._known] = stored["fingerprints"][: self._known]
        if self.was_finished and stored.get("fresh"):
            self._kept_warnings.append(
                "games were added after the fresh seed was shown, so an agent may know their deals"
            )
        self._kept_warnings += [
            f"{name} plays as in pastryzoo {FIRST_RELEASE}, which made the folder"
            for name in run.get(resuming.EARLIER_AGENTS, ())
        ]
        run["warnings"] = list(dict.fromkeys(self._kept_warnings))
        self.store.create(run)
        self.store.claim(run, self.played)

    def _check_release(self, play: Play) -> None:
        """Built-in agents may change between releases, and their fingerprints would not."""
        release, contest, blocks = self._stored["pastryzoo"], self.contest, self.store.blocks()
        remedy = f"choose another folder, or {resuming.ASSUME}"
        if self._assume_unchanged:
            pass
        elif not self.was_finished:
            if (game := resuming.first_to_differ(blocks, play(contest))) is None:
                return
            raise ValueError(
                f"{self.path} was begun by pastryzoo {release}, and its agents now play game "
                f"{game} differently; finish it with {release}, {remedy}"
            )
        elif changed := resuming.first_changed_move(contest, blocks):
            raise ValueError(
                f"{self.path} cannot grow: {changed[1]} now plays game {changed[0]} differently "
                f"from pastryzoo {release}, which made the folder; choose another folder"
            )
        self._kept_warnings.append(
            f"the first {self.played:,} games were played by pastryzoo {release}"
        )
