"""How any answer is judged."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np

from .. import Array, Refusal


class NotYet(Exception):
    """A wrong answer. The message is the hint."""


class Unanswered(Exception):
    """The answer is still the `...` that the notebook came with."""


@dataclass(frozen=True)
class Verdict:
    """What a check returns. It is true only for a right answer, so a program can `assert` it."""

    correct: bool
    message: str

    def __bool__(self) -> bool:
        return self.correct

    def _ipython_display_(self) -> None:
        """The message has been printed, so a notebook shows no more."""


def exercise(judge: Callable[[Any], str]) -> Callable[[Any], Verdict]:
    """Make a check from `judge`, which returns what a right answer shows, or raises NotYet."""

    @wraps(judge)
    def check(answer: Any) -> Verdict:
        verdict = _judged(judge, answer)
        print(verdict.message)
        return verdict

    return check


def _judged(judge: Callable[[Any], str], answer: Any) -> Verdict:
    try:
        _require_answer(answer)
        with np.errstate(all="ignore"):
            return Verdict(True, f"✓ Correct. {judge(answer)}")
    except Unanswered:
        return Verdict(False, "Not answered yet: replace the ... and run this cell again.")
    except (NotYet, Refusal) as hint:
        return Verdict(False, f"✗ Not yet. {hint}")
    except Exception as error:  # a student's own code must not stop Run All
        return Verdict(False, f"✗ Not yet. Your answer raised {type(error).__name__}: {error}")


def numbers(answer: Any, shape: tuple[int, ...] | None = ()) -> Array:
    """The answer as finite floats of this shape: () for one number, None for any shape."""
    _require_answer(answer)
    wanted = "one number" if shape == () else "an array" + f" of shape {shape}" * bool(shape)
    try:
        array = np.asarray(answer, dtype=float)
    except (TypeError, ValueError) as error:
        raise NotYet(f"Give {wanted}, not {answer!r:.40}.") from error
    if shape is not None:
        if array.squeeze().shape != np.empty(shape).squeeze().shape:
            raise NotYet(f"Give {wanted}; yours has shape {array.shape}.")
        array = array.reshape(shape)
    if not np.isfinite(array).all():
        raise NotYet("Your answer holds None, NaN or an infinite value.")
    return array


def expect(
    answer: Any,
    right: Any,
    hint: str,
    mistakes: Iterable[tuple[Any, str]] = (),
    tolerance: float = 0.02,
) -> None:
    """Accept an answer near `right`. Each of `mistakes` is a wrong answer and its own hint."""
    given = numbers(answer, np.shape(right))

    def near(target: Any) -> bool:
        return bool(np.abs(given - target).max() <= tolerance * np.abs(target).max() + 1e-12)

    if not near(right):
        raise NotYet(next((advice for wrong, advice in mistakes if near(wrong)), hint))


def expect_function(
    answer: Any,
    right: Callable[..., Any],
    cases: Iterable[tuple[Any, ...]],
    hint: str,
    mistakes: Mapping[Callable[..., Any], str] | None = None,
) -> None:
    """Accept a function that agrees with `right` on the arguments in each of `cases`."""
    if not callable(answer):
        raise NotYet("Pass the function itself, without calling it.")
    for case in cases:
        slips = [(wrong(*case), advice) for wrong, advice in (mistakes or {}).items()]
        copied = [part.copy() if isinstance(part, np.ndarray) else part for part in case]
        expect(answer(*copied), right(*case), hint, slips, tolerance=1e-6)


def _require_answer(answer: Any) -> None:
    if answer is ... or (isinstance(answer, tuple | list) and any(a is ... for a in answer)):
        raise Unanswered
    if answer is None:
        raise NotYet("Your answer is None. Is a `return` missing?")
