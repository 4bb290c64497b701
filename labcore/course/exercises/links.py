"""What holds for any matrix with an entry for each link of a fully connected machine."""

import numpy as np

from labcore.course.exercises import hints
from labcore.course.exercises.comparing import ROUNDING
from labcore.course.exercises.facts import Array
from labcore.course.exercises.student import Attempt


def expect_links(attempt: Attempt, matrix: Array, name: str) -> None:
    evidence = hints.yours(matrix)
    rounding = ROUNDING * np.abs(matrix).max()
    if np.abs(matrix - matrix.T).max() > rounding:
        attempt.fail(hints.not_symmetric(name), evidence)
    if np.abs(matrix.diagonal()).max() > rounding:
        attempt.fail(hints.filled_diagonal(name), evidence)
