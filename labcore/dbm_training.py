"""What `DBM.fit` adds to the training loop: pre-training, one pair of layers at a time."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from labcore import recipe
from labcore.dbm_exact import Posterior
from labcore.leaps import LeapingPCD
from labcore.maths import Array, sigmoid
from labcore.methods import CD, Exact, Phase
from labcore.model import Model
from labcore.rbm import RBM
from labcore.training import History

if TYPE_CHECKING:
    from labcore.dbm import DBM


class Storey(RBM):
    """Two layers of a DBM. One that lacks its other neighbour counts this one's input twice."""

    up_gain = down_gain = 1

    def up(self, v: Array, temperature: Array | None = None) -> Array:
        return sigmoid(self.up_gain * (v @ self.W) + self.c)

    def down(self, h: Array, temperature: Array | None = None) -> Array:
        return sigmoid(self.down_gain * (h @ self.W.T) + self.b)

    def statistics(self, phase: Phase, v_mean: Array, h_mean: Array) -> dict[str, Array]:
        steps = super().statistics(phase, v_mean, h_mean)
        # Centring takes each step in W back out of the biases, as often as W is counted.
        steps["b"] -= (self.down_gain - 1) * (steps["W"] @ h_mean)
        steps["c"] -= (self.up_gain - 1) * (v_mean @ steps["W"])
        return steps


def pretrain(model: DBM, data: Array, epochs: int | None) -> None:
    """Train the storeys from the bottom up. A layer between two gets half of each one's input."""
    stack, top = model.copy(), len(model.weights) - 1
    stack.W[:], stack.b[:], stack.c[:] = 0, 0, 0
    for level, W in enumerate(stack.weights):
        storey = Storey(len(W), W.shape[1], model.lr, model.weight_decay, rng=model.rng)
        storey.up_gain, storey.down_gain = 1 + (level < top), 1 + (level > 0)
        storey.fit(data, epochs, method=CD())  # unequal gains have no energy for PCD to explore
        W[:] = storey.W
        stack.biases[level][:] += storey.b / storey.down_gain
        stack.biases[level + 1][:] += storey.c / storey.up_gain
        data = storey.up(data)
    model.adopt(stack)


def fit(
    model: DBM, data: Array, epochs: int | None, pretraining: bool, options: dict[str, Any]
) -> History:
    batch_size, method, momentum = map(options.get, ("batch_size", "method", "momentum"))
    usual = recipe.choose(model, len(data), epochs, batch_size, method, momentum)
    if method is None and isinstance(usual.method, Exact):
        # Unlike an RBM's, the exact clamped phase lists states for every row.
        states = min(len(data), 100) * len(Posterior(model, data[:1]).states)
        if states * model.W.size > 200_000:
            *_, sampling_momentum = recipe.USUAL[False, False]
            momentum = sampling_momentum if momentum is None else momentum
            options |= {"method": LeapingPCD(), "momentum": momentum}
    if pretraining and usual.epochs and model.lr and not (model.b.any() or model.c.any()):
        pretrain(model, data, epochs or math.ceil(usual.epochs / 2))
    return Model.fit(model, data, epochs, **options)
