"""The static site, opened from a folder with every outside request blocked."""

import re
from pathlib import Path
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from tools.catalog import lessons
from tools.site.__main__ import LINKED, MANUAL, build

LESSONS = [path.stem for path in lessons()]
PAGES = ["index", *LESSONS, *MANUAL, *LINKED]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "site"
    build(folder)
    return folder


@pytest.fixture
def visit(site, page):
    """Open a page, and return the bytes that it took to show."""
    faults, files = [], set()
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: files.add(url2pathname(urlparse(request.url).path)))

    def visit(name):
        page.goto((site / f"{name}.html").as_uri())
        if name in LESSONS:
            page.wait_for_function(
                "MathJax.Hub.Startup.signal.posted.some(stage => stage == 'End')"
            )
        return sum(Path(file).stat().st_size for file in files - {"blank"})

    yield visit
    assert set(faults) <= {"about:blank"}  # where MathJax points a font that it wants to be missing


def test_the_whole_site_is_small(site):
    assert sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) < 150e6


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_set_and_linked(site, page, visit, name):
    assert visit(name) < 1e6
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert not page.locator("merror, .noError, .MathJax_Error").count()
    page.evaluate("document.querySelectorAll('pre, code').forEach(code => code.remove())")
    prose = page.locator("main").inner_text()
    assert not re.findall(r".{0,20}(?:\$|\\[a-zA-Z]|\*\*|\|--|▸|Run All|Save…).{0,20}", prose)

    for target in page.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))"):
        file, _, place = target.partition("#")
        if not target.startswith("http"):
            text = unquote((site / (file.split("?")[0] or f"{name}.html")).read_text("utf-8"))
            assert not place or "?" in file or f'id="{unquote(place)}"' in text, target
    if name in LESSONS:
        assert page.locator(".MathJax").count() and page.locator(".contents li").count() > 2


def to_the_other_end(panel, slider):
    slider.press("Home" if slider.input_value() != "0" else "End")
    expect(panel).to_have_attribute("aria-busy", "false")


def assert_controls_match_the_picture(panel):
    for label in panel.locator("label").all():
        setting = f"{label.evaluate('l => l.firstChild.data').strip()} = "
        expect(panel.locator(".settings")).to_contain_text(
            setting + label.locator("output").inner_text()
        )


@pytest.mark.parametrize("name", LESSONS)
def test_sliders_and_presets(page, visit, name):
    visit(name)
    counts = [panel.locator("input").count() for panel in page.locator(".panel").all()]
    assert counts[0] == 3 if name.startswith("S") else 3 in counts or name.endswith("data")
    for panel in page.locator(".panel").all():
        settings = panel.locator(".settings")
        for slider in panel.locator("input").all():
            for _ in range(2):
                before = panel.locator("img").first.get_attribute("src")
                to_the_other_end(panel, slider)
                assert panel.locator("img").first.get_attribute("src") != before
                assert_controls_match_the_picture(panel)
        for button in panel.locator("button").all():
            button.click()
            expect(panel).to_have_attribute("aria-busy", "false")
            preset = settings.inner_text()
            to_the_other_end(panel, panel.locator("input").first)
            both = zip(preset.split(" = "), settings.inner_text().split(" = "), strict=True)
            assert sum(one != other for one, other in both) == 1  # the rest of the preset stands


@pytest.mark.parametrize("name", PAGES)
def test_a_phone_and_a_handout(page, visit, name):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(name)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for image in page.locator(".picture img").all():
        assert image.bounding_box()["width"] / 8.4 * 10 / 72 >= 9  # pixels, for a 10-point label
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert not page.locator("nav:visible, input:visible, button:visible").count()
    assert not page.locator("summary:visible").get_by_text("Solution", exact=True).count()
