"""Panels that show every point of a sample."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array, samples
from ...live import Panel, Reading, State, ink, number
from ...proofs import s3
from ...proofs.ledger import all_hold
from ...proofs.s3.fit import HALF_PI
from ...recovery import geometric_mean, slope
from ..rates import over_seeds, rate_line
from .controls import EPS, MANIFOLD, NEIGHBORS, OPEN_MANIFOLD, POINTS, THRESHOLD

SHADED_POWERS = (-5, -1)  # the residuals at the two ends of the colour scale
SWEEP_SIZES, SWEEP_SEEDS = (100, 200, 400, 800, 1600), range(5)

# Rows are the screen's right and up directions.
VIEWS: dict[str, list[list[float]]] = {
    "fishbowl": [[1, 0, 0], [0, 0.4, 0.92]],
    "cylinder": [[0, 0.99, 0.12], [0.96, -0.03, 0.27]],
    "flat exp": [[1, 0, 0], [0, 1, 0]],
    "tight roll": [[0, 0.995, 0.1], [-0.99, -0.014, 0.14]],
}


@lru_cache(2)
def _sample(manifold: str, n: int, K: int, eps: float) -> s3.Fit:
    return s3.sample(s3.SURFACES[manifold], n, K, eps)


def _fit(at: State) -> s3.Fit:
    return _sample(at.manifold, at.n, at.K, at.eps)


@lru_cache(len(VIEWS))
def _camera(manifold: str) -> tuple[Array, Array]:
    """A projection and a shift that put the surface in the square from −1 to 1."""
    view = np.transpose(VIEWS[manifold])
    seen = s3.SURFACES[manifold].f(samples.disc(2000)) @ view
    scale = 2 / np.ptp(seen, axis=0).max()
    return scale * view, scale * (seen.max(axis=0) + seen.min(axis=0)) / 2


def _on_screen(manifold: str, Z: Array, eps: float) -> Array:
    projection, centre = _camera(manifold)
    return samples.with_noise(s3.SURFACES[manifold].f(Z), eps) @ projection - centre


def _dot_size(n: int) -> float:
    return float(np.clip(110 / n**0.5, 2.8, 6))


def _square(figure: Figure, span: tuple[float, float], title: str, below: float = 1.15) -> Axes:
    return ink.plot_area(figure, span, title, x=(-1.12, 1.12), y=(-below, 1.12), picture=True)


class Residuals(Panel):
    """A sample on a surface, and its true coordinates in the disc, coloured by residual; and
    every residual against its radius, all below a line of slope 2."""

    controls = (POINTS, NEIGHBORS, EPS, THRESHOLD, MANIFOLD)
    presets = {
        "Isometry": {"manifold": "cylinder"},
        "Flat": {"manifold": "flat exp"},
        "Strict threshold": {"alpha": 0.5},
        "Noise": {"eps": 0.01, "manifold": "cylinder"},
        "Short cut": {"manifold": "tight roll"},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        surface = _square(figure, (0.005, 0.27), "What we see: X", 1.5)
        ink.key(surface, {"breaks (A2)": (ink.BOUND, "x")}, "lower center")
        disc = _square(figure, (0.29, 0.555), "The truth Z, by residual", 1.5)
        scale = figure.add_axes((0.32, 0.115, 0.205, 0.035))
        scale.imshow(ink.SHADES[None], aspect="auto", extent=(*SHADED_POWERS, 0, 1))
        powers = range(SHADED_POWERS[0], SHADED_POWERS[1] + 1, 2)
        scale.set_xticks(powers, [number(10.0**power, plain_from=1) for power in powers])
        scale.set(yticks=[], frame_on=False)
        box: Any = {"x": (0.015, 2), "y": (1e-7, 1e3), "xlabel": "radius r", "log": "xy"}
        cloud = ink.plot_area(figure, (0.655, 0.985), "Every point", ylabel="residual e", **box)
        ink.key(cloud, {"the bound": (ink.OURS, "-")}, "upper left")
        return surface, disc, cloud

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (surface, disc, cloud), fit = axes, _fit(at)
        lamps, marked, size = fit.hypotheses(at.alpha), fit.alpha >= at.alpha, _dot_size(at.n)
        level = np.interp(np.log10(fit.e), SHADED_POWERS, (0, 1))
        (x, y), (across, up) = fit.z.T, _on_screen(at.manifold, fit.z, at.eps).T
        ink.shaded_dots(disc, x, y, level, size)
        ink.dots(surface, across, up, ink.TRUTH, 0.6 * size)
        e = np.maximum(fit.e, cloud.get_ylim()[0])
        ink.dots(cloud, fit.r[~marked], e[~marked], ink.LDR, 0.7 * size)
        ink.dots(cloud, fit.r[marked], e[marked], ink.BOUND, 4, "x")
        ink.dots(disc, x[marked], y[marked], ink.BOUND, 4, "x")
        ends = np.array(cloud.get_xlim())
        ink.line(cloud, ends, fit.bound(ends, at.alpha), ink.claimed(ink.OURS, all_hold(lamps)))
        above = np.count_nonzero(fit.e > fit.bound(fit.r, at.alpha))
        says = (
            f"The median residual is {number(np.median(fit.e))}, at a median radius of "
            f"{number(np.median(fit.r))}. Points marked: {number(marked.sum())}. "
            f"Above the line: {number(above)}."
        )
        return Reading(says, lamps)


class Shortcuts(Panel):
    """A surface, with any links that jump across a gap in it; each point's worst arc against
    its chord, under the line of ratio π/2; and each residual under its own bound in t."""

    controls = (NEIGHBORS, POINTS, EPS, replace(MANIFOLD, default="tight roll"))
    presets = {
        "Mended": {"n": 1600, "K": 4},
        "Fishbowl": {"manifold": "fishbowl"},
        "Wide": {"manifold": "fishbowl", "n": 100, "K": 30},
    }
    height, with_ledger = 2.3, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        surface = _square(figure, (0.005, 0.245), "The surface")
        box: Any = {"x": (0.008, 2), "y": (0.008, 9), "xlabel": "chord", "ylabel": "arc"}
        arcs = ink.plot_area(figure, (0.33, 0.6), "Arc against chord", log="xy", **box)
        ink.key(arcs, {"π/2 × chord": (ink.TRUTH, "-")}, "lower right")
        box = {"x": (1e-4, 100), "y": (1e-8, 100), "xlabel": "Bt²/√(c(1 − αᵢ))", "log": "xy"}
        own = ink.plot_area(figure, (0.7, 0.97), "Each point's own bound", ylabel="e", **box)
        return surface, arcs, own

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (surface, arcs, own), fit, size = axes, _fit(at), 0.7 * _dot_size(at.n)
        worst = np.arange(at.n), fit.detours.argmax(axis=1)
        jumps, seen = fit.detours[worst] > HALF_PI, _on_screen(at.manifold, fit.z, at.eps)
        start = seen[jumps]
        end = start + fit.X_i[worst][jumps] @ _camera(at.manifold)[0]
        ink.dots(surface, seen[:, 0], seen[:, 1], ink.MUTED, size)
        ink.segments(
            surface, start[:, 0], start[:, 1], end[:, 0], end[:, 1], ink.BOUND, linewidth=1.2
        )
        ends = np.array(arcs.get_xlim())
        ink.line(arcs, ends, HALF_PI * ends, ink.TRUTH)
        ends = np.array(own.get_xlim())
        ink.line(own, ends, ends, ink.claimed(ink.OURS, not at.eps))
        e = np.maximum(fit.e, own.get_ylim()[0])
        for ax, x, y in ((arcs, fit.chords[worst], fit.arcs[worst]), (own, fit.own_bound, e)):
            ink.dots(ax, x[~jumps], y[~jumps], ink.LDR, size)
            ink.dots(ax, x[jumps], y[jumps], ink.BOUND, 4, "x")
        says = f"Points with a short cut: {number(jumps.sum())}. Φ(Z)/n = {number(fit.mean_cost)}."
        return Reading(says, fit.hypotheses(), fit.closing_steps())


@lru_cache(len(VIEWS))
def _sweep(manifold: str) -> Array:
    return s3.sweep(s3.SURFACES[manifold], SWEEP_SIZES, NEIGHBORS.default, SWEEP_SEEDS)


class Rate(Panel):
    """The typical radius against K/n, a line of slope one half; and Φ(Z)/n against that radius,
    a band over five samples beside a fitted line of slope 4. A dot marks the current sample."""

    controls = (replace(POINTS, default=400), NEIGHBORS, EPS, OPEN_MANIFOLD)
    presets = {
        "Double K and n": {"n": 800, "K": 24},
        "Isometry": {"manifold": "cylinder"},
        "Flat": {"manifold": "flat exp"},
        "Noise floor": {"eps": 0.01},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (0.002, 0.4), "y": (0.04, 1.2), "xlabel": "K/n", "ylabel": "typical r"}
        tie = ink.plot_area(figure, (0.075, 0.36), "K/n sets the radius", log="xy", **box)
        ink.key(tie, {"K = 12, ε = 0": (ink.LDR, "-"), "now": (ink.TWIN, "o")}, "lower right")
        box = {"x": (0.04, 1.2), "y": (1e-11, 0.3), "xlabel": "typical r", "ylabel": "Φ(Z)/n"}
        cost = ink.plot_area(figure, (0.47, 0.985), "The radius sets the cost", log="xy", **box)
        legend = {
            "five clean samples": (ink.LDR, "-"),
            "r⁴ × a fitted constant": (ink.OURS, "--"),
            "noise floor, if ε > 0": (ink.OURS, ":"),
        }
        ink.key(cost, legend, "lower right")
        for manifold in OPEN_MANIFOLD.values:  # now, so that changing manifold never waits
            _sweep(manifold)
        return tie, cost

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (tie, cost), fit, (radii, costs) = axes, _fit(at), _sweep(at.manifold)
        r, mean_cost, lamps = geometric_mean(radii), geometric_mean(costs), fit.hypotheses()
        for ax, x, y in ((tie, NEIGHBORS.default / np.array(SWEEP_SIZES), radii), (cost, r, costs)):
            ink.line(ax, x, over_seeds(ax, x, y, ink.LDR), ink.LDR)
        ends, color = np.array(cost.get_xlim()), ink.claimed(ink.OURS, all_hold(lamps))
        rate_line(cost, r, mean_cost, 4, color)
        if at.eps:
            ink.line(cost, ends, np.full(2, fit.noise_floor), ink.OURS, linestyle=":")
        ink.dots(tie, at.K / at.n, fit.typical_r, ink.TWIN, 10)
        ink.dots(cost, fit.typical_r, fit.mean_cost, ink.TWIN, 10)
        says = (
            f"Now r = {number(fit.typical_r)} and Φ(Z)/n = {number(fit.mean_cost)}. "
            f"The blue line on the right has slope {slope(r, mean_cost):.1f}."
        )
        return Reading(says, lamps)
