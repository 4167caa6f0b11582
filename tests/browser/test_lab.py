"""The lessons in a real JupyterLab, served under a URL prefix as Binder and JupyterHub do."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from tools.catalog import ROOT, lessons
from tools.lab import PATIENCE_MS, command, each_cell, jupyter_lab

expect.set_options(timeout=PATIENCE_MS / 4)
LIVE = "img.widget-image"
NOTEBOOK_HEIGHT = 590  # what JupyterLab leaves of a 720-pixel screen


@pytest.fixture(scope="module")
def lab():
    with jupyter_lab(ROOT / "notebooks", base_url="/user/reader/") as lab:
        yield lab


def count_pictures_and_check_formulas(page):
    pictures = formulas = 0
    for cell in each_cell(page):
        pictures += cell.locator(".jp-RenderedImage img").count()
        prose = cell.locator(".jp-RenderedMarkdown")
        if prose.count():
            prose.evaluate("p => p.querySelectorAll('code').forEach(code => code.remove())")
            expect(prose).not_to_contain_text(re.compile(r"\$|\\[a-zA-Z]"))
            assert not prose.locator("mjx-merror, [data-mjx-error], [style*='color: red']").count()
            formulas += prose.locator("mjx-container").count()
    assert formulas
    return pictures


def drag_to_the_end(page, panel):
    slider, picture = panel.locator(".widget-hslider").first, panel.locator(LIVE)
    handle, track = slider.locator(".noUi-handle"), slider.locator(".noUi-base").bounding_box()
    before = picture.get_attribute("src")
    at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    handle.hover()
    page.mouse.down()
    end = track["x"] - 20 if at_top else track["x"] + track["width"] + 20
    page.mouse.move(end, handle.bounding_box()["y"] + 5, steps=15)
    page.mouse.up()
    expect(picture).not_to_have_attribute("src", before)
    return "ArrowRight" if at_top else "ArrowLeft"


def settled(panel):
    """The words beneath the picture, once the kernel has caught up with the controls."""
    expect(panel).not_to_have_attribute("data-behind", "")
    return panel.locator(".lle-readout").inner_text()


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lesson_from_link_to_slider(lab, page, path):
    shows_a_panel = [
        any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))
        for cell in nbformat.read(path, 4).cells
    ]
    lab.open(page, f"lab/tree/notebooks/{path.name}")
    assert count_pictures_and_check_formulas(page) == sum(shows_a_panel) > 0

    command(page, "notebook:run-all-cells")
    for k, cell in enumerate(each_cell(page)):
        assert not cell.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
        if not shows_a_panel[k]:
            continue
        panel = cell.locator(".lle-panel")
        expect(panel.locator(LIVE)).to_have_attribute("title", re.compile(r".{40}"))
        back = drag_to_the_end(page, panel)
        dragged = settled(panel)
        assert panel.bounding_box()["height"] <= NOTEBOOK_HEIGHT
        assert "failed" not in dragged
        # A step back and forth by keyboard draws the last value afresh, to compare with.
        handle = panel.locator(".noUi-handle").first
        for key in (back, ({"ArrowLeft", "ArrowRight"} - {back}).pop()):
            before = panel.locator(".widget-readout").first.inner_text()
            handle.press(key)
            expect(panel.locator(".widget-readout").first).not_to_have_text(before)
            # Wait at each step, or the frame for the first could arrive after the step back.
            stepped = settled(panel)
        assert stepped == dragged
    command(page, "kernelmenu:shutdown")
