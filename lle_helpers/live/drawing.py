"""A panel apart from its widgets: its state, its presets and its pictures."""

import inspect
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import Refusal
from . import ink
from .canvas import Canvas
from .controls import Slider
from .reading import Reading

State = SimpleNamespace
FORMATS = ("png", "pdf", "svg")


class Drawing:
    controls: Sequence[Slider]
    presets: Mapping[str, Mapping[str, Any]] = {}  # changes from the defaults
    height: ClassVar[float] = 2.9  # inches
    with_ledger: ClassVar[bool] = False  # whether to offer the reading's steps as a table

    @staticmethod
    def backdrop(figure: Figure) -> Sequence[Axes]:
        """Make the axes, and draw whatever no control changes."""
        raise NotImplementedError

    def draw(self, axes: Sequence[Axes], at: State) -> Reading:
        """Add the marks for one state, and leave the axes' settings alone. May raise Refusal."""
        raise NotImplementedError

    def __init__(self, *, preset: str | None = None, **settings: Any) -> None:
        self.state = self._checked(self.preset_state(preset) | settings)
        self.opening_state = dict(self.state)

    def preset_state(self, preset: str | None) -> dict[str, Any]:
        if preset is not None and preset not in self.presets:
            raise Refusal(f"preset must be one of {list(self.presets)}; got {preset!r}.")
        defaults = {control.name: control.default for control in self.controls}
        return defaults | dict(self.presets[preset] if preset else {})

    def set(self, *, preset: str | None = None, **settings: Any) -> None:
        """Go to a preset, or move some controls, or both."""
        start = self.state if preset is None else self.preset_state(preset)
        self.state = self._checked(start | settings)

    def frame(self) -> tuple[bytes, Reading]:
        return self.canvas().frame(self.paint)

    @property
    def reading(self) -> Reading:
        """The sentence, lamps and steps at the current state."""
        with self.canvas().painted(self.paint) as reading:
            return reading

    def save(self, path: str | Path, *, alone: bool = False) -> None:
        """Write the figure to a .png, .pdf or .svg file: `alone`, or above its reading."""
        format = Path(path).suffix.lower().removeprefix(".")
        if format not in FORMATS:
            raise Refusal(f"The file name must end in .png, .pdf or .svg; got {str(path)!r}.")
        picture, _ = self.canvas().still(self.paint, None if alone else self.settings, format)
        Path(path).expanduser().write_bytes(picture)

    def paint(self, axes: Sequence[Axes]) -> Reading:
        try:
            return self.draw(axes, State(**self.state))
        except Refusal as refusal:
            settings = textwrap.fill(f"No answer at {self.settings}", 70)
            card = {"facecolor": "white", "edgecolor": ink.BOUND, "boxstyle": "round,pad=0.6"}
            axes[0].figure.text(0.5, 0.5, settings, ha="center", va="center", bbox=card)
            return Reading(str(refusal), refused=True)

    @classmethod
    @cache
    def canvas(cls) -> Canvas:
        return Canvas(cls.backdrop, cls.height)

    @property
    def settings(self) -> str:
        return ", ".join(f"{c.label} = {c.show(self.state[c.name])}" for c in self.controls)

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self) or "").split("\n\n")[0].split())

    def _checked(self, state: dict[str, Any]) -> dict[str, Any]:
        names = [control.name for control in self.controls]
        if unknown := [name for name in state if name not in names]:
            raise Refusal(f"This panel has no control {unknown[0]!r}. Its controls are {names}.")
        return {control.name: control.checked(state[control.name]) for control in self.controls}

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.state.items())
        return f"{type(self).__name__}({settings})"
