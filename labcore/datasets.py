"""The data sets that ship with the lab. data/README.md gives their credits and terms."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from labcore import validation
from labcore.maths import Array


def stored(file: str, key: str) -> Array:
    with np.load(Path(__file__).parent / "data" / f"{file}.npz") as arrays:
        return np.asarray(arrays[key])


def patches(size: int = 8, stride: int = 6) -> Array:
    """Squares cut from the photograph, in a fixed shuffled order."""
    windows = np.lib.stride_tricks.sliding_window_view(load_data("photograph"), (size, size))
    rows = windows[::stride, ::stride].reshape(-1, size * size)
    return np.random.default_rng(0).permutation(rows)


SHIPPED: dict[str, Callable[[], Array]] = {
    "toy": lambda: np.array([[1, 0, 1], [0, 1, 0]]),
    "digits": lambda: stored("digits", "pixels") >= 8,
    "digits_grey": lambda: stored("digits", "pixels") / 16,
    "mnist": lambda: stored("mnist", "pixels") > 127,
    "mnist_grey": lambda: stored("mnist", "pixels") / 255,
    "movielens": lambda: stored("movielens", "half_stars") / 2,
    "photograph": lambda: stored("photograph", "pixels") / 255,
    "patches": patches,
}
NAMES = tuple(SHIPPED)


def load_data(name_or_path: str | os.PathLike[str]) -> Array:
    """A shipped data set as a 2-D array of floats, a row for each sample."""
    name = validation.choice("name_or_path", name_or_path, NAMES)
    return SHIPPED[name]().astype(float, copy=False)


def load_labels(name: str) -> Array:
    """The digit that each row of a set of digits shows."""
    validation.choice("name", name, ("digits", "digits_grey", "mnist", "mnist_grey"))
    return stored(name.removesuffix("_grey"), "labels").astype(int)


def film_titles() -> list[str]:
    """The title of each column of "movielens"."""
    return [str(title) for title in stored("movielens", "titles")]
