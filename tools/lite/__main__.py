"""Usage: python -m tools.lite NEW_FOLDER"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ..catalog import ROOT, lessons
from . import runtime

HERE = Path(__file__).parent
KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
FRONT_END = "jupyterlab_widgets==3.0.15"  # built for the JupyterLab inside this JupyterLite
CONFIGURATION = {
    "appName": "Five proofs about LLE",
    "exposeAppInBrowser": True,  # for page.js
    "litePluginSettings": {
        KERNEL: {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": runtime.AT_START}}
    },
}
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},
    # By default this JupyterLab drops cells that are out of view, and can lose a lesson's last one.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "defer"},
}


def build(target: Path) -> None:
    """The environment may name PYODIDE, an archive of the release, and PYTHON312."""
    python312 = os.environ.get("PYTHON312") or "python3.12"
    probe = [python312, "-c", "import sys; sys.exit(sys.version_info[:2] != (3, 12))"]
    if not shutil.which(python312) or subprocess.run(probe).returncode:
        sys.exit(f"{python312} is not Python 3.12. Name one: make lite PYTHON312=/path/to/python")
    with TemporaryDirectory() as temporary:
        work, recipe = Path(temporary), Path(temporary, "recipe")
        release = os.environ.get("PYODIDE") or runtime.RELEASE
        runtime.assemble(recipe / "static" / "pyodide", release, python312, work)
        (recipe / "files" / "notebooks").mkdir(parents=True)
        for lesson in lessons():
            shutil.copy(lesson, recipe / "files" / "notebooks")
        shutil.copytree(ROOT / "docs", recipe / "files" / "docs")
        (recipe / "overrides.json").write_text(json.dumps(SETTINGS))
        configuration = {"jupyter-lite-schema-version": 0, "jupyter-config-data": CONFIGURATION}
        (recipe / "jupyter-lite.json").write_text(json.dumps(configuration))
        runtime.fetch_wheels(work / "front", FRONT_END)
        extensions = [runtime.KERNEL_EXTENSION, *(work / "front").iterdir()]
        options = {
            "apps": ["lab"],
            "no_sourcemaps": True,
            "output_dir": str(target.resolve()),
            "federated_extensions": list(map(str, extensions)),
            "ignore_sys_prefix": ["federated_extensions"],
        }
        (recipe / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": options}))
        lite = [sys.executable, "-m", "jupyterlite_core", "build"]
        subprocess.run(lite, cwd=recipe, check=True, stdout=subprocess.DEVNULL)
    page = target / "lab" / "index.html"
    script = f'<script type="module">{(HERE / "page.js").read_text("utf-8")}</script></head>'
    page.write_text(page.read_text("utf-8").replace("</head>", script), "utf-8")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
