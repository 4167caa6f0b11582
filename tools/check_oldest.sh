#!/usr/bin/env bash
# Run the lessons, the panels and `embed` on the oldest versions that pyproject.toml allows.
set -euo pipefail
python=${1:-python3.12}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$python" -m venv "$work/venv"
"$python" - >"$work/oldest.txt" <<'PY'
import tomllib

with open("pyproject.toml", "rb") as file:
    print("\n".join(tomllib.load(file)["project"]["dependencies"]).replace(">=", "=="))
PY
"$work/venv/bin/pip" install -q -r "$work/oldest.txt" . nbval hypothesis mpmath psutil scikit-learn
PATH="$work/venv/bin:$PATH" pytest -q notebooks tests/test_{panels,live,embedding}.py

# Colab keeps its own ipywidgets, which is older than JupyterLab allows.
"$work/venv/bin/pip" install -q --no-deps ipywidgets==7.7.1 ipython_genutils
PATH="$work/venv/bin:$PATH" pytest -q tests/test_live.py
