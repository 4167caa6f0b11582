"""Theorem 5.4: on a curve, the embedding is arc length. The appendix's K is h = K/2 here."""
