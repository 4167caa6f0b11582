"""What every panel inherits: a drawing that shows itself in a notebook."""

from base64 import b64encode
from functools import cached_property
from typing import Any

from ..classroom.saving import STILL_MARK, WIDGET_VIEW
from .drawing import Drawing
from .reading import lamp_text
from .reruns import close_when_rerun
from .view import View


class Panel(Drawing):
    """A live figure. A subclass's docstring describes the picture, for those who cannot see it.

    Open one at a state with `Stability(eps=1e-3, K=12)` or `Stability(preset="Visible noise")`.
    """

    @cached_property
    def view(self) -> View:
        return View(self)

    def set(self, *, preset: str | None = None, **settings: Any) -> None:
        super().set(preset=preset, **settings)
        if "view" in vars(self):
            self.view.refresh()

    def close(self) -> None:
        self.view.close()
        del self.view

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The widget; a picture for readers with no kernel; and text for nbval to check."""
        png, reading = self.canvas().still(self.paint, self.settings, "png")
        close_when_rerun(self)
        lines = [f"{type(self).__name__}: {self.settings}", reading.says]
        widget = {"version_major": 2, "version_minor": 0, "model_id": self.view.box.model_id}
        data = {
            "text/plain": "\n".join([*lines, *map(lamp_text, reading.lamps)]),
            "image/png": b64encode(png).decode(),
            WIDGET_VIEW: widget,
        }
        return data, {"image/png": {"width": 840, "alt": self.description}, STILL_MARK: {}}
