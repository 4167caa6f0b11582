"""The panel mechanism itself."""

from base64 import b64encode
from html import unescape
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from lle_helpers import Refusal
from lle_helpers.live import Panel, Reading, Slider, ahead, ink
from lle_helpers.panels.s2 import Stability
from lle_helpers.proofs.ledger import Hypothesis, Step
from tools.bench.classroom import Kernel


class Toy(Panel):
    """One dot."""

    controls = (Slider("x", "x", range(5), 1),)

    @staticmethod
    def backdrop(figure):
        return [ink.plot_area(figure, (0.1, 0.9), "Toy", x=(0, 4), y=(0, 1))]

    def draw(self, axes, at):
        ink.dots(axes[0], at.x, 0.5, ink.LDR)
        if at.x == 3:
            raise Refusal("Too far <b>right</b>.")
        return Reading(f"{1 / (4 - at.x):.1f}", [Hypothesis("x", at.x, "<", 2)])


def test_a_thumbnail_fills_its_box_the_right_way_up():
    class Tiles(Toy):
        def draw(self, axes, at):
            ink.thumbnail(axes[0], np.array([[0, 0.25], [0.5, 0.75]]), (1, 3, 0.2, 0.8))
            return Reading("", [])

    picture = Image.open(BytesIO(Tiles().frame()[0])).convert("L")
    places = [(1.05, 0.78), (2.95, 0.78), (1.05, 0.22), (2.95, 0.22), (0.95, 0.5), (2, 0.82)]
    pixels = Tiles.canvas().axes[0].transData.transform(places).astype(int).tolist()
    greys = [picture.getpixel((x, picture.height - y)) / 255 for x, y in pixels]
    assert greys == pytest.approx([0, 0.25, 0.5, 0.75, 1, 1], abs=0.03)


def test_opens_at_any_state_and_resets_to_it():
    panel = Stability(eps=0.00123, K=7, alpha=0.5)
    assert panel.view.controls["eps"].value == 0.00123
    panel.view.buttons["Visible noise"].click()
    panel.view.buttons["Reset"].click()
    assert [panel.view.controls[name].value for name in ("eps", "K", "alpha")] == [0.00123, 7, 0.5]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"eps": 5}, "eps must be a number from"),
        ({"K": 7.5}, "K must be a whole number from 4 to 40"),
        ({"noise": "loud"}, "worst"),
        ({"epsilon": 0.1}, "no control 'epsilon'"),
        ({"preset": "Nope"}, "Visible noise"),
    ],
)
def test_a_bad_state_names_the_remedy(settings, message):
    with pytest.raises(ValueError, match=message):
        Stability(**settings)


def test_lamps_speak_in_words():
    assert "✓ holds: x = 1 &lt; 2" in Toy(x=1).view.readout.value
    assert "✗ fails" in Toy(x=2).view.readout.value
    assert "makes no claim" in Toy(x=2).view.readout.value


def test_a_refusal_is_shown_as_text_and_a_fault_is_raised_too():
    panel = Toy()
    opening = bytes(panel.view.image.value)
    panel.view.controls["x"].value = 3
    assert "Too far &lt;b&gt;right" in panel.view.readout.value
    with pytest.raises(ZeroDivisionError):
        panel.view.controls["x"].value = 4
    assert "ZeroDivisionError" in panel.view.readout.value
    panel.view.controls["x"].value = 1
    assert bytes(panel.view.image.value) == opening


@pytest.fixture
def idle(monkeypatch):
    """Stands for a kernel's loop. Call it to run whatever is waiting."""
    waiting = []
    loop = SimpleNamespace(add_callback=lambda call, *rest: call(*rest))
    loop.call_later = lambda _, *job: waiting.append(job)
    shell = SimpleNamespace(kernel=SimpleNamespace(io_loop=loop))
    monkeypatch.setattr(ahead, "get_ipython", lambda: shell)
    for module in ("ahead", "view"):
        monkeypatch.setattr(f"lle_helpers.live.{module}.SLOW", float("inf"))

    def run():
        while waiting:
            step, turn = waiting.pop(0)
            step(turn)

    return run


def test_frames_drawn_ahead_are_the_live_ones(idle):
    panel = Stability(eps=0.00123, K=7)
    view, slider = panel.view, panel.view.controls["eps"]
    slider.index += 1
    state = dict(panel.state)
    idle()
    pages = {page._dom_classes[-1]: page.value for page in view.ahead.box.children}
    assert panel.state == state and len(pages) == len(slider.options)
    for stop in range(len(pages)):
        slider.index, page = stop, pages[f"lle-at-{stop}"]
        assert b64encode(view.image.value).decode() in page
        assert unescape(view.readout.value) in unescape(page)
    assert "lle-led" in slider._dom_classes
    panel.set(K=8)
    idle()
    assert "lle-led" not in slider._dom_classes
    view.close()
    assert all(page.comm is None for page in view.ahead.pages)


def test_drawing_ahead_ends_quietly_at_a_fault_or_a_slow_frame(idle, monkeypatch):
    view = Toy(x=0).view
    view.controls["x"].value = 1
    idle()
    assert len(view.ahead.box.children) == 4 and "failed" not in view.readout.value
    monkeypatch.setattr(ahead, "SLOW", -1)
    view = Toy(x=0).view
    view.controls["x"].value = 1
    idle()
    assert len(view.ahead.box.children) == 1


def test_a_step_knows_when_it_is_crossed():
    assert Step("", "", 1.001, 1).crossed and Step("", "", float("nan"), 1).crossed
    assert Step("", "", 0.999, 1, "=").crossed and not Step("", "", 0.999, 1).crossed


def test_two_copies_do_not_affect_each_other():
    one, other = Stability(), Stability()
    before = one.frame()
    other.set(K=30, eps=0.1)
    assert one.frame() == before != other.frame()


def test_saving_never_replaces_a_file_from_a_button(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    panel = Toy()
    live = panel.frame()
    for name in ("PDF", "PDF", "PNG"):
        panel.view.buttons[name].click()
    assert (tmp_path / "Toy-2.pdf").read_bytes().startswith(b"%PDF")
    assert Image.open(tmp_path / "Toy-1.png").width > 1000
    assert panel.frame() == live
    with pytest.raises(ValueError, match=r"\.pdf or \.png"):
        panel.save("figure.doc")


def test_running_a_cell_again_frees_what_it_showed():
    kernel = Kernel()
    try:
        kernel.run("import gc, weakref\nfrom lle_helpers.panels import s2", "imports")
        kernel.run("s2.Turning()", "other")
        kernel.run("other = _", "name")
        kernel.run("s2.Stability()", "panel")
        kernel.run("old, box = weakref.ref(_), weakref.ref(_.view.box)", "watch")
        for _ in range(4):  # IPython itself keeps the last three results
            kernel.run("s2.Stability()", "panel")
        kernel.run("gc.collect(); assert old() is None and box() is None")
        kernel.run("assert other.view.box.comm is not None and _.view.box.comm is not None")
    finally:
        kernel.stop()
