"""Usage: python -m tools.bench [PART ...]. Prints Markdown tables; runs every part by default."""

import argparse
import importlib
import os
import platform
from importlib.metadata import version

PARTS = ("embed", "growth", "recovery", "verdicts", "sliders", "latency", "classroom")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parts = parser.parse_args().parts or PARTS
if not set(parts) <= set(PARTS):
    parser.error(f"choose from {', '.join(PARTS)}")
libraries = (f"{name} {version(name)}" for name in ("numpy", "scipy", "matplotlib", "scikit-learn"))
print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {', '.join(libraries)}")
for part in parts:
    module = importlib.import_module(f"tools.bench.{part}")
    print(f"\n## {module.__doc__}")
    module.main()
