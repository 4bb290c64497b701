"""Learning: statistics with the data clamped, minus statistics running free."""

from __future__ import annotations

import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from labcore import validation
from labcore.likelihood import reconstruction_error
from labcore.maths import Array
from labcore.methods import CD, PCD, Exact, Method, Phase
from labcore.progress import progress

if TYPE_CHECKING:
    from labcore.model import Model


class Learner:
    """Makes the updates: the one place that applies the rate, the momentum and the decay."""

    def __init__(self, model: Model, method: Method, momentum: float = 0.0) -> None:
        validation.decay(model.lr, model.weight_decay)
        self.model, self.method, self.momentum = model, copy.copy(method), momentum
        self.v_mean = np.zeros(model.num_visible, model.W.dtype)
        self.h_mean = np.zeros(model.num_hidden, model.W.dtype)
        self.centred = False
        self.velocity: dict[str, Array] = {}

    def centre_on(self, data: Array) -> None:
        """Measure each unit from its mean, so that the weights need not learn the biases' job."""
        self.v_mean += data.mean(axis=0)
        self.h_mean += self.model.clamp(data[:100], 1).mean(axis=0)
        self.centred = True

    def update(self, batch: Array, rate: float) -> None:
        clamped, free = self.method.phases(self.model, batch)
        if self.centred:
            self.h_mean += 0.05 * (clamped.weights @ clamped.h - self.h_mean)
        # With the free rows weighted negatively, one matrix product gives the whole difference.
        both = Phase(
            np.concatenate([clamped.v, free.v]),
            np.concatenate([clamped.h, free.h]),
            np.concatenate([clamped.weights, -free.weights]) * rate,
        )
        steps = self.model.statistics(both, self.v_mean, self.h_mean)
        decay = rate * self.model.weight_decay
        if self.momentum:
            steps["W"] -= decay * self.model.W
            for name, last in self.velocity.items():
                steps[name] += self.momentum * last
            self.velocity = steps
        else:
            self.model.W *= 1 - decay  # the same, without a second matrix
        self.model.move(steps)


def train_step(model: Model, batch: ArrayLike, k: int) -> float:
    rows = validation.rows(model.check_visible(batch))
    model.check_parameters()
    learner = Learner(model.copy(rng=model.rng), CD(k))
    error = reconstruction_error(model, rows).mean()
    learner.update(rows, model.lr)
    model.adopt(learner.model)
    return float(error)


class Plan(NamedTuple):
    method: Method
    momentum: float
    epochs: int
    batches: int  # in an epoch
    copies: int  # of the data
    every: int


def plan(
    model: Model,
    rows: int,
    epochs: int | None,
    batch_size: int | None,
    method: Method | None,
    momentum: float | None,
    every: int | None,
) -> Plan:
    """Choose whatever the caller of `fit` left open."""
    if method is None:
        cheap = 2**model.num_enumerated * (model.num_visible + model.num_hidden) <= 50_000
        method = Exact() if cheap else PCD()
    exact = isinstance(validation.instance("method", method, Method, "CD(k=1)"), Exact)
    copies = 1
    if batch_size is None:
        batch_size = 100 if exact or rows > 10_000 else 50
        # Each row starts one chain, and a handful of chains would give a very noisy gradient.
        copies = 1 if exact else max(1, batch_size // rows)
    batches = math.ceil(rows / validation.count("batch_size", batch_size))
    if epochs is None:
        epochs = max(10, math.ceil((2000 if exact else 4000) / batches))
    if momentum is None:
        momentum = 0.9 if exact else 0.0  # it would outrun a sampler's chains
    return Plan(
        method,
        validation.number("momentum", momentum, below=1),
        validation.count("epochs", epochs, least=0),
        batches,
        copies,
        batches if every is None else validation.count("every", every),
    )


@dataclass
class History:
    """The course of one `fit`."""

    method: str
    errors: list[float] = field(default_factory=list, repr=False)  # after each epoch
    watched: list[Any] = field(default_factory=list, repr=False)  # what `watch` returned,
    updates: list[int] = field(default_factory=list, repr=False)  # after so many updates
    seconds: list[float] = field(default_factory=list, repr=False)  # and so long in training


def fit(
    model: Model,
    data: Array,
    plan: Plan,
    centred: bool,
    lr_decay: bool,
    watch: Callable[[Any], Any] | None,
) -> History:
    started = time.perf_counter()
    history, total = History(plan.method.name), plan.epochs * plan.batches
    model.check_parameters()
    # A copy learns, with random numbers of its own, so that watching cannot change the run.
    dtype = np.float64 if isinstance(plan.method, Exact) else model.precision
    twin = model.copy(dtype, rng=int(model.rng.integers(2**63)))
    if total and model.lr:
        twin.start_from(data)
        twin = twin.copy(dtype)
    data = np.concatenate([data] * plan.copies, dtype=dtype)
    probe = data[:: math.ceil(len(data) / 200)]
    learner = Learner(twin, plan.method, plan.momentum)
    if centred:
        learner.centre_on(data)

    def look(updates: int) -> None:
        nonlocal started
        if watch and (updates % plan.every == 0 or updates == total):
            history.updates.append(updates)
            history.seconds.append(time.perf_counter() - started)
            model.adopt(twin)
            history.watched.append(watch(model))
            started = time.perf_counter() - history.seconds[-1]

    look(0)
    try:
        for update in progress(total, history.method):
            if update % plan.batches == 0:
                batches = np.array_split(twin.rng.permutation(len(data)), plan.batches)
            rate = model.lr * (1 - update / total if lr_decay else 1)
            learner.update(data[batches.pop()], rate)
            if not batches:
                history.errors.append(float(reconstruction_error(twin, probe).mean()))
            look(update + 1)
    finally:
        model.adopt(twin)  # an interrupted run keeps what it has learned
    return history
