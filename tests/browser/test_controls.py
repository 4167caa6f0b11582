"""What a reader can do to a panel in a real JupyterLab."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tools.lab import PATIENCE_MS, command, jupyter_lab, write_notebook

expect.set_options(timeout=PATIENCE_MS / 4)
NOTEBOOK = "lab/tree/notebooks/overview.ipynb"
KERNEL = "jupyterapp.shell.currentWidget.sessionContext"
COVER = "stage => getComputedStyle(stage, '::after').visibility"


@pytest.fixture
def lab(tmp_path):
    code = "from lle_helpers.panels.overview import Overview\nOverview()"
    write_notebook(tmp_path / "overview.ipynb", code, "# a second cell")
    with jupyter_lab(tmp_path) as lab:
        yield lab


def shown(lab, page):
    lab.open(page, NOTEBOOK)
    command(page, "notebook:run-all-cells")
    expect(page.locator(".lle-says")).to_contain_text("Noise moves")
    return page.locator(".lle-panel")


def drag_each_slider(page, panel):
    for handle in panel.locator(".noUi-handle").all():
        before = panel.locator(".lle-says").inner_text()
        handle.hover()
        box = handle.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + 45, box["y"] + 5, steps=6)
        page.mouse.up()
        expect(panel.locator(".lle-says")).not_to_have_text(before)
        expect(panel).not_to_have_attribute("data-behind", "")


def test_a_saved_lesson_shows_its_pictures_on_a_new_server(lab, page):
    drag_each_slider(page, shown(lab, page))
    command(page, "docmanager:save")
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    with jupyter_lab(lab.folder) as restarted:
        restarted.open(page, NOTEBOOK)
        expect(page.locator(".jp-RenderedImage img")).to_be_visible()
        assert "model not found" not in page.locator(".jp-Notebook").inner_text()


@pytest.mark.parametrize("stop", ["shutdown()", "restartKernel()"])
def test_with_no_kernel_a_picture_never_passes_for_other_settings(lab, page, stop):
    panel = shown(lab, page)
    stage = panel.locator(".lle-stage")
    panel.locator(".noUi-handle").first.press("ArrowRight")
    expect(panel.locator("[data-shown]")).to_have_attribute("data-shown", re.compile("0.0015"))
    page.evaluate(f"async () => {{ await {KERNEL}.{stop} }}")
    assert stage.evaluate(COVER) == "hidden"
    panel.locator(".noUi-handle").last.press("ArrowRight")
    page.wait_for_function(f"stage => ({COVER})(stage) == 'visible'", arg=stage.element_handle())


def test_keys_stay_with_the_controls_and_the_ledger_follows(lab, page):
    panel = shown(lab, page)
    readout = panel.locator(".widget-readout").first
    readout.click()
    page.keyboard.type("0.07")
    page.keyboard.press("Tab")
    expect(readout).to_have_text("0.001")

    assert not panel.locator(".lle-ledger").count()
    panel.get_by_role("button", name="Ledger").click()
    before = panel.locator(".lle-ledger").inner_text()
    panel.locator(".noUi-handle").first.press("ArrowLeft")
    expect(panel.locator(".lle-ledger")).not_to_have_text(before, use_inner_text=True)

    menu = panel.locator("select")
    menu.press("ArrowDown")
    expect(panel.locator(".lle-says")).to_contain_text("Even at best")
    menu.press("t")
    expect(panel.locator(".lle-says")).not_to_contain_text("Even at best")
    menu.press("r")
    expect(menu).to_be_focused()
    assert not page.locator(".jp-RawCell").count()


@pytest.mark.parametrize("width", [1024, 1280])
def test_controls_wrap_and_show_whole_numbers(lab, page, width):
    page.set_viewport_size({"width": width, "height": 720})
    panel = shown(lab, page)
    readout = panel.locator(".widget-readout").first
    panel.locator(".noUi-handle").first.press("ArrowLeft")
    expect(readout).to_have_text("6.8×10⁻⁴")
    assert readout.evaluate("text => text.scrollWidth <= text.clientWidth")
    assert min(track.bounding_box()["width"] for track in panel.locator(".noUi-base").all()) >= 70


def test_in_firefox(lab):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE_MS)
        panel = shown(lab, page)
        drag_each_slider(page, panel)
        expect(panel.locator(".widget-readout").first).to_have_attribute("contenteditable", "false")
        panel.get_by_role("button", name="Plain LLE").click()
        expect(panel.locator(".lle-says")).to_contain_text("Even at best")
