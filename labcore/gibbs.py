"""The one unit-by-unit sweep, behind the Boltzmann machine, annealing and Hopfield's recall."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from labcore.maths import Array, precision, uniform


def logistic_noise(states: Array, rng: np.random.Generator) -> Array:
    u = uniform(states.shape, rng)
    return np.log((u + 2**-24) / (1 - u))  # u may be 0, but never 1


def sweep(
    states: Array,
    W: Array,
    b: Array,
    free: ArrayLike,
    temperatures: ArrayLike,
    rng: np.random.Generator,
    noise: Callable[[Array, np.random.Generator], Array] = logistic_noise,
) -> Array:
    """The rows of `states` after one sweep over the `free` units at each of the temperatures.

    A unit turns on with probability sigmoid(field / T): that is, when its field exceeds T times
    logistic noise, which can be drawn ahead. At T = 0 it follows the sign of its field, and keeps
    its state in a tie. A temperature is a number, or a row with one for each chain.
    """
    dtype, free = precision(W, b), np.asarray(free, int)
    W, b = W.astype(dtype, copy=False), b.astype(dtype, copy=False)
    order, groups = unlinked_groups(np.packbits((W != 0)[free].take(free, 1)).tobytes(), len(free))
    free = free[order]
    rows, result = W[free], states.copy()
    weights, bias = rows.take(free, 1), b[free, None]
    if len(free) < len(b):  # all that a clamped unit does is shift the others' biases
        result[:, free] = 0
        bias = bias + rows @ result.T.astype(dtype)

    s = states.T[free].astype(dtype, "C")  # a row for each unit, so a group is one block
    threshold = np.empty_like(s)
    views = [(product_with(weights[group]), threshold[group], s[group]) for group in groups]
    for temperature in np.asarray(temperatures, dtype):
        if temperature.any():
            np.subtract(temperature * noise(s, rng), bias, out=threshold)
        else:
            threshold[:] = np.where(s == 1, np.nextafter(-bias, -np.inf), -bias)
        for fields, limit, units in views:
            units[...] = fields(s) > limit
    result[:, free] = s.T
    return result


def product_with(links: Array) -> Callable[[Array], Array]:
    """The function s ↦ links @ s. Where a large block is mostly zeros, it skips them."""
    if links.size < 10_000 or (most := (links != 0).sum(axis=1).max()) > links.shape[1] / 25:
        return links.dot
    neighbours = (links == 0).argsort(axis=1, kind="stable")[:, :most].copy()
    weights = np.take_along_axis(links, neighbours, axis=1)[:, None]
    return lambda s: (weights @ s.take(neighbours, axis=0))[:, 0]


@lru_cache(maxsize=8)
def unlinked_groups(packed_links: bytes, num_units: int) -> tuple[Array, list[slice]]:
    """An order of the units, and its runs with no link inside, which can be updated together."""
    flat = np.unpackbits(np.frombuffer(packed_links, np.uint8), count=num_units**2)
    links = flat.reshape(num_units, num_units).astype(bool)
    group_of = np.empty(num_units, int)
    taken = np.zeros_like(links)  # taken[i, g]: unit i has a neighbour in group g
    for unit in range(num_units):
        group_of[unit] = group = taken[unit].argmin()
        taken[:, group] |= links[unit]
    edges = [0, *np.bincount(group_of).cumsum()]
    return group_of.argsort(kind="stable"), [slice(*ends) for ends in pairwise(edges)]
