"""The ways the lessons reach a reader: the wheel, its command, Binder, and links."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import nbformat
import pytest
from hatchling.build import build_wheel

from lle_helpers import launch
from tools import links
from tools.catalog import ROOT, lessons


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """`lle-notebooks`, from a wheel installed somewhere else."""
    place = tmp_path_factory.mktemp("wheel")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        wheel = place / build_wheel(str(place))
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--target", place / "lib", wheel], check=True)

    def run(*arguments, cwd):
        script = [sys.executable, place / "lib/bin/lle-notebooks", "--no-launch", *arguments]
        env = os.environ | {"PYTHONPATH": str(place / "lib")}
        return subprocess.run(script, cwd=cwd, env=env, capture_output=True, text=True)

    assert (place / "lib/lle_helpers/data/camera.npy").exists()
    return run


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def test_the_command_copies_every_lesson_and_keeps_edits(command, tmp_path):
    assert command(cwd=tmp_path).stdout.count("copied") == len(lessons())
    folder = tmp_path / "lle-lessons"
    for page in [*folder.glob("*.ipynb"), *folder.glob("docs-*/*.md")]:
        text = "\n".join(sources(page)) if page.suffix == ".ipynb" else page.read_text("utf-8")
        targets = re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+)", text)
        assert [target for target in targets if not (page.parent / target).exists()] == []
    edited = folder / "S1_weights.ipynb"
    edited.write_bytes(mine := edited.read_bytes().replace(b"...", b"42"))
    (folder / "S2_stability.ipynb").unlink()
    said = command("lle-lessons", cwd=tmp_path).stdout
    assert re.search("kept .*S1_weights", said) and re.search("copied .*S2_stability", said)
    assert edited.read_bytes() == mine and len(list(folder.glob("*.ipynb"))) == len(lessons())


@pytest.mark.parametrize("older", ['{"cells": [], "metadata": {}}', "not a notebook", "[]"])
def test_a_new_edition_goes_beside_an_older_one(command, tmp_path, older):
    (tmp_path / "S1_weights.ipynb").write_text(older)
    assert "S1_weights.ipynb is an older edition" in command(".", cwd=tmp_path).stdout
    assert "older" not in command(".", cwd=tmp_path).stdout
    (new,) = tmp_path.glob("S1_weights-*.ipynb")
    assert (tmp_path / "S1_weights.ipynb").read_text() == older
    assert f"]({new.name}" in "".join(sources(tmp_path / "00_start_here.ipynb"))


def test_the_student_edition_has_every_question_and_no_solution(command, tmp_path):
    assert command("--no-solutions", "set", cwd=tmp_path).returncode == 0
    command("set", cwd=tmp_path)  # a student who opens it this way gains no solutions
    assert len(list(tmp_path.glob("set/*.ipynb"))) == len(lessons())
    for path in lessons():
        for full, handed in zip(sources(path), sources(tmp_path / "set" / path.name), strict=True):
            before_solution = full.split("\n<details><summary>Solution")[0]
            assert re.sub(r"docs-[\d.]+", "../docs", handed).strip() == before_solution.strip()


def test_a_student_edition_is_not_mixed_with_solutions(command, tmp_path):
    command("full", cwd=tmp_path)
    result = command("--no-solutions", "full", cwd=tmp_path)
    assert result.returncode and "Choose an empty folder" in result.stderr


@pytest.mark.parametrize("folder", [[], ["mine"]])
def test_other_options_go_to_jupyterlab(tmp_path, monkeypatch, folder):
    launched, options = [], ["--port", "9000", "--allow-root", "--no-browser"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.extend)
    monkeypatch.setattr(sys, "argv", ["lle-notebooks", *folder, *options])
    launch.main()
    assert launched[2:] == options
    assert [path.name for path in tmp_path.iterdir()] == (folder or ["lle-lessons"])


def test_the_command_explains_a_folder_it_cannot_make(command, tmp_path):
    (tmp_path / "file").touch()
    result = command("file", cwd=tmp_path)
    assert result.returncode and "Choose a folder" in result.stderr


def test_the_environments_agree_with_the_package():
    environment = (ROOT / "environment.yml").read_text()
    assert environment == (ROOT / "binder/environment.yml").read_text()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [requirement.split(";")[0] for requirement in project["dependencies"]]
    assert re.findall(r"\S+>=\S+", environment.replace("-base", "")) == wanted


@pytest.mark.parametrize("folder, extras", [("lle_helpers", []), ("tools", ["site", "test"])])
def test_every_import_is_declared(folder, extras):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = sum((project["optional-dependencies"][e] for e in extras), project["dependencies"])
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in listed}
    code = "\n".join(path.read_text("utf-8") for path in (ROOT / folder).rglob("*.py"))
    imported = set(
        re.findall(r"^ *(?:from|import) (\w+)(?:[\w.]* import |[\w.]*$|.* as )", code, re.M)
    )
    providers = packages_distributions()
    outside = imported - sys.stdlib_module_names - {"lle_helpers", "tools"}
    names = {providers.get(name, [name])[0].lower().replace("_", "-") for name in outside}
    assert "numpy" in names and names <= declared


@pytest.fixture
def run_links(tmp_path, monkeypatch):
    """Run the links command in a copy of the project."""
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    shutil.copy(ROOT / "README.md", tmp_path)
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-q"], check=True)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["links", *arguments])
        links.main()
        return [path.read_text("utf-8") for path in (Path("README.md"), *lessons(tmp_path))]

    return run


def test_links_can_be_rewritten_for_a_new_address(run_links, tmp_path):
    first = run_links("--repo", "owner/name")
    readme, *notebooks = run_links("--repo", "other/place", "--ref", "v1.0")
    for path, text in zip(lessons(), notebooks, strict=True):
        for link in (
            f"[Read](https://other.github.io/place/{path.stem}.html)",
            f"Lite](https://other.github.io/place/lite/lab/index.html?path=notebooks/{path.name})",
            f"https://mybinder.org/v2/gh/other/place/v1.0?urlpath=lab/tree/notebooks/{path.name}",
            f"https://colab.research.google.com/github/other/place/blob/v1.0/notebooks/{path.name}",
        ):
            assert readme.count(link) == text.count(link) == 1
        assert text.count("git+https://github.com/other/place@v1.0") == 1
        assert "owner/name" not in text
        nbformat.validate(nbformat.reads(text, 4))
    assert "[Read it now](https://other.github.io/place/)" in readme
    assert run_links("--repo", "owner/name") == first
    nbval = [sys.executable, "-m", "pytest", "-q", "--nbval", "notebooks/S1_weights.ipynb"]
    assert subprocess.run(nbval, capture_output=True).returncode == 0


@pytest.mark.parametrize("remote", ["git@github.com:a/b.c.git", "https://token@github.com/a/b.c"])
def test_links_come_from_the_remote(run_links, remote):
    subprocess.run(["git", "remote", "add", "origin", remote], check=True)
    assert "/gh/a/b.c/main?" in run_links()[0]


@pytest.mark.parametrize("arguments", [(), ("--repo", "a/b; rm"), ("--repo", "a/b", "--ref", "$x")])
def test_no_address_is_invented(run_links, arguments):
    with pytest.raises(SystemExit):
        run_links(*arguments)
    assert Path("README.md").read_bytes() == (ROOT / "README.md").read_bytes()
