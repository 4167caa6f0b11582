"""The export, set and marked by the real nbgrader."""

import csv
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from lle_helpers.classroom.copying import copy_lessons
from tools.catalog import ROOT, lessons

MARKED = "S1_weights.ipynb"
ANSWERS = {
    "blank": lambda given: given,
    "wrong": lambda given: given.replace("...", "7.5").replace("raise NotImplementedError()", ""),
    "crashing": lambda given: given.replace("...", "1 / 0"),
}


def answers(notebook):
    return [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("solution")]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'lle'")
    copy_lessons(ROOT / "notebooks", folder / "source/proofs", "nbgrader")

    def nbgrader(*words):
        subprocess.run([sys.executable, "-m", "nbgrader", *words], cwd=folder, check=True)

    nbgrader("generate_assignment", "proofs")
    for path in lessons():
        source = nbformat.read(folder / "source/proofs" / path.name, 4)
        for student in ("right", *ANSWERS) if path.name == MARKED else ("right",):
            work = nbformat.read(folder / "release/proofs" / path.name, 4)
            for cell, solved in zip(answers(work), answers(source), strict=True):
                cell.source = solved.source if student == "right" else ANSWERS[student](cell.source)
            (folder / "submitted" / student / "proofs").mkdir(parents=True, exist_ok=True)
            nbformat.write(work, folder / "submitted" / student / "proofs" / path.name)
    nbgrader("autograde", "proofs")
    nbgrader("export")
    yield folder
    shutil.rmtree(folder)


def test_only_right_answers_earn_marks(course):
    with (course / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    cells = [cell for path in lessons() for cell in nbformat.read(path, 4).cells]
    count = sum("exercise" in cell.metadata.get("tags", []) for cell in cells)
    assert scores == {"right": count, "blank": 0, "wrong": 0, "crashing": 0} and count > 20


def test_students_are_given_no_solution(course):
    for path in lessons():
        text = (course / "release/proofs" / path.name).read_text("utf-8")
        assert "YOUR CODE HERE" in text and not re.search("SOLUTION|>Solution<", text)
