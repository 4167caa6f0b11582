"""(35) to (42): HY is a second derivative and is tiny, so the slope of Y is nearly constant."""

import numpy as np

from ... import Array
from ..ledger import Hypothesis, Step, all_hold
from .curve import Curve


def kernel(k: int) -> Array:
    """A row of the corrected H⁰, at offsets −2k … 2k: a box less a triangle."""
    s = np.abs(np.arange(-2 * k, 2 * k + 1))
    return np.select([s < k, s > k], [s, s - 2 * k]) / (4 * k**2)


def printed_kernel(k: int) -> Array:
    """The same as the appendix prints it, over 2k² in place of 4k²."""
    return 2 * kernel(k)


def _slope_weights(k: int) -> Array:
    return (k - np.arange(1, k + 1)) / (4 * k**2)


def local_slopes(y: Array, k: int) -> Array:
    """D_i = A⁺_i − A⁻_i of the corrected (37). It is NaN within k of an end."""
    g = _slope_weights(k)
    return np.pad(np.correlate(y, np.r_[-g[::-1], 0, g]), k, constant_values=np.nan)


def edge_weights(k: int) -> Array:
    """V of the corrected (41), at offsets 1 − k … k."""
    tails = np.cumsum(_slope_weights(k)[::-1])
    return np.r_[tails, tails[::-1]]


class Row:
    """The middle row of H, at offsets −2k … 2k."""

    def __init__(self, curve: Curve) -> None:
        self.curve, i, k = curve, curve.n // 2, curve.k
        self.offsets = np.arange(-2 * k, 2 * k + 1)
        column = curve.W @ (np.arange(curve.n) == i)
        self.entries = (column - curve.W.T @ column)[i + self.offsets]
        self.misfit = np.abs(self.entries - kernel(k))
        self.printed_misfit = np.abs(self.entries - printed_kernel(k))

    def steps(self) -> list[Step]:
        c, claimed = self.curve, self.curve.noiseless.holds
        k, mu, T = c.k, c.mu1, float(np.linalg.norm(c.H(c.Y)))
        worst = self.misfit[self.offsets % k != 0].max()
        other_way = float(np.linalg.norm(c.A(c.Y) - mu * c.Y))
        return [
            Step("H1 = 0", "sum of the row = 0", self.entries.sum(), 0, "="),
            Step("(35)", "|H − H⁰| ≈ 1/(k√k), odd entries aside", worst, k**-1.5, "≈", claimed),
            Step("so", "‖row of H − H⁰‖₁ ≈ 1/√k", self.misfit.sum(), k**-0.5, "≈", claimed),
            Step("exact", "‖HY‖ = ‖e − μ₁Y‖", T, other_way, "="),
            Step("(36)", "‖HY‖ ≤ 2√(μ₁n)", T, 2 * np.sqrt(mu * c.n)),
        ]


class Telescope:
    """Two steps of `length` places, from p and from q, which is `hops` hops of K places later."""

    def __init__(self, curve: Curve, p: int, hops: int, length: int) -> None:
        self.curve, self.hops, self.length = curve, hops, length
        self.p, self.q = p, p + hops * curve.K
        self.stations = p + curve.K * np.arange(hops + 1)
        self.D = local_slopes(curve.Y, curve.k)
        self.V = edge_weights(curve.k)
        self.rises = [float(curve.Y[i + length] - curve.Y[i]) for i in (self.p, self.q)]
        growth = Hypothesis("growth: k", curve.k, ">", curve.n ** (7 / 9))
        self.hypotheses = [curve.noiseless, curve.even, growth]

    def _smoothed(self, i: int) -> float:
        k = self.curve.k
        return float(self.V @ self.curve.Y[i + 1 - k : i + 1 + k])

    def steps(self) -> list[Step]:
        c, D, p, q, length = self.curve, self.D, self.p, self.q, self.length
        n, k, T = c.n, c.k, c.H(c.Y)
        ideal = np.pad(np.correlate(c.Y, kernel(k)), 2 * k)  # H⁰Y
        middles, starts = self.stations[:-1] + k, np.arange(1, length + 1)
        visited = np.add.outer(starts, middles)
        swap, swap_rate = abs(np.sum((ideal - T)[visited])) / length, n**0.75 / k**1.25
        T_bound = self.hops * n**0.5 * float(np.linalg.norm(T))
        edges = self._smoothed(p + length) - self._smoothed(p)
        unequal = abs(self.rises[0] - self.rises[1])
        rate = length * swap_rate / k + c.r**1.5 + c.r**0.25
        claimed = all_hold(self.hypotheses)
        return [
            Step("(37)", "(H⁰Y)ᵢ = D(i − k) − D(i + k)", ideal[p + k], D[p] - D[p + c.K], "="),
            Step("(38)", "D(p) − D(q) = Σ H⁰Y over hops", D[p] - D[q], ideal[middles].sum(), "="),
            Step("(39)", "mean swap error ≈ n^(3/4)/k^(5/4)", swap, swap_rate, "≈", claimed),
            Step("(40)", "|ΣΣ T| ≤ ν√n ‖T‖", abs(T[visited].sum()), T_bound),
            Step("(41)", "Σ D over a step = its two edges", D[p + starts].sum(), edges, "="),
            Step("(42)", "difference of the rises ≈ the three errors", unequal, rate, "≈", claimed),
        ]
