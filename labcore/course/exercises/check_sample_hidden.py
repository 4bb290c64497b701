"""sample_hidden(v, W, c, rng)"""

from labcore.course.exercises.layers import check_layer
from labcore.course.exercises.student import Student


def check(student: Student) -> None:
    check_layer(student, lambda given, links, bias: {"v": given, "W": links, "c": bias})
