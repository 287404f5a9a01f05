"""The options that a training run draws from."""

from typing import Any

import numpy as np


def draw_options(generator: np.random.Generator) -> dict[str, Any]:
    return {
        "recall": "table" if generator.random() < 0.75 else "perfect",
        "sudden_decline": "most" if generator.random() < 0.4 else "least",
    }
