"""Frames sent to the browser before they are asked for, so that a slider need not wait for Python.

A round trip to the kernel takes three times as long as drawing a frame. So once a slider has moved,
an idle kernel draws its other stops, and a style rule lays the one at the handle's position over
the live picture. Where the rule matches nothing, as in ipywidgets 7, the live picture shows.
"""

import threading
import time
from base64 import b64encode
from collections.abc import Iterator
from copy import copy
from html import escape
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
from IPython import get_ipython

if TYPE_CHECKING:
    from .panel import Panel

PAUSE = 0.08  # seconds of stillness before drawing ahead, so that a drag has the kernel to itself
BREATH = 0.005  # between frames, for whatever else the kernel is asked
SLOW = 0.15  # a frame that takes this long would hold up the next move or cell


def stop_rules(stops: int) -> str:
    shown = (f'.lle-panel:has(.lle-led [aria-valuenow="{k}.0"]) .lle-at-{k}' for k in range(stops))
    return f"""<style>
.lle-panel .lle-page {{display: none; position: absolute; inset: 0; background: #fff}}
.lle-page img {{display: block; width: 100%}}
.lle-page .widget-html-content {{line-height: normal}}
{", ".join(shown)} {{display: block}}
</style>"""


class Ahead:
    """The frames of the slider that moved last, with every other control as it stands."""

    def __init__(self, panel: "Panel") -> None:
        self.panel, self.box = panel, widgets.Box()
        self.pages: list[widgets.HTML] = []  # reused, so that a new frame is one message
        self.slider: widgets.SelectionSlider | None = None
        self._drawing: Iterator[None] = iter(())
        self._turn = 0  # a scheduled step runs only if nothing has happened since
        self._lock = threading.RLock()  # moves may come on another thread than steps do

    def follow(self, name: str, slider: widgets.SelectionSlider) -> None:
        """Start or go on drawing this slider's stops, after a pause."""
        with self._lock:
            if slider is not self.slider:
                self.drop()
                self.slider, self._drawing = slider, self._draw(name, slider)
            self._schedule(PAUSE)

    def drop(self) -> None:
        """Call before anything changes that the frames depend on."""
        with self._lock:
            self._turn += 1
            if self.slider:
                self.slider.remove_class("lle-led")
            self.slider, self._drawing = None, iter(())

    def _schedule(self, delay: float) -> None:
        self._turn += 1
        if kernel := getattr(get_ipython(), "kernel", None):
            # The loop that runs cells: no cell's own plot can then meet our Matplotlib settings.
            kernel.io_loop.add_callback(kernel.io_loop.call_later, delay, self._step, self._turn)

    def _step(self, turn: int) -> None:
        with self._lock:
            if turn == self._turn:
                for _ in self._drawing:
                    self._schedule(BREATH)
                    break

    def _draw(self, name: str, slider: Any) -> Iterator[None]:
        """One frame a step, nearest to the handle first."""
        twin, values = copy(self.panel), [value for _, value in slider.options]
        waiting = set(range(len(values)))
        self.box.children = ()
        slider.add_class("lle-led")
        while waiting:
            stop = min(waiting, key=lambda k: abs(k - slider.index) or 2.5)
            waiting.remove(stop)
            twin.state, start = twin.state | {name: values[stop]}, time.perf_counter()
            try:
                self._add_page(stop, _as_html(twin))
            except Exception:  # the live picture reports it, if the reader goes there
                return
            if time.perf_counter() - start > SLOW:
                return
            yield

    def _add_page(self, stop: int, html: str) -> None:
        if len(self.pages) == len(self.box.children):
            self.pages.append(widgets.HTML())
        page = self.pages[len(self.box.children)]
        with page.hold_sync():
            page.value, page._dom_classes = html, ("lle-page", f"lle-at-{stop}")
        self.box.children += (page,)


def _as_html(panel: "Panel") -> str:
    """Hidden from screen readers, which have the live picture beneath it."""
    png, reading = panel.frame()
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    picture = f'<img src="{source}" title="{escape(panel.description)}">'
    html = f'<div aria-hidden="true">{picture}{reading.html(panel.with_ledger)}</div>'
    return html.encode("ascii", "xmlcharrefreplace").decode()  # one ε would double its memory
