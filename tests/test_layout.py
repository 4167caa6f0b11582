"""Imports run one way: lessons, panels, proofs, core."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from tools.catalog import ROOT

CORE = {"core", "numpy", "scipy"}
DRAWING = {"matplotlib", "ipywidgets", "PIL", "IPython", "traitlets"}
MAY_IMPORT = {
    "core": CORE,
    "proofs": CORE | {"pandas", "proofs"},
    "exercises": CORE | {"proofs", "exercises"},
    "live": CORE | DRAWING | {"proofs", "live", "classroom"},
    "panels": CORE | {"matplotlib", "pandas", "proofs", "live", "panels"},
    "classroom": {"core", "classroom", "nbformat"},
    "launch": {"core", "classroom", "jupyterlab"},
}


def layer(module):
    top, second, *_ = [*module.split("."), ""]
    return top if top != "lle_helpers" else second if second in MAY_IMPORT else "core"


@pytest.mark.parametrize(
    "path", sorted(p.relative_to(ROOT) for p in (ROOT / "lle_helpers").rglob("*.py")), ids=str
)
def test_a_module_imports_only_from_below(path):
    imported = set()
    for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), ".".join(path.parts[:-1]))
            imported |= {f"{base}.{alias.name}" for alias in node.names}
    allowed = MAY_IMPORT[layer(".".join(path.with_suffix("").parts))]
    assert set(map(layer, imported)) - sys.stdlib_module_names <= allowed


def test_the_package_loads_nothing_that_draws():
    code = "import sys, lle_helpers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "lle_helpers" in loaded.split() and not DRAWING & set(loaded.split())


def test_the_top_level_stays_small():
    files = list((ROOT / "lle_helpers").glob("*.py"))
    assert len(files) <= 10
    assert sum(len(file.read_text("utf-8").splitlines()) for file in files) <= 1000


def test_the_machinery_imports_nothing_from_above():
    for path in (ROOT / "lle_helpers" / "_numerics").glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        assert all(node.level <= 1 for node in nodes if isinstance(node, ast.ImportFrom)), path
