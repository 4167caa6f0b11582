"""A surface beside the flat disc that it was made from."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ... import Array, embed, recovery, samples
from ...live import Choice, Panel, Reading, Slider, State, evenly, ink, number
from ...proofs import s3
from ...proofs.ledger import Hypothesis, Step
from ...proofs.s3 import BOWL, MAPS, PLACE, Fit, lengths

SQUARES = np.moveaxis(np.mgrid[-1:1:19j, -1:1:19j], 0, -1)
GRID = SQUARES / np.maximum(lengths(SQUARES), 1)[..., None]  # cut off at the disc's rim
LEVEL = (SQUARES[..., 0] + 1) * 3 / 8  # two columns to a shade
SLANTED, OVERHEAD = ink.Camera(-40, 48), ink.Camera(0, 90)
CAMERAS = {"bowl": ink.Camera(-10, 42), "cylinder": ink.Camera(-8, 24), "flat fan": OVERHEAD}
TIGHT_ROLL, EDGE = s3.roll(2.85), np.array([0.93, 0])
SQUARE = (-1.05, 1.05)


def _disc(ax: Axes, level: Array | None = None) -> None:
    ink.Surface(np.dstack([GRID, 0 * LEVEL]), OVERHEAD, level=level).draw(ax)


def _picture(figure: Figure, span: tuple[float, float], title: str, reach: float = 1.05) -> Axes:
    return ink.plot_area(figure, span, title, x=(-reach, reach), y=(-reach, reach), picture=True)


def _star(ax: Axes, place: Array) -> None:
    ink.dots(ax, place[0], place[1], "white", 17, "*")
    ink.dots(ax, place[0], place[1], ink.TRUTH, 12, "*")


@lru_cache(512)
def _neighbours(K: int, alpha: float) -> Array:
    """As crowded as 600 points in the disc would be."""
    return s3.slid(BOWL, PLACE, s3.patch(K) * (K / 600) ** 0.5, alpha).delta


class Residuals(Panel):
    """A point and its neighbours on a bowl, and on the flat disc. In a close-up of the disc, an
    arrow runs from the neighbours' weighted average to the point. Beneath, the arrow's length
    stands beside two bounds."""

    controls = (
        Slider("K", "neighbours K", range(8, 50, 2), 36),
        Slider("eps", "noise ε", evenly(0, 0.01, 0.001), 0.001),
        Slider("alpha", "imbalance α", evenly(0, 0.85, 0.05), 0.7),
    )
    presets = {
        "Few neighbours": {"K": 8},
        "Centred": {"eps": 0.0, "alpha": 0.0},
        "Lopsided": {"alpha": 0.85},
        "Centred, but noisy": {"eps": 0.01, "alpha": 0.0},
    }
    height, with_ledger = 3.4, True
    VIEW = 1.05 / 25

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        picture = partial(ink.plot_area, figure, picture=True, rows=(0.24, 1))
        view = (-Residuals.VIEW, Residuals.VIEW)
        bowl = picture((0.02, 0.29), "1. Weigh on the bowl", x=SQUARE, y=(-1.2, 0.9))
        disc = picture((0.36, 0.63), "2. Average on the disc", x=SQUARE, y=SQUARE)
        close = picture((0.7, 0.97), "3. Magnify 25 times", x=view, y=view)
        ink.Surface(BOWL.f(GRID), SLANTED).draw(bowl)
        _disc(disc)
        ink.band(close, view, view[0], view[1], ink.SKY)
        ruler = ink.plot_area(
            figure, (0.2, 0.96), "", x=(1e-5, 30), y=(-0.6, 2.6), log="x", rows=(0, 0.27)
        )
        ruler.set_yticks([2, 1, 0], ["residual", "sharper bound", "main bound"], size=11)
        ruler.set_xticks([1e-4, 1e-3, 0.01, 0.1, 1])
        return bowl, disc, close, ruler

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        bowl, disc, close, ruler = axes
        delta, noise = _neighbours(at.K, at.alpha), s3.noise_rows(at.K, at.eps, draws=20)
        misses = Fit(BOWL, PLACE, delta, noise).e  # one draw could shorten the arrow by luck
        fit = Fit(BOWL, PLACE, delta, noise[lengths(misses).argmax()])
        *_, main, sharper = steps = fit.steps()
        seen = BOWL.f(PLACE) + fit.X_i
        for ax, near in ((bowl, SLANTED(seen)), (disc, (PLACE + fit.delta).T)):
            ink.dots(ax, near[0], near[1], ink.LDR, 4)
        _star(bowl, SLANTED(BOWL.f(PLACE)))
        _star(disc, PLACE)
        ink.dots(close, -misses[:, 0], -misses[:, 1], ink.SKY, 4)
        _star(close, np.zeros(2))
        ink.dots(close, -fit.e[0], -fit.e[1], ink.LDR, 9, hollow=True)
        ink.arrow(close, -fit.e, (0, 0), ink.LDR)
        ink.label(close, 0, -0.7 * self.VIEW, "★ true place", ha="center")
        ink.label(close, 0, -0.93 * self.VIEW, "○ weighted average", ink.LDR, ha="center")
        rows = (main.right, ink.BOUND), (sharper.right, ink.OURS), (main.left, ink.LDR)
        for row, (value, color) in enumerate(rows):
            ink.line(ruler, [1e-5, value], [row, row], color, linewidth=1, scenery=True)
            ink.dots(ruler, value, row, color, 9)
            ink.label(ruler, value, row, number(value), color, va="center", offset=(8, 0))
        return Reading(
            f"The neighbourhood has radius {number(fit.r)}, and the residual is only "
            f"{number(main.left)}. The sharper bound is {number(sharper.slack)} times that.",
            [Hypothesis("(A2) balanced: 1 − α", round(1 - float(fit.alpha), 3), ">", 0)],
            steps,
        )


class Conformal(Panel):
    """A disc ruled in coloured squares, and the same squares after a conformal map."""

    controls = (
        Slider("bend", "bend", evenly(0.05, 1, 0.05), 1.0),
        Choice("surface", "surface", list(MAPS), "bowl"),
    )
    presets = {"Cylinder": {"surface": "cylinder"}, "Flat fan": {"surface": "flat fan"}}
    height = 3.2

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        _disc(_picture(figure, (0.02, 0.36), "The truth: z"), LEVEL)
        title, wide = "What we see: x = f(z)", (-1.6, 1.6)
        return [ink.plot_area(figure, (0.45, 0.98), title, x=wide, y=SQUARE, picture=True)]

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        surface = MAPS[at.surface]  # bending less is mapping a smaller disc, and magnifying it
        image = surface.f(at.bend * GRID)
        camera = CAMERAS[at.surface]
        seen = camera(image).reshape(3, -1)
        image -= camera(np.eye(3)).T @ (seen.max(axis=1) + seen.min(axis=1)) / 2
        size = np.max(np.abs(camera(image)[:2]).max(axis=(1, 2)) / [1.4, 1])
        ink.Surface(image / size, camera, level=LEVEL).draw(axes[0])
        stretch = lengths(surface.jacobian(at.bend * GRID)[..., 0])
        ratio = stretch.max() / stretch.min()
        sizes = f"The most stretched are {number(ratio, 3)} times as wide as the least."
        if np.isclose(ratio, 1):
            sizes = "They all keep one size, so this map is an isometry."
        return Reading(f"Small squares stay square. {sizes}")


def _end_on(Z: Array) -> Array:
    return TIGHT_ROLL.f(Z)[..., [0, 2]].T


class Shortcuts(Panel):
    """A tightly rolled disc, end on, with a point near one edge and its neighbours. On the flat
    disc, any neighbours from across the opening lie far away, and the residual is a long arrow."""

    controls = (Slider("K", "neighbours K", range(6, 42, 2), 26),)
    presets = {"Reach across": {"K": 28}}
    height = 3.2
    Z = s3.patch(500)
    CHORDS = lengths(TIGHT_ROLL.f(Z) - TIGHT_ROLL.f(EDGE))

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        roll = _picture(figure, (0.08, 0.46), "The rolled disc, seen end on", 0.42)
        disc = _picture(figure, (0.6, 0.94), "The same points, unrolled")
        x, y = _end_on(np.linspace([-1, 0], [1, 0]))
        ink.line(roll, x, y, ink.SKY, linewidth=9, alpha=0.5)
        _disc(disc)
        return roll, disc

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        roll, disc = axes
        near = np.argsort(self.CHORDS)[: at.K]
        fit = Fit(TIGHT_ROLL, EDGE, self.Z[near] - EDGE)
        detours = lengths(fit.delta) / self.CHORDS[near]  # on an isometry, the arc is ‖δ‖
        across = detours > np.pi / 2
        way = _end_on(np.linspace(EDGE, self.Z[near[detours.argmax()]]))
        if across.any():
            ink.line(roll, way[0], way[1], ink.TRUTH, linewidth=1.2)
            ink.line(roll, way[0, [0, -1]], way[1, [0, -1]], ink.BOUND)
            ink.label(roll, 0, -0.28, "a long arc", ha="center")
            ink.label(roll, 0, 0.22, "a short chord", ink.BOUND, ha="center")
        for ax, places in ((roll, _end_on(self.Z[near])), (disc, self.Z[near].T)):
            for some, color in ((~across, ink.LDR), (across, ink.BOUND)):
                ink.dots(ax, places[0, some], places[1, some], color, 5)
        _star(roll, _end_on(EDGE))
        _star(disc, EDGE)
        ink.arrow(disc, EDGE - fit.e, EDGE, ink.TRUTH)
        dense = Hypothesis("dense: largest arc/chord", detours.max(), "≤", np.pi / 2)
        return Reading(
            f"Neighbours across the opening: {across.sum()}. So r = {number(fit.r)}, "
            f"t = {number(fit.t)}, and the residual is {number(lengths(fit.e))}.",
            [dense],
            [Step("(18)", "t ≤ πr/2", fit.t, np.pi * fit.r / 2, claimed=dense.holds)],
        )


class Cheaper(Panel):
    """A sample's true coordinates, in coloured stripes, beside those that LLE finds for it."""

    controls = (
        Slider("n", "points n", [250, 500, 1000, 2000, 4000], 500),
        Choice("surface", "surface", list(MAPS), "cylinder"),
    )
    presets = {"Bowl": {"surface": "bowl"}, "Flat fan": {"surface": "flat fan"}}
    height = 3.2

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        truth = _picture(figure, (0.08, 0.46), "The truth: Z")
        return truth, _picture(figure, (0.56, 0.94), "What LLE finds: Y")

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        Z = samples.disc(at.n)
        found = embed(MAPS[at.surface].f(Z), 2, K=12)
        both = recovery.standardized(Z), recovery.aligned(found.Y, Z)
        for ax, Y in zip(axes, both, strict=True):
            x, y = recovery.in_square(Y).T
            ink.shaded_dots(ax, x, y, (Z[:, 0] + 1) / 2, 30 / at.n**0.3)
        true, least = (number(np.mean(lengths(Y - found.W @ Y) ** 2).round(18)) for Y in both)
        error = number(recovery.recovery_error(found.Y, Z))
        return Reading(f"Per point, Z costs {true} and Y costs {least}. The error is {error}.")
