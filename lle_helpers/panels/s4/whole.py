"""Panels that embed a whole sample."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array
from ...live import Choice, Panel, Reading, Slider, State, decades, evenly, ink, number
from ...proofs import s4
from ...proofs.ledger import Hypothesis, Step, all_hold
from ...recovery import standardized
from .shared import RATIO, draw_ball, scale_lamps

N_RING, N_SURFACE = 500, 600
RATIOS = (0.05, 0.2, 0.5, 1.0)  # few, as each costs a pass over G
LONGEST_REACH = 1.5  # our reading of "r is small": a ball holds one short piece of the curve

EPS = Slider("eps", "noise ε", [0.0, *decades(-4, -2)], 0.0)
ALPHA = Slider("alpha", "threshold α", evenly(0.05, 0.95, 0.05), 0.9)

_curve = lru_cache(2)(s4.curve)
_surface = lru_cache(2)(s4.surface)


@lru_cache(2)
def _moduli(sample: s4.Sample) -> Array:
    """Measured and bound, for (8) and (9), at each of RATIOS: (2, 2, ratios)."""
    rhos = sample.r * np.array(RATIOS)
    both = [(sample.modulus(rho), sample.modulus_bound(rho)) for rho in rhos]
    return np.transpose(both, (1, 2, 0))


def _sample_lamps(sample: s4.Sample, at: State) -> list[Hypothesis]:
    return [
        Hypothesis("ε", at.eps, "≤", 0),
        Hypothesis("(A2) max α", float(sample.alpha.max()), "<", at.alpha),
    ]


def _draw_points(ax: Axes, xy: Array, inner: Array, marked: Array, level: Array | None) -> None:
    """The strip in grey, inner points shaded by `level`, and a cross where (A2) fails."""
    x, y = xy.T
    ink.dots(ax, x[~inner], y[~inner], ink.MUTED, 3)
    if level is None:
        ink.dots(ax, x[inner], y[inner], ink.TRUTH, 2)
    else:
        ink.shaded_dots(ax, x[inner], y[inner], level[inner], 3.5)
    ink.dots(ax, x[marked], y[marked], ink.BOUND, 5, "x")


def _as_drawn(X: Array) -> Array:
    """Points fitted to the square ±1. Space is seen from the side and a little above."""
    xy = X if X.shape[1] == 2 else X @ [[1, 0], [0, 0.4], [0, 0.92]]
    xy = xy - (xy.max(axis=0) + xy.min(axis=0)) / 2
    return xy / np.abs(xy).max()


def _picture(figure: Figure, span: tuple[float, float], title: str, half: float) -> Axes:
    box: Any = {"x": (-half, half), "y": (-1.3 * half, half), "picture": True}
    ax = ink.plot_area(figure, span, title, **box)
    legend = {"strip": (ink.MUTED, "o"), "breaks (A2)": (ink.BOUND, "x")}
    ink.key(ax, legend, "lower center", ncols=2, handlelength=0.6, columnspacing=0.7)
    return ax


def _embedding_area(figure: Figure, span: tuple[float, float], height: float) -> Axes:
    box: Any = {"x": (0, 1), "y": (-height, height), "xlabel": "arc length z", "ylabel": "y"}
    ax = ink.plot_area(figure, span, "Embedding", **box)
    ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    return ax


def _draw_strip(ax: Axes, width: float) -> None:
    for ends in ([0, width], [1 - width, 1]):
        ink.band(ax, ends, *ax.get_ylim(), ink.MUTED, 0.2)


def _draw_row(ax: Axes, x: Array, entries: Array, color: str, size: float) -> None:
    """An entry beyond the axes becomes an arrowhead at their edge."""
    low, high = np.add(ax.get_ylim(), [0.2, -0.2])
    held = np.clip(entries, low, high)
    for which, marker in ((entries == held, "o"), (entries > held, "^"), (entries < held, "v")):
        if which.any():
            ink.dots(ax, x[which], held[which], color, size if marker == "o" else 7, marker)


class TwoPoints(Panel):
    """Two points on a ring, with their overlapping balls; their rows of W and of G, which almost
    coincide; and their places in the embedding, well inside the interval that the proof allows."""

    controls = (
        Slider("ratio", RATIO.label, RATIO.values, 0.3),
        Slider("K", "neighbours K", range(32, 101, 4), 80),
        Slider("place", "position of xᵢ", evenly(0, 0.85, 0.01), 0.5),
        EPS,
        ALPHA,
    )
    presets = {
        "Close": {"ratio": 0.05},
        "Far apart": {"ratio": 1.0},
        "In the strip": {"place": 0.02},
        "Noisy": {"eps": 0.01},
    }
    height, with_ledger = 2.3, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        ring = _picture(figure, (0.005, 0.195), "Two balls", 0.31)
        box: Any = {"x": (-2.3, 3.3), "y": (-2, 3.4), "xlabel": "from xᵢ, in r"}
        W = ink.plot_area(figure, (0.26, 0.47), "Rows of W", ylabel="K × entry", **box)
        G = ink.plot_area(figure, (0.515, 0.725), "Rows of G", **box)
        ink.key(W, {"i": (ink.LDR, "o"), "j": (ink.TWIN, "o")}, "upper right", handlelength=0.6)
        embedding = _embedding_area(figure, (0.79, 0.99), 2.6)
        ink.key(embedding, {"bound": (ink.BOUND, "-")}, "upper left", handlelength=0.8)
        return ring, W, G, embedding

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        ring, W, G, embedding = axes
        r = at.K / (2 * N_RING)
        sample, rho = _curve(N_RING, r, at.eps), at.ratio * r
        pair, z, y = sample.pair_near(at.place, rho), sample.Z[:, 0], sample.Y[:, 0]
        lamps = [
            *_sample_lamps(sample, at),
            scale_lamps(at.ratio, at.K, 1)[0],
            Hypothesis("to the end", float(sample.depth[pair.i]), ">", 2 * r + rho),
        ]
        local, whole = sample.jump_steps(pair)
        _draw_points(ring, sample.X, sample.inner(rho), sample.alpha >= at.alpha, None)
        _draw_strip(embedding, 2 * r + rho)
        ink.line(embedding, z, y, ink.TRUTH, linewidth=1)
        low, high = y[pair.i] + np.array([-1, 1]) * local.right**0.5
        color = ink.claimed(ink.BOUND, all_hold(lamps))
        ink.line(embedding, z[[pair.j] * 2], [low, high], color, marker="_", markersize=9)
        shown = np.abs(z - z[pair.i] - r / 2) < 2.8 * r
        for k, (point, color, size) in enumerate(((pair.i, ink.LDR, 5), (pair.j, ink.TWIN, 2.6))):
            draw_ball(ring, sample.X[point], r, color)
            ink.dots(ring, sample.X[point, 0], sample.X[point, 1], color, 6)
            ink.dots(embedding, z[point], y[point], color, 7)
            for ax, rows in ((W, pair.W_rows), (G, pair.G_rows)):
                _draw_row(ax, (z[shown] - z[pair.i]) / r, at.K * rows[k, shown], color, size)
        says = (
            f"Here r = {number(r)}. The points are {number(pair.distance)} apart, and "
            f"{number(local.left**0.5)} apart in the embedding."
        )
        return Reading(says, lamps, [*pair.steps(), sample.smoothing_step(pair), local, whole])


class Continuity(Panel):
    """A sampled curve; its embedding against arc length, with the boundary strip in grey; and the
    mean and largest squared jump against ρ/r, lines of slope 2 that run far below their bounds."""

    controls = (
        Slider("ratio", RATIO.label, RATIO.values, 0.2),
        Slider("r", "radius r", evenly(0.02, 0.06, 0.002), 0.04),
        Slider("n", "points n", range(200, 801, 50), 600),
        EPS,
        ALPHA,
        Choice("manifold", "curve", list(s4.CURVES), "ring"),
    )
    presets = {
        "Dense": {"n": 800, "r": 0.06},
        "Mark the ends": {"alpha": 0.2},
        "Noisy": {"eps": 0.01},
        "Short cut": {"manifold": "spiral", "r": 0.06},
    }
    height, with_ledger = 2.5, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        curve = _picture(figure, (0.005, 0.23), "Sample", 1.06)
        embedding = _embedding_area(figure, (0.295, 0.52), 3.9)
        box: Any = {"x": (0.04, 1.2), "y": (1e-6, 3e3), "xlabel": "ρ/r", "ylabel": "‖yᵢ − yⱼ‖²"}
        modulus = ink.plot_area(figure, (0.62, 0.86), "Jumps within ρ", log="xy", **box)
        legend = {
            "bound": (ink.BOUND, "s"),
            "measured": (ink.LDR, "s"),
            "max (9)": (ink.TRUTH, "--"),
            "mean (8)": (ink.TRUTH, "-"),
        }
        ink.key(modulus, legend, "center left", bbox_to_anchor=(1, 0.5), handlelength=1.3)
        return curve, embedding, modulus

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        curve, embedding, modulus = axes
        sample, rho = _curve(at.n, at.r, at.eps, at.manifold), at.ratio * at.r
        lamps = [
            *_sample_lamps(sample, at),
            *scale_lamps(at.ratio, 2 * at.n * at.r, 1),
            Hypothesis("reach/r", sample.reach, "<", LONGEST_REACH),
        ]
        marks = sample.inner(rho), sample.alpha >= at.alpha, sample.Z[:, 0]
        _draw_points(curve, _as_drawn(sample.X), *marks)
        _draw_strip(embedding, 2 * at.r + rho)
        _draw_points(embedding, np.c_[sample.Z, sample.Y], *marks)
        measured, bound = sample.modulus(rho), sample.modulus_bound(rho)
        colors = ink.LDR, ink.claimed(ink.BOUND, all_hold(lamps))
        for curves, now, color in zip(_moduli(sample), (measured, bound), colors, strict=True):
            for values, style in zip(curves, ("-", "--"), strict=True):
                ink.line(modulus, RATIOS, values, color, linestyle=style)
            ink.dots(modulus, [at.ratio] * 2, now, color, 7)
        says = (
            f"A ball holds about K = {round(2 * at.n * at.r)} points. Inner points within ρ land "
            f"at most {number(measured.largest**0.5)} apart."
        )
        steps = [
            sample.eigenvalue_step(),
            Step("(8)", "mean ≤ C max‖Gᵢ − Gⱼ‖²/(1 − μ)²", measured.mean, bound.mean),
            Step("(9)", "max ≤ n max‖Gᵢ − Gⱼ‖²/(1 − μ)²", measured.largest, bound.largest),
        ]
        return Reading(says, lamps, steps)


class Fishbowl(Panel):
    """Points on a bowl; their true coordinates, and their embedding, whose middle is swollen; and
    the distance from the centre in one against the other, which bends away from the diagonal."""

    controls = (
        Slider("R", "size R", evenly(0.25, 2, 0.125), 2.0),
        Slider("K", "neighbours K", range(20, 61, 2), 32),
        Choice("manifold", "surface", list(s4.SURFACES), "fishbowl"),
        Slider("eps", EPS.label, [0.0, *decades(-3, -1)[:-2]], 0.0),
        ALPHA,
    )
    presets = {
        "Shallow bowl": {"R": 0.5},
        "Cylinder": {"manifold": "cylinder"},
        "Mark the rim": {"alpha": 0.3},
    }
    height, with_ledger = 2.5, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        surface = _picture(figure, (0.012, 0.22), "Sample", 1.06)
        box: Any = {"x": (-3.1, 3.1), "y": (-3.1, 3.1), "picture": True}
        truth = ink.plot_area(figure, (0.235, 0.465), "True z", **box)
        embedding = ink.plot_area(figure, (0.47, 0.7), "Embedding y", **box)
        box = {"x": (0, 3.3), "y": (0, 3.3), "xlabel": "‖z‖, standardised", "ylabel": "‖y‖"}
        radii = ink.plot_area(figure, (0.76, 0.985), "From the centre", **box)
        ink.key(radii, {"if affine": (ink.TRUTH, "--")}, "upper left")
        return surface, truth, embedding, radii

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        surface, truth, embedding, radii = axes
        sample = _surface(N_SURFACE, at.K, at.R, at.eps, at.manifold)
        rho = sample.r / 2
        marks = sample.inner(rho), sample.alpha >= at.alpha, None
        upright = sample.X[:, [1, 2, 0]] * [1, 1, -1] if at.manifold == "cylinder" else sample.X
        _draw_points(surface, _as_drawn(upright), *marks)
        discs = standardized(sample.Z), sample.Y
        lengths = np.linalg.norm(discs, axis=2)
        for ax, (x, y) in zip((truth, embedding), np.transpose(discs, (0, 2, 1)), strict=True):
            ink.shaded_dots(ax, x, y, np.floor(lengths[0] * 2) / 4.4, 3)  # in rings of width ½
        _draw_points(radii, lengths.T, *marks)
        ink.line(radii, [0, 3.3], [0, 3.3], ink.TRUTH, linewidth=1, linestyle="--")
        says = (
            f"Inner points within r/2 land at most {number(sample.modulus(rho).largest ** 0.5)} "
            f"apart. The best affine fit misses by {number(sample.error)}."
        )
        steps = [sample.eigenvalue_step(), *s4.stretch_steps(sample, at.manifold)]
        return Reading(says, _sample_lamps(sample, at), steps)
