"""Checks of a student's answers: one module a lesson, and the parts to write more with."""

from .checks import NotYet, Verdict, exercise, expect, expect_function, numbers

__all__ = ["NotYet", "Verdict", "exercise", "expect", "expect_function", "numbers"]
