"""The manual's examples run, and its links lead somewhere."""

import doctest
import re

import pytest

from tools.catalog import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_api_examples():
    result = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_the_example_panel_and_exercise():
    names = {}
    text = (ROOT / "docs/contributing.md").read_text("utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.S)), names)
    check = names["negative_weight"]
    assert check([1, 2, 3]) and not check([-1, 1, 2]) and not check(...)
    assert names["Bars"](preset="Centred").frame()[1].says.startswith("The least weight is 0.1")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
