"""The two virtues of a reader's own weight rule: it rebuilds the point, and it is stable."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ... import Array, Refusal

Rule = Callable[[Array, int], Any]


def inverse_distance(X_i: Array, d: int) -> Array:
    """An example of a rule: nearer neighbours count for more."""
    closeness = 1 / np.linalg.norm(X_i, axis=1)
    return closeness / closeness.sum()


def require_function(rule: Any) -> None:
    if not callable(rule):
        raise Refusal("Pass the rule itself, a function of X_i and d, without calling it.")


def weights_by(rule: Rule, X_i: Array, d: int) -> Array:
    """The K weights that `rule` gives, or a Refusal that says what is wrong with it."""
    K = len(X_i)
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            answer = rule(X_i.copy(), d)
    except Exception as error:
        raise Refusal(
            f"Called as rule(X_i, d), with X_i of shape {X_i.shape} and d = {d}, your rule raised "
            f"{type(error).__name__}: {error}"
        ) from error
    if answer is None or answer is ...:
        raise Refusal("Your rule returned no weights. End it with `return w`.")
    try:
        w = np.array(answer).squeeze()
        w = w.astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise Refusal(f"Your rule must return real numbers, not {answer!r:.40}.") from error
    if w.shape != (K,):
        raise Refusal(
            f"Your rule must return one weight for each of the K = {K} rows of X_i; it returned "
            f"shape {np.shape(answer)}."
        )
    if not np.abs(w).max() < 1e100:
        raise Refusal("Your rule returned NaN, infinity or a vast weight. Does it divide by zero?")
    if abs(w.sum() - 1) > 1e-6 * np.abs(w).sum():
        raise Refusal(f"Your weights sum to {w.sum():.6g}, not 1. Divide them by their sum.")
    return w


class RuleTest:
    """A rule's weights on one neighbourhood, before and after noise εE."""

    def __init__(self, rule: Rule, X_i: Array, E: Array, d: int) -> None:
        self.rule, self.X_i, self.E, self.d = rule, X_i, E, d
        self.w = weights_by(rule, X_i, d)
        if self.change(0) > 1e-9 * np.linalg.norm(self.w):
            raise Refusal(
                "Your rule gave two answers for the same neighbourhood, so the effect of noise "
                "cannot be measured. If it draws random numbers, fix the seed inside it."
            )

    def noisy(self, eps: float) -> Array:
        return weights_by(self.rule, self.X_i + eps * self.E, self.d)

    def change(self, eps: float) -> float:
        return float(np.linalg.norm(self.noisy(eps) - self.w))

    @property
    def miss(self) -> float:
        """How far the rebuilt point is from x_i in the best plane, over the neighbours' rms."""
        flat = self.X_i @ np.linalg.svd(self.X_i).Vh[: self.d].T
        return float(np.linalg.norm(self.w @ flat) / np.sqrt(np.mean(np.sum(flat**2, axis=1))))
