"""The panels of S2: how far noise moves the weights."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import Array, Refusal, samples
from ..live import Choice, Panel, Reading, Slider, State, decades, evenly, ink, number
from ..proofs import s2
from ..proofs.ledger import Hypothesis
from ..stability import paper_bound, paper_range, sharp_bound, turn_bound, worst_direction
from ..weights import DEFAULT_REG, lle_weights, spectrum
from .noise_plots import against_noise, draw_weights, weights_area

d, D = 2, 6
EPS_AXIS = np.geomspace(1e-5, 0.68, 30)

EPS = Slider("eps", "noise ε", decades(-5, 0)[:-1], 0.0046)
NEIGHBORS = Slider("K", "neighbours K", range(4, 41), 12)
ALPHA = Slider("alpha", "imbalance α", [*evenly(0, 0.95, 0.05), 0.99], 0.3)
GAP = Slider("gap", "thickness λ₃/λ₂", evenly(0, 0.95, 0.05), 0.05)
NOISE = Choice("noise", "direction E", ["worst", "random"], "worst")
CONTROLS = (EPS, NEIGHBORS, ALPHA, GAP, NOISE)
NO_CLAIM = {"no claim": (ink.MUTED, "-")}


@lru_cache(256)
def _setting(K: int, alpha: float, gap: float, noise: str) -> tuple[Array, Array]:
    X_i = samples.neighborhood(K, alpha, d=d, D=D, gap=gap)
    return X_i, worst_direction(X_i, d) if noise == "worst" else samples.unit_noise(K, D)


@lru_cache(256)
def _curve(K: int, alpha: float, gap: float, noise: str, reg: float | None = None) -> Array:
    X_i, E = _setting(K, alpha, gap, noise)
    if reg is None:
        return s2.changes(X_i, E, EPS_AXIS, d)
    return s2.plain_changes(X_i, E, EPS_AXIS, reg)


@lru_cache(64)
def _turns(gap: float, noise: str) -> Array:
    return s2.turns(*_setting(NEIGHBORS.default, ALPHA.default, gap, noise), EPS_AXIS, d)


def _pair(at: State) -> s2.Pair:
    return s2.Pair(*_setting(at.K, at.alpha, at.gap, at.noise), at.eps, d)


def _change_area(figure: Figure, span: tuple[float, float], title: str) -> Axes:
    ax = against_noise(figure, span, title, "‖w − w̃‖")
    ink.key(ax, {"bound": (ink.BOUND, "-"), **NO_CLAIM}, "upper left")
    ax.text(0.8, 3e-7, "measured", color=ink.LDR, size=10, ha="right")
    return ax


def _draw_bound(ax: Axes, pair: s2.Pair) -> None:
    """The paper's bound against ε, with the theorem's range shaded."""
    reach = float(paper_range(pair.local.lambda_d, pair.local.alpha))
    ink.line(ax, EPS_AXIS, paper_bound(EPS_AXIS, pair.local), ink.MUTED, linewidth=1)
    if all(lamp.holds for lamp in pair.hypotheses[:-1]):
        covered = np.array([ax.get_xlim()[0], reach])
        ink.band(ax, covered, *ax.get_ylim(), ink.LDR, 0.09)
        ink.line(
            ax, covered, paper_bound(covered, pair.local), ink.claimed(ink.BOUND, pair.applies)
        )


def _draw_change(ax: Axes, at: State, pair: s2.Pair) -> None:
    _draw_bound(ax, pair)
    ink.line(ax, EPS_AXIS, _curve(at.K, at.alpha, at.gap, at.noise), ink.LDR)
    ink.segments(ax, at.eps, pair.change, at.eps, pair.paper_bound, ink.TRUTH, linewidth=0.8)
    ink.dots(ax, at.eps, pair.paper_bound, ink.claimed(ink.BOUND, pair.applies), 7)
    ink.dots(ax, at.eps, pair.change, ink.LDR, 8)


def _verdict(pair: s2.Pair) -> str:
    return (
        f"The weights move by {number(pair.change)}. The paper's bound is "
        f"{number(pair.paper_bound)}, or {number(pair.paper_bound / pair.change)} times that."
    )


class Stability(Panel):
    """A neighbourhood and its noisy twin; their weights as paired bars; and the change in the
    weights against ε, a line of slope 1 that runs below the paper's bound."""

    controls = CONTROLS
    presets = {
        "Visible noise": {"eps": 0.22},
        "Far off centre": {"alpha": 0.99, "eps": 1e-4},
        "Many neighbours": {"K": 40},
        "No gap": {"gap": 0.95},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        box: Any = {"x": (-2.5, 2.5), "y": (-2.9, 2.6)}
        points = ink.plot_area(figure, (0.005, 0.27), "Neighbours", picture=True, **box)
        legend = {"$x_i$": (ink.TRUTH, "*"), "clean": (ink.LDR, "o"), "noisy": (ink.TWIN, "ring")}
        ink.key(points, legend, "lower center", ncols=3, handlelength=0.8)
        weights = weights_area(figure, (0.33, 0.58), "Weights")
        ink.key(weights, {"w": (ink.LDR, "s"), "w̃": (ink.TWIN, "s")}, "upper right", ncols=2)
        return points, weights, _change_area(figure, (0.68, 0.985), "Change in the weights")

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        points, weights, change = axes
        pair, (X_i, E) = _pair(at), _setting(at.K, at.alpha, at.gap, at.noise)
        twins = np.array([X_i, X_i + at.eps * E])[:, :, :d].mT
        (x, y), (noisy_x, noisy_y) = twins * min(at.K**0.5, 2.1 / np.abs(twins).max())
        dx, dy = 0.55 * E[:, :d].T / np.linalg.norm(E, axis=1).max()
        ink.dots(points, 0, 0, ink.TRUTH, 17, "*")
        ink.segments(points, x, y, x + dx, y + dy, ink.MUTED, linewidth=1.3)
        ink.segments(points, x, y, noisy_x, noisy_y, ink.TWIN, linewidth=1.3)
        ink.dots(points, noisy_x, noisy_y, ink.TWIN, 9, hollow=True)
        ink.dots(points, x, y, ink.LDR, 5)
        draw_weights(weights, pair.w, pair.w_tilde, ink.LDR)
        _draw_change(change, at, pair)
        return Reading(_verdict(pair), pair.hypotheses, pair.moving_steps())


class Turning(Panel):
    """The eigenvalues of T with the intervals that noise can move them in, and the angle that
    the subspace turns through, against ε, below its bound."""

    controls = (EPS, GAP, NOISE)
    presets = {
        "Edge of the theorem": {"gap": 0.1},
        "Too much noise": {"eps": 0.15},
        "No gap": {"gap": 0.95},
    }
    height, with_ledger = 2.2, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        title = "Eigenvalues stay in their lanes"
        box: Any = {"x": (0.5, 8.6), "y": (-0.5, 1.6)}
        lanes = ink.plot_area(figure, (0.085, 0.48), title, xlabel="j", ylabel="λⱼ²", **box)
        lanes.set_xticks(range(1, 7))
        legend = {"clean": (ink.LDR, "-"), "± 3ε": (ink.SKY, "s"), "noisy": (ink.TWIN, "o")}
        ink.key(lanes, legend, "upper right")
        turn = against_noise(figure, (0.58, 0.985), "The subspace barely turns", "‖Q‖ = tan θ")
        ink.key(turn, {"6ε/δ": (ink.BOUND, "-"), **NO_CLAIM}, "upper left")
        turn.text(0.8, 3e-7, "measured", color=ink.LDR, size=10, ha="right")
        return lanes, turn

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        lanes, turn = axes
        pair = s2.Pair(*_setting(NEIGHBORS.default, ALPHA.default, at.gap, at.noise), at.eps, d)
        values, j = pair.eigenvalues, np.arange(len(pair.eigenvalues)) + 1
        ink.segments(lanes, j, values - 3 * at.eps, j, values + 3 * at.eps, ink.SKY, linewidth=15)
        ink.dots(lanes, j, values, ink.LDR, 19, "_")
        above = pair.eigenvalues_tilde > 1.5
        ink.dots(lanes, j[~above], pair.eigenvalues_tilde[~above], ink.TWIN)
        ink.dots(lanes, j[above], np.full(above.sum(), 1.5), ink.TWIN, 8, "^")  # off the scale
        ink.segments(lanes, 2.5, values[d], 2.5, values[d - 1], ink.TRUTH, linewidth=1, marker="_")
        ink.label(lanes, 2.5, values[d - 1] + 0.12, "gap", size=10)
        gap = values[d - 1] - values[d]
        eps = np.geomspace(EPS_AXIS[0], 0.9 * gap, 40)
        ink.line(turn, eps, 6 * eps / (gap - eps), ink.claimed(ink.BOUND, pair.applies))
        ink.line(turn, EPS_AXIS, np.tan(_turns(at.gap, at.noise)), ink.LDR)
        ink.dots(turn, at.eps, min(pair.Q_norm, 1e3), ink.LDR, 8)
        says = f"The subspace turns by θ = {number(np.degrees(pair.theta))} degrees."
        return Reading(says, pair.hypotheses, pair.turning_steps())


class Losses(Panel):
    """Bars for the factor that each step of the proof gives away. Their product is the distance
    between the measured change and the paper's bound, which is drawn beside them."""

    controls = CONTROLS
    presets = {"Many neighbours": {"K": 40}, "Few": {"K": 4}, "Random noise": {"noise": "random"}}
    height, with_ledger = 2.2, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        names = list(s2.Pair(*_setting(12, 0, 0, "worst"), 1e-3, d).losses())
        box: Any = {"x": (0.8, 300), "y": (len(names) - 0.4, -0.6)}
        title = "What each step gives away"
        bars = ink.plot_area(figure, (0.125, 0.52), title, xlabel="factor", log="x", **box)
        bars.set_yticks(range(len(names)), names)
        return bars, _change_area(figure, (0.64, 0.985), "Their product: truth to bound")

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (bars, change), pair = axes, _pair(at)
        if pair.delta <= 0:
            raise Refusal("Noise fills the gap (δ ≤ 0), so the proof cannot start. Lower ε.")
        factors = list(pair.losses().values())
        rows, color = np.arange(len(factors)), ink.claimed(ink.BOUND, pair.applies)
        ends = np.clip(factors, 0.8, 300)
        ink.segments(bars, 1, rows, ends, rows, color, linewidth=11)
        ink.dots(bars, ends, rows, color, 11, "|")  # so that a factor of 1 shows
        _draw_change(change, at, pair)
        says = f"{' × '.join(map(number, factors))} ≈ {number(np.prod(factors))} times the truth."
        return Reading(says, pair.hypotheses, pair.moving_steps())


class Sharper(Panel):
    """The change in the weights against ε, K and α. Our bound lies almost on the measured
    change in all three plots. The paper's bound lies far above, and does not fall with K."""

    controls = CONTROLS
    presets = {
        "Past the paper's range": {"eps": 0.1},
        "Thick": {"gap": 0.7},
        "Random noise": {"noise": "random"},
    }
    height, with_ledger = 2.5, True

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        by_eps = against_noise(figure, (0.085, 0.39), "Against ε", "‖w − w̃‖")
        ink.key(by_eps, {"paper": (ink.BOUND, "-"), **NO_CLAIM}, "upper left")
        by_eps.text(0.8, 3e-6, "ours", color=ink.OURS, size=10, ha="right")
        by_eps.text(0.8, 3e-7, "measured", color=ink.LDR, size=10, ha="right")
        box: Any = {"x": (3.5, 45), "y": (2e-4, 3), "log": "xy"}
        by_K = ink.plot_area(
            figure, (0.485, 0.68), "Against K", xlabel="K", ylabel="share of paper's bound", **box
        )
        by_K.set_xticks([4, 10, 40])
        box = {"x": (0.75, 140), "y": (0.01, 1e4), "log": "xy"}
        by_alpha = ink.plot_area(
            figure, (0.795, 0.985), "Against α", xlabel="α", ylabel="‖w − w̃‖ / ε", **box
        )
        by_alpha.set_xticks([1, 10, 100], ["0", "0.9", "0.99"])  # placed at 1/(1 − α)
        return by_eps, by_K, by_alpha

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (by_eps, by_K, by_alpha), pair = axes, _pair(at)
        s, c = float(turn_bound(at.eps, pair.local)), float(np.sqrt(1 - pair.local.alpha))
        color = ink.claimed(ink.OURS, s < c)
        _draw_bound(by_eps, pair)
        ink.line(by_eps, EPS_AXIS, sharp_bound(EPS_AXIS, pair.local), color)
        curve = _curve(at.K, at.alpha, at.gap, at.noise)
        ink.dots(by_eps, EPS_AXIS[2::3], curve[2::3], ink.LDR, 5)
        ink.dots(by_eps, at.eps, pair.change, ink.TRUTH, 10, hollow=True)

        # Each point costs a search for the worst noise. On these axes the laws are nearly
        # straight, so two far places and the present one are enough.
        sizes = sorted({NEIGHBORS.values[0], at.K, NEIGHBORS.values[-1]})
        alphas = sorted({ALPHA.values[0], at.alpha, 0.95})
        with_K = np.array([_rates(K, at.alpha, at.gap, at.noise, at.eps) for K in sizes])
        with_alpha = np.array([_rates(at.K, a, at.gap, at.noise, at.eps) for a in alphas])
        for ax, x, rates, here in (
            (by_K, np.array(sizes), with_K / with_K[:, 1:2], sizes.index(at.K)),
            (by_alpha, 1 / (1 - np.array(alphas)), with_alpha, alphas.index(at.alpha)),
        ):
            measured, paper, ours = rates.T
            ink.line(ax, x, paper, ink.claimed(ink.BOUND, pair.applies))
            ink.line(ax, x, ours, color)
            ink.dots(ax, x, measured, ink.LDR)
            ink.dots(ax, x[here], measured[here], ink.TRUTH, 10, hollow=True)
        says = f"The weights move by {number(pair.change)}."
        if s < c:
            says += f" Our bound is {number(pair.sharp_bound / pair.change, 3)} times that."
        return Reading(says, [Hypothesis("s/c", s / c, "<", 1)], pair.sharp_steps())


@lru_cache(4096)
def _rates(K: int, alpha: float, gap: float, noise: str, eps: float) -> Array:
    """The change, the paper's bound and ours (NaN outside its range), each over ε."""
    X_i, E = _setting(K, alpha, gap, noise)
    local, change = spectrum(X_i, d), s2.changes(X_i, E, np.array([eps]), d)[0]
    rates = np.array([change, paper_bound(eps, local), sharp_bound(eps, local)]) / eps
    return np.where(np.isfinite(rates), rates, np.nan)


class PlainLLE(Panel):
    """Plain LLE's weights before and after noise, which differ widely, and the change against ε
    for three rules. Only the rule with no regulariser fails to fall as ε does."""

    controls = (
        EPS,
        NEIGHBORS,
        ALPHA,
        Slider("gap", GAP.label, GAP.values, 0.0),
        Choice("noise", NOISE.label, NOISE.values, "random"),
        Slider("reg", "regulariser", decades(-9, -1, 1), DEFAULT_REG),
    )
    presets = {
        "Tiny noise": {"eps": 1e-5},
        "Weak regulariser": {"reg": 1e-8},
        "Noise within the plane": {"noise": "worst"},
    }

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        weights = weights_area(figure, (0.06, 0.42), "Plain LLE, no regulariser")
        ink.key(weights, {"w": (ink.PLAIN, "s"), "w̃": (ink.TWIN, "s")}, "upper right", ncols=2)
        change = against_noise(figure, (0.54, 0.985), "Change in the weights", "‖w − w̃‖")
        legend = {
            "plain, no regulariser": (ink.PLAIN, "-"),
            "plain, regularised": (ink.PLAIN, "--"),
            "the paper's weights": (ink.LDR, "-"),
        }
        ink.key(change, legend, "lower right")
        return weights, change

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        (weights, change), pair = axes, _pair(at)
        setting = at.K, at.alpha, at.gap, at.noise
        X_i, E = _setting(*setting)
        w, w_tilde = lle_weights([X_i, X_i + at.eps * E], reg=0)
        draw_weights(weights, w, w_tilde, ink.PLAIN)
        bare = np.linalg.norm(w - w_tilde)
        regularised = s2.plain_changes(X_i, E, np.array([at.eps]), at.reg)[0]
        for reg, now, color, style in (
            (None, pair.change, ink.LDR, "-"),
            (0.0, bare, ink.PLAIN, "-"),
            (at.reg, regularised, ink.PLAIN, "--"),
        ):
            ink.line(change, EPS_AXIS, _curve(*setting, reg), color, linestyle=style)
            ink.dots(change, at.eps, now, color, 8)
        says = (
            f"The weights move by {number(float(bare))} with no regulariser, {number(regularised)} "
            f"with it, and {number(pair.change)} by the paper's rule."
        )
        return Reading(says, pair.hypotheses)
