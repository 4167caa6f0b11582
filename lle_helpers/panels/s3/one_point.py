"""Panels that look closely at one neighbourhood."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array
from ...live import Panel, Reading, State, ink, number
from ...proofs import s3
from ...proofs.ledger import NEGLIGIBLE
from ...proofs.s3.surfaces import lengths
from ...recovery import geometric_mean, slope
from ..rates import over_seeds
from .controls import EPS, IMBALANCE, NEIGHBORS, OPEN_MANIFOLD, PLACE, RADIUS

RADII = np.array(RADIUS.values)
SMALL = RADII < 0.05  # slopes are fitted here, where higher powers of r have died away
SEEDS = 8
SMALLER_RADIUS = replace(RADIUS, default=0.1)


@lru_cache(64)
def _curves(manifold: str, K: int, alpha: float, place: float, eps: float, seeds: int) -> s3.Fit:
    return s3.shrinking(s3.SURFACES[manifold], RADIUS.values, K, alpha, place, eps, range(seeds))


def _one(at: State, alpha: float, place: float) -> s3.Fit:
    return s3.shrinking(s3.SURFACES[at.manifold], [at.r], at.K, alpha, place, at.eps)


def _against_r(figure: Figure, span: tuple[float, float], title: str, y: Any) -> Axes:
    return ink.plot_area(figure, span, title, x=(0.004, 0.55), y=y, xlabel="radius r", log="xy")


def _size(value: float) -> str:
    return number(value if value > NEGLIGIBLE else 0)


class Unbending(Panel):
    """The true coordinates of some neighbours, and the places that the tangent map suggests for
    them; and the largest gap between the two against r, below a bound of slope 2."""

    controls = (RADIUS, PLACE, NEIGHBORS, EPS, OPEN_MANIFOLD)
    presets = {
        "Zoom in": {"r": 0.046},
        "Isometry": {"manifold": "cylinder"},
        "Flat": {"manifold": "flat exp"},
        "Noise": {"r": 0.022, "eps": 0.001},
    }
    height, with_ledger = 2.5, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.25, 2.9), "y": (-1.25, 1.25)}
        disc = ink.plot_area(figure, (0.005, 0.47), "In the disc, magnified", picture=True, **box)
        legend = {
            "$z_i$": (ink.TRUTH, "*"),
            "true δⱼ": (ink.TRUTH, "o"),
            "unbent": (ink.LDR, "ring"),
        }
        ink.key(disc, legend, "center right")
        gap = _against_r(figure, (0.56, 0.985), "The largest gap", (1e-9, 3))
        ink.key(gap, {"Bt²/(2√c)": (ink.OURS, "--"), "measured": (ink.LDR, "-")}, "lower right")
        return disc, gap

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (disc, gap), fit = axes, _one(at, IMBALANCE.default, at.place)
        curves = _curves(at.manifold, at.K, IMBALANCE.default, at.place, at.eps, 1)
        both = np.array([fit.delta[0], fit.unbent(fit.X_i)[0]])
        (true_x, true_y), (x, y) = both.mT / max(fit.t[0], np.abs(both).max() / 1.15)
        ink.segments(disc, true_x, true_y, x, y, ink.LDR, linewidth=1)
        ink.dots(disc, x, y, ink.LDR, 9, hollow=True)
        ink.dots(disc, true_x, true_y, ink.TRUTH, 4.5)
        ink.dots(disc, 0, 0, ink.TRUTH, 13, "*")
        bound = curves.B * curves.t**2 / (2 * np.sqrt(curves.c))
        ink.line(gap, RADII, curves.misfits.max(axis=1), ink.LDR)
        ink.line(gap, RADII, bound, ink.claimed(ink.OURS, not at.eps), linestyle="--")
        ink.dots(gap, at.r, fit.misfits.max(), ink.LDR, 8)
        says = f"The largest gap is {number(100 * fit.misfits.max() / fit.t[0])}% of t."
        return Reading(says, fit.hypotheses()[:1], fit.unbending_steps())


class Cancelling(Panel):
    """A neighbourhood with each neighbour drawn as large as its weight; and bars for the two
    terms of (16) and for the residual, in units of r², each short of a mark for its bound."""

    controls = (IMBALANCE, NEIGHBORS, SMALLER_RADIUS, EPS, OPEN_MANIFOLD)
    presets = {
        "Far off centre": {"alpha": 0.95},
        "Flat": {"manifold": "flat exp"},
        "Isometry": {"manifold": "cylinder"},
        "Noise": {"r": 0.022, "eps": 0.001},
    }
    height, with_ledger = 2.1, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.2, 2.9), "y": (-1.2, 1.2)}
        points = ink.plot_area(figure, (0.005, 0.38), "The weights", picture=True, **box)
        legend = {
            "$z_i$": (ink.TRUTH, "*"),
            "positive": (ink.LDR, "o"),
            "negative": (ink.LDR, "ring"),
        }
        ink.key(points, legend, "center right")
        box = {"x": (1e-6, 1e3), "y": (2.6, -0.6), "xlabel": "length ÷ r²", "log": "x"}
        bars = ink.plot_area(figure, (0.53, 0.97), "Bars are measured, marks are bounds", **box)
        bars.set_yticks(range(3), ["thickness a", "remainder b", "residual e"])
        return points, bars

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, bars), fit = axes, _one(at, at.alpha, PLACE.default)
        w, places = fit.w[0], np.r_[fit.delta[0], [[0, 0]]]
        places -= (places.max(axis=0) + places.min(axis=0)) / 2
        places /= np.abs(places).max()
        places, centre = places[:-1], places[-1]
        sizes = 1 + 2 * np.ceil(4.5 * np.sqrt(np.abs(w) / np.abs(w).max()))
        for chosen, negative in ((w >= 0, False), (w < 0, True)):
            for size in np.unique(sizes[chosen]):
                x, y = places[chosen & (sizes == size)].T
                ink.dots(points, x, y, ink.LDR, size, hollow=negative)
        ink.dots(points, centre[0], centre[1], ink.TRUTH, 13, "*")
        a, b, e = measured = np.concatenate([*map(lengths, fit.terms), fit.e])
        rows, least, unit = np.arange(3), bars.get_xlim()[0], fit.r[0] ** 2
        ends = np.maximum(measured / unit, least)
        ink.segments(bars, least, rows, ends, rows, ink.LDR, linewidth=13)
        bounds = np.maximum(np.concatenate([*fit.term_bounds, fit.own_bound]) / unit, least)
        ours = ink.claimed(ink.OURS, not at.eps)
        for row, bound, color in zip(rows, bounds, (ink.BOUND, ours, ours), strict=True):
            ink.segments(bars, bound, row - 0.4, bound, row + 0.4, color, linewidth=3)
        total = number(np.abs(w).sum(), 3)
        says = f"Σ|wⱼ| = {total}, ‖a‖ = {_size(a)}, ‖b‖ = {_size(b)} and e = {_size(e)}."
        return Reading(says, fit.hypotheses()[:2], fit.cancelling_steps())


def _by_seed(values: Array) -> Array:
    return np.maximum(values, NEGLIGIBLE).reshape(SEEDS, len(RADII))


def _typical(values: Array) -> Array:
    return geometric_mean(_by_seed(values))


def _at_radius(curve: Array, r: float) -> float:
    return float(np.exp(np.interp(np.log(r), np.log(RADII), np.log(curve))))


class Shrinking(Panel):
    """The residual of a shrinking neighbourhood against r, a band over eight shapes below the
    theorem's bound; and its two terms over r², of which only the remainder can be level."""

    controls = (SMALLER_RADIUS, PLACE, OPEN_MANIFOLD, EPS, NEIGHBORS, IMBALANCE)
    presets = {
        "Isometry": {"manifold": "cylinder"},
        "Flat": {"manifold": "flat exp"},
        "Bottom of the bowl": {"place": 0.0},
        "Noise": {"eps": 0.001},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        whole = _against_r(figure, (0.07, 0.49), "The residual e", (1e-11, 1e3))
        legend = {"Cr²/√(1 − α)": (ink.OURS, "-"), "measured": (ink.LDR, "-")}
        ink.key(whole, legend, "lower right")
        parts = _against_r(figure, (0.565, 0.985), "Its two terms ÷ r²", (1e-6, 1e4))
        legend = {"remainder b": (ink.LDR, "--"), "thickness a": (ink.SKY, "-")}
        ink.key(parts, legend, "lower right")
        return whole, parts

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        whole, parts = axes
        fit = _curves(at.manifold, at.K, at.alpha, at.place, at.eps, SEEDS)
        e, (a, b) = _typical(fit.e), (_typical(lengths(term)) for term in fit.terms)
        clean = _curves(at.manifold, at.K, at.alpha, at.place, 0.0, SEEDS)
        bound = fit.bound(RADII, float(clean.alpha.max()))
        ink.line(whole, RADII, bound, ink.claimed(ink.OURS, not at.eps))
        over_seeds(whole, RADII, _by_seed(fit.e), ink.LDR)
        for ax, y, color, style in (
            (whole, e, ink.LDR, "-"),
            (parts, a / RADII**2, ink.SKY, "-"),
            (parts, b / RADII**2, ink.LDR, "--"),
        ):
            ink.line(ax, RADII, y, color, linestyle=style)
            ink.dots(ax, at.r, _at_radius(y, at.r), color, 8)
        rate = f"{slope(RADII[SMALL], e[SMALL]):z.1f}".replace("-", "−")
        now = number(_at_radius(e, at.r))
        says = f"A typical residual here is {now}. For small r its slope is {rate}."
        if a.max() < 2 * NEGLIGIBLE:
            says += " The thickness term is 0."
        return Reading(says, fit.hypotheses()[:2])
