"""The panels of the introduction: LLE, its two problems, and the paper's fix."""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import Array, samples
from ..embedding import Embedding
from ..live import Choice, Panel, Reading, Slider, State, decades, evenly, ink, number, number_above
from ..proofs import s2, start
from ..proofs.ledger import Hypothesis
from ..proofs.start import ALONG_RING, ALONG_SPIRAL, DEGREES
from ..recovery import recovery_error
from ..weights import DEFAULT_REG, ldr_weights, lle_weights, spectrum

EPS = Slider("eps", "noise ε", [0.0, *decades(-3, -1, 4)[:-1]], 0.0)
RULES = {"the paper's": None, "plain, usual regulariser": DEFAULT_REG, "plain, none": 0.0}
THUMBNAILS = 7
STRAIGHT = "Aim: a straight line"


def _color(reg: float | None) -> str:
    return ink.LDR if reg is None else ink.PLAIN


def _error(y: Array, truth: Array) -> str:
    return number_above(recovery_error(y, truth), 0.001)


def _against_truth(figure: Figure, span: tuple[float, float], title: str, **axis: Any) -> Axes:
    axis = {"x": (-0.04, 1.04), "xlabel": "true position"} | axis
    return ink.plot_area(figure, span, title, y=(-2.6, 2.6), ylabel="recovered y", **axis)


@lru_cache(64)
def _spiral(K: int, eps: float) -> tuple[Array, Embedding]:
    X = start.spiral(eps)
    return X, start.unrolled(X, K, DEFAULT_REG)


class ThreeSteps(Panel):
    """A spiral of points with one point's neighbours marked; that point's weights as bars; and
    the points laid out on a line, where the same neighbours surround the same point."""

    controls = (
        Slider("point", "point i", range(len(ALONG_SPIRAL)), 44),
        Slider("K", "neighbours K", range(2, 21), 4),
        EPS,
    )
    presets = {"At the end": {"point": 59}, "Noisy": {"eps": 0.018}, "Too many": {"K": 16}}
    height = 2.7

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.15, 1.15), "y": (-1.15, 1.15), "picture": True}
        points = ink.plot_area(figure, (0.01, 0.31), "1. Find neighbours", **box)
        box = {
            "x": (0, 1),
            "y": (-1.2, 2.2),
            "xlabel": "neighbours, inner first",
            "ylabel": "weight",
        }
        weights = ink.plot_area(figure, (0.385, 0.62), "2. Find weights", **box)
        weights.set_xticks([])
        weights.axhline(0, color=ink.MUTED, linewidth=0.8)
        box = {"x": (-2.4, 2.4), "y": (-1, 1), "xlabel": "new coordinate y"}
        line = ink.plot_area(figure, (0.66, 0.99), "3. Lay out on a line", **box)
        line.set_yticks([])
        line.spines["left"].set_visible(False)
        legend = {"point i": (ink.TRUTH, "*"), "neighbours": (ink.PLAIN, "o")}
        ink.key(line, legend, "lower center", ncols=2, handlelength=0.8)
        return points, weights, line

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, weights, line), (X, embedding), i = axes, _spiral(at.K, at.eps), at.point
        y, table = start.facing(embedding, ALONG_SPIRAL), start.neighbor_table(embedding)
        near = np.sort(table[i])
        ink.segments(points, X[i, 0], X[i, 1], X[near, 0], X[near, 1], ink.PLAIN, linewidth=1)
        ink.dots(points, X[near, 0], X[near, 1], ink.PLAIN, 11)
        ink.shaded_dots(points, X[:, 0], X[:, 1], ALONG_SPIRAL, 5.5)
        ink.dots(points, X[i, 0], X[i, 1], ink.TRUTH, 12, "*")
        place, w = (np.arange(at.K) + 0.5) / at.K, embedding.W.toarray()[i, near]
        ink.segments(weights, place, 0, place, w, ink.PLAIN, linewidth=90 / at.K)
        shown = np.clip(y, -2.35, 2.35)
        ink.shaded_dots(line, shown, np.zeros_like(y), ALONG_SPIRAL, 6)
        ink.segments(line, shown[i], 0.6, shown[near], 0.12, ink.PLAIN, linewidth=1)
        ink.dots(line, shown[near], np.full(at.K, 0.12), ink.PLAIN, 5)
        ink.dots(line, shown[i], 0.6, ink.TRUTH, 15, "*")
        says = (
            f"The layout's error is {_error(y, ALONG_SPIRAL)}, where 0 is perfect and 1 is useless."
        )
        return Reading(says, start.hypotheses(X, table, np.array([i])))


class Jump(Panel):
    """One point's weights before and after tiny noise, under three rules. With no regulariser
    they are transformed. With the usual one, and by the paper's rule, they stay put."""

    controls = (
        Slider("eps", "noise ε", decades(-8, -1, 2), 1e-6),
        Slider("K", "neighbours K", range(8, 17), 8),
        Slider("seed", "random seed", range(10), 0),
    )
    presets = {"Tinier still": {"eps": 1e-8}, "Another draw": {"seed": 1}, "Loud": {"eps": 0.1}}
    height = 2.5

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        titles, axes = ("Plain, no regulariser", "Plain, usual regulariser", "The paper's"), []
        for k, title in enumerate(titles):
            span = (0.075 + 0.31 * k, 0.365 + 0.31 * k)
            ax = ink.plot_area(figure, span, title, x=(0, 1), y=(-1.2, 1.6), xlabel="neighbour")
            ax.set(xticks=[], yticks=[] if k else [-1, 0, 1], ylabel="" if k else "weight")
            ax.axhline(0, color=ink.MUTED, linewidth=0.8)
            legend = {"clean": (ink.LDR if k == 2 else ink.PLAIN, "s"), "noisy": (ink.TWIN, "s")}
            ink.key(ax, legend, "lower right", ncols=2, handlelength=0.8)
            axes.append(ax)
        return axes

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        X_i, E = samples.neighborhood(at.K, 0.3), samples.unit_noise(at.K, 6, at.seed)
        twins = [X_i, X_i + at.eps * E]
        place, moves = (np.arange(at.K) + 0.5) / at.K, []
        for ax, reg in zip(axes, (0.0, DEFAULT_REG, None), strict=True):
            pair = ldr_weights(twins, 2) if reg is None else lle_weights(twins, reg)
            for side, w, color in zip((-1, 1), pair, (_color(reg), ink.TWIN), strict=True):
                x = place + side * 0.19 / at.K
                ink.segments(ax, x, 0, x, w, color, linewidth=66 / at.K)
            moves.append(number(np.linalg.norm(pair[0] - pair[1])))
            ink.label(ax, 0.03, 1.35, f"moved by {moves[-1]}")
        says = "Moved by {} with no regulariser, {} with the usual one, {} by the paper's rule."
        *_, small_noise = s2.hypotheses(spectrum(X_i, 2), at.eps)  # the others always hold here
        return Reading(says.format(*moves), [small_noise])


@lru_cache(256)
def _ring(K: int, eps: float, reg: float | None) -> tuple[Array, list[Hypothesis]]:
    return start.checked(start.ring(eps), K, reg, ALONG_RING)


class Ring(Panel):
    """An open ring coloured by the coordinate that each rule recovers, and that coordinate
    against the true position. With a weak regulariser plain LLE folds the ring in two."""

    controls = (
        Slider("reg", "regulariser", decades(-9, -1, 3), 1e-9),
        Slider("K", "neighbours K", range(4, 19, 2), 4),
        EPS,
    )
    presets = {
        "Usual regulariser": {"reg": DEFAULT_REG},
        "Too strong": {"reg": 0.1},
        "Wide neighbourhoods": {"reg": DEFAULT_REG, "K": 12},
        "Bridge the gap": {"reg": DEFAULT_REG, "K": 18},
    }
    height = 2.6

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.2, 1.2), "y": (-1.2, 1.2), "picture": True}
        plain = ink.plot_area(figure, (0.01, 0.28), "Plain LLE", **box)
        paper = ink.plot_area(figure, (0.3, 0.57), "The paper's weights", **box)
        for ax in (plain, paper):
            ax.text(0, 0, "colour shows\nrecovered y", ha="center", va="center", size=10)
        graph = _against_truth(figure, (0.66, 0.985), STRAIGHT)
        legend = {"plain": (ink.PLAIN, "-"), "paper's": (ink.LDR, "--")}
        ink.key(graph, legend, "upper center", ncols=2)
        return plain, paper, graph

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        X = start.ring(at.eps)
        (plain, lamps), (paper, _) = _ring(at.K, at.eps, at.reg), _ring(at.K, at.eps, None)
        gap_down = (X @ [1, 1j]) * np.exp(-0.25j * np.pi)
        for ax, y in zip(axes[:2], (plain, paper), strict=True):
            ink.shaded_dots(ax, gap_down.real, gap_down.imag, (y - y.min()) / np.ptp(y), 8)
        ink.line(axes[2], ALONG_RING, plain, ink.PLAIN, linewidth=3)
        ink.line(axes[2], ALONG_RING, paper, ink.LDR, linestyle="--")
        says = (
            f"Error: plain {_error(plain, ALONG_RING)}, the paper's {_error(paper, ALONG_RING)}. "
            f"A shadow explains {start.linear_share(plain, X):.0%} of plain's y, "
            f"and {start.linear_share(ALONG_RING, X):.0%} of the truth."
        )
        return Reading(says, lamps)


class Flatten(Panel):
    """A point's neighbours on an arc, dropped onto their best line, and both rules' weights. Plain
    LLE cancels the bend with negative weights. The paper's weights ignore it."""

    controls = (
        Slider("bend", "bend", evenly(0.05, 1.2, 0.05), 1.0),
        Slider("K", "neighbours K", range(4, 13, 2), 6),
        EPS,
    )
    presets = {"Almost straight": {"bend": 0.05}, "Noisy": {"eps": 0.056}}
    height = 2.5

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.2, 1.2), "y": (-0.5, 0.7), "picture": True}
        points = ink.plot_area(figure, (0.01, 0.52), "Drop the neighbours onto a line", **box)
        legend = {"real": (ink.MUTED, "o"), "flattened": (ink.LDR, "o"), "average": (ink.LDR, "X")}
        ink.key(points, legend, "lower center", ncols=3, handlelength=0.8)
        box = {"x": (0, 1), "y": (-0.4, 1.1), "xlabel": "neighbours, left to right"}
        weights = ink.plot_area(figure, (0.61, 0.985), "Their weights", ylabel="weight", **box)
        weights.set_xticks([])
        weights.axhline(0, color=ink.MUTED, linewidth=0.8)
        legend = {"plain, no regulariser": (ink.PLAIN, "s"), "paper's": (ink.LDR, "s")}
        ink.key(weights, legend, "upper center", ncols=2, handlelength=0.8)
        return points, weights

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (points, weights), X_i = axes, start.arc(at.K, at.bend, at.eps)
        flat, plain, paper = start.flattened(X_i), lle_weights(X_i, 0), ldr_weights(X_i, 1)
        (x, y), (flat_x, flat_y), average = X_i.T, flat.T, paper @ X_i
        ink.line(points, 2 * flat_x[[0, -1]], 2 * flat_y[[0, -1]], ink.LDR, linewidth=1)
        ink.segments(points, x, y, flat_x, flat_y, ink.MUTED, linewidth=1, linestyle=":")
        ink.dots(points, x, y, ink.MUTED, 11)
        ink.dots(points, flat_x, flat_y, ink.LDR, 7)
        ink.dots(points, 0, 0, ink.TRUTH, 17, "*")
        ink.dots(points, average[0], average[1], ink.LDR, 10, "X")
        for side, w, color in ((-1, plain, ink.PLAIN), (1, paper, ink.LDR)):
            place = (np.arange(at.K) + 0.5 + side * 0.19) / at.K
            ink.segments(weights, place, 0, place, w, color, linewidth=85 / at.K)
        says = (
            f"Plain LLE's weights hit the star, and the lowest is {number(plain.min())}. "
            f"The paper's miss it by {number(np.linalg.norm(average))}."
        )
        with_star, others = np.r_[np.zeros((1, 2)), X_i], np.arange(1, at.K + 1)[None]
        return Reading(says, start.hypotheses(with_star, others, np.array([0])))


@lru_cache(256)
def _album(K: int, eps: float, rule: str) -> tuple[Array, list[Hypothesis]]:
    return start.checked(start.photographs(eps), K, RULES[rule], DEGREES)


def _draw_strip(ax: Axes, pictures: Array, bottom: float) -> None:
    """Round thumbnails in a row, as one image, which is quicker to draw than many."""
    side = isqrt(pictures.shape[1])
    down, across = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    tiles = np.where(np.hypot(down, across) <= 1, pictures.reshape(-1, side, side), 1)
    strip = np.hstack(list(np.pad(tiles, ((0, 0), (1, 1), (1, 1)), constant_values=1)))
    ink.thumbnail(ax, strip, (0, len(pictures), bottom, bottom + 1))


class Photographs(Panel):
    """Turned copies of a photograph in shuffled order; the same copies at even steps of the
    recovered coordinate, where they turn steadily; and that coordinate against the true angle."""

    controls = (
        Slider("eps", "noise ε", EPS.values, 0.0),
        Slider("K", "neighbours K", range(4, 13, 2), 4),
        Choice("rule", "weights", list(RULES), "the paper's"),
    )
    presets = {
        "No regulariser": {"rule": "plain, none"},
        "Grainy": {"eps": 0.018},
        "Grainy, plain LLE": {"eps": 0.018, "rule": "plain, usual regulariser"},
    }
    height = 2.4

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (0, 1), "y": (-0.15, 1.15), "picture": True}
        original = ink.plot_area(figure, (0.005, 0.185), "The photograph", **box)
        _draw_strip(original, samples.photographs(np.zeros(1), size=128), 0)
        box = {"x": (0, THUMBNAILS), "y": (-0.45, 3), "picture": True}
        album = ink.plot_area(figure, (0.205, 0.685), f"In: {len(DEGREES)} angles, shuffled", **box)
        album.text(0, 1.2, "Out: even steps of y, with true angles", weight="bold", size=11)
        graph = _against_truth(
            figure, (0.755, 0.975), STRAIGHT, x=(-10, 280), xlabel="true angle, degrees"
        )
        graph.set_xticks([0, 90, 180, 270])
        return album, graph

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (album, graph), (y, lamps) = axes, _album(at.K, at.eps, at.rule)
        stops = np.linspace(y.min(), y.max(), THUMBNAILS)
        chosen = np.abs(y - stops[:, None]).argmin(axis=1)
        _draw_strip(album, start.photographs(at.eps)[:THUMBNAILS], 1.95)
        _draw_strip(album, start.photographs(at.eps)[chosen], 0)
        for k, angle in enumerate(DEGREES[chosen]):
            ink.label(album, k + 0.5, -0.32, f"{angle:.0f}°", ha="center")
        ink.dots(graph, DEGREES, np.clip(y, -2.55, 2.55), _color(RULES[at.rule]), 3.5)
        return Reading(f"The error in the recovered angle is {_error(y, DEGREES)}.", lamps)
