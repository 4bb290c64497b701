"""Boltzmann machines in NumPy, written to be read. Start with rbm.py, then training.py."""

from labcore.boltzmann import BoltzmannMachine
from labcore.datasets import film_titles, load_data, load_labels
from labcore.likelihood import (
    log_likelihood,
    log_z,
    pseudo_likelihood,
    reconstruction_cross_entropy,
    reconstruction_error,
)
from labcore.maths import all_states, logit, logsumexp, sigmoid, softmax, softplus
from labcore.methods import CD, PCD, Exact, ParallelTempering
from labcore.rbm import RBM
from labcore.validation import MAX_ENUMERATED

__all__ = [
    "CD",
    "MAX_ENUMERATED",
    "PCD",
    "RBM",
    "BoltzmannMachine",
    "Exact",
    "ParallelTempering",
    "all_states",
    "film_titles",
    "load_data",
    "load_labels",
    "log_likelihood",
    "log_z",
    "logit",
    "logsumexp",
    "pseudo_likelihood",
    "reconstruction_cross_entropy",
    "reconstruction_error",
    "sigmoid",
    "softmax",
    "softplus",
]
