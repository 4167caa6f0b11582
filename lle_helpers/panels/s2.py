"""The panels of S2: how far noise moves the weights."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import Array, samples
from ..live import Choice, Panel, Reading, Slider, State, decades, evenly, ink, number
from ..proofs import s2
from ..proofs.ledger import Hypothesis
from ..proofs.overview import POSITIONS, RING, Curve
from ..proofs.sliding import sliding_windows
from ..recovery import aligned, recovery_error
from ..stability import paper_bound, paper_range, sharp_bound, worst_direction

d, D = 2, 6
EPS = Slider("eps", "noise ε", decades(-5, 0)[:-2], 0.0046)
EPS_AXIS = np.array(EPS.values[::2])
NEIGHBORS = Slider("K", "neighbours K", range(4, 41), 12)


@lru_cache(256)
def _setting(K: int, alpha: float, thickness: float) -> tuple[Array, Array, Array]:
    """X_i with its rows in order from left to right, its worst E, and the change at each ε."""
    X_i = samples.neighborhood(K, alpha, d=d, D=D, gap=thickness)
    X_i = X_i[np.argsort(X_i[:, 1])]
    E = worst_direction(X_i, d)
    E *= np.sign(E[:, 1] @ (1 + X_i[:, 2]))  # −E is as bad, and the picture should not flip
    return X_i, E, s2.changes(X_i, E, EPS_AXIS, d)


def _stroke(ax: Axes, points: Any, color: str, **style: Any) -> None:
    """A line through points of the plane, which are given as complex numbers."""
    ink.line(ax, np.real(points), np.imag(points), color, **style)


def _name(ax: Axes, point: complex, text: str, color: str, offset: tuple[float, float]) -> None:
    ink.label(ax, point.real, point.imag, text, color, ha="center", va="center", offset=offset)


class Stability(Panel):
    """A neighbourhood and its noisy twin; the change in each weight, on its own scale; and the
    size of that change against ε, a line of slope 1 that runs below the paper's bound."""

    controls = (
        EPS,
        NEIGHBORS,
        Slider("alpha", "imbalance α", [*evenly(0, 0.95, 0.05), 0.99], 0.3),
        Slider("thickness", "thickness λ₃/λ₂", [*evenly(0, 0.95, 0.05), 0.99, 0.999], 0.05),
    )
    presets = {
        "Visible noise": {"eps": 0.22},
        "Many neighbours": {"K": 40},
        "Far off centre": {"alpha": 0.99, "eps": 1e-4},
        "No gap": {"thickness": 0.999, "eps": 1e-4},
    }
    height, with_ledger = 3.1, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-2.3, 2.3), "y": (-3.1, 2.6), "picture": True}
        points = ink.plot_area(figure, (0.005, 0.255), "Shake the neighbours", **box)
        legend = {"clean": (ink.TRUTH, "o"), "noisy": (ink.TWIN, "ring")}
        ink.key(points, legend, "lower center", ncols=2, handlelength=0.8)
        box = {"x": (-0.03, 1.03), "y": (-1.15, 1.15), "xlabel": "neighbours, left to right"}
        stems = ink.plot_area(figure, (0.355, 0.575), "w̃ − w, magnified", **box)
        stems.set(xticks=[])
        stems.set_yticks([-1, 0, 1], ["", "0", ""])
        stems.axhline(0, color=ink.MUTED, linewidth=0.8)
        box = {"x": (8e-6, 0.6), "y": (1e-6, 200), "xlabel": "noise ε", "log": "xy"}
        return points, stems, ink.plot_area(figure, (0.655, 0.99), "Its length ‖w̃ − w‖", **box)

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        points, stems, sizes = axes
        X_i, E, curve = _setting(at.K, at.alpha, at.thickness)
        pair, place = s2.Pair(X_i, E, at.eps, d), (np.arange(at.K) + 0.5) / at.K

        twins = np.array([X_i, X_i + at.eps * E])[:, :, [1, 0]].mT
        (x, y), (noisy_x, noisy_y) = twins * min(at.K**0.5, 2.1 / np.abs(twins).max())
        ink.dots(points, 0, 0, ink.TRUTH, 17, "*")
        ink.segments(points, x, y, noisy_x, noisy_y, ink.TWIN, linewidth=1.3)
        ink.dots(points, noisy_x, noisy_y, ink.TWIN, 11, hollow=True)
        ink.shaded_dots(points, x, y, place, 7)

        moves = pair.w_tilde - pair.w
        largest = np.abs(moves).max()
        ink.segments(stems, place, 0, place, moves / largest, ink.MUTED, linewidth=1.5)
        ink.shaded_dots(stems, place, moves / largest, place, 7)
        for end in (-1, 1):
            tick = number(end * largest)
            ink.label(stems, -0.03, end, tick, ha="right", va="center", size=10, offset=(-6, 0))

        self._draw_sizes(sizes, pair, curve)
        says = (
            f"The weights move by {number(pair.change)}. The paper's bound is "
            f"{number(pair.paper_bound / pair.change)} times that"
        )
        ours = pair.sharp_bound / pair.change
        says += f", and ours {ours:.2f} times." if ours < math.inf else "; ours is silent."
        return Reading(says, pair.hypotheses, pair.steps())

    @staticmethod
    def _draw_sizes(ax: Axes, pair: s2.Pair, curve: Array) -> None:
        paper, ours = paper_bound(EPS_AXIS, pair.local), sharp_bound(EPS_AXIS, pair.local)
        color = ink.claimed(ink.BOUND, pair.applies)
        ink.line(ax, EPS_AXIS, paper, ink.MUTED, linewidth=1)
        if pair.hypotheses[0].holds:
            covered = np.array([EPS_AXIS[0], paper_range(pair.local.lambda_d, pair.alpha)])
            ink.line(ax, covered, paper_bound(covered, pair.local), ink.BOUND, linewidth=2.5)
        ink.line(ax, EPS_AXIS, np.where(ours < np.inf, ours, np.nan), ink.OURS)
        ink.dots(ax, EPS_AXIS, curve, ink.LDR, 4.5)
        ink.segments(ax, pair.eps, pair.change, pair.eps, pair.paper_bound, ink.TRUTH, linewidth=1)
        ink.dots(ax, pair.eps, pair.paper_bound, color, 9)
        ink.dots(ax, pair.eps, pair.change, ink.LDR, 9)
        names = [("paper's bound", color)], [("measured", ink.LDR), ("our bound", ink.OURS)]
        upper, lower = names if paper[0] > curve[0] else names[::-1]
        low, high = sorted([paper[7], curve[7]])
        for k, (text, hue) in enumerate(upper):
            ink.label(ax, EPS_AXIS[7], high, text, hue, ha="right", offset=(-4, 9 + 13 * k))
        for k, (text, hue) in enumerate(lower):
            ink.label(ax, 0.55, low, text, hue, ha="right", offset=(0, -14 - 13 * k))


class Turning(Panel):
    """An ellipse and its noisy twin, which stays in a band around it, with the angle θ between
    their long axes. Beside them, sin θ against the gap between the two axes, below its bound."""

    controls = (
        Slider("thickness", "thickness λ₂/λ₁", evenly(0.05, 1, 0.05), 0.4),
        Slider("eps", "noise ε", evenly(0.01, 0.2, 0.01), 0.1),
    )
    presets = {
        "Long and thin": {"thickness": 0.1},
        "Nearly round": {"thickness": 0.85},
        "A circle, tiny noise": {"thickness": 1.0, "eps": 0.01},
    }
    height = 3.3

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.3, 2.1), "y": (-1.25, 1.25), "picture": True}
        picture = ink.plot_area(figure, (0.01, 0.51), "Noise turns the long axis", **box)
        box = {"x": (-0.03, 1.03), "y": (0, 1), "xlabel": "gap λ₁ − λ₂", "ylabel": "sin θ"}
        return picture, ink.plot_area(figure, (0.6, 0.98), "A wide gap holds it still", **box)

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        picture, graph = axes
        gap = round(1 - at.thickness, 10)
        theta = float(s2.ellipse_turn(gap, at.eps))
        clean = ink.CIRCLE.real + 1j * at.thickness * ink.CIRCLE.imag
        noisy = clean + at.eps * 1j * ink.CIRCLE.conj()
        points_per_unit = picture.bbox.width / np.ptp(picture.get_xlim()) * 72 / picture.figure.dpi
        _stroke(picture, clean, ink.SKY, linewidth=2 * at.eps * points_per_unit, alpha=0.25)
        for outline, angle, color in ((clean, 0, ink.LDR), (noisy, theta, ink.TWIN)):
            _stroke(picture, outline, color)
            _stroke(picture, np.exp(1j * angle) * np.array([-1.25, 1.55]), color, linewidth=1.3)
        ink.arc(picture, (0, 0), 1.4, 0, theta)
        _name(picture, 1.4 * np.exp(0.5j * theta), "θ", ink.TRUTH, (7, 0))
        _name(picture, 1.55, "clean", ink.LDR, (20, -6))
        _name(picture, 1.55 * np.exp(1j * theta), "noisy", ink.TWIN, (20, 6))

        gaps = np.linspace(0, 1, 201)
        wide = np.geomspace(2 * at.eps, 1, 50)  # at any narrower gap s is above 1
        ink.line(graph, wide, at.eps / (wide - at.eps), ink.OURS)
        ink.line(graph, gaps, np.sin(s2.ellipse_turn(gaps, at.eps)), ink.LDR)
        ink.dots(graph, gap, math.sin(theta), ink.LDR, 10)
        ink.label(graph, 1.03, 0.9, "bound ε/(gap − ε)", ink.OURS, ha="right")
        ink.label(graph, 1.03, 0.8, "measured", ink.LDR, ha="right")
        says = (
            f"With a gap of {number(gap)}, noise of {number(at.eps)} turns the long axis by "
            f"{number(math.degrees(theta))} degrees."
        )
        return Reading(says, [Hypothesis("noise within the gap: ε", at.eps, "<", gap)])


class Inversion(Panel):
    """Two rays from the origin cut a circle at P1 and its noisy twin, and cut the line of weights
    at w and its twin. As the rays lean over, the chord keeps its length but the weights part."""

    controls = (
        Slider("alpha", "imbalance α", evenly(0, 0.85, 0.05), 0.75),
        Slider("theta", "turn θ, in degrees", range(4, 13), 12),
    )
    presets = {"Centred": {"alpha": 0.0}, "Far off centre": {"alpha": 0.85}}
    height = 3.2

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-1.1, 3.95), "y": (-0.2, 1.65), "picture": True}
        ax, radius = ink.plot_area(figure, (0.005, 0.995), "", **box), 0.5**0.5
        _stroke(ax, radius * (1j + ink.CIRCLE), ink.MUTED, linewidth=1.5)
        _stroke(ax, ink.CIRCLE[:46], ink.MUTED, linewidth=1, linestyle=":")
        _stroke(ax, np.array([-1.1, 3.95]) + 1j * radius, ink.MUTED, linewidth=1.5)
        ink.arrow(ax, (0, 0), (0, 2 * radius), ink.TRUTH, 1.2)
        _name(ax, 0, "0", ink.TRUTH, (0, -9))
        _name(ax, 1.2j, r"$\mathbf{1}$", ink.TRUTH, (-9, 0))
        ink.label(ax, -0.25, 1.43, "all possible P1", ha="right")
        ink.label(ax, -1, 0, "unit circle", ha="left", offset=(-5, -12))
        ink.label(ax, 3.9, radius, "weights that sum to 1", ha="right", offset=(0, 9))
        return [ax]

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (ax,) = axes
        lean = math.asin(at.alpha**0.5) + np.radians([0, at.theta])
        P1 = 2**0.5 * np.cos(lean) * 1j * np.exp(-1j * lean)  # the page is turned so that 1 is up
        w = P1 / np.abs(P1) ** 2
        for ends, color, strength in ((w, ink.MUTED, 0.2), (P1, ink.SKY, 0.45)):
            ink.area(ax, np.r_[0, ends.real], np.r_[0, ends.imag], color, strength)
        _stroke(ax, [2**0.5 * 1j, P1[0]], ink.LDR, linewidth=1, linestyle="--")
        for k, color in enumerate((ink.LDR, ink.TWIN)):
            _stroke(ax, [0, P1[k], w[k]], color, linewidth=1.2)
        _stroke(ax, P1, ink.SKY, linewidth=5)
        _stroke(ax, w, ink.TRUTH, linewidth=5)
        for k, (color, above, below) in enumerate(((ink.LDR, "P1", "w"), (ink.TWIN, "P̃1", "w̃"))):
            ink.dots(ax, [P1[k].real, w[k].real], [P1[k].imag, w[k].imag], color, 9)
            outwards = 17 * (P1[k] * 2**0.5 - 1j) * np.exp(0.4j * (1 - 2 * k))
            _name(ax, P1[k], above, color, (outwards.real, outwards.imag))
            _name(ax, w[k], below, color, (7, -12) if k else (-10, 10))
        chord, change = abs(P1[1] - P1[0]), abs(w[1] - w[0])
        return Reading(
            f"P1 has length {number(abs(P1[0]))} and moves by {number(chord)}. "
            f"The weights move by {number(change)}."
        )


class Losses(Panel):
    """A staircase from the true change in the weights up to the paper's bound. Each row is the
    factor that one step of the appendix's proof gives away."""

    controls = (NEIGHBORS, Choice("noise", "direction of the noise", ["worst", "random"], "worst"))
    presets = {
        "Few neighbours": {"K": 4},
        "Many neighbours": {"K": 40},
        "Random noise": {"noise": "random"},
    }
    with_ledger = True

    @staticmethod
    def measured(K: int, noise: str) -> s2.Appendix:
        X_i, worst, _ = _setting(K, 0.3, 0.05)
        return s2.Appendix(X_i, worst if noise == "worst" else samples.unit_noise(K, D), 1e-3, d)

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        names = list(Losses.measured(4, "worst").losses())
        box: Any = {"x": (1, 900), "y": (len(names) - 0.4, -1.4), "log": "x"}
        ax = ink.plot_area(figure, (0.325, 0.985), "", xlabel="times the true change", **box)
        ax.set_yticks(range(len(names)), names, size=11)
        ax.spines["left"].set(color=ink.LDR, linewidth=2)
        ink.label(ax, 1, -1, "the true change", ink.LDR, va="center", offset=(5, 0))
        return [ax]

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (ax,), pair = axes, self.measured(at.K, at.noise)
        factors = np.array(list(pair.losses().values()))
        ends, rows = np.cumprod(factors), np.arange(len(factors))
        ink.segments(ax, 1, rows, ends, rows, ink.MUTED, linewidth=0.6, linestyle=":")
        ink.segments(ax, ends / factors, rows, ends, rows, ink.BOUND, linewidth=15)
        ink.segments(ax, ends[-1], -1.4, ends[-1], rows[-1] + 0.6, ink.BOUND, linewidth=1.5)
        ink.label(
            ax, ends[-1], -1, "paper's bound", ink.BOUND, ha="right", va="center", offset=(-5, 0)
        )
        for row, factor in enumerate(factors):
            ink.label(ax, 900, row, f"× {factor:.1f}", ha="right", va="center")
        says = f"The six steps make the paper's bound {number(ends[-1])} times the true change."
        return Reading(says, pair.hypotheses, pair.steps())


@lru_cache(32)
def _adversary(K: int) -> s2.Adversary:
    return s2.Adversary(Curve(RING, sliding_windows(len(RING), K, 0)))


class Bending(Panel):
    """The embedding of an open ring against true position, twice. After real noise it is still a
    straight line. After changes to the weights that are as large, but aimed, it is bent."""

    controls = (
        Slider("eps", "noise ε", decades(-5, -2), 0.0015),
        Slider("K", "neighbours K", range(8, 50, 2), 12),
    )
    presets = {"Tiny noise": {"eps": 1e-5}, "Many neighbours": {"K": 48}}
    height = 3.1

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-0.03, 1.03), "y": (-2.6, 2.1), "xlabel": "true position"}
        return (
            ink.plot_area(
                figure, (0.07, 0.5), "Weights changed by noise", ylabel="embedding", **box
            ),
            ink.plot_area(figure, (0.56, 0.99), "Changed as much, but aimed", **box),
        )

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        adversary, noise = _adversary(at.K), samples.with_noise(0 * RING, at.eps)
        y = aligned(adversary.curve.y, POSITIONS)
        (noisy, step), bent = adversary.curve.moved(noise), adversary.embedding(noise)
        for ax, changed, color in zip(axes, (noisy, bent), (ink.TWIN, ink.SKY), strict=True):
            ink.dots(ax, POSITIONS, aligned(changed, y), color, 6)
            ink.line(ax, POSITIONS, y, ink.TRUTH, linewidth=1.2)
            ink.label(ax, 1, -1.7, f"moved by {number(recovery_error(changed, y))}", ha="right")
            ink.label(ax, POSITIONS[-10], y[-10], "clean", ha="right", offset=(-8, 4))
        ink.label(axes[0], 1, -2.25, f"our bound {number(step.right)}", ink.OURS, ha="right")
        ratio = recovery_error(bent, y) / step.left
        says = f"Aimed changes move the embedding {number(ratio)} times as far as noise does."
        return Reading(says, steps=[step])
