"""Copy the lessons to a reader's folder. A file that is there is never written to."""

import json
from collections.abc import Callable
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat

from .. import Refusal
from .homework import prepare_for_nbgrader, remove_solutions

KINDS: dict[str, Callable[[Any], None]] = {
    "full": lambda lesson: None,
    "student": remove_solutions,
    "nbgrader": prepare_for_nbgrader,
}
STAMP = "lle_helpers"  # in a copy's metadata, to tell an edited copy from an older edition


def copy_lessons(source: Path, folder: Path, kind: str = "full") -> dict[str, str]:
    """Add what `folder` lacks, and return the name there of each lesson's present edition."""
    lessons = {path.name: nbformat.read(path, 4) for path in sorted(source.glob("*.ipynb"))}
    stamps = {name: {"edition": _edition(book), "kind": kind} for name, book in lessons.items()}
    for name, stamp in stamps.items():
        if kind != "full" and _is_taken(folder / name) and _stamp(folder / name) != stamp:
            raise Refusal(f"{folder / name} is of another edition. Choose an empty folder.")
    names = {name: _place(folder / name, stamps[name]["edition"]).name for name in lessons}
    pages = f"docs-{version('lle-helpers')}"
    (folder / pages).mkdir(parents=True, exist_ok=True)

    for name, lesson in lessons.items():
        KINDS[kind](lesson)
        lesson.metadata[STAMP] = stamps[name]
        text = _relinked(nbformat.writes(lesson), names, "").replace("](../docs/", f"]({pages}/")
        target = folder / names[name]
        if not _write_new(target, text):
            print(f"kept    {target}")
        elif target.name == name:
            print(f"copied  {target}")
        else:
            print(f"new     {target} (your {name} is an older edition, and is kept)")
    for page in source.glob("*.md"):
        text = page.read_text("utf-8").replace("](../notebooks/", "](../")
        _write_new(folder / pages / page.name, _relinked(text, names, "../"))
    return names


def _edition(lesson: Any) -> str:
    return sha256("".join(cell.source for cell in lesson.cells).encode()).hexdigest()[:6]


def _place(usual: Path, edition: str) -> Path:
    if _is_taken(usual) and _stamp(usual).get("edition") != edition:
        return usual.with_stem(f"{usual.stem}-{edition}")
    return usual


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _stamp(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())["metadata"][STAMP])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _relinked(text: str, names: dict[str, str], prefix: str) -> str:
    for usual, name in names.items():
        text = text.replace(f"]({prefix}{usual}", f"]({prefix}{name}")
    return text


def _write_new(path: Path, text: str) -> bool:
    if _is_taken(path):
        return False
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    return True
