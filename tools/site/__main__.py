"""Usage: python -m tools.site NEW_FOLDER"""

import re
import shutil
import sys
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from typing import Any

import nbformat
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html
from pygments.formatters import HtmlFormatter

from lle_helpers.live.view import CSS

from ..catalog import ROOT, lessons
from ..refresh import execute

HERE = Path(__file__).parent
TITLE = "Five proofs about locally linear embedding"


def build(site: Path) -> None:
    (site / "frames").mkdir(parents=True)
    mathjax = distribution("nbclassic").locate_file("nbclassic/static/components/MathJax")
    shutil.copytree(str(mathjax), site / "mathjax", ignore=shutil.ignore_patterns("localization"))
    for asset in ("site.css", "site.js"):
        shutil.copy(HERE / asset, site)
    (site / "code.css").write_text(HtmlFormatter().get_style_defs(".highlight"))

    notebooks = {path.stem: nbformat.read(path, as_version=4) for path in lessons()}
    titles = {name: book.cells[0].source.splitlines()[0][2:] for name, book in notebooks.items()}
    for name, notebook in notebooks.items():
        _write_page(site, name, titles[name], _lesson_html(notebook, site), titles)
        print(f"built {site / name}.html")
    contents = "\n".join(f"1. [{title}]({name}.html)" for name, title in titles.items())
    index = Template((HERE / "index.md").read_text("utf-8")).substitute(contents=contents)
    _write_page(site, "index", TITLE, markdown2html(index), titles)


def _lesson_html(notebook: Any, site: Path) -> str:
    preamble = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from tools.site.frames import show_panels_as_frames\n"
        f"show_panels_as_frames({str(site.resolve())!r})"
    )
    cells = [cell for cell in notebook.cells if cell.id != "colab-install"]
    notebook.cells = [nbformat.v4.new_code_cell(preamble), *cells]
    execute(notebook)
    del notebook.cells[0]
    for cell in notebook.cells:
        if "exercise" in cell.metadata.get("tags", []):
            cell.outputs = []  # nothing can be checked here
    exporter = HTMLExporter(
        template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True
    )
    return re.sub(r'href="(\w+)\.ipynb', r'href="\1.html', exporter.from_notebook_node(notebook)[0])


def _write_page(site: Path, name: str, title: str, body: str, titles: dict[str, str]) -> None:
    links = (
        f'<a href="{other}.html" title="{escape(full)}"{" aria-current=page" * (other == name)}>'
        f"{other.lstrip('0123456789_').replace('_', ' ')}</a>"
        for other, full in {"index": TITLE, **titles}.items()
    )
    page = Template((HERE / "page.html").read_text("utf-8")).substitute(
        title=escape(title),
        readout_style=CSS,
        navigation="".join(links),
        body=body,
    )
    (site / f"{name}.html").write_text(page, "utf-8")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
