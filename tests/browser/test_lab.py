"""The lessons in a real JupyterLab, served under a URL prefix as Binder and JupyterHub do."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from tools.catalog import ROOT, lessons
from tools.lab import PATIENCE_MS, command, each_cell, jupyter_lab

expect.set_options(timeout=PATIENCE_MS / 4)
LIVE, AHEAD = "img.widget-image", ".lle-page:visible"
NOTEBOOK_HEIGHT = 590  # what JupyterLab leaves of a 720-pixel screen


@pytest.fixture
def lab():
    with jupyter_lab(ROOT / "notebooks", base_url="/user/reader/") as lab:
        yield lab


def count_pictures_and_check_formulas(page):
    pictures = formulas = 0
    for cell in each_cell(page):
        pictures += cell.locator(".jp-RenderedImage img").count()
        prose = cell.locator(".jp-RenderedMarkdown")
        if prose.count():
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


def settled(page, panel):
    """The picture's bytes and the words beneath it, once the kernel has caught up."""
    read = """async parts => Promise.all(parts.map(async part => [
        new Uint8Array(await (await fetch(part.querySelector('img').src)).arrayBuffer()).join(),
        part.querySelector('.lle-readout').innerText]))"""
    while True:
        source = panel.locator(LIVE).get_attribute("src")
        page.wait_for_timeout(700)
        if source == panel.locator(LIVE).get_attribute("src"):
            live, *ahead = panel.locator(f".lle-stage, {AHEAD}").evaluate_all(read)
            assert ahead in ([], [live])
            return live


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
        dragged = settled(page, panel)
        assert panel.bounding_box()["height"] <= NOTEBOOK_HEIGHT
        assert "failed" not in dragged[1]
        # A step back and forth by keyboard draws the last value afresh, to compare with.
        handle = panel.locator(".noUi-handle").first
        for key in (back, ({"ArrowLeft", "ArrowRight"} - {back}).pop()):
            before = panel.locator(".widget-readout").first.inner_text()
            handle.press(key)
            expect(panel.locator(".widget-readout").first).not_to_have_text(before)
        assert settled(page, panel) == dragged


def test_frames_drawn_ahead_need_no_kernel_and_never_go_stale(lab, page):
    lab.open(page, "lab/tree/notebooks/S2_stability.ipynb")
    command(page, "notebook:run-all-cells")
    cell = next(cell for cell in each_cell(page) if "Stability(" in cell.inner_text())
    panel = cell.locator(".lle-panel")
    eps, K = panel.locator(".noUi-handle").nth(0), panel.locator(".noUi-handle").nth(1)

    def draw_ahead():
        eps.press("ArrowLeft")
        expect(panel.locator(AHEAD)).to_have_count(1)
        return settled(page, panel)

    before = draw_ahead()
    # Read in the same JavaScript task as the key press, before any reply could be handled.
    at_once = eps.evaluate("""handle => {
        handle.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft', bubbles: true}));
        return [...handle.closest('.lle-panel').querySelectorAll('.lle-page .lle-readout')]
            .filter(readout => readout.offsetParent).map(readout => readout.innerText)}""")
    assert at_once == [settled(page, panel)[1]] != [before[1]]
    for part in ("img", ".lle-readout"):
        live, ahead = panel.locator(f".lle-stage {part}").first, panel.locator(f"{AHEAD} {part}")
        assert ahead.bounding_box() == live.bounding_box()

    for change in (
        lambda: K.press("ArrowRight"),
        lambda: panel.locator("select").select_option(label="random"),
        panel.get_by_role("button", name="Visible noise").click,
    ):
        before = draw_ahead()
        change()
        assert settled(page, panel) != before
    draw_ahead()
    panel.get_by_role("button", name="PNG").click()
    expect(panel.get_by_role("alert")).to_contain_text("Saved")
    assert not panel.locator(AHEAD).count()
