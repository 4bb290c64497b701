"""sample_visible(h, W, b, rng)"""

from labcore.course.exercises.layers import check_layer
from labcore.course.exercises.student import Student


def check(student: Student) -> None:
    check_layer(student, lambda given, links, bias: {"h": given, "W": links.T, "b": bias})
