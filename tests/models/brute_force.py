"""Small random machines, and their distributions by plain loops that share no code with labcore."""

import itertools
import math

import numpy as np

from labcore import RBM, BoltzmannMachine


def states(n):
    return np.array(list(itertools.product([0.0, 1.0], repeat=n)))


def random_rbm(visible, hidden, seed=0, scale=1.0, **options):
    model, rng = RBM(visible, hidden, rng=seed, **options), np.random.default_rng([seed, 1])
    model.W = rng.normal(0, scale, (visible, hidden))
    model.b, model.c = rng.normal(0, scale, visible), rng.normal(0, scale, hidden)
    return model


def random_machine(visible, hidden, seed=0, scale=1.0, **options):
    model, n = BoltzmannMachine(visible, hidden, rng=seed, **options), visible + hidden
    rng = np.random.default_rng([seed, 1])
    upper = np.triu(rng.normal(0, scale, (n, n)), 1) * model.mask
    model.W, model.b = upper + upper.T, rng.normal(0, scale, n)
    return model


def energy(model, state):
    if isinstance(model, RBM):
        v, h = state[: model.num_visible], state[model.num_visible :]
        pairs = sum(v[i] * model.W[i, j] * h[j] for i, j in np.ndindex(model.W.shape))
        return -pairs - sum(model.b * v) - sum(model.c * h)
    links = itertools.combinations(range(len(state)), 2)
    return -sum(state[i] * model.W[i, j] * state[j] for i, j in links) - sum(model.b * state)


def factors(model, temperature=1.0):
    """exp(−E / T), with a row for each visible state and a column for each hidden one."""
    every = states(model.num_visible + model.num_hidden)
    values = [math.exp(-energy(model, state) / temperature) for state in every]
    return np.reshape(values, (2**model.num_visible, -1))


def joint(model, temperature=1.0):
    table = factors(model, temperature)
    return table / table.sum()


def numbers(rows):
    return (rows @ 2 ** np.arange(rows.shape[1])[::-1]).astype(int)


def distance(samples, probs):
    """The total variation between the samples' frequencies and a distribution."""
    counts = np.bincount(numbers(samples), minlength=probs.size)
    return np.abs(counts / len(samples) - probs.ravel()).sum() / 2


def gradient(model, data):
    """Finite differences of the mean log-likelihood. A link of a full machine is one parameter."""
    slopes = {}
    for name in model.parameters:
        value = getattr(model, name)
        slopes[name] = np.zeros_like(value)
        for index in np.ndindex(value.shape):
            ends = []
            for nudge in (1e-5, -1e-5):
                nudged = model.copy()
                getattr(nudged, name)[index] += nudge
                ends.append(np.log(joint(nudged).sum(axis=1)[numbers(data)]).mean())
            slopes[name][index] = (ends[0] - ends[1]) / 2e-5
    if isinstance(model, BoltzmannMachine):
        slopes["W"] += slopes["W"].T  # `energy` reads only the upper triangle
    return slopes


def ising_torus(side):
    """A critical Ising torus as an RBM of its black and white squares, and what log Z lacks."""
    site = np.arange(side**2).reshape(side, side)
    J = np.zeros((side**2, side**2))
    for axis in (0, 1):
        J[site, np.roll(site, 1, axis)] = math.log(1 + math.sqrt(2)) / 2
    black = (np.indices(site.shape).sum(axis=0) % 2 == 0).ravel()
    J = (J + J.T)[black][:, ~black]
    model = RBM(*J.shape)
    model.W, model.b, model.c = 4 * J, -2 * J.sum(axis=1), -2 * J.sum(axis=0)  # spin = 2s − 1
    return model, J.sum()
