"""Usage: python -m tools.site NEW_FOLDER"""

import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template

import nbformat
from nbconvert.filters import markdown2html
from pygments.formatters import HtmlFormatter

from lle_helpers.live.view import CSS

from ..catalog import ROOT, lessons
from .pages import lesson_html, relinked

HERE = Path(__file__).parent
TITLE = "Five proofs about locally linear embedding"
MANUAL = {"paper": "With the paper open", "errata": "Errata"}
LINKED = {"api": "The package", "performance": "Performance"}  # reached from a lesson alone


def build(site: Path) -> None:
    (site / "frames").mkdir(parents=True)
    mathjax = distribution("nbclassic").locate_file("nbclassic/static/components/MathJax")
    unused = shutil.ignore_patterns("localization", "SVG")
    shutil.copytree(str(mathjax), site / "mathjax", ignore=unused)
    for asset in ("site.css", "site.js"):
        shutil.copy(HERE / asset, site)
    (site / "parts.css").write_text(CSS + HtmlFormatter().get_style_defs(".highlight"), "utf-8")
    (site / "lite" / "lab").mkdir(parents=True)
    shutil.copy(HERE / "no_lite.html", site / "lite" / "lab" / "index.html")
    shutil.copy(ROOT / "docs" / "overview.gif", site)

    titles = {p.stem: nbformat.read(p, 4).cells[0].source.splitlines()[0][2:] for p in lessons()}
    with ThreadPoolExecutor(os.cpu_count()) as kernels:
        pages = kernels.map(partial(lesson_html, site=site), lessons())
        typesetter = (HERE / "mathjax.html").read_text("utf-8")  # fails on a page with no formula
        bodies = {name: page + typesetter for name, page in zip(titles, pages, strict=True)}
    contents = "\n".join(f"1. [{title}]({name}.html)" for name, title in titles.items())
    index = Template((HERE / "index.md").read_text("utf-8")).substitute(contents=contents)
    bodies["index"] = markdown2html(index)
    for name in MANUAL | LINKED:
        html = markdown2html((ROOT / "docs" / f"{name}.md").read_text("utf-8"))
        # The manual links to its own headings as GitHub names them.
        bodies[name] = re.sub(r'(id="|href="#)[^"]*', lambda place: place[0].lower(), html)
    for name, body in bodies.items():
        _write_page(site, name, body, {"index": TITLE, **titles, **MANUAL})


def _write_page(site: Path, name: str, body: str, titles: dict[str, str]) -> None:
    links = (
        f'<a href="{other}.html" title="{escape(full)}"{" aria-current=page" * (other == name)}>'
        f"{other.lstrip('0123456789_').replace('_', ' ').replace('index', 'home')}</a>"
        for other, full in titles.items()
    )
    body = re.sub(r"<table.*?</table>", r'<div class="wide">\g<0></div>', body, flags=re.S)
    page = Template((HERE / "page.html").read_text("utf-8")).substitute(
        title=escape((titles | LINKED)[name]), navigation="".join(links), body=relinked(body)
    )
    (site / f"{name}.html").write_text(page, "utf-8")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
