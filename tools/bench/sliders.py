"""A slider step in the kernel, mathematics included, beside `interact` and pyplot"""

import gc
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.pylabtools import print_figure
from threadpoolctl import threadpool_limits

from lle_helpers.live import Panel, Slider, ink
from lle_helpers.live.canvas import WIDTH

from ..catalog import panel_classes, panel_name
from .measure import heading, milliseconds, row, seconds


def through_pyplot(panel: Panel, **settings: Any) -> Any:
    """The panel's own drawing code on a new pyplot figure, as `interact` would call it."""
    panel.set(**settings)
    with plt.rc_context(ink.RC):
        figure = plt.figure(figsize=(WIDTH, panel.height), dpi=100)
        panel.paint(panel.backdrop(figure))
    return figure


def live_widget(panel: Panel, slider: Slider) -> widgets.Widget:
    return panel.view.controls[slider.name]


def interact_widget(panel: Panel, slider: Slider) -> widgets.Widget:
    def show(change: Any) -> None:
        figure = through_pyplot(panel, **{slider.name: change.new})
        print_figure(figure, "png")  # what the inline backend does with it
        plt.close(figure)

    plt.close(through_pyplot(panel))  # as warm as a panel that has been shown
    widget = slider.widget(panel.state[slider.name])
    widget.observe(show, "value")
    return widget


def steps(panel_class: type[Panel], slider: Slider, way: Callable[..., Any]) -> list[float]:
    """Seconds for each of up to nine first visits, from a panel that has only just opened."""
    for name, module in list(sys.modules.items()):
        if name.startswith("lle_helpers"):
            for value in vars(module).values():
                getattr(value, "cache_clear", lambda: None)()
    Panel.canvas.cache_clear()
    widget = way(panel_class(), slider)
    gc.collect()  # so that neither way pays for the other's garbage
    others = [value for value in slider.values if value != widget.value]
    stops = [others[k] for k in np.unique(np.linspace(0, len(others) - 1, 9).astype(int))]
    return [seconds(partial(setattr, widget, "value", stop)) for stop in stops]


def main() -> None:
    plt.switch_backend("agg")
    heading("Panel", "pyplot, ms", "Ours, ms", "Ratio", "Slowest slider")
    everything: list[Any] = []
    for panel_class in panel_classes():
        with threadpool_limits(1):
            times = {
                slider.name: np.array(
                    [steps(panel_class, slider, way) for way in (interact_widget, live_widget)]
                )
                for slider in panel_class.controls
            }
        ratios = {name: np.divide(*np.median(both, axis=1)) for name, both in times.items()}
        worst = min(ratios, key=ratios.__getitem__)
        everything += times.values()
        _report(panel_name(panel_class), list(times.values()), f"{worst}, {ratios[worst]:.1f}×")
    _report("**All steps**", everything, "")


def _report(name: str, times: list[Any], worst: str) -> None:
    both = np.median(np.concatenate(times, axis=1), axis=1)
    row(name, *map(milliseconds, both), f"{np.divide(*both):.1f}×", worst)
