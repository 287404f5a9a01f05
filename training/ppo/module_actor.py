"""`ModuleActor`: a user's module samples its moves in a rollout, as compiled weights do."""

from typing import Any

import numpy as np
import torch

from pastryzoo.agents.base import Streams
from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.forward import Choice, Workspace
from pastryzoo.agents.network.modules import run_module
from pastryzoo.agents.runner.games import Rows
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records
from pastryzoo.training.ppo.kernels import sample_rows


class ModuleActor:
    def __init__(self, game: Game, encoding: Encoding, module: torch.nn.Module) -> None:
        self.module, self._outputs = module, encoding.outputs
        self._decisions = Decisions(game, encoding)
        logits = np.zeros(game.num_actions, np.float32)
        self._work = Workspace(np.empty(0, np.float32), np.empty(0, np.int64), logits)
        self._device = next(module.parameters()).device

    def choose(self, tables: Records, rows: Rows, streams: Streams) -> Rows:
        self._decisions.count = 0
        self._decisions.add_tables(tables, rows)
        seats = tables["current_player"][rows].astype(np.int64)
        return self.choose_encoded(self._decisions, rows, seats, streams)["action"].astype(np.int64)

    @torch.no_grad()
    def choose_encoded(
        self, decisions: Decisions, rows: Rows, seats: Rows, streams: Streams
    ) -> Records:
        encoded, first = decisions.arrays, decisions.count - len(rows)
        # A copy, since a module may change its inputs in place.
        inputs = torch.from_numpy(encoded.inputs[first : decisions.count].copy()).to(self._device)
        outputs, values = run_module(self.module, inputs, self._outputs)
        choices = np.empty(len(rows), Choice.dtype)
        scores: Any = outputs.contiguous().numpy(force=True)
        sample_rows(self._work, scores, encoded, first, rows, seats, streams, choices)
        choices["value"] = values.numpy(force=True)[:, 0]
        return choices
