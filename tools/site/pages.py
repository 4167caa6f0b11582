"""A lesson or a page of the manual as HTML."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbconvert import HTMLExporter

from ..catalog import ROOT
from ..refresh import execute

HEADING = re.compile(r'<h([123]) id="([^"]*)">(.*?)<a class="anchor-link"', re.S)
FORMULA = re.compile(r"\$\$.*?\$\$", re.S)
RUN_ALL = re.compile(r"\s*Choose \*\*Run ▸ Run All Cells\*\*[^.]*\.")


def lesson_html(path: Path, site: Path) -> str:
    lesson = nbformat.read(path, as_version=4)
    preamble = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from tools.site.frames import show_panels_as_frames\n"
        f"show_panels_as_frames({str(site.resolve())!r})"
    )
    kept = [cell for cell in lesson.cells if not {"online", "notebook-only"} & _tags(cell)]
    lesson.cells = [nbformat.v4.new_code_cell(preamble), *kept]
    execute(lesson)
    lesson.cells = [_for_a_page(cell) for cell in lesson.cells[1:]]
    exporter = HTMLExporter(
        template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True
    )
    return _with_contents(_with_live_links(exporter.from_notebook_node(lesson)[0], path.name))


def relinked(html: str) -> str:
    """Links to lessons and to the manual, as links to their pages here."""
    return re.sub(r'href="(?:\.\./\w+/)?(\w+)\.(?:ipynb|md)', r'href="\1.html', html)


def _tags(cell: Any) -> set[str]:
    return set(cell.metadata.get("tags", []))


def _for_a_page(cell: Any) -> Any:
    if cell.cell_type == "markdown":
        cell.source = RUN_ALL.sub("", cell.source)
    elif "exercise" in _tags(cell):
        link = '<a class="live" href="LIVE">Answer this, and have it checked</a>'
        cell.outputs = [nbformat.v4.new_output("display_data", {"text/html": link})]
    elif all(line.startswith(("from ", "import ")) for line in cell.source.split("\n") if line):
        fold = f"<details><summary>Imports</summary>\n\n```python\n{cell.source}\n```\n</details>"
        return nbformat.v4.new_markdown_cell(fold)
    elif "\n" not in cell.source and 'class="panel"' in str(cell.outputs):
        cell.metadata["transient"] = {"remove_source": True}
    return cell


def _with_live_links(html: str, lesson: str) -> str:
    """Point each LIVE link at the same section of the lesson, in JupyterLite."""

    def link(match: re.Match[str]) -> str:
        section = HEADING.findall(html, 0, match.start())[-1][1]
        return f'href="lite/lab/index.html?path=notebooks/{lesson}#{section}"'

    return re.sub('href="LIVE"', link, html)


def _with_contents(html: str) -> str:
    numbers: list[str] = []

    def anchored(formula: re.Match[str]) -> str:
        new = [tag for tag in re.findall(r"\\tag\{(\d+)\}", formula[0]) if tag not in numbers]
        numbers.extend(new)
        return "".join(f'<span id="eq-{tag}"></span>' for tag in new) + formula[0]

    html = FORMULA.sub(anchored, html)
    sections = "".join(
        f'<li><a href="#{name}">{title}</a></li>'
        for level, name, title in HEADING.findall(html)
        if level == "2"
    )
    links = " ".join(f'<a href="#eq-{tag}">({tag})</a>' for tag in sorted(numbers, key=int))
    equations = f"<p>The appendix's equations: {links}</p>" if numbers else ""
    contents = f"<summary>Contents</summary><ol>{sections}</ol>{equations}"
    return html.replace("</h1>", f'</h1><details class="contents">{contents}</details>', 1)
