"""Runs in a lesson's kernel, and shows each panel as frames that the panel itself renders."""

import json
from hashlib import sha256
from html import escape
from io import BytesIO
from itertools import count, pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from lle_helpers import Array
from lle_helpers.live import Choice, Panel, Slider
from lle_helpers.panels.overview import Overview

GRID = {"eps": 6, "K": 4, "alpha": 5}  # the least count of stops, where all three are offered
STOPS = 11  # the same, for a slider that is offered alone
GUTTER = 8  # pixels of white at which a phone may break a figure into rows


def show_panels_as_frames(site: str) -> None:
    shown = count()

    def bundle(self: Panel, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        opens = next(shown) == 0 or isinstance(self, Overview)
        return {"text/html": Frames(self, Path(site), opens).html()}, {}

    Panel._repr_mimebundle_ = bundle  # type: ignore[method-assign]


class Frames:
    """Every state that the page's controls can reach.

    The free controls become sliders. The others stand where the last preset put them.
    """

    def __init__(self, panel: Panel, site: Path, opens: bool) -> None:
        self.panel, self.site, self.opening = panel, site, dict(panel.state)
        self.presets = {name: panel.preset_state(name) for name in panel.presets}
        self.presets["Reset"] = self.opening
        gridded = opens and set(GRID) <= set(self.opening)
        self.free = [c for c in panel.controls if c.name in GRID] if gridded else panel.controls[:1]
        self.fixed = [control for control in panel.controls if control not in self.free]
        self.stops = [self._stops(c, GRID[c.name] if gridded else STOPS) for c in self.free]
        self.bases = list(dict.fromkeys(map(self._base, self.presets.values())))
        self.inked: Array = np.zeros(1, dtype=bool)  # the columns of pixels that any frame uses

    def html(self) -> str:
        keys = product(range(len(self.bases)), *(range(len(stops)) for stops in self.stops))
        frames = {",".join(map(str, key)): self._frame(*key) for key in keys}
        self.panel.set(**self.opening)
        script = self._store(f"receive({json.dumps(frames)})".encode(), "js")
        start = self._key(self.opening)
        now = frames[",".join(map(str, start))]
        sliders = "".join(
            f'<label>{escape(control.label)} <input type="range" max="{len(stops) - 1}" '
            f'value="{stop}" autocomplete="off"><output>{escape(text)}</output></label>'
            for control, stops, stop, text in zip(
                self.free, self.stops, start[1:], now["values"], strict=True
            )
        )
        buttons = "".join(
            f'<button type="button" data-key="{self._key(state)}">{escape(name)}</button>'
            for name, state in self.presets.items()
        )
        return (
            f'<figure class="panel" data-frames="{script}" data-base="{start[0]}">'
            f'<div class="sliders">{sliders}</div><div class="presets">{buttons}</div>'
            f'{self._picture(now["picture"])}<div class="beneath">{now["words"]}</div>'
            f'<details class="ledger"{"" if self.panel.with_ledger else " hidden"}>'
            f"<summary>Ledger</summary><div>{now['ledger']}</div></details>"
            '<a class="live" href="LIVE">Open this panel with every control</a></figure>'
        )

    def _stops(self, control: Slider, least: int) -> list[Any]:
        values = list(control.values)
        if isinstance(control, Choice):
            return values
        stops = {values[0], values[-1], *(state[control.name] for state in self.presets.values())}
        while len(stops) < least and (unused := [v for v in values if v not in stops]):
            taken = np.searchsorted(values, list(stops))
            stops.add(max(unused, key=lambda value: np.abs(taken - values.index(value)).min()))
        return sorted(stops)

    def _base(self, state: dict[str, Any]) -> tuple[Any, ...]:
        return tuple(state[control.name] for control in self.fixed)

    def _key(self, state: dict[str, Any]) -> list[int]:
        free = (stops.index(state[c.name]) for c, stops in zip(self.free, self.stops, strict=True))
        return [self.bases.index(self._base(state)), *free]

    def _frame(self, base: int, *positions: int) -> dict[str, Any]:
        values = [stops[k] for stops, k in zip(self.stops, positions, strict=True)]
        settings = zip([*self.fixed, *self.free], [*self.bases[base], *values], strict=True)
        self.panel.set(**{control.name: value for control, value in settings})
        png, reading = self.panel.frame()
        picture = Image.open(BytesIO(png))
        self.inked = self.inked | np.asarray(picture).any(axis=0)  # 0 is white
        picture.save(smaller := BytesIO(), "png")  # a live frame is compressed for speed
        return {
            "picture": self._store(smaller.getvalue(), "png"),
            "values": [c.show(value) for c, value in zip(self.free, values, strict=True)],
            "words": f'{reading.html(False)}<p class="settings">{escape(self.panel.settings)}</p>',
            "ledger": reading.ledger_html() if self.panel.with_ledger else "",
        }

    def _store(self, content: bytes, suffix: str) -> str:
        address = f"frames/{sha256(content).hexdigest()[:16]}.{suffix}"
        (self.site / address).write_bytes(content)
        return address

    def _picture(self, address: str) -> str:
        """One picture, seen through a window for each plot, so that a phone can stack them."""
        used = np.flatnonzero(self.inked)
        middles = ((used[:-1] + used[1:]) // 2)[np.diff(used) > GUTTER]
        cuts = [0.0]
        for cut in (middles / len(self.inked)).tolist():
            if cuts[-1] + 0.24 < cut < 0.8:  # never between an axis and its label
                cuts.append(cut)
        spans = list(pairwise([*cuts, 1]))
        width, height = self.panel.canvas().figure.canvas.get_width_height()
        image = f'<img src="{address}" width="{width}" height="{height}" loading="lazy" alt="">'
        windows = "".join(
            f'<div style="--from: {left:.4f}; --share: {right - left:.4f}">{image}</div>'
            for left, right in spans
        )
        return (
            f'<div class="picture" role="img" aria-label="{escape(self.panel.description)}" '
            f'style="--widest: {max(right - left for left, right in spans):.4f}">{windows}</div>'
        )
