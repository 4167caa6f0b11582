"""Gram–Schmidt on long vectors, which are kept as rows."""

import math

import numpy as np

from .inputs import Array


def squared_lengths(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def split(vector: Array, basis: Array) -> tuple[Array, Array]:
    """Gram–Schmidt: the unit vector that is new to `basis`, and the coefficients of all parts."""
    parts = np.zeros(len(basis) + 1)
    length = math.sqrt(vector @ vector)
    while length:
        along = basis @ vector
        vector = vector - along @ basis
        parts[:-1] += along
        before, length = length, math.sqrt(vector @ vector)
        if length > 0.1 * before:  # little cancelled, so rounding left nothing behind
            parts[-1] = length
            return vector / length, parts
    return np.zeros_like(vector), parts


def orthonormal_rows(rows: Array | list[Array], without: Array) -> Array:
    basis = np.empty((len(rows) + 1, len(without)))
    basis[0] = without / math.sqrt(without @ without)
    for k, row in enumerate(rows, 1):
        basis[k] = split(row, basis[:k])[0]
    return basis[1:]
