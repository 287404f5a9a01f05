"""For maintainers: play the baselines again, and rewrite their results and the leaderboard.

Run `python -m pastryzoo.benchmarks.suite.refresh` in a clone, or `make baselines`.
"""

import argparse
import json
import shutil
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pastryzoo.agents.baselines import heuristics_for, style_values
from pastryzoo.agents.network.shipped import shipped_path
from pastryzoo.benchmarks.suite import ladder
from pastryzoo.benchmarks.suite.leaderboard import BASELINES, suite_table
from pastryzoo.benchmarks.suite.protocol import TRACKS, game_of
from pastryzoo.benchmarks.suite.run import run_suite
from pastryzoo.envs.util.files import replacing

LEADERBOARD_PAGE = Path(__file__).parents[2] / "docs" / "leaderboard.md"

_SPECIALISTS = {"patissier": "trendsetter", "sweet_mess": "showstopper"}
"""The styles that are in no training league."""
_STYLES = {
    "patissier": ("hoarder", "trendsetter", "spender"),
    "sweet_mess": ("rusher", "preserver", "showstopper"),
}
_CHEAP, _SEARCHES = ("random", "heuristic", "ppo", "greedy"), ("ismcts", "champion")


def baseline_runs() -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each shipped file's stem, its agent, and the settings of its run."""
    for agent in _CHEAP:
        yield f"{agent}-quick", agent, {"quick": True}
        yield f"{agent}-full", agent, {}
    yield "ppo-fresh", "ppo", {"seed": 1}
    for game, styles in _STYLES.items():
        for style in styles:
            yield f"{style}-full", style, {"tracks": [game]}
    for agent in _SEARCHES:
        yield f"{agent}-quick", agent, {"quick": True}
    yield "champion-full", "champion", {}


def freeze() -> None:
    """Make today's agents the ladder. Once a protocol is released, this must never be done."""
    styles = {}
    for track in TRACKS.values():
        game = game_of(track.name, track.rungs[0])
        if track.players > 1 and (heuristics := heuristics_for(game)):
            shutil.copyfile(str(shipped_path(game)), ladder.weights_file(game))
            styles[ladder.ladder_key(game)] = {
                "specialist": style_values(heuristics, _SPECIALISTS[game.name], game),
                "heuristic": style_values(heuristics, "heuristic", game),
            }
    _write(ladder.STYLES_FILE, styles)
    pins = {
        name: {rung: ladder.measure_pin(name, rung) for rung in track.rungs}
        for name, track in TRACKS.items()
    }
    _write(ladder.PINS_FILE, pins)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", help="Only these baselines; by default, all.")
    parser.add_argument("--freeze", action="store_true", help=freeze.__doc__)
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args(arguments)
    if unknown := set(asked.agents) - {agent for _, agent, _ in baseline_runs()}:
        parser.error(f"{min(unknown)} is not a baseline")
    if asked.freeze:
        freeze()
    for stem, agent, settings in baseline_runs():
        if agent in asked.agents or not asked.agents:
            began = time.process_time()
            run_suite(agent, workers=asked.workers, **settings).save(BASELINES / f"{stem}.json")
            print(f"{stem}: {time.process_time() - began:.0f} s in this process", flush=True)
    suite_table().save(LEADERBOARD_PAGE)


def _write(path: Path, table: dict[str, Any]) -> None:
    """A line for each key."""
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
    with replacing(path) as file:
        file.write("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
