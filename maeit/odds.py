"""From logits to probabilities. Importing SciPy for these would add half a second to every run."""

import numpy as np

from maeit.arrays import Array


def sigmoid(logits: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(logits, -40, 40)))


def log_softmax(logits: Array, axis: int | tuple[int, ...] = 0) -> Array:
    shifted = logits - logits.max(axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def softmax(logits: Array, axis: int | tuple[int, ...] = 0) -> Array:
    return np.exp(log_softmax(logits, axis))
