"""A lesson as homework: without its solutions, or as an assignment for nbgrader to mark."""

import re
from typing import Any

import nbformat

SOLUTION = re.compile(r"\s*<details><summary>Solution</summary>.*?</details>", re.S)
CODE = re.compile(r"Solution</summary>.*?```python\n(.*?)```", re.S)


def remove_solutions(lesson: Any) -> None:
    for cell in lesson.cells:
        if cell.cell_type == "markdown":
            cell.source = SOLUTION.sub("", cell.source)


def prepare_for_nbgrader(lesson: Any) -> None:
    """Split each exercise into an answer and a test that is worth one point, and lock the rest."""
    cells, count = [], 0
    for cell, following in zip(lesson.cells, [*lesson.cells[1:], None], strict=True):
        cells.append(cell)
        if "exercise" in cell.metadata.get("tags", []):
            count += 1
            question, _, check = cell.source.rpartition("\n")
            solution = CODE.search(following.source if following else "")
            if not solution:
                raise ValueError(f"Exercise {count} needs a Solution fold in the next cell.")
            cell.source = f"{question}\n### BEGIN SOLUTION\n{solution[1]}### END SOLUTION"
            cell.metadata.nbgrader = _role(f"answer-{count}", solution=True, locked=False)
            role = _role(f"exercise-{count}", grade=True, points=1)
            cells.append(nbformat.v4.new_code_cell(f"assert {check}", metadata={"nbgrader": role}))
        elif cell.cell_type == "code":
            cell.metadata.nbgrader = _role(f"given-{len(cells)}")
    lesson.cells = cells
    remove_solutions(lesson)


def _role(name: str, **role: Any) -> dict[str, Any]:
    given = {"grade": False, "solution": False, "task": False, "locked": True}
    return given | role | {"grade_id": name, "schema_version": 3}
