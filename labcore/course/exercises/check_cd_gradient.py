"""cd_gradient(v0, W, b, c, k, rng)"""

import itertools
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

    def statistics(self, steps: int, last_hidden: str = "fresh") -> Parts:
        """Expectations after `steps` steps, from the chain's tables of transitions.

        For the sake of hints, the last hidden state may also be "stale" or "without bias".
        """
        visible, hidden = all_states(len(self.b)), all_states(len(self.c))
        up = layer_distribution(visible @ self.W + self.c)
        down = layer_distribution(hidden @ self.W.T + self.b)
        counts = np.bincount(state_numbers(self.v0), minlength=len(visible))
        joint = np.outer(counts / len(self.v0), np.eye(len(hidden))[0])
        for _ in range(steps):
            joint = joint.sum(axis=1) @ up * down.T
        if last_hidden == "without bias":
            up = layer_distribution(visible @ self.W)
        if last_hidden != "stale":
            joint = joint.sum(axis=1, keepdims=True) * up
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
    for k in (1, 4, 2):
        _counts_steps(student, k)
    _hidden_coins(student)
    _visible_coins(student)
    # At these weights, a wrong slope of the sigmoid or a skipped draw moves the mean far.
    _expectation(student, 3000, 1, [[3, -4], [-1, 7], [1, 1]], b=[7, 5, 1], c=[-4, -2])
    _expectation(student, 1500, 2, [[1, -9], [-9, 7], [3, 9]], b=[-1, -5, -6], c=[-1, 1])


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
        (stale, minus(case.statistics(0), case.statistics(case.k, "stale"))),
        *[
            (
                hints.missing_bias("c"),
                minus(case.statistics(0, first), case.statistics(case.k, last)),
            )
            for first, last in itertools.product(["without bias", "fresh"], repeat=2)
        ],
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


# Three units that watch two fair coins. They turn on if the first coin is above ¾, if it is above
# ¼, and if it shows 1 while the second shows 0. How often they do shows how the coins were tossed.
WATCH_LINKS = CERTAIN * floats([[4, 0], [4, 0], [2, -2]])
WATCH_BIAS = CERTAIN * floats([-3, -1, -1])
TOSSES = 1000


def _expect_fair_coins(student: Student, case: Case, name: str, on_probabilities: str) -> None:
    attempt, got = case.run(student)
    rounded = tr(
        "One layer comes out the same in every row. Are its probabilities rounded, "
        "or do all the rows share their random numbers?",
        "有一层在每一行中的结果都相同。是不是把概率四舍五入了，或者所有的行共用了随机数？",
    )
    mistakes = [
        (on_probabilities, [0, 1, 0]),
        (hints.shared_by_units(), [0.5, 0.5, 0]),
        *[(rounded, shares) for shares in ([0, 0, 0], [1, 1, 0], [1, 1, 1])],
    ]
    expect_close(
        attempt,
        {name: got[name]},
        case.gradient(),
        [(hint, -floats(shares)) for hint, shares in mistakes],
        within=sampling_error(TOSSES),
        otherwise=hints.off_on_average(),
    )


def _hidden_coins(student: Student) -> None:
    hint = tr(
        "The chain runs on hidden probabilities. They will do in the statistics, "
        "but the visible units must be drawn from a hidden sample.",
        "链是用隐藏单元的概率推进的。统计量可以用概率，但可见单元必须根据隐藏单元的样本来采样。",
    )
    case = Case(np.zeros((TOSSES, 3)), WATCH_LINKS, WATCH_BIAS, np.zeros(2), k=1)
    _expect_fair_coins(student, case, "db", hint)


def _visible_coins(student: Student) -> None:
    hint = tr(
        "The hidden units are computed from visible probabilities. They must see the sample.",
        "隐藏单元是根据可见单元的概率算出来的，应当根据可见单元的样本来算。",
    )
    case = Case(np.zeros((TOSSES, 2)), WATCH_LINKS.T, np.zeros(2), WATCH_BIAS, k=1)
    _expect_fair_coins(student, case, "dc", hint)


def _expectation(
    student: Student, rows: int, k: int, W: list[list[int]], b: list[int], c: list[int]
) -> None:
    start = floats([1, 0, 0])
    case = Case(np.tile(start, (rows, 1)), floats(W), floats(b), floats(c), k)
    attempt, got = case.run(student)
    # A product with a visible unit that starts at 0 varies in the negative phase alone.
    spreads = {"dW": 1 + start[:, None], "db": floats(1), "dc": floats(2)}
    within = {name: sampling_error(rows, spread) for name, spread in spreads.items()}
    expect_close(attempt, got, case.gradient(), within=within, otherwise=hints.off_on_average())
