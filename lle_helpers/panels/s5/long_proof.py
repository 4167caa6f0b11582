"""A picture for each idea in the appendix's proof."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import ldr_weights
from ...live import Choice, Panel, Reading, Slider, State, evenly, ink, number, number_above
from ...proofs.s5 import long_proof as proof
from .shared import LEFT, RIGHT, curve, neighbors

SPACING = Choice("spacing", "spacing", ["even", "random"], "even")
SEEDS = {"even": None, "random": 0}


class Shadows(Panel):
    """Neighbours on an arc, their shadows on the best line, and their places when the arc is laid
    straight; and by how much each shadow falls short."""

    controls = (
        Slider("t", "reach t", evenly(0.3, 1.2, 0.05), 1.1),
        Choice("point", "point", ["inner", "end"], "inner"),
    )
    presets = {"Half the reach": {"t": 0.55}, "At an end": {"point": "end"}}

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        view: Any = {"x": (-1.3, 1.3), "y": (-0.62, 0.8), "picture": True}
        box: Any = {"x": (-1.3, 1.3), "y": (-0.3, 0.3), "xlabel": "arc length from the star"}
        picture = ink.plot_area(figure, (0.005, 0.55), "An arc of radius 1", **view)
        bars = ink.plot_area(figure, (0.64, 0.985), "Arc length minus shadow", **box)
        for ax, height in (picture, 0), (picture, -0.35), (bars, 0):
            ax.axhline(height, color=ink.MUTED, linewidth=1)
        return picture, bars

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        picture, bars = axes
        arcs = at.t * (np.arange(1, 9) / 8 if at.point == "end" else np.r_[-4:0, 1:5] / 4)
        X_i = np.c_[np.sin(arcs), 1 - np.cos(arcs)]
        direction = np.linalg.svd(X_i).Vh[0] @ [1, 1j]
        level = np.sign(direction.real) / direction  # turns the best line to lie across the page
        points = X_i @ [1, 1j] * level
        arc = 1j * (1 - np.exp(1j * np.linspace(min(arcs[0], 0), at.t))) * level
        shadows, shortfall = points.real, arcs - points.real
        ink.line(picture, arc.real, arc.imag, ink.TRUTH)
        ink.segments(picture, shadows, points.imag, shadows, -0.35, ink.MUTED, linewidth=0.8)
        ink.segments(picture, shadows, -0.35, arcs, -0.35, ink.BOUND, linewidth=5)
        ink.dots(picture, np.r_[shadows, arcs], np.r_[points.imag, [-0.35] * 8], ink.TRUTH, 6)
        ink.dots(picture, shadows, 0 * shadows, ink.LDR, 7)
        ink.dots(picture, [0, 0], [0, -0.35], ink.TRUTH, 15, "*")
        ink.label(picture, -1.28, 0.04, "shadows", ink.LDR, size=10)
        ink.label(picture, -1.28, -0.53, "the arc, laid straight")
        ink.segments(bars, arcs, 0, arcs, shortfall, ink.BOUND, linewidth=7)
        residual = number_above(abs(ldr_weights(X_i, 1) @ arcs), 1e-9)
        says = f"The farthest shadow falls short by {number(shortfall[-1])}."
        return Reading(f"{says} The star's residual is {residual}.")


SAMPLES = {"ring": ("ring", 0), "spiral": ("spiral", 0), "even spiral": ("spiral", None)}


class Residuals(Panel):
    """The residual of arc length at each point of a curve, beneath the bound (26). On a spiral,
    a green line shows the term that the printed (27) lacks."""

    controls = (neighbors(8, 60, 40), Choice("sample", "sample", list(SAMPLES), "ring"))
    presets = {"Half the K": {"K": 20}, "Even spiral": {"sample": "even spiral", "K": 18}}
    with_ledger = True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-0.01, 1.01), "y": (1e-11, 1), "log": "y", "xlabel": "arc length z"}
        ax = ink.plot_area(figure, (0.075, 0.985), "Size of the residual of arc length", **box)
        legend = {"inner points": (ink.LDR, "o"), "end points": (ink.TRUTH, "o")}
        ink.key(ax, legend, "upper right", ncols=2)
        return [ax]

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (ax,), (shape, seed) = axes, SAMPLES[at.sample]
        sample = curve(shape, 1000, at.K, seed=seed)
        z, inner, sizes = sample.z, sample.inner, np.abs(sample.A(sample.z))
        bounds, gentle = proof.residual_bounds(sample)
        ink.dots(ax, z[inner], sizes[inner], ink.LDR, 3)
        ink.dots(ax, z[~inner], sizes[~inner], ink.TRUTH, 5)
        color = ink.claimed(ink.BOUND, gentle.holds)
        ink.line(ax, z, bounds, color)
        ink.label(ax, 0.5, bounds[430:570].max(), "bound (26)", color, ha="center", offset=(0, 5))
        if shape == "spiral":
            term = proof.missing_term(sample)
            ink.line(ax, z, term, ink.OURS, linewidth=10, alpha=0.3)
            ink.label(ax, 0.4, term[400], "the r⁴ term of (27)", ink.OURS, offset=(0, -22))
        ends, inside = (number(proof.rms(sizes[part])) for part in (~inner, inner))
        says = f"The root mean square is {ends} at the end points and {inside} at the inner points."
        return Reading(says, [gentle], proof.residual_steps(sample))


_walk = lru_cache(4)(proof.Walk)


class Spreading(Panel):
    """The rows of two nearby points in a power of W, which spread into overlapping bells; and the
    bound on the jump between those points, which falls as they do."""

    controls = (
        Slider("m", "steps m", range(1, proof.MOST_STEPS + 1), 1),
        neighbors(16, 38, 38),
        SPACING,
    )
    presets = {"Triangles": {"m": 2}, "Bells": {"m": 12}, "Random": {"m": 12, "spacing": "random"}}
    with_ledger = True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        rows: Any = {"x": (-7, 8), "y": (-0.05, 1.4), "xlabel": "places from i, in units of h"}
        box: Any = {"x": (0, proof.MOST_STEPS + 1), "y": (0.01, 20), "xlabel": "steps m"}
        return (
            ink.plot_area(figure, LEFT, "Two rows of Wᵐ, times K", **rows),
            ink.plot_area(figure, RIGHT, "The jump in y from i to j", log="y", **box),
        )

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (rows, jumps), sample = axes, curve("ring", 1000, at.K, seed=SEEDS[at.spacing])
        walk, places = _walk(sample), (np.arange(sample.n) - sample.n // 2) / sample.h
        for row, color in zip(at.K * walk.rows[at.m], (ink.LDR, ink.TWIN), strict=True):
            ink.band(rows, places, 0, row, color, 0.3)
            ink.line(rows, places, row, color, linewidth=1.5, scenery=True)
        height = at.K * walk.rows[at.m].max()
        ink.label(rows, -1.3, 0.9 * height, "row i", ink.LDR, ha="right", offset=(0, 6))
        ink.label(rows, 2.3, 0.9 * height, "row j", ink.TWIN, offset=(0, 6))
        m, bound = np.arange(1, proof.MOST_STEPS + 1), walk.bounds[at.m]
        ink.line(jumps, m, walk.bounds[1:], ink.BOUND)
        ink.dots(jumps, at.m, bound, ink.BOUND, 10)
        ink.label(jumps, 6, walk.bounds[6], "the bound (34)", ink.BOUND, offset=(4, 8))
        ink.line(jumps, m[[0, -1]], [walk.jump] * 2, ink.LDR)
        ink.label(jumps, 1, walk.jump, "the true jump", ink.LDR, offset=(0, 4))
        says = f"The bound is {number(bound)}, and the true jump is {number(walk.jump)}."
        return Reading(says, steps=walk.steps(at.m))


class SecondDerivative(Panel):
    """A row of W′, which is a box, and of W′W, which is a triangle; and their difference, which is
    positive in the middle and negative on both sides. Dots are measured, and lines are ideal."""

    controls = (neighbors(10, 100, 30), SPACING)
    presets = {"Random": {"spacing": "random"}, "Random, large K": {"spacing": "random", "K": 100}}
    with_ledger = True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-2.1, 2.1), "xlabel": "places from i, in units of h"}
        parts = ink.plot_area(
            figure, LEFT, "A box minus a triangle (times K)", y=(-0.1, 1.6), **box
        )
        bend = ink.plot_area(figure, RIGHT, "is a row of H", y=(-1.4, 1.1), **box)
        s, step = np.array([-2, -1, -1, 0, 1, 1, 2]), np.array([0, 0, 1, 1, 1, 0, 0])
        tent = 1 - abs(s) / 2
        parts.fill_between(s, step, tent, facecolor=(ink.OURS, 0.2))
        parts.plot(s, step, ink.LDR, s, tent, ink.TWIN, linewidth=1.5)
        ink.label(parts, -1.1, 0.95, "W′", ink.LDR, ha="right", size=13)
        ink.label(parts, 1.5, 0.4, "W′W", ink.TWIN, size=13)
        bend.fill(s, step - tent, facecolor=(ink.OURS, 0.2), edgecolor=ink.OURS, linewidth=2)
        ink.label(bend, 1.1, 0.4, "H⁰", ink.OURS, size=13)
        for x, y, sign in (-1.5, -0.7, "−"), (0, 0.5, "+"), (1.5, -0.7, "−"):
            ink.label(bend, x, y, sign, ink.OURS, ha="center", size=22)
        return parts, bend

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        box, triangle, steps = proof.box_and_triangle(
            curve("ring", 500, at.K, seed=SEEDS[at.spacing])
        )
        places = np.linspace(-2, 2, len(box))
        ink.dots(axes[0], places, at.K * box, ink.LDR, 4)
        ink.dots(axes[0], places, at.K * triangle, ink.TWIN, 4)
        ink.dots(axes[1], places, at.K * (box - triangle), ink.TRUTH, 4)
        says = f"Three entries aside, the dots stay within {number(at.K * steps[0].left)} of H⁰."
        return Reading(says, steps=steps)


class Telescoping(Panel):
    """The embedding against the index, with two strides of equal length and their rises; and the
    local slope, whose area over each stride is that stride's rise."""

    controls = (
        Slider("hops", "hops ν", range(5, 17), 11),
        Slider("beta", "density tilt β", evenly(0, 1.5, 0.25), 0.0),
    )
    presets = {"Far apart": {"hops": 16}, "Uneven": {"beta": 1.5}}
    with_ledger = True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (0, 1000), "xlabel": "index i"}
        return (
            ink.plot_area(figure, (0.06, 0.47), "Two strides along y", y=(-2.8, 2.2), **box),
            ink.plot_area(figure, (0.56, 0.97), "Local slope: rise per 1,000", y=(0, 15), **box),
        )

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (graph, slopes), sample = axes, curve("ring", 1000, 40, beta=at.beta)
        y, index, first, length = sample.y, np.arange(sample.n), 100, 200
        S = sample.n * proof.local_slopes(y, sample.h) / proof.edge_weights(sample.h).sum()
        rises = []
        for start, color in (first, ink.LDR), (first + at.hops * sample.K, ink.TWIN):
            end, stride = start + length, index[start : start + length + 1]
            rises.append(number(y[end] - y[start]))
            ink.area(graph, [start, end, end], y[[start, start, end]], color, 0.5)
            ink.label(
                graph, end, y[start], f"rise {rises[-1]}", color, ha="right", offset=(12, -13)
            )
            ink.band(slopes, stride, 0, S[stride], color, 0.5)
        ink.line(graph, index, y, ink.TRUTH)
        ink.line(slopes, index, S, ink.TRUTH)
        says = f"The two strides rise by {rises[0]} and {rises[1]}."
        return Reading(says, steps=proof.telescope(sample, first, at.hops, length))
