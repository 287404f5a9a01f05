"""Agents that hang, crash, or meet an outage."""

import ctypes
import os
import signal
import time
from pathlib import Path

from tests.benchmarks.bots import Dicey, First


class Unruly(First):
    """It misbehaves as the environment says, in seat 1."""

    def act(self, view):
        if view.seat == 1:
            MISDEEDS[os.environ["TEST_MISDEED"]]()
        return super().act(view)


class HangsInBatches(First):
    def act_batch(self, observations, action_masks):
        if (action_masks.sum(axis=1) == int(os.environ["TEST_CHOICES"])).any():
            MISDEEDS[os.environ["TEST_MISDEED"]]()
        return action_masks.argmax(axis=1)


class Prints(First):
    def act(self, view):
        print(view.to_text())
        return super().act(view)


class Unlucky(Dicey):
    """Each file in the folder TEST_EVENTS names something that befalls the run, once."""

    def act(self, view):
        for event in Path(os.environ["TEST_EVENTS"]).glob(f"{self.seed}-*"):
            event.unlink()
            MISDEEDS[event.name.partition("-")[2]]()
        return super().act(view)

    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.seed = seed


def outage():
    raise ConnectionRefusedError("the server is down")


MISDEEDS = {
    "hang": lambda: time.sleep(600),
    "exit": lambda: os._exit(0),
    "segfault": lambda: ctypes.string_at(0),
    "raise": lambda: 1 / 0,
    "outage": outage,
    "memory": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "kill": lambda: os.killpg(0, signal.SIGKILL),
    "chdir": lambda: os.chdir("/"),
}
