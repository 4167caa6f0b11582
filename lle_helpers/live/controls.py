"""Sliders and choices, and the values they step through."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np

from .. import Refusal
from .reading import number


def decades(first: int, last: int, per_decade: int = 6) -> list[float]:
    """Round numbers from 10**first to 10**last, evenly spaced on a log axis."""
    exponents = np.linspace(first, last, (last - first) * per_decade + 1)
    return [float(f"{10**exponent:.2g}") for exponent in exponents]


def evenly(low: float, high: float, step: float) -> list[float]:
    return [round(low + step * k, 10) for k in range(round((high - low) / step) + 1)]


def counts(low: int, high: int, stops: int) -> list[int]:
    """At most `stops` whole numbers, evenly spaced on a log axis."""
    return sorted({round(value) for value in np.geomspace(low, high, stops).tolist()})


@dataclass(frozen=True)
class Slider:
    """A slider over increasing `values`. A panel may also be opened between two of them."""

    name: str  # the keyword that sets it
    label: str
    values: Sequence[Any]
    default: Any

    def checked(self, value: Any) -> Any:
        low, high = self.values[0], self.values[-1]
        whole = all(isinstance(stop, int) for stop in self.values)
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and low <= value <= high and (not whole or value == int(value))):
            kind = "a whole number" if whole else "a number"
            raise Refusal(f"{self.name} must be {kind} from {low:g} to {high:g}; got {value!r}.")
        return int(value) if whole else float(value)

    def show(self, value: Any) -> str:
        return number(value, 3)

    def stops(self, *also: Any) -> tuple[tuple[str, Any], ...]:
        """Each position's text and value, with positions added for the values in `also`."""
        return tuple((self.show(stop), stop) for stop in sorted({*also, *self.values}))

    def widget(self, value: Any) -> widgets.Widget:
        return widgets.SelectionSlider(options=self.stops(value), value=value, **self._look())

    def move(self, widget: widgets.Widget, value: Any) -> None:
        if value not in self.values:
            widget.options = self.stops(value)
        widget.value = value

    def _look(self) -> dict[str, Any]:
        return {
            "description": self.label,
            "style": {"description_width": "initial"},
            "layout": {"width": "auto"},
        }


class Choice(Slider):
    """A menu of named `values`."""

    def checked(self, value: Any) -> Any:
        if value not in self.values:
            raise Refusal(f"{self.name} must be one of {list(self.values)}; got {value!r}.")
        return value

    def show(self, value: Any) -> str:
        return str(value)

    def stops(self, *also: Any) -> tuple[tuple[str, Any], ...]:
        return tuple((self.show(stop), stop) for stop in self.values)

    def widget(self, value: Any) -> widgets.Widget:
        return widgets.Dropdown(options=self.stops(value), value=value, **self._look())
