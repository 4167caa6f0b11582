"""Rehearse each plan of docs/teaching.md, on the panels as the lessons show them."""

import ast
import re

import nbformat
import pytest

from lle_helpers.live import Panel
from tools.catalog import ROOT, lessons, panel_name

PLANS = re.findall(
    r"^## ([^\n]*) \((\d+) minutes\)\n(.*?)(?=^## )",
    (ROOT / "docs/teaching.md").read_text("utf-8"),
    re.S | re.M,
)


def shown_in(path):
    names = {}
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "code" and "online" not in cell.metadata.get("tags", []):
            code = ast.parse(cell.source)
            last = code.body.pop() if isinstance(code.body[-1], ast.Expr) else None
            exec(ast.unparse(code), names)
            if last and isinstance(shown := eval(ast.unparse(last), names), Panel):
                yield shown


@pytest.fixture(scope="module")
def panels():
    return [panel for path in lessons() for panel in shown_in(path)]


def test_all_four_plans_are_found():
    assert [minutes for _, minutes, _ in PLANS] == ["75", "75", "75", "20"]


@pytest.mark.parametrize("title, minutes, text", PLANS, ids=[plan[0] for plan in PLANS])
def test_a_plan_adds_up_and_shows_what_it_promises(panels, title, minutes, text):
    rows = re.findall(r"^\| (\d+)[ ✂]*\| `([\w.]+)` \| (.*?) \|.*\|(.*)\|$", text, re.M)
    assert sum(int(row[0]) for row in rows) == int(minutes)
    for _, name, preset, outcome in rows:
        said, quotations = [], re.findall("“(.*?)”", outcome)
        for panel in panels:
            if panel_name(type(panel)) == name and preset in panel.presets:
                panel.view.buttons[preset].click()
                said.append(panel.reading.says)
        assert quotations and any(all(q in says for q in quotations) for says in said), said
