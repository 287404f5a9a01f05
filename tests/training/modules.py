"""Users' PyTorch modules, good and bad."""

import torch
from torch import nn


class Small(nn.Module):
    def __init__(self, encoding, width=16, values=5):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(encoding.num_inputs, width), nn.GELU())
        self.policy, self.value = nn.Linear(width, encoding.num_outputs), nn.Linear(width, values)

    def forward(self, inputs):
        hidden = self.body(inputs)
        return self.policy(hidden), self.value(hidden).squeeze(1)


class Awkward(Small):
    """It has all that a checkpoint could lose, and all that could draw a random number."""

    def __init__(self, encoding):
        super().__init__(encoding, width=600)
        self.body.extend([nn.BatchNorm1d(600), nn.Dropout(0.3)])
        self.unused, self.tied = nn.Linear(2, 2), self.policy
        self.gain = nn.Parameter(torch.tensor(1.0))
        self.frozen = nn.Parameter(torch.rand(encoding.num_inputs), requires_grad=False)

    def forward(self, inputs):
        return super().forward(inputs.mul_(self.frozen) * self.gain)


class Unregistered(Small):
    def __init__(self, encoding):
        super().__init__(encoding)
        self.scale = torch.rand(encoding.num_inputs)

    def forward(self, inputs):
        return super().forward(inputs * self.scale)


class NoValue(Small):
    def forward(self, inputs):
        return super().forward(inputs)[0]


class Narrow(Small):
    def forward(self, inputs):
        outputs, values = super().forward(inputs)
        return outputs[:, 1:], values


class TakesMasks(Small):
    def forward(self, inputs, action_masks):
        return super().forward(inputs)
