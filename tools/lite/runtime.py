"""The Python that the browser runs: Pyodide, cut to what the lessons load, with our wheels added.

Most of a reader's wait would go on compiling Python and linking SciPy. So the libraries are
compiled here, and the parts of SciPy that we do not use are loaded only by a cell that asks.
"""

import json
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.request import urlretrieve

from ..catalog import ROOT

VERSION = "0.27.7"
RELEASE = (
    f"https://github.com/pyodide/pyodide/releases/download/{VERSION}/pyodide-{VERSION}.tar.bz2"
)
RUNTIME = ("pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip")
KERNEL_EXTENSION = Path(
    sys.prefix, "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension"
)
KERNEL = ["micropip", "piplite", "ssl", "sqlite3", "ipykernel", "comm", "pyodide_kernel", "jedi"]
AT_START = [*KERNEL, "ipython", "lle-helpers"]
ON_IMPORT = ["scipy", "pandas"]
DEPENDS = {
    "lle-helpers": ["scipy-core", "matplotlib", "ipywidgets"],
    "ipywidgets": ["comm", "ipython"],
}
SCIPY_LATER = "cluster fft fftpack integrate interpolate io odr optimize signal stats".split()  # noqa: SIM905
UNUSED = {
    "jedi": "jedi",  # the kernel insists on the package, but completes names without it
    "parso": "parso",
    "lle-helpers": "lle_helpers/notebooks",
}
FONT_LIST_VERSION = 330  # what this release's Matplotlib expects
WIDGETS = ("ipywidgets==8.1.7", "comm==0.2.3")

Lock = dict[str, dict[str, Any]]


def assemble(target: Path, release: str, python312: str, work: Path) -> None:
    """Write the runtime to `target`. `release` is Pyodide's archive, as a path or an address."""
    archive = release if Path(release).exists() else urlretrieve(release, work / "release")[0]
    shutil.unpack_archive(archive, work, "bztar", filter="data")
    source = work / "pyodide"
    lock = json.loads((source / "pyodide-lock.json").read_text())
    if lock["info"]["version"] != VERSION:
        sys.exit(f"{release} is Pyodide {lock['info']['version']}; the lessons need {VERSION}.")
    packages: Lock = lock["packages"]
    _add_our_wheels(packages, source)
    packages["scipy-core"] = packages["scipy"] | {"name": "scipy-core", "imports": []}
    packages["matplotlib"]["depends"].remove("pytz")
    packages["scipy"]["depends"] = ["scipy-core"]
    lock["packages"] = {name: packages[name] for name in _needed(packages, AT_START + ON_IMPORT)}

    target.mkdir(parents=True)
    for name in RUNTIME:
        shutil.copy(source / name, target)
    stdlib = _unpacked(target / "python_stdlib.zip", work / "stdlib")
    _compile(stdlib, python312)
    shutil.move(shutil.make_archive(str(stdlib), "zip", stdlib), target / "python_stdlib.zip")
    for name, entry in lock["packages"].items():
        files = _unpacked(source / entry["file_name"], work / "packages" / name)
        _adapt(name, files)
        if name != "lle-helpers":  # whose source a student may want to read
            _compile(files, python312)
        if name == "scipy-core":
            entry["file_name"] = entry["file_name"].replace("scipy", "scipy_core")
        packed = Path(shutil.make_archive(str(work / "packed"), "zip", files))
        entry["sha256"] = sha256(packed.read_bytes()).hexdigest()
        shutil.move(packed, target / entry["file_name"])
    (target / "pyodide-lock.json").write_text(json.dumps(lock))


def fetch_wheels(folder: Path, *requirements: str) -> None:
    pip = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", str(folder)]
    subprocess.run([*pip, *requirements], check=True)


def _add_our_wheels(packages: Lock, source: Path) -> None:
    wheels = source / "ours"
    fetch_wheels(wheels, str(ROOT), *WIDGETS)
    for wheel in (KERNEL_EXTENSION / "static" / "pypi").glob("[ip]*.whl"):
        shutil.copy(wheel, wheels)
    for wheel in wheels.iterdir():
        module, number, *_ = wheel.name.split("-")
        name = module.replace("_", "-")
        packages[name] = {
            "name": name,
            "version": number,
            "file_name": Path(shutil.copy(wheel, source)).name,
            "install_dir": "site",
            "package_type": "package",
            "imports": [module],
            "depends": DEPENDS.get(name, []),
        }


def _needed(packages: Lock, names: list[str]) -> set[str]:
    found = {name.replace("_", "-") for name in names}
    return found.union(*(_needed(packages, packages[name]["depends"]) for name in found))


def _unpacked(archive: Path, folder: Path) -> Path:
    shutil.unpack_archive(archive, folder, "zip")
    return folder


def _adapt(name: str, files: Path) -> None:
    if name in UNUSED:
        shutil.rmtree(files / UNUSED[name])
    if name == "scipy-core":
        for part in SCIPY_LATER:
            shutil.rmtree(files / "scipy" / part)
        # Under its old name, Pyodide would take it for the whole of SciPy.
        record = next(files.glob("*.dist-info")).rename(files / "scipy_core-0.dist-info")
        (record / "METADATA").write_text("Metadata-Version: 2.1\nName: scipy-core\nVersion: 0\n")
    if name == "matplotlib":  # its font list is stale, and would be rebuilt with a red warning
        path = files / "matplotlib" / "fontlist.json"
        fonts = json.loads(path.read_text()) | {"_version": FONT_LIST_VERSION}
        fonts["ttflist"] = [font for font in fonts["ttflist"] if font["fname"].startswith("fonts")]
        path.write_text(json.dumps(fonts))
    if name == "scipy":
        for path in (files / "scipy").iterdir():
            if path.name not in SCIPY_LATER:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _compile(folder: Path, python312: str) -> None:
    """Replace each source file with its bytecode, which only Python 3.12 can write for Pyodide."""
    compiler = [python312, "-W", "ignore", "-m", "compileall", "-qq", "-b", "-s", str(folder)]
    subprocess.run([*compiler, str(folder)], check=True)
    for source in folder.rglob("*.py"):
        source.unlink()
