import numpy as np
import pytest
from exercise_kit import Mistake, assert_hinted, assert_passes, define, each, edit

from labcore import RBM, load_data, reconstruction_cross_entropy

GRADIENT = """
def autoencoder_gradient(v, W, b, c):
    h = sigmoid(v @ W + c)
    r = sigmoid(h @ W.T + b)
    e = v - r
    d = (e @ W) * h * (1 - h)
    return (e.T @ h + v.T @ d) / len(v), e.mean(0), d.mean(0)
"""
FILL = """
def fill_in(v, known, W, b, c, steps):
    x = v.copy()
    for _ in range(steps):
        r = sigmoid(sigmoid(x @ W + c) @ W.T + b)
        x[~known] = r[~known]
    return x
"""
BEST = """
def best_unseen(scores, seen, n):
    s = scores.copy()
    s[seen] = -np.inf
    return np.argsort(s, axis=1)[:, ::-1][:, :n]
"""

RIGHT = {
    "gradient": GRADIENT,
    "gradient in single precision": edit(GRADIENT, "e = v - r", "e = np.float32(v - r)"),
    "fill": FILL,
    "fill by arithmetic": edit(FILL, "x[~known] = r[~known]", "x = known * v + (1 - known) * r"),
    "best": BEST,
    "best as lists": """
        def best_unseen(scores, seen, n):
            return [
                sorted((j for j in range(len(row)) if not gone[j]), key=lambda j: -row[j])[:n]
                for row, gone in zip(scores, seen)
            ]
    """,
    "best in an array of floats": edit(BEST, "return ", "return 1.0 * "),
}
WRONG = {
    "no encoder": Mistake(edit(GRADIENT, " + v.T @ d", ""), "encoder", "编码器"),
    "no decoder": Mistake(edit(GRADIENT, "e.T @ h + ", ""), "decoder", "解码器"),
    "no slope": Mistake(edit(GRADIENT, " * h * (1 - h)", ""), "hidden sigmoid", "隐藏单元"),
    "squared error": Mistake(edit(GRADIENT, "v - r", "(v - r) * r * (1 - r)"), "cancels", "约掉"),
    "downhill": Mistake(edit(GRADIENT, "v - r", "r - v"), "uphill", "符号反了"),
    "sum": Mistake(edit(GRADIENT, " / len(v)", ""), "not the sum", "而不是求和"),
    "gradient without b": Mistake(edit(GRADIENT, " + b", ""), "bias b", "偏置 b"),
    "gradient without c": Mistake(edit(GRADIENT, " + c", ""), "bias c", "偏置 c"),
    "no clamping": Mistake(edit(FILL, "x[~known] = r[~known]", "x = r"), "keep their", "保持原值"),
    "late clamping": Mistake(
        edit(FILL, "x[~known] = r[~known]", "x = r", "return x", "return np.where(known, v, x)"),
        "only at the end",
        "只在最后",
    ),
    "mask reversed": Mistake(edit(FILL, "~", ""), "wrong way round", "用反了"),
    "rounded": Mistake(edit(FILL, "return x", "return x > 0.5"), "rounding", "四舍五入"),
    "one step": Mistake(edit(FILL, "range(steps)", "[0]"), "exactly", "恰好"),
    "fill without c": Mistake(edit(FILL, " + c", ""), "bias c", "偏置 c"),
    "fills the input": Mistake(edit(FILL, ".copy()", ""), "changed its input", "改动了输入"),
    "seen films": Mistake(edit(BEST, "s[seen] = -np.inf", "pass"), "Rule those out", "先排除"),
    "zero for seen": Mistake(edit(BEST, "-np.inf", "0"), "negative", "负数"),
    "lowest": Mistake(edit(BEST, "-np.inf", "np.inf", "[:, ::-1]", ""), "lowest", "最低"),
    "best last": Mistake(edit(BEST, "[:, ::-1][:, :n]", "[:, -n:]"), "best one first", "最前面"),
    "scores": Mistake(edit(BEST, "argsort", "sort"), "column numbers", "列号"),
    "skips the best": Mistake(edit(BEST, ":n]", "1 : n + 1]"), "passed over", "漏掉"),
    "repeats": Mistake(edit(BEST, ":n]", "[0] * n]"), "twice", "两次"),
}


@each("source", RIGHT)
def test_right_answers_pass(source):
    assert_passes(source, seeds=range(5))


@each("mistake", WRONG)
def test_each_mistake_gets_its_hint(mistake):
    assert_hinted(mistake)


def test_the_accepted_gradient_is_the_slope_of_the_cross_entropy():
    rng, model, v = np.random.default_rng(0), RBM(3, 2), load_data("toy")
    start = [rng.normal(size=shape) for shape in [(3, 2), 3, 2]]
    direction = [rng.normal(size=part.shape) for part in start]

    def cost(step):
        model.W, model.b, model.c = (x + step * d for x, d in zip(start, direction, strict=True))
        return reconstruction_cross_entropy(model, v).mean()

    slope = sum(map(np.vdot, define(GRADIENT)(v, *start), direction))
    assert slope == pytest.approx((cost(-1e-6) - cost(1e-6)) / 2e-6)
