"""A few functions that stay finite where their textbook formulas overflow."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labcore import validation

Array = NDArray[Any]


def sigmoid(x: ArrayLike) -> Array:
    """1 / (1 + exp(−x))."""
    with np.errstate(over="ignore"):  # 1 / ∞ is the right answer, 0
        return 1 / (1 + np.exp(np.multiply(x, -1.0)))


def logit(p: ArrayLike) -> Array:
    """The inverse of the sigmoid."""
    return np.log(p) - np.log1p(np.negative(p))


def softplus(x: ArrayLike) -> Array:
    """log(1 + exp(x))."""
    x = np.multiply(x, 1.0)  # integers may be unsigned
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def logsumexp(x: ArrayLike, axis: int | None = None) -> Array:
    """log Σ exp(x), with the largest term taken out first."""
    top = np.max(x, axis, keepdims=True)
    return top.squeeze(axis) + np.log(np.exp(x - top).sum(axis))


def softmax(x: ArrayLike, axis: int | None = None) -> Array:
    """exp(x) / Σ exp(x)."""
    terms = np.exp(x - np.max(x, axis, keepdims=True))
    return terms / terms.sum(axis, keepdims=True)


def bernoulli(p: Array, rng: np.random.Generator) -> Array:
    """1 with probability p, else 0."""
    return (rng.random(p.shape, np.float32) < p).astype(p.dtype)


def precision(*parameters: Array) -> type[np.floating]:
    """The type to sample in. float32 is twice as fast, and exact enough unless weights are huge."""
    return np.float32 if all(abs(x).max(initial=0) < 1e4 for x in parameters) else np.float64


def bits(numbers: Array, width: int) -> Array:
    """Each number as a row of binary digits, the most significant first."""
    return (numbers[:, None] >> np.arange(width)[::-1] & 1).astype(float)


def all_states(num_units: int) -> Array:
    """Every state of some units, a row each, counting up from 00…0 to 11…1."""
    return bits(np.arange(2 ** validation.enumerable(num_units)), num_units)
