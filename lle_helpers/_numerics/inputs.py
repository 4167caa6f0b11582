"""What the package accepts, its size limits, and how it says no."""

import io
import math
import os
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]

MAX_POINTS = 2_000_000
MAX_ENTRIES = 500_000_000
MAX_LINKS = 30_000_000  # n × K
MAX_DIMENSION = 100
TREE_MAX_COLUMNS = 15
MAX_SEARCH_WORK = 2e13  # n² × D, where there are too many columns for a tree


class Refusal(ValueError):
    """Input that has no right answer. The message names the cause and the remedy."""

    rows: Array = np.arange(0)  # those at fault, where the message names any

    @classmethod
    def naming(cls, rows: Array, message: str, noun: str = "row") -> "Refusal":
        refusal = cls(message.format(name_rows(rows, noun)))
        refusal.rows = rows
        return refusal


def name_rows(rows: Array, noun: str = "row") -> str:
    """Name a few indices in words.

    >>> name_rows(np.arange(8))
    'rows 0, 1, 2, 3, 4 and 3 more'
    """
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"{noun}{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"


def whole_number(name: str, value: Any, low: int, high: int, why: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise Refusal(f"{name} must be an integer from {low} to {high} ({why}); got {value!r}.")
    return int(value)


def non_negative(name: str, value: Any, *, allow_zero: bool = True) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or value < 0 or (value == 0 and not allow_zero):
        least = "0 or more" if allow_zero else "above 0"
        raise Refusal(f"{name} must be a finite number, {least}; got {value!r}.")
    return float(value)


def as_table(
    data: Any, name: str, *, allow_stack: bool = False, allow_column: bool = False
) -> Array:
    """`data` with its shape and size checked. An array is not copied, nor its entries read."""
    if isinstance(data, str | bytes | os.PathLike | io.IOBase):
        raise Refusal(
            f"{name} is a file or a file's name, not points. Load it first, with pandas.read_csv "
            "or numpy.load, and pass its columns of numbers."
        )
    if sparse.issparse(data):
        raise Refusal(f"{name} is a sparse matrix. Pass {name}.toarray().")
    try:
        array = np.ma.asarray(data) if isinstance(data, list | tuple) else np.asanyarray(data)
    except ValueError as error:
        raise Refusal(f"{name} has rows of unequal length. Pass a rectangular table.") from error
    if array.size == 0:
        raise Refusal(f"{name} is empty (shape {array.shape}). Pass one point in each row.")
    if array.ndim == 1 and allow_column:
        array = array[:, None]
    if array.ndim < 2 or (array.ndim > 2 and not allow_stack):
        raise Refusal(
            f"{name} must be 2-D, with one point in each row, but is {array.ndim}-D "
            f"(shape {array.shape}). Pass an array such as {name}.reshape(len({name}), -1)."
        )
    if array.size > MAX_ENTRIES or array.shape[-2] > MAX_POINTS:
        raise Refusal(
            f"{name} has shape {array.shape}; the limit is {MAX_POINTS:,} rows and "
            f"{MAX_ENTRIES:,} numbers. Pass a subsample, or fewer columns."
        )
    n, D = array.shape[-2:]
    if D > TREE_MAX_COLUMNS and n * n * D > MAX_SEARCH_WORK:
        raise Refusal(
            f"Comparing {n:,} rows of {D:,} columns is past the limit of n²·D = "
            f"{MAX_SEARCH_WORK:.0e}. Pass a subsample, or keep {TREE_MAX_COLUMNS} columns by PCA."
        )
    return array


def as_matrix(data: Any, name: str, **shapes: bool) -> Array:
    """`as_table`, as finite float64. May be `data` itself: do not write to it."""
    table = as_table(data, name, **shapes)
    array = np.asarray(table)
    if array.dtype.kind in "US":  # NumPy has turned the numbers beside the text into text too
        array = np.asarray(data, dtype=object).reshape(array.shape)
    if array.dtype.kind not in "biuf":
        _require_real_entries(array, name)
    try:
        with np.errstate(over="ignore"):
            array = np.ascontiguousarray(array, dtype=float)
    except OverflowError as error:
        raise Refusal(f"{name} holds an integer too large for a float. Scale it down.") from error
    if np.ma.is_masked(table) or not (np.isfinite(array.min()) and np.isfinite(array.max())):
        bad = ~np.isfinite(array) | np.ma.getmask(table)
        raise Refusal(
            f"{name} holds NaN, infinity or a masked value, first in "
            f"{_place(np.argmax(bad), array.shape)}. Drop that row or fill it in."
        )
    return array


def _require_real_entries(array: Array, name: str) -> None:
    if array.dtype.kind == "c":
        raise Refusal(
            f"{name} is complex, first in {_place(np.argmax(array.imag != 0), array.shape)}. "
            "Put the real and imaginary parts in separate columns."
        )
    for position, entry in enumerate(array.flat):
        if isinstance(entry, str | bytes | complex | np.timedelta64 | np.datetime64) or not hasattr(
            entry, "__float__"
        ):
            kind = "text" if isinstance(entry, str | bytes) else type(entry).__name__
            raise Refusal(
                f"{name} holds {kind} ({entry!s:.30}), first in {_place(position, array.shape)}. "
                "Keep only columns of real numbers, with no value missing."
            )


def _place(flat_position: Any, shape: tuple[int, ...]) -> str:
    *stack, row, column = map(int, np.unravel_index(flat_position, shape))
    return f"row {row}, column {column}" + (f" of neighbourhood {stack}" if stack else "")


def intrinsic_dimension(d: Any, D: int) -> int:
    why = f"no more than the D = {D} columns, or the limit of {MAX_DIMENSION}"
    return whole_number("d", d, 1, min(D, MAX_DIMENSION), why)


def as_neighborhoods(X_i: Any, d: int, *, allow_stack: bool = True) -> tuple[Array, int]:
    X_i = as_matrix(X_i, "X_i", allow_stack=allow_stack)
    K, D = X_i.shape[-2:]
    d = intrinsic_dimension(d, D)
    if d >= K:
        raise Refusal(f"X_i has K = {K} rows, and d = {d} needs K ≥ {d + 1}. Add neighbours.")
    return X_i, d


def well_scaled(X: Array) -> tuple[Array, int]:
    """Points whose squared distances fit a float32, and the power of 2 they were divided by.

    Nothing is rounded, and points in ordinary units are not even copied.
    """
    ordinary = 2.0**25
    if max(-X.min(), X.max()) < ordinary and np.abs(X[0] - X[-1]).max() > 1 / ordinary:
        return X, 0
    low, high = X.min(axis=0), X.max(axis=0)
    nearest_zero = np.clip(0.0, low, high)
    # Floats within a factor of 2 subtract exactly. Other columns have no offset worth removing.
    offset = np.where(np.maximum(-low, high) / 2 <= np.abs(nearest_zero), nearest_zero, 0.0)
    exponent = math.frexp(np.maximum(offset - low, high - offset).max())[1]
    moved = X - offset
    np.ldexp(moved, -exponent, out=moved)
    far = np.abs(moved - np.median(moved[:: len(X) // 99 + 1], axis=0)).max(axis=1)
    if far.any() and len(strays := np.flatnonzero(1e-16 * far > np.median(far[far > 0]))):
        raise Refusal(
            f"X has {name_rows(strays)} so far from the rest that floating point cannot compare "
            "the distances. Is that a code for a missing value? Drop or correct it."
        )
    return moved, exponent


@lru_cache(64)
def generic(rows: int, columns: int) -> Array:
    """A fixed matrix that no grid or symmetry in the data lines up with. Do not write to it."""
    return np.random.default_rng(0).standard_normal((rows, columns))


def slices(count: int, size: int, at_once: int = 2**16) -> list[slice]:
    """`count` items of `size` numbers each, in parts small enough to stay in the cache."""
    step = at_once // size + 1
    return [slice(start, start + step) for start in range(0, count, step)]


def squared_lengths(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)
