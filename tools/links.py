"""Link each lesson to the site, JupyterLite, Binder and Colab, in the README and the notebooks."""

import argparse
import re
import subprocess
from pathlib import Path
from urllib.parse import quote

import nbformat

from lle_helpers.launch import FIRST_LESSON

COLAB_CELL = """import sys

if "google.colab" in sys.modules:
    # Colab has every library that the lessons import, and its own ipywidgets must stay.
    %pip install -q --no-deps git+https://github.com/{repo}@{ref}"""


def write_links(root: Path, repo: str, ref: str) -> None:
    readme = (root / "README.md").read_text(encoding="utf-8")
    owner, name = repo.split("/")
    host = f"{owner.lower()}.github.io"
    site = f"https://{host}" if name.lower() == host else f"https://{host}/{name}"
    lite = f"{site}/lite/lab/index.html?path=notebooks/"
    online = f"**[Read it now]({site}/)**, or **[run it in your browser]({lite}{FIRST_LESSON})**."
    readme = re.sub(
        r"(<!-- links -->\n).*?(<!-- /links -->)", rf"\1{online}\n\2", readme, flags=re.S
    )
    for path in sorted((root / "notebooks").glob("*.ipynb")):
        lesson = f"notebooks/{path.name}"
        binder = (
            f"https://mybinder.org/v2/gh/{repo}/{quote(ref, safe='')}?urlpath=lab/tree/{lesson}"
        )
        colab = f"https://colab.research.google.com/github/{repo}/blob/{ref}/{lesson}"
        links = (
            f"[Read]({site}/{path.stem}.html) · [JupyterLite]({lite}{path.name}) · "
            f"[Binder]({binder}) · [Colab]({colab})"
        )
        row_start = rf"^(\| \[[^]]*\]\({re.escape(lesson)}\))[^|]*"
        readme = re.sub(row_start, rf"\1<br>{links} ", readme, flags=re.M)
        _write_cells(
            path, f"Run this lesson online: {links}", COLAB_CELL.format(repo=repo, ref=ref)
        )
    (root / "README.md").write_text(readme, encoding="utf-8")


def _write_cells(path: Path, links: str, install: str) -> None:
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.id not in ("online-links", "colab-install")]
    marks = {"tags": ["online"], "slideshow": {"slide_type": "skip"}}
    cells[1:1] = [
        nbformat.v4.new_markdown_cell(links, id="online-links", metadata=marks),
        nbformat.v4.new_code_cell(install, id="colab-install", metadata=marks),
    ]
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), 1):
        for numbered in (cell, *cell.outputs):
            if "execution_count" in numbered:
                numbered.execution_count = count
    notebook.cells = cells
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repo", default="", help="owner/name; default: from the git remote")
    parser.add_argument("--ref", default="", help="a branch or tag; default: main")
    options = parser.parse_args()
    repo, ref = options.repo, options.ref or "main"
    if not repo:
        remote = subprocess.run(["git", "remote", "get-url", "origin"], capture_output=True)
        found = re.search(r"[@/]github\.com[:/](.+?)(\.git)?/?$", remote.stdout.decode().strip())
        repo = found[1] if found else ""
    if not re.fullmatch(r"[\w-]+/[\w.-]+", repo):
        parser.error("no GitHub address found. Name one: make links REPO=owner/name")
    if not re.fullmatch(r"\w[\w./-]*", ref):
        parser.error(f"{ref!r} is not a branch or tag name. For example: make links REF=v1.0")
    write_links(Path.cwd(), repo, ref)
    print(f"Links point to {repo} at {ref}. Commit README.md and notebooks/.")


if __name__ == "__main__":
    main()
