"""Run notebooks and store their outputs, without the widgets that need a kernel."""

import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from lle_helpers.classroom.saving import keep_only_pictures


def execute(notebook: Any) -> None:
    NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    ).execute()
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    keep_only_pictures(notebook)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        lesson = nbformat.read(path, as_version=4)
        execute(lesson)
        nbformat.write(lesson, path)
        print(f"refreshed {path}")
