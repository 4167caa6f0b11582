"""The lessons in JupyterLite, as `make lite` built them, with every outside request blocked."""

import re
import statistics
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from playwright.sync_api import expect

from tools.bench.latency import step
from tools.catalog import ROOT, lessons
from tools.lab import PATIENCE_MS, browser_page, command, each_cell

expect.set_options(timeout=PATIENCE_MS)
NOTEBOOK = "jupyterapp.shell.currentWidget"
RED = "[data-mime-type='application/vnd.jupyter.stderr']"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=ROOT / "site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/lite/lab/index.html?path=notebooks/"
        server.shutdown()


@pytest.fixture
def page():
    outside = []
    with browser_page() as page:
        elsewhere = re.compile(r"^https?://(?!127\.0\.0\.1)")
        page.context.route(
            elsewhere, lambda route: outside.append(route.request.url) or route.abort()
        )
        yield page
    assert not outside


def run_all_at_once(page):
    """Through the menu, as soon as the lesson shows, which is before it has a kernel."""
    page.locator(".jp-Notebook .jp-Cell").first.wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_role("menuitem", name="Run All Cells", exact=True).click()
    page.wait_for_function(
        f"{NOTEBOOK}.content.widgets.some(c => c.node.querySelector('.noUi-handle'))"
    )


def wait_until_run(page):
    page.wait_for_function(
        f"{NOTEBOOK}.content.widgets.every(c => c.model.type != 'code' || c.model.executionCount)"
    )


def printed(outputs):
    texts = (output.get("text") or output["data"].get("text/plain", "") for output in outputs)
    return "".join(map("".join, texts))


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_a_lesson_from_link_to_slider(address, page, path):
    opened = time.perf_counter()
    page.goto(address + path.name)
    run_all_at_once(page)
    first_slider = time.perf_counter() - opened
    wait_until_run(page)
    ran = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    for stored, cell in zip(nbformat.read(path, 4).cells, ran, strict=True):
        assert printed(cell.get("outputs", [])) == printed(stored.get("outputs", []))

    times = []
    for cell in each_cell(page):
        assert not cell.locator(RED).count()
        if (handles := cell.locator(".noUi-handle")).count():
            position = float(handles.first.get_attribute("aria-valuenow"))
            there, back = ("ArrowLeft", "ArrowRight")[:: 1 if position else -1]
            times += [step(cell, there), step(cell, back)]
            before = cell.locator("[data-shown]").get_attribute("data-shown")
            track = cell.locator(".noUi-base").first
            end = 0 if position else track.bounding_box()["width"]
            handles.first.drag_to(track, target_position={"x": end, "y": 0}, force=True)
            expect(cell.locator("[data-shown]")).not_to_have_attribute("data-shown", before)
            expect(cell.locator(".lle-panel")).not_to_have_attribute("data-behind", "")
            assert not cell.get_by_role("alert").count()
    median = statistics.median(times)
    print(f"\n{path.stem}: first slider {first_slider:.0f} s, key to pixels {median:.0f} ms")


def test_an_answer_and_the_pictures_survive_a_reload(address, page):
    page.goto(address + "S1_weights.ipynb")
    run_all_at_once(page)
    wait_until_run(page)
    exercise = (
        f"{NOTEBOOK}.content.widgets.find(c => c.model.getMetadata('tags')?.includes('exercise'))"
    )
    page.evaluate(f"{exercise}.model.sharedModel.setSource('my_answer = 42')")
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")  # by autosave alone
    page.reload()
    page.locator(".jp-Notebook .jp-Cell").first.wait_for()
    assert page.evaluate(f"{exercise}.model.sharedModel.source") == "my_answer = 42"
    assert sum(cell.locator(".jp-RenderedImage img").count() for cell in each_cell(page)) > 2


def test_a_link_opens_at_its_section_and_all_of_scipy_is_there(address, page):
    page.goto(address + "S1_weights.ipynb#Exercises")
    heading = page.get_by_role("heading", name="Exercises")
    expect(heading).to_be_in_viewport()
    run_all_at_once(page)
    wait_until_run(page)
    expect(heading).to_be_in_viewport()
    code = "from scipy.optimize import brentq; print(f'{brentq(lambda x: x * x - 2, 0, 2):.3f}')"
    page.evaluate(f"code => {NOTEBOOK}.content.widgets[1].model.sharedModel.setSource(code)", code)
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = 1")
    command(page, "notebook:run-cell")
    assert printed(page.evaluate(f"{NOTEBOOK}.model.toJSON().cells[1].outputs")) == "1.414\n"
