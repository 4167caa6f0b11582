"""What must be true of the lessons as they are committed."""

import re

import nbformat
import numpy as np
import pytest

from lle_helpers.classroom.saving import WIDGET_VIEW
from tools.catalog import lessons, panel_classes, panel_name

each_lesson = pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)


def cells(path, kind=None):
    return [cell for cell in nbformat.read(path, 4).cells if kind in (None, cell.cell_type)]


@each_lesson
def test_is_committed_run_with_pictures_and_no_widgets(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert WIDGET_VIEW not in path.read_text(encoding="utf-8")
    assert "widgets" not in nbformat.read(path, 4).metadata
    assert path.stat().st_size <= 1_000_000


@each_lesson
def test_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text)
    assert targets
    assert all((path.parent / target).exists() for target in targets), targets


@each_lesson
def test_every_folded_solution_passes_its_check(path, capsys):
    names, solved, lesson = {}, 0, cells(path)
    for cell, following in zip(lesson, [*lesson[1:], None], strict=True):
        if cell.cell_type != "code" or "online" in cell.metadata.get("tags", []):
            continue
        capsys.readouterr()
        exec(cell.source, names)
        if "exercise" in cell.metadata.get("tags", []):
            assert capsys.readouterr().out.startswith("Not answered yet")
            assert "<summary>Hint</summary>" in following.source
            solution = re.search(
                r"Solution</summary>.*?```python\n(.*?)```", following.source, re.S
            )
            exec(solution[1] + cell.source.splitlines()[-1], names)
            assert "✓ Correct" in capsys.readouterr().out, cell.source
            solved += 1
    assert solved >= 3


@pytest.mark.parametrize("panel_class", panel_classes(), ids=panel_name)
def test_every_panel_is_in_a_lesson(panel_class):
    code = "\n".join(cell.source for path in lessons() for cell in cells(path, "code"))
    assert re.search(rf"\b{panel_class.__name__}\(", code)


@each_lesson
def test_after_run_all_any_cell_can_be_run_again(path, capsys):
    code = [
        cell.source for cell in cells(path, "code") if "online" not in cell.metadata.get("tags", [])
    ]
    names = {}

    def printed(source):
        exec(source, names)
        return capsys.readouterr().out

    first = [printed(source) for source in code]
    for k in [*reversed(range(len(code))), *np.random.default_rng(0).permutation(len(code))]:
        assert printed(code[k]) == first[k], code[k]


@each_lesson
def test_every_panel_is_on_a_slide_beneath_its_own_heading(path):
    lesson = [cell for cell in cells(path) if "online" not in cell.metadata.get("tags", [])]
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in lesson]
    assert set(kinds) <= {"slide", "fragment", "skip"}  # the deck would hide a cell marked "-"
    for k, cell in enumerate(lesson):
        if any("lle_helpers" in output.get("metadata", {}) for output in cell.get("outputs", [])):
            assert kinds[k - 1 : k + 1] == ["slide", "fragment"], cell.source
            assert lesson[k - 1].source.startswith("#"), cell.source
