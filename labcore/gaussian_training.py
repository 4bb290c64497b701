"""What `GaussianRBM.fit` adds to the training loop, to cope with any units and with clusters."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from labcore import recipe
from labcore.leaps import LeapingPCD
from labcore.maths import Array
from labcore.methods import Phase
from labcore.model import Model
from labcore.training import History

if TYPE_CHECKING:
    from labcore.gaussian import GaussianRBM


def fit(
    model: GaussianRBM,
    data: Array,
    epochs: int | None,
    watch: Callable[[Any], Any] | None,
    options: dict[str, Any],
) -> History:
    """Train on columns of mean 0 and deviation 1, and convert the model to the data's units."""
    options["method"] = options.get("method") or LeapingPCD()
    options["momentum"] = options.get("momentum") or 0.0  # it overshoots the clusters' shares
    usual = recipe.choose(model, len(data), epochs, options.get("batch_size"), LeapingPCD(), None)
    if not (usual.epochs and model.lr):
        return Model.fit(model, data, epochs, watch=watch, **options)
    model.check_parameters()
    mean, spread = location_and_spread(data)
    data = (data - mean) / spread
    standard = converted(model, -mean / spread, 1 / spread, model.sigma / spread)
    standard.least_sigma = 0.01  # a repeated value would drive σ to zero
    # Unless σ creeps, it swallows clusters before W has found them. A short run must hurry.
    standard.pace = min(max(5 / (usual.epochs * usual.batches), 0.005), 0.1)
    if not (model.b.any() or model.c.any()):
        start(standard, data)

    def convert_back() -> GaussianRBM:
        sigma = standard.sigma * spread if model.learn_sigma else model.sigma
        model.adopt(converted(standard, mean, spread, sigma))
        return model

    options["watch"] = watch and (lambda _: watch(convert_back()))
    try:
        history = Model.fit(standard, data, epochs, **options)
    except KeyboardInterrupt:
        convert_back()  # an interrupted run keeps what it has learned; a diverged one does not
        raise
    convert_back()
    return history


def location_and_spread(data: Array) -> tuple[Array, Array]:
    """Each column's mean and deviation. A constant column borrows a deviation."""
    mean, varies = data.mean(axis=0), np.ptp(data, axis=0) > 0
    spread = data.std(axis=0)
    typical = np.median(spread[varies]) if varies.any() else 1.0
    borrowed = np.where(mean == 0, typical, np.minimum(abs(mean), typical))
    return mean, np.where(varies, spread, np.maximum(borrowed, 1e-6 * abs(mean)))


def converted(model: GaussianRBM, shift: Array, scale: Array, sigma: Array) -> GaussianRBM:
    """The same distribution for the values shift + scale · v, whose σ is `sigma`."""
    twin = model.copy(rng=model.rng)
    twin.b, twin.sigma = shift + scale * model.b, sigma
    twin.c = model.c - shift / twin.sigma @ model.W
    return twin


def start(model: GaussianRBM, data: Array) -> None:
    """Begin with a narrow σ, and with each hidden unit pointing at a row of the data.

    One wide Gaussian would fit the mean and the variance, and leave almost no gradient.
    """
    if model.learn_sigma:
        model.sigma = np.full(model.num_visible, 0.3)
    W = model.W + model.rng.choice(data, model.num_hidden).T
    model.W = W * 2 / np.linalg.norm(W, 2)  # any stronger, and the units would move as one
    model.b, model.c = -model.sigma * model.W.sum(axis=1) / 2, np.zeros(model.num_hidden)


def centred_statistics(model: GaussianRBM, phase: Phase) -> dict[str, Array]:
    """The gradient in coordinates that keep the clusters' places apart from their shares.

    With s = h − ½ and m = b + σW½, v is normal about m + σWs, and log P(h) is aᵀs + ½|Ws|² plus
    a constant. The steps are taken in m, σW, log σ and a, then turned into steps in W, b and c.
    """
    W, centre = model.W, model.b / model.sigma + model.W.sum(axis=1) / 2
    z, s = phase.v / model.sigma - centre, phase.h - 0.5
    # The shares are very sensitive to W and σ. So these come to rest first, and a comes last.
    weights = phase.weights * float(phase.weights.clip(0).sum() / model.lr) ** 2
    dW = z.T @ (s * weights[:, None])
    d_centre = weights @ z - W @ (weights @ s)
    d_log_sigma = model.allowed(weights @ z**2 / 2 - (dW * W).sum(axis=1))
    shrink = np.exp(-d_log_sigma)
    new_W, new_centre = (W + dW) * shrink[:, None], (centre + d_centre) * shrink
    return {
        "W": new_W - W,
        "b": d_centre - dW.sum(axis=1) / 2,
        "c": phase.weights @ s + centre @ W - new_centre @ new_W,
        "sigma": d_log_sigma,
    }
