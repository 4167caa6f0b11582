"""The panel mechanism itself."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib import rc_context, rcParams
from PIL import Image

from lle_helpers import Refusal
from lle_helpers.classroom.saving import WIDGET_VIEW, keep_only_pictures
from lle_helpers.live import Panel, Reading, Slider, ink
from lle_helpers.panels.overview import Overview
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
    panel = Overview(eps=0.00123, K=18, alpha=0.5)
    assert panel.view.controls["eps"].value == 0.00123
    panel.view.buttons["Calm"].click()
    panel.view.buttons["Reset"].click()
    assert [panel.view.controls[name].value for name in ("eps", "K", "alpha")] == [0.00123, 18, 0.5]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"eps": 5}, "eps must be a number from"),
        ({"K": 7.5}, "K must be a whole number from 16 to 48"),
        ({"weights": "loud"}, "no regulariser"),
        ({"epsilon": 0.1}, "no control 'epsilon'"),
        ({"preset": "Nope"}, "Calm"),
    ],
)
def test_a_bad_state_names_the_remedy(settings, message):
    with pytest.raises(ValueError, match=message):
        Overview(**settings)


def test_lamps_speak_in_words():
    assert "✓ holds: x = 1 &lt; 2" in Toy(x=1).view.readout.value
    assert "✗ fails" in Toy(x=2).view.readout.value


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


def drawn_by(draw, backdrop=Toy.backdrop):
    def with_reading(self, axes, at):
        draw(axes[0])
        return Reading("A step.", steps=[Step("(1)", "a ≤ b", at.x, 9)])

    parts = {"draw": with_reading, "backdrop": staticmethod(backdrop), "with_ledger": True}
    return type("Made", (Toy,), parts)()


def color_at(panel, x, y):
    picture = Image.open(BytesIO(panel.frame()[0])).convert("RGB")
    across, up = panel.canvas().axes[0].transData.transform((x, y)).astype(int).tolist()
    return np.array(picture.getpixel((across, picture.height - up))) / 255


@pytest.mark.parametrize(
    "draw, note",
    [
        (lambda ax: ink.dots(ax, [1, 2], [0.5, 110], ink.LDR), "up to 110."),
        (lambda ax: ink.line(ax, [0, 4], [-4.76, -3], ink.LDR), "down to −4.8."),
        (lambda ax: ink.segments(ax, 1, 0, 1, np.inf, ink.LDR), "up to ∞."),
        (lambda ax: ink.arrow(ax, (1, 0.5), (7, 0.5), ink.LDR), "right to 7."),
        (lambda ax: ink.shaded_dots(ax, *np.array([[-2], [0.5], [0]])), "left to −2."),
        (lambda ax: ax.plot([1, 2], [0, 3]), "up to 3."),
    ],
)
def test_a_value_off_the_scale_is_announced(draw, note):
    panel = drawn_by(draw)
    assert panel.reading.off_scale.endswith(note) and note in panel.view.readout.value


def test_an_off_scale_dot_gets_an_arrowhead_and_no_false_place():
    panel = drawn_by(lambda ax: ink.dots(ax, 2, 110, ink.LDR, 30))
    assert panel.frame()[0] != drawn_by(lambda ax: None).frame()[0]
    assert all(color_at(panel, 2, y).min() == 1 for y in (0.9, 0.95, 1))  # the head is hollow


def test_scenery_breaks_and_the_very_edge_are_not_announced():
    def draw(ax):
        ink.line(ax, [-9, 9], [0.5, 0.5], ink.MUTED, scenery=True)
        ink.line(ax, [0, 9, 4], [0, np.nan, 1], ink.LDR)

    assert drawn_by(draw).reading.off_scale == ""


def test_a_surface_hides_the_points_behind_it_and_no_others():
    x, z = np.mgrid[-1:1:9j, -1:1:9j]
    wall = ink.Surface(np.stack([x, 0 * x, z], axis=-1), ink.Camera(0, 0), ink.MUTED)
    points = np.array([[-0.5, 0, 0], [0.5, 0.9, 0], [1.5, 0.9, 0]])
    panel = drawn_by(
        lambda ax: wall.draw(ax, points, np.zeros(3), size=10),
        lambda figure: [ink.plot_area(figure, (0, 1), "", x=(-2, 2), y=(-1, 1), picture=True)],
    )
    seen = [np.allclose(color_at(panel, x, 0), ink.SHADES[0, :3], atol=0.05) for x in points[:, 0]]
    assert seen == [True, False, True]


def test_a_draw_that_moves_the_view_is_a_clear_error():
    with pytest.raises(TypeError, match="ink.Surface"):
        drawn_by(lambda ax: ax.view_init(9), lambda f: [f.add_subplot(projection="3d")]).frame()
    with pytest.raises(TypeError, match="once, in `backdrop`"):
        drawn_by(lambda ax: ax.set_xlim(0, 9)).frame()


def test_a_frame_neither_undoes_nor_obeys_the_readers_settings():
    settings = {"font.size": 30, "lines.linestyle": ":", "lines.marker": "x", "font.weight": 900}

    def draw(ax):
        ink.line(ax, [0, 4], [0, 1], ink.LDR)
        ink.label(ax, 1, 0.5, "text")
        rcParams.update(settings)  # as a cell on another thread might

    with rc_context():
        panel = drawn_by(draw)
        first = panel.frame()
        assert rcParams["font.size"] == 30 and panel.frame() == first


def test_the_ledger_starts_folded_and_follows_the_sliders():
    view = drawn_by(lambda ax: None).view
    assert "lle-ledger" not in view.readout.value
    view.ledger.value = True
    view.controls["x"].value = 4
    assert "<td>4</td><td>9</td>" in view.readout.value


def test_set_takes_a_preset():
    panel = Overview(eps=0.01)
    panel.set(preset="Calm", K=30)
    assert panel.state == Overview(preset="Calm", K=30).state


def test_saving_keeps_our_pictures_and_other_peoples_widgets():
    data, metadata = Toy()._repr_mimebundle_()
    ours, other = {"data": data, "metadata": metadata}, {"data": dict(data), "metadata": {}}
    keep_only_pictures({"cells": [{"outputs": [ours, other, {"text": ""}]}, {}]})
    assert set(ours["data"]) == {"text/plain", "image/png"} and WIDGET_VIEW in other["data"]


def test_a_step_knows_when_it_is_crossed():
    assert Step("", "", 1.001, 1).crossed and Step("", "", float("nan"), 1).crossed
    assert Step("", "", 0.999, 1, "=").crossed and not Step("", "", 0.999, 1).crossed


def test_two_copies_do_not_affect_each_other():
    one, other = Overview(), Overview()
    before = one.frame()
    other.set(K=30, eps=0.1)
    assert one.frame() == before != other.frame()


def test_saving_never_replaces_a_file_from_a_button(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    panel = Toy()
    live = panel.frame()
    for name in ("Save…", "PDF", "PDF", "PNG", "SVG"):
        panel.view.buttons[name].click()
    panel.view.alone.value = True
    panel.view.buttons["PNG"].click()
    assert "<svg" in (tmp_path / "Toy-1.svg").read_text("utf-8")
    assert Image.open("Toy-2.png").size == Image.open(BytesIO(live[0])).size
    assert Image.open("Toy-1.png").height > Image.open("Toy-2.png").height
    monkeypatch.setenv("HOME", str(tmp_path))
    panel.save("~/at-home.png")
    assert (tmp_path / "at-home.png").exists()
    assert (tmp_path / "Toy-2.pdf").read_bytes().startswith(b"%PDF")
    assert Image.open(tmp_path / "Toy-1.png").width > 1000
    assert panel.frame() == live
    with pytest.raises(ValueError, match=r"\.png, \.pdf or \.svg"):
        panel.save("figure.doc")


@pytest.mark.parametrize("name", [lambda c: {"cellId": c}, lambda c: {"colab": {"cell_id": c}}])
def test_running_a_cell_again_frees_what_it_showed(name):
    kernel = Kernel(name)
    try:
        kernel.run("import gc, weakref\nfrom lle_helpers.panels import overview", "imports")
        kernel.run("overview.Overview(K=30)", "other")
        kernel.run("other = _", "name")
        kernel.run("overview.Overview()", "panel")
        kernel.run("old, box = weakref.ref(_), weakref.ref(_.view.box)", "watch")
        for _ in range(4):  # IPython itself keeps the last three results
            kernel.run("overview.Overview()", "panel")
        kernel.run("gc.collect(); assert old() is None and box() is None")
        kernel.run("assert other.view.box.comm is not None and _.view.box.comm is not None")
    finally:
        kernel.stop()
