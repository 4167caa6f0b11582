"""The appendix's proof, (26) to (42), measured on a clean curve with centred windows."""

import numpy as np
from numpy.linalg import norm

from ... import Array
from ..ledger import Hypothesis, Step
from ..sliding import table
from .curve import Curve

MOST_STEPS = 24


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def residual_bounds(curve: Curve) -> tuple[Array, Hypothesis]:
    """The right side of (26) at each point, and its hypothesis."""
    near = table(curve.neighbors)
    reach = np.abs(curve.z[near] - curve.z[:, None]).max(axis=1)
    turn = np.maximum(curve.derivatives[1][near].max(axis=1), curve.derivatives[1]) * reach
    gentle = Hypothesis("largest turn κt", float(turn.max()), "≤", np.pi / 4)
    return 7 / 6 * turn**2 * reach * abs(curve.W).sum(axis=1), gentle


def missing_term(curve: Curve) -> Array:
    """The size of κκ̇r⁴/120, which the printed (27) lacks, at each point of a plane curve."""
    return np.abs(np.gradient(curve.derivatives[1] ** 2 / 2, curve.z)) * curve.r**4 / 120


def residual_steps(c: Curve) -> list[Step]:
    sizes, (bounds, gentle) = np.abs(c.A(c.z)), residual_bounds(c)
    i, cube = int(np.argmax(sizes / bounds)), rms(c.derivatives[1] ** 2) * c.r**3
    size, bound = float(sizes[i]), float(bounds[i])
    inner_rate = cube / c.h**0.5 + rms(missing_term(c))
    cost_rate = cube**2 * (1 / c.r + c.h)
    return [
        Step("(26)", "residual ≤ (7/6)κ²t³‖w‖₁, at worst", size, bound, "≤", gentle.holds),
        Step("(27)", "inner rms ≈ κ²r³/√h + κκ̇r⁴/120", rms(sizes[c.inner]), inner_rate, "≈"),
        Step("(28)", "‖Az‖² ≈ κ⁴r⁶(n/h + h)", float(sizes @ sizes), cost_rate, "≈", rounding=0),
        Step("(29)", "μ₁ ≤ ‖AZ‖²/n", c.modes[0][0], c.cost(c.z), rounding=1e-26),
    ]


class Walk:
    """Rows i and j = i + h of each power of W, for the middle point i, and the bound (34)."""

    def __init__(self, curve: Curve) -> None:
        self.curve, self.i, self.j = curve, curve.n // 2, curve.n // 2 + curve.h
        self.rows = np.zeros((MOST_STEPS + 1, 2, curve.n))  # by power, then i or j
        self.rows[0, [0, 1], [self.i, self.j]] = 1
        transposed = curve.W.T
        for m in range(MOST_STEPS):
            self.rows[m + 1] = [transposed @ row for row in self.rows[m]]
        self.apart = norm(self.rows[:, 0] - self.rows[:, 1], axis=1)
        lengths = norm(self.rows, axis=2).sum(axis=1)
        drifts = norm(curve.A(curve.y)) * (lengths.cumsum() - lengths)
        self.bounds = curve.n**0.5 * self.apart + drifts
        self.jump = float(abs(curve.y[self.i] - curve.y[self.j]))

    def steps(self, m: int) -> list[Step]:
        c, row = self.curve, self.rows[m, 0]
        drift, peak = self.rows[:m, 0].sum(axis=0) @ c.A(c.y), np.abs(row).max()
        apart, moved = self.apart[m] ** 2, m**-1.5 / c.h
        return [
            Step("(30)", "yᵢ = (Wᵐy)ᵢ + drift", c.y[self.i], row @ c.y + drift, "="),
            Step("(31)", "peak of the row ≈ 1/(h√m)", peak, 1 / (c.h * m**0.5), "≈"),
            Step("(32)", "‖row i − row j‖² ≈ its first term, 1/(h m√m)", apart, moved, "≈"),
            Step("(33)", "‖row‖² ≤ peak × ‖row‖₁", row @ row, peak * np.abs(row).sum()),
            Step("(34)", "|yᵢ − yⱼ| ≤ √n ‖row i − row j‖ + drifts", self.jump, self.bounds[m]),
        ]


def kernel(h: int) -> Array:
    """A row of the corrected H⁰, at offsets −2h … 2h: a box less a triangle."""
    s = np.abs(np.arange(-2 * h, 2 * h + 1))
    return np.select([s < h, s > h], [s, s - 2 * h]) / (4 * h**2)


def box_and_triangle(c: Curve) -> tuple[Array, Array, list[Step]]:
    """The middle rows of W′ and of W′W, at offsets −2h … 2h; and (35) and (36)."""
    i, s = c.n // 2, np.arange(-c.K, c.K + 1)
    column = c.W @ (np.arange(c.n) == i)
    box, triangle = column[i + s], (c.W.T @ column)[i + s]
    misfit = np.abs(box - triangle - kernel(c.h))[s % c.h != 0].max()
    steps = [
        Step("(35)", "|H − H⁰| ≈ 1/(h√h), but for three entries", misfit, c.h**-1.5, "≈"),
        Step("(36)", "‖Hy‖ ≤ 2√(μ₁n)", float(norm(c.H(c.y))), 2 * np.sqrt(c.modes[0][0] * c.n)),
    ]
    return box, triangle, steps


def _slope_weights(h: int) -> Array:
    return (h - np.arange(1, h + 1)) / (4 * h**2)


def local_slopes(y: Array, h: int) -> Array:
    """S_i, which is A⁺_i − A⁻_i in the appendix's (37). It is NaN within h of an end."""
    g = _slope_weights(h)
    return np.pad(np.correlate(y, np.r_[-g[::-1], 0, g]), h, constant_values=np.nan)


def edge_weights(h: int) -> Array:
    """V of the corrected (41), at offsets 1 − h … h."""
    tails = np.cumsum(_slope_weights(h)[::-1])
    return np.r_[tails, tails[::-1]]


def telescope(c: Curve, p: int, hops: int, length: int) -> list[Step]:
    """(37) to (42), for two strides of `length` places: from p, and from `hops` × K later."""
    n, h, y, q = c.n, c.h, c.y, p + hops * c.K
    S, T, ideal = local_slopes(y, h), c.H(y), np.pad(np.correlate(y, kernel(h)), c.K)
    middles, starts = np.arange(p + h, q, c.K), np.arange(1, length + 1)
    visited, around = np.add.outer(starts, middles), np.arange(p + 1 - h, p + 1 + h)
    swap, swap_rate = abs(np.sum((ideal - T)[visited])) / length, n**0.75 / h**1.25
    edges = edge_weights(h) @ (y[around + length] - y[around])
    unequal = abs(y[p + length] - y[p] - y[q + length] + y[q])
    rate, grown = length * swap_rate / h + c.r**1.5 + c.r**0.25, h > n ** (7 / 9) and not c.beta
    return [
        Step("(37)", "(H⁰y)ᵢ = S(i − h) − S(i + h)", ideal[p + h], S[p] - S[p + c.K], "="),
        Step("(38)", "S(p) − S(q) = Σ H⁰y over the hops", S[p] - S[q], ideal[middles].sum(), "="),
        Step("(39)", "mean swap error ≈ n^(3/4)/h^(5/4)", swap, swap_rate, "≈", grown),
        Step("(40)", "|ΣΣ T| ≤ ν√n ‖T‖", abs(T[visited].sum()), hops * n**0.5 * float(norm(T))),
        Step("(41)", "Σ S over a stride = its two edges", S[p + starts].sum(), edges, "="),
        Step("(42)", "difference of the rises ≈ the three errors", unequal, rate, "≈", grown),
    ]
