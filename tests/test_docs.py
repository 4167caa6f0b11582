"""The manual's examples run, and its links lead somewhere."""

import doctest
import re

import nbformat
import pytest

from tools.catalog import ROOT, panel_classes, panel_name

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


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


def test_the_index_leads_to_every_equation_where_a_search_finds_it():
    index = (ROOT / "docs/paper.md").read_text("utf-8")
    rows = re.findall(r"^\| \[(.*?)\]\(\.\./(\S+\.ipynb)#(\S+)\) \|", index, re.M)
    wanted = {f"({k})" for k in range(8, 43)} | {f"Theorem 5.{k}" for k in (1, 2, 3, 4)}
    assert wanted | {"Lemma 3.1"} <= {name for name, *_ in rows}
    for name, lesson, anchor in rows:
        cells = nbformat.read(ROOT / lesson, 4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        _, *parts = re.split(
            r"^#{1,3} (.*)\n", re.sub(r"\$.*?\$", "", text, flags=re.S), flags=re.M
        )
        sections = {h.replace(" ", "-"): s for h, s in zip(parts[::2], parts[1::2], strict=True)}
        assert anchor in sections
        assert name in sections[anchor] or not name.startswith("("), name
    assert set(re.findall(r"`(\w+\.\w+)`", index)) <= set(map(panel_name, panel_classes()))
