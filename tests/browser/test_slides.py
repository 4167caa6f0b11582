"""Every slide of every lesson, presented at 1280 × 720."""

import nbformat
import pytest
from playwright.sync_api import expect

from tools.catalog import ROOT, lessons
from tools.lab import PATIENCE_MS, command, jupyter_lab

expect.set_options(timeout=PATIENCE_MS / 4)
ACTIVE = "jupyterapp.shell.currentWidget.content.activeCellIndex"
OVERFLOW = """() => {
    const slide = document.querySelector('.jp-Deck .jp-WindowedPanel-viewport');
    const parts = [...slide.querySelectorAll('.jp-RenderedMarkdown, mjx-container[display]')];
    return [slide.scrollHeight - 720, ...parts.map(part => part.scrollWidth - part.clientWidth)];
}"""
SIZES = """cell => [...cell.querySelectorAll('p, .lle-says')]
    .map(part => parseFloat(getComputedStyle(part).fontSize))"""


@pytest.fixture(scope="module")
def lab():
    with jupyter_lab(ROOT / "notebooks") as lab:
        yield lab


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_each_slide_fits_and_its_sliders_are_live(lab, page, path):
    cells = nbformat.read(path, 4).cells
    steps = [k for k, cell in enumerate(cells) if cell.metadata.slideshow.slide_type != "skip"]
    lab.open(page, f"lab/tree/notebooks/{path.name}")
    command(page, "notebook:run-all-cells")
    page.locator(".jp-MarkdownCell h1").first.click()
    command(page, "deck:start")
    page.set_default_timeout(PATIENCE_MS / 4)
    for k in steps:
        page.wait_for_function(f"{ACTIVE} == {k}")
        cell = page.locator(f'.jp-deck-mod-visible[data-windowed-list-index="{k}"]')
        expect(cell).to_be_visible()
        if any(
            "lle_helpers" in output.get("metadata", {}) for output in cells[k].get("outputs", [])
        ):
            shown, handle = cell.locator("[data-shown]"), cell.locator(".noUi-handle").first
            before = shown.get_attribute("data-shown")
            at_start = not float(handle.get_attribute("aria-valuenow"))
            handle.press("ArrowRight" if at_start else "ArrowLeft")
            expect(shown).not_to_have_attribute("data-shown", before)
            if k % 2:  # the clicker must work from a button as well as from a slider
                cell.get_by_role("button", name="Reset", exact=True).click()
        assert all(size >= 19 for size in cell.evaluate(SIZES))
        assert max(page.evaluate(OVERFLOW)) <= 2, cells[k].source
        page.keyboard.press("PageDown")
    command(page, "deck:stop")
    command(page, "kernelmenu:shutdown")
