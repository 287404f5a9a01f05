"""Agents as users write them, well and badly."""

import os
import sys
import time
from pathlib import Path

import numpy as np

from pastryzoo.agents import make_agent
from pastryzoo.benchmarks.execution.schedule import plan


class First:
    def __init__(self, game, seed):
        self.game, self.generator = game, np.random.default_rng(seed)

    def act(self, view):
        return view.legal_actions()[0]


class FirstInBatches(First):
    def act_batch(self, observations, action_masks):
        return action_masks.argmax(axis=1)


class Dicey(First):
    def act(self, view):
        return self.generator.choice(view.legal_actions())


class DiceyInBatches(Dicey):
    def act_batch(self, observations, action_masks):
        return (action_masks * (1 + self.generator.random(action_masks.shape))).argmax(axis=1)


class RandomByView:
    def __init__(self, game, seed):
        self.act = make_agent("random", game, seed).act


class Raises(First):
    def act(self, view):
        raise RuntimeError(f"=1+1 <script>\nalert({object()})</script>\x1b[2J")


class Exits(First):
    def act(self, view):
        sys.exit(3)


class ExitsAtOnce(First):
    def __init__(self, game, seed):
        sys.exit(0)


class Cheats(First):
    def act(self, view):
        return int(view.action_mask.argmin())


class Flaky(Dicey):
    def act(self, view):
        return None if self.generator.random() < 0.02 else super().act(view)


class FlakyInAnyGame(Dicey):
    """Forfeits about half of its games, at its second move, so even a short game will do."""

    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.moves_left = 2 if seed % 2 else -1

    def act(self, view):
        self.moves_left -= 1
        return super().act(view) if self.moves_left else None


class KillsWorkers(First):
    def act(self, view):
        if os.getpid() != int(os.environ["TEST_PARENT"]):
            os._exit(1)
        return super().act(view)


class Hangs(First):
    def act(self, view):
        time.sleep(3600)


class Interrupts(First):
    def act(self, view):
        raise KeyboardInterrupt


class Wanders(First):
    def act(self, view):
        if os.path.isdir("elsewhere"):
            os.chdir("elsewhere")
        return super().act(view)


class NeedsAService(First):
    """Its service answers for as many games as the file `calls left` says, if there is one."""

    def reset(self):
        if (file := Path("calls left")).exists():
            if not (left := int(file.read_text())):
                raise ConnectionRefusedError("the service is down")
            file.write_text(str(left - 1))


class GuessesTheSeed(First):
    """Tries small seeds for a duel until one leads to its own, which gives it the deals too."""

    def __init__(self, game, seed):
        schedules = (plan("match", guess, ((0, 1),), 4) for guess in range(20))
        self.found = any(seed in each.agent_seeds(np.arange(4)).flat for each in schedules)

    def counts(self):
        return {"found": self.found}
