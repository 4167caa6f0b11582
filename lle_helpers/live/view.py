"""A panel's widgets: controls, presets, picture and readout."""

import time
from collections.abc import Callable
from functools import partial
from html import escape
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
from traitlets import Unicode

from .ahead import SLOW, Ahead, stop_rules
from .controls import Choice, Slider
from .reading import CSS
from .reruns import replace_earlier_views

if TYPE_CHECKING:
    from .panel import Panel

PANEL_CSS = """<style>
.lle-panel .widget-label, .lle-panel .widget-readout, .lle-panel select {font-size: 15px}
.lle-panel .widget-readout {min-width: 0; flex: 0 0 66px; text-align: left}
.lle-panel .slider-container {margin: 0 8px}
.lle-panel .widget-inline-hbox {align-items: center}
.lle-panel .widget-button {font-size: 14px; padding: 0 8px; height: 25px; line-height: 25px}
.lle-panel .widget-html, .lle-panel .widget-image {margin: 0}
.lle-panel .lle-stage {position: relative; flex: none}
.lle-stage > .widget-box {position: static}
.lle-panel .noUi-handle:focus-visible {outline: 2px solid #0072b2; outline-offset: 2px}
</style>"""


class Picture(widgets.Image):
    """Its tooltip is its text alternative, which the front end sets only beside a description."""

    description = Unicode("").tag(sync=True)


class View:
    def __init__(self, panel: "Panel") -> None:
        self.panel = panel
        self._following = False
        self.ahead = Ahead(panel)
        self.controls = {control.name: self._control(control) for control in panel.controls}
        self.image = Picture(format="png", layout={"width": "100%"})
        self.image.tooltip = panel.description
        self.readout = widgets.HTML()
        actions = {name: partial(panel.set, **panel.preset_state(name)) for name in panel.presets}
        actions["Reset"] = partial(panel.set, **panel.opening_state)
        actions |= {format: partial(self._save, format) for format in ("PDF", "PNG")}
        self.buttons = {name: _button(name, action) for name, action in actions.items()}
        self.buttons["Reset"].layout.margin = "2px 2px 2px auto"
        for format in ("PDF", "PNG"):
            self.buttons[format].tooltip = f"Save this figure as {format}, beside the notebook"
        columns = 2 if len(self.controls) in (2, 4) else 3
        grid = {"grid_template_columns": f"repeat({columns}, minmax(0, 1fr))", "grid_gap": "0 8px"}
        stage = widgets.VBox([self.image, self.readout, self.ahead.box]).add_class("lle-stage")
        stops = max(len(control.options) for control in self.controls.values())
        parts = [
            widgets.HTML(CSS + PANEL_CSS + stop_rules(stops + 1), layout={"display": "none"}),
            widgets.GridBox(list(self.controls.values()), layout=grid),
            widgets.HBox(list(self.buttons.values()), layout={"flex_flow": "row wrap"}),
            stage,
        ]
        self.box = widgets.VBox(parts, layout={"width": "100%", "max_width": "900px"})
        self.box.add_class("lle-panel")
        self.refresh()

    def refresh(self) -> None:
        """Bring every widget up to the panel's state."""
        self._following = True
        try:
            for control in self.panel.controls:
                widget, value = self.controls[control.name], self.panel.state[control.name]
                if widget.value != value:
                    self.ahead.drop()
                    control.move(widget, value)
            self.image.value, reading = self.panel.frame()
            self.readout.value = reading.html(self.panel.with_ledger)
        except Exception as error:  # JupyterLab shows nothing of an error in a callback
            self._say(f"This panel failed: {error!r}")
            raise
        finally:
            self._following = False

    def shown(self) -> dict[str, Any]:
        """The widget's display data."""
        replace_earlier_views(self)
        return {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}

    def close(self) -> None:
        self.ahead.drop()
        for widget in (self.box, *self.ahead.pages):
            _close(widget)
        del self.panel.view

    def _control(self, control: Slider) -> widgets.Widget:
        def moved(change: Any) -> None:
            if self._following:
                return
            if widget is not self.ahead.slider:
                self.ahead.drop()
            start = time.perf_counter()
            self.panel.set(**{control.name: change.new})
            if not isinstance(control, Choice) and time.perf_counter() - start < SLOW:
                self.ahead.follow(control.name, widget)

        widget = control.widget(self.panel.state[control.name])
        widget.observe(moved, "value")
        return widget

    def _save(self, format: str) -> None:
        paths = (Path(f"{type(self.panel).__name__}-{k}.{format.lower()}") for k in count(1))
        path = next(path for path in paths if not path.exists())
        try:
            self.panel.save(path)
            self._say(f"Saved {path.resolve()}")
        except OSError as error:
            self._say(f"Not saved: {error}. Use this panel's save(path) with another folder.")

    def _say(self, text: str) -> None:
        self.ahead.drop()  # its frames would cover the message
        self.readout.value += f'<div class="lle-readout" role="alert"><b>{escape(text)}</b></div>'


def _button(name: str, action: Callable[[], None]) -> widgets.Button:
    button = widgets.Button(description=name, layout={"width": "auto"})
    button.on_click(lambda _: action())
    return button


def _close(widget: widgets.Widget) -> None:
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    widget.close()
    for part in [*getattr(widget, "children", ()), *parts]:
        _close(part)
