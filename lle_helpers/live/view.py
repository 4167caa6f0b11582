"""A panel's widgets: controls, presets, picture and readout."""

import json
from collections.abc import Callable
from functools import partial
from html import escape
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from traitlets import Unicode

from .controls import Slider
from .drawing import FORMATS, Drawing

CSS, SLIDES_CSS, SCRIPT = (
    (files(__package__) / name).read_text("utf-8")
    for name in ("panel.css", "slides.css", "panel.js")
)


class Picture(widgets.Image):
    """Its tooltip is its text alternative, which the front end sets only beside a description."""

    description = Unicode("").tag(sync=True)


class View:
    def __init__(self, panel: Drawing) -> None:
        self.panel = panel
        self._following = False
        self.controls = {control.name: self._control(control) for control in panel.controls}
        self.image = Picture(format="png")
        self.image.tooltip = panel.description
        self.readout = widgets.HTML()
        self.buttons: dict[str, widgets.Button] = {}
        presets = [self._button(name, partial(panel.set, preset=name)) for name in panel.presets]
        reset = self._button("Reset", partial(panel.set, **panel.opening_state))
        self.ledger = widgets.ToggleButton(description="Ledger")
        self.ledger.tooltip = "Show both sides of each step of the proof, measured"
        self.ledger.layout.display = None if panel.with_ledger else "none"
        self.ledger.observe(lambda _: self.refresh(), "value")
        tools = [reset.add_class("lle-tools"), self.ledger, self._button("Save…", self._offer)]
        self._saving = widgets.HBox().add_class("lle-buttons")
        parts = [
            # An HTML widget runs no <script>, but it does fire a style's `load`.
            widgets.HTML(f'<style onload="{escape(SCRIPT)}">{CSS}{SLIDES_CSS}</style>'),
            widgets.Box(list(self.controls.values())).add_class("lle-controls"),
            widgets.HBox([*presets, *tools]).add_class("lle-buttons"),
            self._saving,
            widgets.VBox([self.image, self.readout]).add_class("lle-stage"),
        ]
        self.box = widgets.VBox(parts).add_class("lle-panel")
        self.refresh()

    def refresh(self) -> None:
        """Bring every widget up to the panel's state."""
        self._following = True
        shown = []
        try:
            for control in self.panel.controls:
                widget, value = self.controls[control.name], self.panel.state[control.name]
                if widget.value != value:
                    control.move(widget, value)
                shown.append(control.show(value))
            self.image.value, reading = self.panel.frame()
            words = reading.html(self.ledger.value)
        except Exception as error:  # JupyterLab shows nothing of an error in a callback
            self.image.value, words = b"", _alert(f"This panel failed: {error!r}")
            raise
        except KeyboardInterrupt:
            self.image.value, words = b"", _alert("Interrupted. Move a control to draw again.")
            raise
        finally:
            self._following = False
            self.readout.value = f'<div data-shown="{escape(json.dumps(shown))}">{words}</div>'

    def close(self) -> None:
        _close(self.box)

    def _control(self, control: Slider) -> widgets.Widget:
        def moved(change: Any) -> None:
            if not self._following:
                self.panel.set(**{control.name: change.new})

        widget = control.widget(self.panel.state[control.name])
        widget.observe(moved, "value")
        return widget

    def _button(self, name: str, action: Callable[[], None]) -> widgets.Button:
        self.buttons[name] = widgets.Button(description=name)
        self.buttons[name].on_click(lambda _: action())
        return self.buttons[name]

    def _offer(self) -> None:
        """Show or hide the ways to save."""
        earlier, self._saving.children = self._saving.children, ()
        for widget in earlier:
            _close(widget)
        if not earlier:
            self.alone = widgets.Checkbox(description="the figure alone", indent=False)
            buttons = [self._button(name.upper(), partial(self._save, name)) for name in FORMATS]
            self._saving.children = [self.alone.add_class("lle-tools"), *buttons]

    def _save(self, format: str) -> None:
        paths = (Path(f"{type(self.panel).__name__}-{k}.{format}") for k in count(1))
        path = next(path for path in paths if not path.exists())
        try:
            self.panel.save(path, alone=self.alone.value)
            self.readout.value += _alert(f"Saved {path.resolve()}")
        except OSError as error:
            advice = "Use this panel's save(path) with another folder."
            self.readout.value += _alert(f"Not saved: {error}. {advice}")


def _alert(text: str) -> str:
    return f'<div class="lle-readout" role="alert"><b>{escape(text)}</b></div>'


def _close(widget: widgets.Widget) -> None:
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    widget.close()
    for part in [*getattr(widget, "children", ()), *parts]:
        _close(part)
