"""The panels of the introduction: LLE, its two problems, and the paper's repair."""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from .. import Array, samples
from ..live import Choice, Panel, Reading, Slider, State, decades, evenly, ink, number, number_above
from ..proofs import start
from ..proofs.start import ALONG_RING, ALONG_SPIRAL, DEGREES, LINE
from ..recovery import recovery_error, standardized
from ..weights import DEFAULT_REG, ldr_weights, lle_weights

EPS = Slider("eps", "noise ε", [0.0, *decades(-3, -1, 4)[:-1]], 0.0)
SPIRAL_K = Slider("K", "neighbours K", range(2, 21), 4)
PAPERS, PLAIN = "the paper's", "plain, usual regulariser"
METHODS = {PAPERS: "ldr", PLAIN: "lle"}
REGULARISERS = decades(-6, -1, 3)
THUMBNAILS = 7
ROLL, SHEET = samples.swiss_roll(1000)
ALONG_ROLL = (SHEET[:, 0] - SHEET[:, 0].min()) / np.ptp(SHEET[:, 0])


def _error(y: Array, truth: Array) -> str:
    return number_above(recovery_error(y, truth), 0.001)


def _cost(W: Array, y: Array) -> str:
    return number(round(start.cost(W, y), 16))  # what is less is rounding


def _against_truth(figure: Figure, span: tuple[float, float], title: str, **axis: Any) -> Axes:
    usual: Any = {"x": (-0.04, 1.04), "y": (-2.6, 2.6), "xlabel": "true position", "ylabel": "y"}
    return ink.plot_area(figure, span, title, **usual | axis)


def _bar_area(
    figure: Figure, span: tuple[float, float], title: str, y: tuple[float, float]
) -> Axes:
    ax = ink.plot_area(figure, span, title, x=(0, 1), y=y, xlabel="neighbours", ylabel="weight")
    ax.set_xticks([])
    ax.axhline(0, color=ink.MUTED, linewidth=0.8)
    return ax


def _paired_bars(ax: Axes, by_color: dict[str, Array]) -> None:
    for side, (color, w) in zip((-1, 1), by_color.items(), strict=True):
        place = (np.arange(len(w)) + 0.5 + side * 0.19) / len(w)
        ink.segments(ax, place, 0, place, w, color, linewidth=80 / len(w))


@lru_cache(64)
def _spiral(K: int, eps: float) -> tuple[Array, Array, Array]:
    X = start.spiral(eps)
    W = start.weights(X, start.linked(X, K), DEFAULT_REG)
    return X, W, start.modes(W, ALONG_SPIRAL, 5)


class ThreeSteps(Panel):
    """A spiral of points with one point's neighbours marked; that point's weights as bars; and
    the points embedded on a line, where the same neighbours surround the same point."""

    controls = (Slider("point", "point i", range(len(ALONG_SPIRAL)), 44), SPIRAL_K, EPS)
    presets = {"At the end": {"point": 59}, "Noisy": {"eps": 0.018}, "Too many": {"K": 16}}
    height = 2.7

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.15, 1.15), "y": (-1.15, 1.15), "picture": True}
        points = ink.plot_area(figure, (0.01, 0.29), "1. Find neighbours", **box)
        bars = _bar_area(figure, (0.365, 0.58), "2. Find weights", (-1, 1.7))
        box = {"x": (-2.2, 2.2), "y": (-0.4, 1), "xlabel": "new coordinate y"}
        line = ink.plot_area(figure, (0.62, 0.99), "3. Embed, with the same weights", **box)
        line.set_yticks([])
        line.spines["left"].set_visible(False)
        return points, bars, line

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, bars, line), (X, W, modes), i = axes, _spiral(at.K, at.eps), at.point
        y, near = modes[1], np.flatnonzero(W[i])
        ink.segments(points, X[i, 0], X[i, 1], X[near, 0], X[near, 1], ink.PLAIN, linewidth=1)
        ink.dots(points, X[near, 0], X[near, 1], ink.PLAIN, 11)
        ink.shaded_dots(points, X[:, 0], X[:, 1], ALONG_SPIRAL, 5.5)
        ink.dots(points, X[i, 0], X[i, 1], ink.TRUTH, 14, "*")
        place = (np.arange(len(near)) + 0.5) / len(near)
        ink.segments(bars, place, 0, place, W[i, near], ink.PLAIN, linewidth=60 / at.K)
        ink.shaded_dots(bars, place, W[i, near], ALONG_SPIRAL[near], 7)
        ink.segments(line, y[i], 0.6, y[near], 0, ink.PLAIN, linewidth=1)
        ink.dots(line, y[near], 0 * near, ink.PLAIN, 11)
        ink.shaded_dots(line, y, 0 * y, ALONG_SPIRAL, 5.5)
        ink.dots(line, y[i], 0.6, ink.TRUTH, 14, "*")
        error = _error(y, ALONG_SPIRAL)
        return Reading(f"The embedding's error is {error}, where 0 is perfect and 1 is useless.")


class Modes(Panel):
    """The spiral's matrix of weights, a thin band along the diagonal; and one eigenvector of M
    against true position. Mode 0 is constant, mode 1 is straight, and later modes are waves."""

    controls = (Slider("mode", "mode", range(5), 1), SPIRAL_K)
    presets = {"The cheapest": {"mode": 0}, "A wave": {"mode": 4}, "Too many": {"K": 16}}
    height = 3.2

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-3.5, 60), "y": (60, -3.5), "xlabel": "neighbour j", "ylabel": "point i"}
        matrix = ink.plot_area(figure, (0.07, 0.36), "W (grey is negative)", **box)
        index = np.arange(len(ALONG_SPIRAL))
        ink.shaded_dots(matrix, index, 0 * index - 2.3, ALONG_SPIRAL, 4)
        ink.shaded_dots(matrix, 0 * index - 2.3, index, ALONG_SPIRAL, 4)
        return matrix, _against_truth(figure, (0.46, 0.985), "The eigenvectors of M, or modes")

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (matrix, graph), (_, W, modes) = axes, _spiral(at.K, 0.0)
        for sign, color in ((1, ink.PLAIN), (-1, ink.TRUTH)):
            for least in (0, 0.1, 0.3):  # a large weight is inked three times
                i, j = np.nonzero(sign * W > least)
                ink.dots(matrix, j, i, to_rgba(color, 0.35 + 2 * least), 3, "s")
        for other in modes[:4]:
            ink.line(graph, ALONG_SPIRAL, other, ink.MUTED, linewidth=0.6)
        y = modes[at.mode]
        ink.shaded_dots(graph, ALONG_SPIRAL, y, ALONG_SPIRAL, 8)
        says = f"Mode {at.mode} costs {_cost(W, y)}"
        ink.label(graph, 0.5, 2.1, says, ha="center", size=13)
        if at.mode == 0:
            return Reading(f"{says}, but it puts every point in one place.")
        return Reading(f"{says}. As an embedding, its error is {_error(y, ALONG_SPIRAL)}.")


class Jump(Panel):
    """Four neighbours that noise has lifted off a line, with their heights magnified; and their
    weights before and after. With no regulariser, the weights jump however small the noise is."""

    controls = (
        Slider("eps", "noise ε", decades(-8, -1, 2), 1e-6),
        Slider("reg", "regulariser", [0.0, *decades(-12, -1, 1)], 0.0),
        Slider("seed", "random draw", range(10), 0),
    )
    presets = {
        "Tinier still": {"eps": 1e-8},
        "Another draw": {"seed": 1},
        "Usual regulariser": {"reg": DEFAULT_REG},
        "Loud": {"reg": DEFAULT_REG, "eps": 0.1},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-2.6, 2.6), "y": (-4.5, 4.5), "xlabel": "along the line"}
        title = "Noise lifts the neighbours off their line"
        side = ink.plot_area(figure, (0.07, 0.5), title, ylabel="height, in units of ε", **box)
        side.axhline(0, color=ink.MUTED, linewidth=0.8)
        bars = _bar_area(figure, (0.6, 0.985), "The weights react", (-1.2, 2))
        ink.key(bars, {"clean": (ink.PLAIN, "s"), "noisy": (ink.TWIN, "s")}, "lower left", ncols=2)
        return side, bars

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (side, bars), X_i = axes, start.shaken_line(at.eps, at.seed)
        w, w_tilde = lle_weights([LINE, X_i], at.reg)
        along, height = X_i[:, 0], X_i[:, 1] / at.eps
        ink.segments(side, along, 0, along, height, ink.TWIN, linewidth=1)
        ink.dots(side, along, height, ink.TWIN, 11)
        ink.dots(side, 0, 0, ink.TRUTH, 17, "*")
        ink.dots(side, w @ along, w @ height, ink.PLAIN, 11, "X")
        away = (0, 9 if w @ height > 0 else -17)  # from the star
        ink.label(side, w @ along, w @ height, "average", ink.PLAIN, ha="center", offset=away)
        ink.label(side, 0, -4, f"heights magnified {number(1 / at.eps)} times", ha="center")
        _paired_bars(bars, {ink.PLAIN: w, ink.TWIN: w_tilde})
        moved = number(np.linalg.norm(w_tilde - w))
        ink.label(bars, 0.03, 1.6, f"moved by {moved}", size=13)
        return Reading(f"Noise of size {number(at.eps)} moves the weights by {moved}.")


class Shadow(Panel):
    """An open ring casting its shadow on the floor, and that shadow against true position. The
    shadow folds the ring however it is turned, yet costs less than the true position does."""

    controls = (
        Slider("turn", "angle in degrees", range(0, 181, 10), 40),
        Slider("share", "share of a circle", evenly(0.25, 0.85, 0.05), 0.75),
    )
    presets = {
        "Best shadow": {"turn": 0},
        "Worst shadow": {"turn": 90},
        "Gentle arc": {"turn": 0, "share": 0.25},
    }
    height = 3.0

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.5, 1.5), "y": (-1.55, 1.1), "picture": True}
        room = ink.plot_area(figure, (0.01, 0.39), "A ring and its shadow", **box)
        graph = _against_truth(figure, (0.47, 0.985), "Two candidates for y", y=(-3.2, 3.2))
        graph.plot(ALONG_RING, standardized(ALONG_RING), "--", color=ink.TRUTH)
        return room, graph

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (room, graph), X = axes, start.ring(0, at.share)
        turned = (X @ [1, 1j]) * np.exp(1j * np.radians(at.turn))
        W = start.weights(X, start.linked(X, 4), 0)
        floor, y = np.full(len(X), -1.4), standardized(turned.real)
        ink.segments(room, turned.real, turned.imag, turned.real, floor, ink.MUTED, linewidth=0.4)
        for height in (turned.imag, floor):
            ink.shaded_dots(room, turned.real, height, ALONG_RING, 7)
        ink.shaded_dots(graph, ALONG_RING, y, ALONG_RING, 7)
        shadow, truth = _cost(W, y), _cost(W, standardized(ALONG_RING))
        ink.label(graph, 0, 2.6, f"● the shadow costs {shadow}")
        ink.label(graph, 1, -2.9, f"– – the true position costs {truth}", ha="right")
        error = _error(y, ALONG_RING)
        return Reading(f"This shadow costs {shadow}, and its error is {error}.")


class Ring(Panel):
    """The ring's embedding against true position, and its error against the regulariser. Plain
    LLE's error is a valley. The paper's weights have no regulariser, so theirs is a level line."""

    controls = (
        Slider("reg", "regulariser", REGULARISERS, 1e-4),
        Slider("K", "neighbours K", range(4, 19, 2), 12),
        EPS,
    )
    presets = {
        "Too weak": {"reg": 1e-6},
        "Usual regulariser": {"reg": DEFAULT_REG},
        "Too strong": {"reg": 0.1},
        "Few neighbours": {"reg": DEFAULT_REG, "K": 4},
        "Noisy": {"reg": DEFAULT_REG, "K": 6, "eps": 0.056},
        "Bridge the opening": {"reg": DEFAULT_REG, "K": 18},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        graph = _against_truth(figure, (0.07, 0.42), "A good embedding is straight")
        legend = {"plain LLE": (ink.PLAIN, "-"), "the paper's weights": (ink.LDR, "--")}
        ink.key(graph, legend, "upper center")
        box: Any = {"x": (6e-7, 0.16), "y": (2e-5, 3), "xlabel": "regulariser", "ylabel": "error"}
        valley = ink.plot_area(figure, (0.53, 0.985), "Plain LLE must be tuned", log="xy", **box)
        valley.set_xticks([1e-5, 1e-3, 0.1], ["10⁻⁵", "10⁻³ (usual)", "0.1"])
        return graph, valley

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        graph, valley = axes
        (plain, paper), (error, papers_error) = start.tuning(at.K, at.eps, (at.reg, None))
        ink.line(graph, ALONG_RING, plain, ink.PLAIN, linewidth=3)
        ink.line(graph, ALONG_RING, paper, ink.LDR, linestyle="--")
        errors = start.tuning(at.K, at.eps, tuple(REGULARISERS))[1]
        ink.line(valley, REGULARISERS, errors, ink.PLAIN, linewidth=3)
        ink.line(valley, [1e-6, 0.1], [papers_error] * 2, ink.LDR, linestyle="--")
        ink.dots(valley, at.reg, error, ink.PLAIN, 12)
        ink.label(valley, 1e-6, papers_error, "the paper's weights", ink.LDR, offset=(0, -13))
        return Reading(
            f"The error is {number(error)} for plain LLE, "
            f"and {number(papers_error)} for the paper's weights."
        )


class Flatten(Panel):
    """A point's neighbours on an arc, dropped onto their best line, and both rules' weights. Plain
    LLE cancels the bend with negative weights. The paper's weights ignore it."""

    controls = (
        Slider("bend", "bend", evenly(0.05, 1.2, 0.05), 1.0),
        Slider("K", "neighbours K", range(4, 13, 2), 6),
        EPS,
    )
    presets = {
        "Almost straight": {"bend": 0.05},
        "Straight and noisy": {"bend": 0.05, "eps": 0.018},
    }
    height = 2.5

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.2, 1.2), "y": (-0.5, 0.7), "picture": True}
        points = ink.plot_area(figure, (0.01, 0.52), "Drop the neighbours onto a line", **box)
        legend = {"real": (ink.MUTED, "o"), "flattened": (ink.LDR, "o")}
        legend["average of the real"] = (ink.LDR, "X")
        ink.key(points, legend, "lower center", ncols=3, handlelength=0.8)
        bars = _bar_area(figure, (0.61, 0.985), "Their weights", (-0.4, 1))
        legend = {"plain, no regulariser": (ink.PLAIN, "s"), "the paper's": (ink.LDR, "s")}
        ink.key(bars, legend, "upper center", ncols=2, handlelength=0.8)
        return points, bars

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, bars), X_i = axes, start.arc(at.K, at.bend, at.eps)
        flat, plain, paper = start.flattened(X_i), lle_weights(X_i, 0), ldr_weights(X_i, 1)
        (x, y), (flat_x, flat_y), average = X_i.T, flat.T, paper @ X_i
        ink.line(points, 2 * flat_x[[0, -1]], 2 * flat_y[[0, -1]], ink.LDR, linewidth=1)
        ink.segments(points, x, y, flat_x, flat_y, ink.MUTED, linewidth=1, linestyle=":")
        ink.dots(points, x, y, ink.MUTED, 11)
        ink.dots(points, flat_x, flat_y, ink.LDR, 7)
        ink.dots(points, 0, 0, ink.TRUTH, 17, "*")
        ink.dots(points, average[0], average[1], ink.LDR, 10, "X")
        _paired_bars(bars, {ink.PLAIN: plain, ink.LDR: paper})
        return Reading(
            f"Plain LLE's weights hit the star, and the lowest is {number(plain.min())}. "
            f"The paper's miss it by {number(np.linalg.norm(average))}."
        )


@lru_cache(32)
def _album(eps: float, method: str) -> Array:
    return start.embedded(start.photographs(eps), DEGREES[:, None], 4, method)[:, 0]


def _draw_strip(ax: Axes, pictures: Array, bottom: float) -> None:
    """Round thumbnails in a row, as one image, which is quicker to draw than many."""
    side = isqrt(pictures.shape[1])
    down, across = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    tiles = np.where(np.hypot(down, across) <= 1, pictures.reshape(-1, side, side), 1)
    strip = np.hstack(list(np.pad(tiles, ((0, 0), (1, 1), (1, 1)), constant_values=1)))
    ink.thumbnail(ax, strip, (0, len(pictures), bottom, bottom + 1))


class Photographs(Panel):
    """Turned copies of a photograph in shuffled order; the same copies at even steps of the
    embedding, where they turn steadily; and the embedding against the true angle."""

    controls = (EPS, Choice("weights", "weights", list(METHODS), PAPERS))
    presets = {"Grainy": {"eps": 0.032}, "Grainy, plain LLE": {"eps": 0.032, "weights": PLAIN}}
    height = 2.4

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (0, 1), "y": (-0.15, 1.15), "picture": True}
        original = ink.plot_area(figure, (0.005, 0.185), "The photograph", **box)
        _draw_strip(original, samples.photographs(np.zeros(1), size=128), 0)
        box = {"x": (0, THUMBNAILS), "y": (-0.45, 3), "picture": True}
        album = ink.plot_area(figure, (0.205, 0.685), f"In: {len(DEGREES)} angles, shuffled", **box)
        album.text(0, 1.2, "Out: even steps of y, with true angles", weight="bold", size=11)
        box = {"x": (-10, 280), "xlabel": "true angle, degrees"}
        graph = _against_truth(figure, (0.755, 0.975), "The embedding", **box)
        graph.set_xticks([0, 90, 180, 270])
        return album, graph

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (album, graph), X, y = axes, start.photographs(at.eps), _album(at.eps, METHODS[at.weights])
        stops = np.linspace(y.min(), y.max(), THUMBNAILS)
        chosen = np.abs(y - stops[:, None]).argmin(axis=1)
        _draw_strip(album, X[:THUMBNAILS], 1.95)
        _draw_strip(album, X[chosen], 0)
        for k, angle in enumerate(DEGREES[chosen]):
            ink.label(album, k + 0.5, -0.32, f"{angle:.0f}°", ha="center")
        ink.dots(graph, DEGREES, y, ink.LDR if at.weights == PAPERS else ink.PLAIN, 3.5)
        return Reading(f"The error in the recovered angle is {_error(y, DEGREES)}.")


@lru_cache(32)
def _unrolled(K: int, method: str) -> Array:
    return start.embedded(ROLL, SHEET, K, method)


class SwissRoll(Panel):
    """Points on a rolled-up sheet; the same sheet laid flat, which is a rectangle; and the
    embedding, which keeps the colours in order but distorts the rectangle."""

    controls = (
        Slider("K", "neighbours K", range(8, 25, 2), 12),
        Choice("weights", "weights", list(METHODS), PLAIN),
    )
    presets = {"The paper's weights": {"weights": PAPERS}, "Too many": {"K": 24}}
    height = 3.3

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-12, 22), "y": (-13, 21), "picture": True}
        roll = ink.plot_area(figure, (0.01, 0.42), "1,000 points on a swiss roll", **box)
        t, height = np.meshgrid(np.linspace(1.5, 4.5, 70) * np.pi, np.linspace(0, 21, 12))
        grid = np.stack([t * np.cos(t), height, t * np.sin(t)], axis=-1)
        along = (t**2 - t.min() ** 2) / np.ptp(t**2)  # arc length, to within a shade
        ink.Surface(grid, ink.Camera(22, 16), level=along).draw(roll, ROLL, ALONG_ROLL, 3)
        box = {"x": (-2.6, 2.6), "y": (-3.4, 3.4)}
        truth = ink.plot_area(figure, (0.47, 0.99), "The sheet, laid flat", rows=(0.5, 1), **box)
        found = ink.plot_area(figure, (0.47, 0.99), "The embedding", rows=(0, 0.5), **box)
        x, y = standardized(SHEET).T
        ink.shaded_dots(truth, x, y, ALONG_ROLL, 3.5)
        return (found,)

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        Y = _unrolled(at.K, METHODS[at.weights])
        ink.shaded_dots(axes[0], Y[:, 0], Y[:, 1], ALONG_ROLL, 3.5)
        return Reading(f"The embedding's error is {_error(Y, SHEET)}.")
