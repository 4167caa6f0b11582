"""The numerical core behind the lessons on Goldberg and Ritov's analysis of LLE."""

from ._numerics.inputs import Array, Refusal
from .diagnosis import Diagnosis, diagnose
from .embedding import Embedding, embed
from .stability import Perturbation, perturb, worst_direction
from .weights import ldr_weights, lle_weights

__all__ = [
    "Array",
    "Diagnosis",
    "Embedding",
    "Perturbation",
    "Refusal",
    "diagnose",
    "embed",
    "ldr_weights",
    "lle_weights",
    "perturb",
    "worst_direction",
]
