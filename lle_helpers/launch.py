"""The `lle-notebooks` command: copy the lessons to a folder and open them."""

import argparse
import sys
from importlib.metadata import distribution
from pathlib import Path

from . import Refusal
from .classroom.copying import copy_lessons

FIRST_LESSON = "00_start_here.ipynb"
HANDOUTS = {
    "--no-solutions": ("student", "only write a student edition, with no solutions"),
    "--nbgrader": ("nbgrader", "only write the lessons as the source of an nbgrader assignment"),
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lle-notebooks",
        description="Copy the LLE lessons to a folder and open the first in JupyterLab. "
        "Files that are already there are kept.",
        epilog="Other options, such as --port 9000, go to JupyterLab. Put them after DIR.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", metavar="DIR", nargs="?", default="lle-lessons", help="default: %(default)s"
    )
    parser.add_argument("--no-launch", action="store_true", help="only copy")
    handouts = parser.add_mutually_exclusive_group()
    for flag, (kind, help) in HANDOUTS.items():
        handouts.add_argument(flag, dest="handout", action="store_const", const=kind, help=help)
    return parser


def main() -> None:
    parser, words = _parser(), sys.argv[1:]
    # Only JupyterLab knows which of its options take a value, so DIR must come before them.
    flags = {"-h", "--help", "--no-launch", *HANDOUTS}
    others = [word for word in words if word not in flags]
    folder = [word for word in others[:1] if not word.startswith("-")]
    options = parser.parse_args([*folder, *(word for word in words if word in flags)])
    for_lab, launch = others[len(folder) :], not (options.no_launch or options.handout)
    if for_lab and not launch:
        parser.error(f"{for_lab[0]} would go to JupyterLab, which is not being launched.")

    target = Path(options.folder).expanduser()
    source = Path(str(distribution("lle-helpers").locate_file("lle_helpers/notebooks")))
    try:
        names = copy_lessons(source, target, options.handout or "full")
    except OSError as error:
        parser.error(f"cannot copy the lessons: {error}. Choose a folder that you can write to.")
    except Refusal as refusal:
        parser.error(str(refusal))
    if launch:
        from jupyterlab.labapp import LabApp  # slow to import

        place = f"--ServerApp.root_dir={target.resolve()}"
        first = f"--LabApp.default_url=/lab/tree/{names[FIRST_LESSON]}"
        LabApp.launch_instance([place, first, *for_lab])
