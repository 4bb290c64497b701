"""cd_gradient(v0, W, b, c, k, rng)"""

from dataclasses import dataclass, replace

import numpy as np

from labcore.course.exercises import hints
from labcore.course.exercises.comparing import (
    ROUNDING,
    expect_close,
    expect_randomness,
    sampling_error,
)
from labcore.course.exercises.examples import show
from labcore.course.exercises.facts import (
    CERTAIN,
    Array,
    all_states,
    chance_on,
    floats,
    layer_distribution,
    state_numbers,
)
from labcore.course.exercises.gradients import Parts, gradient_mistakes, minus, scaled
from labcore.course.exercises.student import Attempt, Student
from labcore.language import tr


@dataclass(frozen=True)
class Case:
    v0: Array
    W: Array
    b: Array
    c: Array
    k: int

    def run(self, student: Student) -> tuple[Attempt, Parts]:
        attempt = student.call(**vars(self), rng=student.rng)
        return attempt, attempt.arrays(dW=self.W.shape, db=self.b.shape, dc=self.c.shape)

    def statistics(self, steps: int, stale_hidden: bool = False) -> Parts:
        """Expectations after `steps` steps, from the chain's table of transitions."""
        visible, hidden = all_states(len(self.b)), all_states(len(self.c))
        up = layer_distribution(visible @ self.W + self.c)
        down = layer_distribution(hidden @ self.W.T + self.b)
        shares = np.bincount(state_numbers(self.v0), minlength=len(visible)) / len(self.v0)
        joint = shares[:, None] * up
        for step in range(steps):
            joint = joint.sum(axis=0) * down.T
            if not (stale_hidden and step == steps - 1):
                joint = joint.sum(axis=1)[:, None] * up
        return {
            "dW": visible.T @ joint @ hidden,
            "db": joint.sum(axis=1) @ visible,
            "dc": joint.sum(axis=0) @ hidden,
        }

    def gradient(self) -> Parts:
        return minus(self.statistics(0), self.statistics(self.k))


def check(student: Student) -> None:
    _without_chance(student)
    _draws_samples(student)
    _expectation(student, 4000, 1, [[4, -5], [5, -4], [-4, 3]], b=[3, 1, 3], c=[-2, 7])
    for k in (1, 4, 2):
        _counts_steps(student, k)
    _expectation(student, 2000, 2, [[1, -9], [-9, 7], [3, 9]], b=[-1, -5, -6], c=[-1, 1])


def _chain_mistakes(case: Case) -> list[tuple[str, Parts]]:
    stale = tr(
        "The negative phase pairs the last visible state with the hidden state before it. "
        "The hidden units need one more update.",
        "负相把最后的可见状态和它之前的隐藏状态配在了一起。隐藏单元还需要再更新一次。",
    )
    zero = tr(
        "The two phases cancel exactly. Does the chain move, and is its start kept apart from "
        "its end?",
        "正相和负相恰好抵消了。链有没有往前走？链的起点有没有被终点覆盖？",
    )
    return [
        (zero, scaled(case.gradient(), 0)),
        (hints.missing_bias("b"), replace(case, b=0 * case.b).gradient()),
        (hints.missing_bias("c"), replace(case, c=0 * case.c).gradient()),
        (hints.missing_bias("b, c"), replace(case, b=0 * case.b, c=0 * case.c).gradient()),
        (hints.input_sign(), replace(case, W=-case.W, b=-case.b, c=-case.c).gradient()),
        (stale, minus(case.statistics(0), case.statistics(case.k, stale_hidden=True))),
    ]


def _without_chance(student: Student) -> None:
    case = Case(
        v0=floats([[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1]]),
        W=CERTAIN * floats([[4, 5], [4, -6], [1, -6]]),
        b=CERTAIN * floats([-1, 3, -3]),
        c=CERTAIN * floats([2, 3]),
        k=1,
    )
    attempt, got = case.run(student)
    mistakes = [
        *_chain_mistakes(case),
        *gradient_mistakes(got, case.statistics(0), case.statistics(1), case.W, len(case.v0)),
    ]
    expect_close(attempt, got, case.gradient(), mistakes, otherwise=hints.no_chance())


def _draws_samples(student: Student) -> None:
    """A batch of one row shows its final visible state, in db and again in dW."""
    W = floats([[1, -1], [0.5, 2], [-2, 1], [1, 0.5]])
    case = Case(floats([[1, 0, 0, 0]]), W, floats([-1, -1.5, 0, -1]), floats([-1, 1]), k=1)
    for k in (1, 2) * 10:
        attempt, got = replace(case, k=k).run(student)
        final = case.v0[0] - got["db"]
        always_off = (case.v0[0] == 0) & (final == 0)
        hint = tr(
            "The visible states must be samples, not probabilities, in the statistics too.",
            "可见状态必须是样本，而不是概率，计算统计量时也一样。",
        )
        if np.abs(final * (1 - final)).max() > ROUNDING:
            attempt.fail(hint, hints.not_whole("db", show(got["db"])))
        if (np.abs(got["dW"][always_off]) > ROUNDING).any():
            attempt.fail(
                hint,
                tr(
                    "dW and db do not come from the same visible state.",
                    "dW 和 db 不是由同一个可见状态算出来的。",
                ),
            )
    expect_randomness(student, **vars(replace(case, v0=np.tile(case.v0, (30, 1)))))


def _expectation(
    student: Student, rows: int, k: int, W: list[list[int]], b: list[int], c: list[int]
) -> None:
    """The weights are ones at which each known misuse of probabilities moves the mean far."""
    start = floats([1, 0, 0])
    case = Case(np.tile(start, (rows, 1)), floats(W), floats(b), floats(c), k)
    attempt, got = case.run(student)
    if (got["db"] == got["db"].round()).all():
        attempt.fail(hints.shared_by_rows())
    mistakes = _chain_mistakes(case)
    if k == 1:
        down = layer_distribution(case.W @ chance_on(start @ case.W + case.c) + case.b)
        hint = tr(
            "The chain runs on hidden probabilities. They will do in the statistics, "
            "but the visible units must be drawn from a hidden sample.",
            "链是用隐藏单元的概率推进的。统计量可以用概率，但可见单元必须根据隐藏单元的样本来采样。",
        )
        mistakes.append((hint, got | {"db": start - down @ all_states(len(start))}))
    # A product with a visible unit that starts at 0 varies in the negative phase alone.
    spreads = {"dW": 1 + start[:, None], "db": floats(1), "dc": floats(2)}
    expect_close(
        attempt,
        {name: got[name] for name in ("db", "dW", "dc")},
        case.gradient(),
        mistakes,
        within={name: sampling_error(rows, spread) for name, spread in spreads.items()},
        otherwise=tr(
            "On average the gradient is off. At every step of the chain, each unit must be "
            "sampled from its conditional probability, with a random number of its own.",
            "梯度的平均值不对。在链的每一步，每个单元都必须按它的条件概率采样，"
            "并且各用各的随机数。",
        ),
    )


def _counts_steps(student: Student, k: int) -> None:
    """A row of dominoes: a unit turns on when a neighbour is on, so each step topples one."""
    W = 2 * CERTAIN * (np.eye(6, 5) + np.eye(6, 5, -1))
    case = Case(np.eye(1, 6), W, np.full(6, -CERTAIN), np.full(5, -CERTAIN), k)
    attempt, got = case.run(student)
    steps = round(-got["db"].sum()) if np.abs(got["db"]).max() < 2 else k
    if steps != k:
        count = f"≥ {steps}" if steps == len(case.c) else steps
        hint = tr(
            f"With k = {k}, the number of steps that your chain took was {count}. "
            "It must take k steps down and up, each starting where the last one ended.",
            f"k = {k} 时，你的链实际走的步数是 {count}。"
            "链必须走 k 步，每一步都从上一步的终点出发。",
        )
    else:
        hint = tr(
            "The chain is right, but the statistics are not. The positive phase uses both layers "
            "at the start of the chain, and the negative phase both layers at its end.",
            "链是对的，但统计量不对。正相要用链起点处两层的状态，负相要用链终点处两层的状态。",
        )
    expect_close(attempt, got, case.gradient(), [(hint, got)])
