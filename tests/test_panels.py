"""Every panel, found by itself, driven through its widgets."""

import inspect
import re
from itertools import combinations, product

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.text import Text

from lle_helpers.live.ink.labels import Label
from lle_helpers.proofs.ledger import all_hold
from tools.catalog import panel_classes, panel_name

pytestmark = pytest.mark.parametrize("panel_class", panel_classes(), ids=panel_name)


def is_out_of_view(mark):
    x, y = mark.get_transform().transform(mark.get_xydata()).T
    box, known = mark.axes.bbox.padded(1), ~np.isnan(mark.get_xydata()).any(axis=1)
    return not ((box.x0 < x) & (x < box.x1) & (box.y0 < y) & (y < box.y1))[known].all()


def assert_nothing_is_lost(canvas, reading):
    for ax in canvas.axes:
        lines = [m for m in canvas.marks() if isinstance(m, Line2D) and m.axes is ax]
        data = [m for m in lines if m.get_gid() != "scenery" and m.get_transform() == ax.transData]
        if any(is_out_of_view(m) for m in data if ax.axison or m.get_linestyle() == "None"):
            assert reading.off_scale
            assert any(m.get_marker() in "<>v^" and not m.get_clip_on() for m in lines)
    page = canvas.figure.bbox.padded(2)
    for label in (m for m in canvas.marks() if isinstance(m, Label)):
        box = label.get_window_extent()
        assert page.contains(*box.p0) and page.contains(*box.p1), label.text


def assert_honest(panel):
    with panel.canvas().painted(panel.paint) as reading:
        assert_nothing_is_lost(panel.canvas(), reading)
    assert reading.says
    assert not re.search(r"\bnan\b", panel.view.readout.value), panel
    lit = reading.lamps and all_hold(reading.lamps)
    crossed = [step for step in reading.steps if step.crossed and (step.claimed or lit)]
    assert not crossed, (panel, crossed)


def test_opens_at_an_answer(panel_class):
    panel = panel_class()
    assert not panel.reading.refused
    assert all_hold(panel.reading.lamps)
    assert len(panel_class.__doc__) > 40
    assert all(control.default in control.values for control in panel.controls)
    assert_honest(panel)


def test_each_control_changes_the_picture(panel_class):
    for control in panel_class.controls:
        panel, values = panel_class(), control.values
        stops = dict.fromkeys([values[0], values[len(values) // 2], values[-1]])
        pictures = set()
        for stop in stops:
            panel.view.controls[control.name].value = stop
            assert panel.state[control.name] == stop
            pictures.add(bytes(panel.view.image.value))
            assert_honest(panel)
        assert len(pictures) == len(stops), control.name


def test_all_corners(panel_class):
    panel = panel_class()
    ends = [[(c.name, c.values[0]), (c.name, c.values[-1])] for c in panel.controls]
    for corner in product(*ends):
        panel.set(**dict(corner))
        assert_honest(panel)


def test_presets_and_reset(panel_class):
    panel = panel_class()
    opening = bytes(panel.view.image.value)
    assert panel.presets
    for name, settings in panel.presets.items():
        panel.view.buttons[name].click()
        assert all(panel.view.controls[key].value == value for key, value in settings.items())
        assert bytes(panel.view.image.value) != opening, name
        assert_honest(panel)
    panel.view.buttons["Reset"].click()
    assert bytes(panel.view.image.value) == opening


def test_labels_are_large_and_inside_the_figure(panel_class):
    canvas = panel_class.canvas()
    with canvas.painted(panel_class().paint):
        box = canvas.figure.get_tightbbox()
        sizes = [text.get_fontsize() for text in canvas.figure.findobj(Text) if text.get_text()]
        sizes += [label.size for label in canvas.figure.findobj(Label)]
    width, height = canvas.figure.get_size_inches()
    assert min(box.x0, box.y0, width - box.x1, height - box.y1) > -0.02
    assert min(sizes) >= 10
    assert height <= 3.4  # what a slide has room for


def test_labels_stay_apart_at_every_preset(panel_class):
    canvas = panel_class.canvas()
    for preset in (None, *panel_class.presets):
        with canvas.painted(panel_class(preset=preset).paint):
            boxes = [(m.text, m.get_window_extent()) for m in canvas.figure.findobj(Label)]
        for (one, box), (other, second) in combinations(boxes, 2):
            assert not box.padded(-1).overlaps(second), (preset, one, other)


def test_values_are_not_clipped_to_fit(panel_class):
    assert not re.search(r"\bclip\(", inspect.getsource(inspect.getmodule(panel_class)))
